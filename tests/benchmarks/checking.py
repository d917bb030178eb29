"""`check` beside plain SymPy on the same true claims, and `check` on files of growing length.

SymPy's recipe is `doit` and then `simplify` on the difference of the two sides (for `propto`, on the
derivative of their ratio), stopped at a cap. Neither side is timed while it starts up.

Run: python tests/benchmarks/checking.py [FOLDER] [--cap 20] [--chains 50]

Without a folder of .deriv files, the claims are those of tests/kernel/claims/true-1.txt.
"""

import argparse
import multiprocessing
import re
import statistics
import time
from pathlib import Path

import sympy

import derivations
from derivations.notation.parse import parse_document
from derivations.notation.symbolic import to_sympy
from derivations.notation.tree import Name

CLAIMS = Path(__file__).resolve().parents[1] / "kernel" / "claims" / "true-1.txt"
WARM_UP = "let z: positive\n\n(z + 1)^2 / (z + 1) = z + 1"


def sympy_proves(text):
    for claim in (claim for chain in parse_document(text) for claim in chain.claims()):
        left, right = (to_sympy(side, claim.scope).doit() for side in (claim.left, claim.right))
        if claim.relation == "propto":
            rest = sympy.simplify(sympy.diff(left / right, to_sympy(Name(claim.variable), claim.scope)))
        else:
            rest = sympy.simplify(left - right)
        if claim.relation in ("=", "propto"):
            holds = rest == 0 or getattr(rest, "is_ZeroMatrix", False)
        else:
            holds = sympy.Rel(rest, 0, claim.relation) == sympy.true
        if not holds:
            return False
    return True


def timed(prove, text):
    start = time.perf_counter()
    return prove(text), time.perf_counter() - start


def sympy_process(text, pipe):
    sympy_proves(WARM_UP)
    pipe.send("ready")
    start = time.perf_counter()
    try:
        proved = sympy_proves(text)
    except Exception:  # SymPy gives up in many ways, and each counts as not proved
        proved = False
    pipe.send((proved, time.perf_counter() - start))


def by_sympy(text, cap):
    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=sympy_process, args=(text, theirs))
    process.start()
    ours.recv()
    outcome = ours.recv() if ours.poll(cap) else (False, cap)
    process.kill()
    process.join()
    return outcome


def check_proves(text):
    return derivations.check(text).verdict == "proved"


def long_file(chains, first):
    """Chains that all differ, each with names of its own, so that no cache helps."""
    return "\n".join(
        f"let a{k}, b{k}: positive\ngiven a{k} > {k}\n\n"
        f"(a{k} + {k} * b{k})^2 / (a{k} - {k})\n"
        f"  = (a{k}^2 + {2 * k} * a{k} * b{k} + {k * k} * b{k}^2) / (a{k} - {k})\n"
        for k in range(first, first + chains)
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--cap", type=float, default=20, help="SymPy's seconds for a claim")
    parser.add_argument("--chains", type=int, default=50, help="the length of the shorter file")
    arguments = parser.parse_args()
    if arguments.folder:
        texts = [path.read_text(encoding="utf-8") for path in sorted(arguments.folder.glob("*.deriv"))]
    else:
        texts = re.split(r"^## .*\n", CLAIMS.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]
    if not texts:
        parser.error(f"{arguments.folder} has no .deriv file")

    peer = [by_sympy(text, arguments.cap) for text in texts]
    check_proves(WARM_UP)
    ours = [timed(check_proves, text) for text in texts]
    print(f"| | proved, of {len(texts)} | total seconds | median seconds |\n|---|---|---|---|")
    totals = []
    for name, outcomes in (("`derivations check`", ours), (f"SymPy {sympy.__version__}", peer)):
        proved, seconds = zip(*outcomes, strict=True)
        totals.append(sum(seconds))
        print(f"| {name} | {sum(proved)} | {sum(seconds):.2f} | {statistics.median(seconds):.3f} |")
    print(f"\nSymPy takes {totals[1] / totals[0]:.1f} times as long.")

    n = arguments.chains
    (short_proved, short), (long_proved, long) = (timed(check_proves, long_file(k, k)) for k in (n, 10 * n))
    assert short_proved and long_proved
    print(f"{n} chains take {short:.2f} s and {10 * n} take {long:.2f} s: {long / short:.1f} times as long.")


if __name__ == "__main__":
    main()
