"""What a worker process does: the only place where the refuter and the kernel are run on a line."""

from __future__ import annotations

import gc
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from fractions import Fraction
from typing import Any

from derivations.check.advice import stronger_scopes
from derivations.check.outcome import Attempt, CrossCheck
from derivations.kernel import Impossible, Theorem, Unproved, conclude
from derivations.notation.document import Citation, Claim, Scope
from derivations.notation.errors import ShapeMismatch, shortened
from derivations.notation.shapes import check_shapes
from derivations.notation.text import text
from derivations.notation.tree import Number
from derivations.refute import refute
from derivations.search import prove

Hints = Sequence[tuple[bytes, Citation]]


def cross_check(claim: Claim, effort: int = 1, tidy: bool = True) -> CrossCheck:
    finding = refute(claim, effort=effort, tidy=tidy)
    values = asdict(finding.counterexample) if finding.counterexample else None
    return CrossCheck(finding.status, finding.message, finding.samples, values)


def satisfiable(scope: Scope) -> CrossCheck:
    zero = Number(Fraction(0))
    return cross_check(Claim(scope, zero, "=", zero))


def attempt(claim: Claim, lemmas: Sequence[bytes], hints: Hints) -> Attempt:
    def proof() -> Theorem:
        check_shapes(claim)
        theorem = prove(
            claim, _theorems(lemmas), [(pickle.loads(lemma), citation) for lemma, citation in hints]
        )
        if theorem.claim != claim:
            raise RuntimeError("the search proved some other claim")
        return theorem

    return _outcome(proof)


def conclusion(steps: Sequence[bytes], name: str) -> Attempt:
    return _outcome(lambda: conclude(_theorems(steps), name))


def advice(claim: Claim, lemmas: Sequence[bytes], hints: Hints, seconds: float) -> str:
    """One more assumption, which values can meet, with which the line is proved."""
    deadline = time.process_time() + seconds
    for assumption, scope in stronger_scopes(claim):
        if time.process_time() > deadline:
            break
        if (
            attempt(replace(claim, scope=scope), lemmas, hints).theorem
            and satisfiable(scope).status == "agreed"
        ):
            return assumption
    return ""


def _theorems(pickles: Sequence[bytes]) -> list[Theorem]:
    return [pickle.loads(one) for one in pickles]


def _outcome(proof: Callable[[], Theorem]) -> Attempt:
    try:
        theorem = proof()
    except ShapeMismatch as mismatch:
        return Attempt(None, reason=str(mismatch))
    except Unproved as unproved:
        leftover = shortened(text(unproved.leftover), 400) if unproved.leftover else ""
        return Attempt(
            None, reason=unproved.reason, leftover=leftover, impossible=isinstance(unproved, Impossible)
        )
    return Attempt(pickle.dumps(theorem), tuple(sorted(theorem.facts)), tuple(sorted(theorem.uses)))


TASKS: dict[str, Callable[..., Any]] = {
    task.__name__: task for task in (cross_check, satisfiable, attempt, conclusion, advice)
}


def _answer(task: str, arguments: tuple[Any, ...]) -> tuple[str, Any]:
    """What went wrong, or else nothing and the task's answer."""
    try:
        return "", TASKS[task](*arguments)
    except MemoryError:
        return "was stopped at its limit of memory", None
    except RecursionError:
        return "was stopped at its limit of nesting", None
    except Exception as error:
        return (
            f"failed, which is a fault in the checker ({type(error).__name__}: {shortened(str(error), 200)})",
            None,
        )


def serve(memory_bytes: int) -> None:
    """Answer requests until the other end closes."""
    requests, answers = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sys.setrecursionlimit(3000)
    gc.freeze()
    gc.set_threshold(50_000)  # proofs make many small objects, and few cycles
    if sys.platform == "linux":
        import resource

        # The watcher only glances; this also stops one large allocation.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, memory_bytes))
    answer: object = os.getpid()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            _expire_after(0)
            task, arguments, seconds = pickle.load(requests)
            _expire_after(2 * seconds + 1)
            answer = _answer(task, arguments)


def _expire_after(seconds: float) -> None:
    """End this process after so much more processor time, in case its watcher has been killed."""
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(int(sys.argv[1]))
    os._exit(0)
