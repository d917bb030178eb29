"""What a claim leaves unknown, and what it assumes of that."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from itertools import permutations

from derivations.notation.chance import INDEPENDENCES, OVER_ALL_VALUES, is_valued, own_value, owner, parts_of
from derivations.notation.document import Claim, Declaration, Kind, Scope
from derivations.notation.errors import Unsupported
from derivations.notation.meaning.averages import at_every_value
from derivations.notation.properties import PROPERTIES
from derivations.notation.tree import (
    COMPARISONS,
    LIMITS,
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    children,
    conjuncts,
    has_op,
    operations,
    rational,
    walk,
)
from derivations.refute.unknowns.climbing import OPPOSITES
from derivations.refute.unknowns.layout import Part
from derivations.refute.unknowns.networks import Independence
from derivations.refute.unknowns.rewriting import RANGES, Place
from derivations.refute.unknowns.styles import NORMAL, STEPS, Style
from derivations.refute.unknowns.terms import INFINITY
from derivations.refute.unknowns.world import is_plain


def _is_equation(condition: Expr) -> bool:
    return all(isinstance(one, Apply) and one.op == "=" for one in conjuncts(condition))


def _is_at_an_outcome(expr: Expr) -> bool:
    return any(node.args[1].free <= expr.free for node in operations([expr], "outcome"))


def _variables(expr: Expr) -> list[str]:
    return [node.name for node in walk(expr) if isinstance(node, Random)]


@dataclass(frozen=True)
class Problem:
    """`claim` is the meaning of `written`."""

    written: Claim
    claim: Claim

    @cached_property
    def givens(self) -> list[Expr]:
        """But for the independences, and the properties of functions."""
        found = (one for given in self.claim.scope.givens for one in conjuncts(given))
        return [given for given in found if not has_op(given, *INDEPENDENCES, *PROPERTIES)]

    @cached_property
    def statements(self) -> list[Expr]:
        """The independences that bear on the claim. A name that plays no part is independent of all."""
        found = [
            one
            for given in self.claim.scope.givens
            for one in conjuncts(given)
            if has_op(one, *INDEPENDENCES)
        ]
        named = [[name for group in parts_of(one)[:-1] for name in _variables(group)] for one in found]
        return [
            statement
            for statement, names in zip(found, named, strict=True)
            if len(set(names)) < len(names) or not self._described.isdisjoint(names) or self._has_bars(found)
        ]

    def _has_bars(self, statements: Sequence[Expr]) -> bool:
        return bool(self._described) and any(parts_of(parts_of(one)[-1]) for one in statements)

    @cached_property
    def trees(self) -> list[Expr]:
        return [self.claim.left, self.claim.right, *self.givens]

    @cached_property
    def _described(self) -> frozenset[str]:
        found = operations(self.trees, "outcome", "is")
        return frozenset(name for node in found for name in _variables(node.args[0]))

    @cached_property
    def variables(self) -> list[str]:
        """The random names that need a distribution."""
        names = set(self._described)
        for statement in self.statements:
            *groups, bar = map(_variables, parts_of(statement))
            members = [name for group in groups for name in group]
            names.update(bar, (name for name in members if members.count(name) > 1))
        return [name for name in self.claim.scope.kinds if name in names]

    def of_form(self, form: str) -> list[str]:
        """The functions, densities or stacks that are mentioned."""
        used = frozenset().union(*(tree.free for tree in self.trees))
        return [name for name, kind in self.claim.scope.kinds.items() if kind.form == form and name in used]

    @cached_property
    def measured(self) -> list[str]:
        """The names all of whose values may have to be gone through."""
        kinds = self.claim.scope.kinds
        names = {
            name for node in operations(self.trees, *OVER_ALL_VALUES) for name in _variables(node.args[0])
        }
        names.update(kinds[q].of for q in self.of_form("density"))
        names.update(*map(self.arguments, self.givens), *self.general)
        return [name for name in kinds if name in names]

    @cached_property
    def general(self) -> list[frozenset[str]]:
        """For each side that is a premise, the random names that may be meant for all their values there.

        `E[Y | X] = 0 => E[Y] = 0` fails at one value of X, but is not refuted: it holds of all together.
        """
        claim = self.claim
        if claim.relation not in ("=>", "<=>"):
            return [frozenset(), frozenset()]
        sides = claim.left, claim.right
        first, second = (at_every_value(side) | self.arguments(side) for side in sides)
        # An equation between functions of the same name, on both sides, may be one between the functions.
        shared = first & second if all(map(_is_equation, sides)) else frozenset()
        if claim.relation == "=>":
            shared |= at_every_value(claim.left)
        own = (first - claim.right.free) | shared, (second - claim.left.free) | shared
        left, right = (names.intersection(claim.scope.randoms) for names in own)
        return [left, right if claim.relation == "<=>" else frozenset()]

    @cached_property
    def has_general_premise(self) -> bool:
        """Such a premise is as hard to meet by chance as an assumption is."""
        return self.claim.relation == "=>" and bool(self.general[0])

    @cached_property
    def failure(self) -> list[Expr]:
        """Inequalities under which the claim fails, if it is one itself and no equation is assumed."""
        claim, premises = self.claim, list[Expr]()
        last: Expr = Apply(claim.relation, (claim.left, claim.right))
        if claim.relation == "=>" and not any(self.general):
            premises, last = list(conjuncts(claim.left)), claim.right
        assumed = [one for one in (*self.givens, *premises) if not is_plain(one)]
        if not isinstance(last, Apply) or last.op not in OPPOSITES or any(map(_is_equation, assumed)):
            return []
        return [*premises, Apply(OPPOSITES[last.op], last.args)] if assumed else []

    def arguments(self, given: Expr) -> frozenset[str]:
        """The names at whose values an assumption takes a density. It may be meant for all their values."""
        kinds = self.claim.scope.kinds
        values = [parts_of(item)[1] for node in operations([given], "Density") for item in node.args]
        calls = (node.args for node in operations([given], "call"))
        values += [x for name, x in calls if isinstance(name, Name) and kinds[name.name].form == "density"]
        names = frozenset().union(*(value.free for value in values)) & given.free
        return names - self.pinned - at_every_value(given)

    @cached_property
    def pinned(self) -> frozenset[str]:
        """The sizes and indices that have to be numbers before anything else is chosen."""
        kinds, trees = self.claim.scope.kinds, [*self.trees, *self.statements]
        whole = [*self.variables, *self.of_form("function"), *(kinds[q].of for q in self.of_form("density"))]
        whole += [name for node in operations(trees, *OVER_ALL_VALUES) for name in _variables(node.args[0])]
        wanted = [size for name in whole for size in kinds[name].sizes]
        wanted += [kinds[name].sizes[0] for name in self.of_form("stack")]
        for node in operations(trees, "index", "member"):
            if node.op == "member" or isinstance(node.args[0], Random):
                wanted += node.args[1:]
        names = frozenset().union(*(expr.free for expr in wanted))
        for node in reversed(list(operations(trees, *RANGES, "at"))):
            if isinstance(node, Bind) and node.variable in names and not is_plain(node.body):
                names = names.union(*(end.free for end in node.args))
        sizing = frozenset().union(*(size.free for kind in kinds.values() for size in kind.sizes))
        return (names & sizing.union(*(tree.free for tree in trees))) - (self.moving - sizing)

    @cached_property
    def plain_scope(self) -> Scope:
        """The names, with what is assumed of nothing unknown. Of what is applied, only a size is left."""
        declared = (
            Declaration(name, Kind("vector", kind.sizes[:1]) if kind.is_applied and kind.sizes else kind)
            for name, kind in self.claim.scope.kinds.items()
        )
        return Scope(tuple(declared), tuple(filter(is_plain, self.givens)))

    @cached_property
    def is_vacuous(self) -> bool:
        """Whether nothing in the claim is left to be chosen."""
        return not (self.variables or self.measured or self.pinned or self.of_form("function"))

    @cached_property
    def continuous_styles(self) -> list[Style]:
        """Finitely many means of continuous functions are all matched by some finite table."""
        if self.of_form("density") or any(operations(self.trees, "Density")):
            return [STEPS, NORMAL]
        return [STEPS] if any(operations(self.trees, "Piecewise", "sign", "floor")) else []

    @cached_property
    def moving(self) -> frozenset[str]:
        """The names that the claim compares across values."""
        best = (node.args[1].free for node in operations(self.trees, "argmax", "argmin"))
        return frozenset(filter(None, [self.claim.variable])).union(*best)

    @cached_property
    def is_constrained(self) -> bool:
        """Whether an assumption speaks of an unknown thing, or of the value of a variable."""
        return self.has_general_premise or any(
            not is_plain(given) or not given.free.isdisjoint(self.variables)
            for given in self.givens
            if given not in self.swaps
        )

    @cached_property
    def swaps(self) -> list[Expr]:
        """The assumptions that a density may be differentiated under the integral sign.

        Where a slope is taken, these names are normal, or their logarithms or log odds are, and so it may.
        """
        kinds = self.claim.scope.kinds
        smooth = {x for x, kind in kinds.items() if kind.form == "scalar" and kind.entries in _BELL_SHAPED}
        equations = (given for given in self.givens if has_op(given, "=") and given.free <= smooth)
        return [one for one in equations if any(_is_swap(*sides) for sides in permutations(parts_of(one)))]

    @cached_property
    def has_two_readings(self) -> bool:
        """Whether a name in an assumption may be meant for other values than a strict instance has."""
        return any(self.arguments(g) or (g.free - at_every_value(g)) & {*self.variables} for g in self.givens)

    @cached_property
    def has_slopes(self) -> bool:
        return not all(map(is_plain, operations(self.trees, "diff", *LIMITS)))

    @cached_property
    def has_peaks(self) -> bool:
        kinds = self.claim.scope.kinds
        names = (name for node in operations(self.trees, "argmax", "argmin") for name in node.args[1].free)
        return any(name in self.claim.dense and not kinds[name].is_whole for name in names)

    @cached_property
    def needs_decay(self) -> bool:
        binders = operations(self.trees, "Integral", "Sum", "IntegralSpace", *OVER_ALL_VALUES, *LIMITS)
        return any(
            not is_plain(node)
            and (
                node.op in ("IntegralSpace", *OVER_ALL_VALUES) or any(INFINITY in walk(e) for e in node.args)
            )
            for node in binders
        )

    @cached_property
    def marks(self) -> list[Fraction]:
        """The numbers with which something random is compared."""
        tests = (node.args for node in operations(self.trees, *COMPARISONS))
        pairs = ((a, b) for sides in tests for a, b in permutations(sides) if _is_at_an_outcome(a))
        return sorted({x for _, side in pairs if (x := rational(side)) is not None})

    def independences(self, place: Place) -> list[Independence]:
        layout = place.world.layout

        def coordinates(labels: Sequence[Expr]) -> frozenset[Part]:
            kept = (place.label(label) for label in labels if owner(label) in self.variables)
            return frozenset(one for part in kept for one in layout.coordinates(part))

        found = []
        for statement in self.statements:
            *written, bar = parts_of(statement)
            if not all(map(is_valued, parts_of(bar))):
                raise Unsupported("no distribution was tried for an independence given an event")
            given = coordinates([parts_of(item)[0] for item in parts_of(bar)])
            if alike := isinstance(written[0], Random):
                entries = layout.parts(place.label(written[0])) if coordinates(written) else []
                groups = [frozenset(layout.coordinates(entry)) for entry in entries]
            else:
                groups = [coordinates(parts_of(group)) - given for group in written]
            if len(groups := list(filter(None, groups))) > 1:
                found.append(Independence(tuple(groups), given, alike))
        return found

    @cached_property
    def definitions(self) -> dict[str, tuple[Expr, Expr]]:
        """For each q that is assumed to equal a density of its name: that assumption, and that density."""
        scope, found = self.written.scope, {}
        written = [one for given in scope.givens for one in conjuncts(scope.unfold(given))]
        for q in self.of_form("density"):
            z = scope.kinds[q].of
            call = Apply("call", (Name(q), Name(z)))
            pairs = zip(_equated(call, written), _equated(call, self.givens), strict=False)
            for (_, other), (given, density) in pairs:
                if self._is_density_of(z, other) and self.moving.isdisjoint(density.free - {z}):
                    found[q] = given, density
        return found

    def _is_density_of(self, z: str, written: Expr) -> bool:
        kind = self.claim.scope.kinds[z]
        match written:
            case Apply("p", (Apply("is", (Random(name), Name(value))), bar)):
                return name == value == z and z not in bar.free and not self.written.scope.randoms[z].law
            case Apply("pdf", (Name(value), Apply(law) as parameters)):
                return value == z and z not in parameters.free and law in _FILLING.get(kind.entries, ())
        return False


# The families whose support is the whole of a kind.
_FILLING = {
    "real": ("~Normal", "~Laplace", "~StudentT"),
    "positive": ("~Gamma", "~InverseGamma", "~Exponential", "~ChiSquared", "~LogNormal", "~Dirichlet"),
    "probability": ("~Beta",),
    "count": ("~Poisson", "~Geometric", "~NegativeBinomial"),
    "binary": ("~Bernoulli",),
}


_BELL_SHAPED = ("real", "positive", "probability")


def _is_swap(inside: Expr, outside: Expr) -> bool:
    """Of the integral of a derivative of p(x | ...) over x, and that derivative of the integral."""
    if not (isinstance(inside, Bind) and inside.op in OVER_ALL_VALUES):
        return False
    body = inside.body
    while has_op(body, "diff") and has_op(outside, "diff") and children(body)[1] == children(outside)[1]:
        if inside.variable in children(body)[1].free:
            return False
        body, outside = children(body)[0], children(outside)[0]
    match body:
        case Apply("/", (Apply("Density", (first, *given)), Apply("Density", behind))) if (
            tuple(given) == behind
        ):
            own = all(value == own_value(label) for label, value in map(parts_of, (first, *given)))
            is_over_first = parts_of(first) == (*inside.args, Name(inside.variable))
            return own and is_over_first and body != inside.body and outside == replace(inside, body=body)
    return False


def _equated(side: Expr, givens: Sequence[Expr]) -> Iterator[tuple[Expr, Expr]]:
    """Each equation that has this side, with its other side."""
    for given in givens:
        if isinstance(given, Apply) and given.op == "=" and side in given.args:
            yield given, given.args[given.args[0] == side]
