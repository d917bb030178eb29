"""What a scope says of its unknown distributions and functions, and which independences follow from that."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, permutations, product

from derivations.kernel.matrices import Matrix, Shape
from derivations.notation.chance import is_valued, own_value, owner, parts_of
from derivations.notation.document import Kind
from derivations.notation.properties import Property
from derivations.notation.tree import Apply, Expr, Random

Names = frozenset[str]
_Pair = tuple[str, str, Names]  # a is independent of b, given these
MOST_LINKED = 8  # names in all the stated independences, for those to be combined


@dataclass(frozen=True)
class Values:
    kind: Kind
    shape: Shape


@dataclass(frozen=True)
class Statement:
    """The groups are independent of each other, all together, given the names in `given`."""

    groups: tuple[Names, ...]
    given: Names

    @property
    def names(self) -> Names:
        return self.given.union(*self.groups)

    def covers(self, a: str, b: str, given: Names) -> bool:
        """Any of its other names may be moved behind the bar, or left out."""
        apart = any(a in one and b in other for one, other in permutations(self.groups, 2))
        return apart and self.given <= given <= self.names


@dataclass
class Model:
    """`values` are those of each random name, function, density and stack, and `arguments` what each takes.

    For each density q of z there is one more random name, `copies[q]`: it has that density, and is
    independent of everything else. `iid` has the vectors whose entries are so, each with what must be given.
    `bars` are the sets of names that some assumption is conditional on. `smooth` are the names by which
    a density has been differentiated. `stated` are those whose density a formula gives.
    """

    values: dict[str, Values] = field(default_factory=dict)
    arguments: dict[str, Values] = field(default_factory=dict)
    lengths: dict[str, Shape] = field(default_factory=dict)  # of each stack, as that of a column
    rows: dict[str, Matrix] = field(default_factory=dict)  # a stack of plain vectors is a matrix's rows
    dense: Names = frozenset()
    smooth: set[str] = field(default_factory=set)
    stated: set[str] = field(default_factory=set)
    copies: dict[str, str] = field(default_factory=dict)
    iid: dict[str, Names] = field(default_factory=dict)
    bars: list[Names] = field(default_factory=list)
    properties: dict[str, frozenset[Property]] = field(default_factory=dict)  # of each function
    _statements: list[Statement] = field(default_factory=list)
    _derived: set[_Pair] | None = None

    def take_in(self, given: Apply) -> None:
        """An `independent` or an `iid`. One that speaks of single entries or values is not used."""
        if (statement := _statement(given)) is not None:
            self.bars.append(statement.given)
            if given.op == "iid":
                self.iid.setdefault(min(statement.groups[0]), statement.given)
            else:
                self._statements.append(statement)

    def implies(self, given: Apply) -> bool:
        if (statement := _statement(given)) is None:
            return False
        groups = statement.groups
        if given.op == "iid":
            return self.iid.get(min(groups[0])) == statement.given
        others = (frozenset[str]().union(*groups[:k]) for k in range(len(groups)))
        return all(self.independent(a, b, statement.given) for a, b in zip(groups, others, strict=True))

    def independent(self, some: Iterable[str], others: Iterable[str], given: Iterable[str]) -> bool:
        """A ⫫ B | C if each aᵢ ⫫ bⱼ | C and the a and b before them."""
        known = frozenset(given)
        first, second = sorted(set(some) - known), sorted(set(others) - known)
        return set(first).isdisjoint(second) and all(
            self._pair(a, b, known.union(first[:i], second[:j]))
            for (i, a), (j, b) in product(enumerate(first), enumerate(second))
        )

    def _pair(self, a: str, b: str, given: Names) -> bool:
        copies = set(self.copies.values())
        if a in copies or b in copies or any(one.covers(a, b, given - copies) for one in self._statements):
            return True
        if self._derived is None:
            self._derived = _closure(self._statements, self.dense) if len(self._statements) > 1 else set()
        return (a, b, given - copies) in self._derived


def _statement(given: Apply) -> Statement | None:
    *listed, bar = given.args
    groups = [(item,) if given.op == "iid" else parts_of(item) for item in listed]
    pairs = [parts_of(item) for item in parts_of(bar) if is_valued(item)]
    behind = [label for label, value in pairs if value == own_value(label)]
    labels: list[Expr] = [*behind, *(label for group in groups for label in group)]
    whole = all(isinstance(label, Random) for label in labels)
    if not whole or len(behind) < len(parts_of(bar)) or len(set(labels)) < len(labels):
        return None
    return Statement(tuple(frozenset(map(owner, group)) for group in groups), frozenset(map(owner, behind)))


def subsets(names: Iterable[str]) -> Iterator[Names]:
    """From the smallest to the largest."""
    listed = sorted(names)
    return (frozenset(some) for size in range(len(listed) + 1) for some in combinations(listed, size))


def _closure(statements: list[Statement], dense: Names) -> set[_Pair]:
    """a ⫫ b | K and a ⫫ c | K, b hold together just if a ⫫ c | K and a ⫫ b | K, c do. And ⫫ is symmetric.

    Where the density of them all is positive, all four follow from a ⫫ b | K, c and a ⫫ c | K, b.
    """
    names = frozenset[str]().union(*(one.names for one in statements))
    pending = [
        (a, b, one.given | extra)
        for one in (statements if len(names) <= MOST_LINKED else ())
        for a, b in permutations(one.names - one.given, 2)
        if one.covers(a, b, one.given)
        for extra in subsets(one.names - one.given - {a, b})
    ]
    found: set[_Pair] = set()
    while pending:
        if (pair := pending.pop()) not in found:
            found.add(pair)
            a, b, given = pair
            pending.append((b, a, given))
            for c in names - {a, b}:
                if c in given and (a, c, given - {c} | {b}) in found and given | {a, b} <= dense:
                    pending += [(a, b, given - {c}), (a, c, given - {c})]
                if c in given and (a, c, given - {c}) in found:
                    pending += [(a, b, given - {c}), (a, c, given - {c} | {b})]
                elif c not in given and (a, c, given | {b}) in found:
                    pending += [(a, c, given), (a, b, given | {c})]
    return found
