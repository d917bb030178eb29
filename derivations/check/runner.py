"""Where the work runs. The checker is handed a runner: `pool` on a computer, or one in this thread."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol, TypeVar, TypeVarTuple

Arguments = TypeVarTuple("Arguments")
Item = TypeVar("Item")
Answer = TypeVar("Answer")


class Stopped(Exception):
    """A task passed a limit. The message completes “the kernel ...”."""


class OutOfTime(Stopped):
    @classmethod
    def after(cls, seconds: float) -> OutOfTime:
        return cls(f"was stopped at its limit of {seconds:g} s")


class OutOfMemory(Stopped):
    def __init__(self, message: str = "was stopped at its limit of memory") -> None:
        super().__init__(message)


class Runner(Protocol):
    def run(
        self, task: Callable[[*Arguments], Answer], *arguments: *Arguments, seconds: float | None = None
    ) -> Answer:
        """The task's answer, or what it raises, or `Stopped`."""

    def each(self, function: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        """As `map`, for a function that spends its time in `run`."""


class SameThread:
    """Does one task after another, here and now. Limits of time are left to whoever started the thread."""

    def run(
        self, task: Callable[[*Arguments], Answer], *arguments: *Arguments, seconds: float | None = None
    ) -> Answer:
        try:
            return task(*arguments)
        except MemoryError:
            raise OutOfMemory from None
        except RecursionError:
            raise Stopped("was stopped at its limit of nesting") from None

    def each(self, function: Callable[[Item], Answer], items: Iterable[Item]) -> Iterator[Answer]:
        return map(function, items)
