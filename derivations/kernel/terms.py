"""What atoms, numbers and matrices have in common, and the workspace in which one proof makes them.

Equal atoms are one object, so they hash by address. Nothing may therefore depend on the order of a set of
terms: sort it first. Their own order is that of their structure, and so the same in every run.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Generic, TypeVar, TypeVarTuple, cast

from derivations.kernel.polynomials import Factoriser, Rational

T = TypeVar("T")
Owner = TypeVar("Owner")
Arguments = TypeVarTuple("Arguments")
Order = tuple["Order | Rational | str", ...]


class cached(Generic[Owner, T]):
    """`functools.cached_property` without the lock that makes it slow in Python 3.11."""

    def __init__(self, work: Callable[[Owner], T]) -> None:
        self.work, self.name, self.__doc__ = work, work.__name__, work.__doc__

    def __get__(self, instance: Owner, owner: object = None) -> T:
        value = instance.__dict__[self.name] = self.work(instance)
        return value


@dataclass(frozen=True)
class Workspace:
    """One proof's atoms and the arithmetic done on them, and whom it asks for factors."""

    factoriser: Factoriser
    made: dict[Hashable, object] = field(default_factory=lambda: dict(_CONSTANTS))
    # Each undoes a cycle of references, so that memory is freed at once and not by a slow collection.
    releases: list[Callable[[], None]] = field(default_factory=list)


_CONSTANTS: dict[Hashable, object] = {}
CURRENT = ContextVar[Workspace]("workspace")


@contextmanager
def workspace(factoriser: Factoriser) -> Iterator[None]:
    """Terms are made only in here, and all that was remembered of them is dropped on the way out."""
    token = CURRENT.set(space := Workspace(factoriser))
    try:
        yield
    finally:
        CURRENT.reset(token)
        for release in space.releases:
            release()
        space.releases.clear()


def once(work: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """A pure function of terms, worked out once in each workspace."""

    @wraps(work)
    def remembered(*arguments: *Arguments) -> T:
        made, key = CURRENT.get().made, (work, arguments)
        if (result := made.get(key)) is None:
            result = made[key] = work(*arguments)
        return cast(T, result)

    return remembered


class Unique(type):
    """A class of which a workspace has one instance for each choice of fields."""

    def __call__(cls, *fields: Hashable) -> object:
        space, key = CURRENT.get(), (cls, fields)
        if (instance := space.made.get(key)) is None:
            instance = space.made[key] = super().__call__(*fields)
            space.releases.append(partial(_forget, vars(instance), len(fields)))
        return instance


def _forget(attributes: dict[str, object], fields: int) -> None:
    """Drop what has been cached, which comes after the fields."""
    for name in list(attributes)[fields:]:
        del attributes[name]


def constant(cls: type[T], *fields: Hashable) -> T:
    """An instance that every workspace shares."""
    instance = _CONSTANTS[cast(Hashable, (cls, fields))] = type.__call__(cls, *fields)
    return cast(T, instance)
