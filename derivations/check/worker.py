"""Runs one task of `tasks` at a time in another process, which is ended if it passes a limit.

Only a process can be stopped in the middle of a long multiplication. Workers keep no state, and are reused.
"""

from __future__ import annotations

import atexit
import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any

import psutil

from derivations.errors import InternalError

# Leaves room, under 1 GB in all, for the process that reads the file.
MEMORY_BYTES = 800 * 2**20
_GLANCE_SECONDS = 0.02

_idle: list[_Worker] = []


class Stopped(Exception):
    """A task passed a limit, or failed. The message completes “the kernel ...”."""


def run(task: str, *arguments: Any, seconds: float) -> Any:
    """The task's answer. Time is the worker's processor time, so a busy machine gives the same verdicts."""
    worker = _take()
    try:
        failure, answer = worker.ask(task, arguments, seconds)
    except BaseException:
        worker.end()
        raise
    if worker.process.memory_info().rss < MEMORY_BYTES / 2:
        _idle.append(worker)
    else:
        worker.end()
    if failure:
        raise Stopped(failure)
    return answer


@atexit.register
def retire() -> None:
    """End the idle workers, so that the next task starts with empty caches and today's code."""
    with suppress(IndexError):
        while True:
            _idle.pop().end()


def _take() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).child.poll() is not None:
            worker.end()
        return worker
    return _Worker()


class _Worker:
    def __init__(self) -> None:
        environment = {
            **os.environ,
            "PYTHONPATH": os.pathsep.join(os.path.abspath(folder) for folder in sys.path if folder),
            "PYTHONHASHSEED": "0",
            "OPENBLAS_NUM_THREADS": "1",
        }
        package = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
        environment["PYTHONPATH"] += os.pathsep + package
        command = [sys.executable, "-P", "-m", "derivations.check.tasks", str(MEMORY_BYTES)]
        self.child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)
        self.passed = ""
        try:
            # On Windows a virtual environment's python starts another, which does the work.
            self.process = psutil.Process(self._receive())
        except (EOFError, pickle.UnpicklingError) as error:
            self.end()
            raise InternalError("the checker's process could not start") from error

    def ask(self, task: str, arguments: tuple[Any, ...], seconds: float) -> tuple[str, Any]:
        assert self.child.stdin
        done = threading.Event()
        watch = threading.Thread(
            target=self._watch, args=(done, self._used() + seconds, seconds), daemon=True
        )
        watch.start()
        try:
            pickle.dump((task, arguments, seconds), self.child.stdin)
            self.child.stdin.flush()
            answer: tuple[str, Any] = self._receive()
        except (EOFError, OSError, pickle.UnpicklingError):
            self.passed = self.passed or "ended without an answer, perhaps for want of memory"
        finally:
            done.set()
            watch.join()
        if self.passed:
            raise Stopped(self.passed)
        return answer

    def end(self) -> None:
        self.child.kill()
        with suppress(OSError), self.child:
            pass

    def _receive(self) -> Any:
        assert self.child.stdout
        return pickle.load(self.child.stdout)

    def _used(self) -> float:
        times = self.process.cpu_times()
        return float(times.user + times.system)

    def _watch(self, done: threading.Event, deadline: float, seconds: float) -> None:
        with suppress(psutil.Error):
            while not self.passed and not done.wait(_GLANCE_SECONDS):
                if self._used() > deadline:
                    self.passed = f"was stopped at its limit of {seconds:g} s"
                elif self.process.memory_info().rss > MEMORY_BYTES:
                    self.passed = "was stopped at its limit of memory"
            if self.passed:
                self.process.kill()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
