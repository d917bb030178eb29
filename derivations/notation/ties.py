"""Names that an assumed equation ties to the variable of a derivative, or of a binder.

`diff` is partial, so `given y = 2*c` leaves `diff(y, c)` at 0, though its author means y to move with c.
But `given m = S / n` only says where `diff(L, m)` is taken. The two are told apart by how they are written.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from derivations.notation.chance import AVERAGES
from derivations.notation.document import Claim, Scope, assumed_constants, equations, leading, reached
from derivations.notation.tree import Apply, Bind, Expr, Name, Random, children, has_op, operations, walk


@dataclass(frozen=True)
class Tie:
    """The line holds `name` fixed while `variable` varies. If it `is_in_doubt`, that may not be meant."""

    name: str
    variable: str
    is_in_doubt: bool

    @property
    def message(self) -> str:
        y, c = self.name, self.variable
        held = f"an equation ties `{y}` to `{c}`, but `{y}` is held fixed where this line varies `{c}`"
        if not self.is_in_doubt:
            return f"{held}; if it moves with `{c}`, use `define`"
        return (
            f"{held}\nif it moves with `{c}`, write `define {y} = …` for its `let` and the equation; "
            f"if not, vary a name of its own, as in `at(diff({y}*u, u), u, {c})`"
        )


def tie_in(claim: Claim) -> Tie | None:
    """One that is in doubt, if there is one."""
    scope = claim.scope
    assumed = [one for given in scope.givens for one in equations(scope.expand(given))]
    ties = list(_ties(claim, assumed)) if assumed else []
    return max(ties, key=lambda tie: tie.is_in_doubt, default=None)


def _ties(claim: Claim, assumed: Sequence[Expr]) -> Iterator[Tie]:
    scope = claim.scope
    wholes = {name for name, kind in scope.kinds.items() if kind.is_whole}
    sides = [children(one) for one in assumed]
    defining = [(right.free, frozenset({name})) for left, right in sides if (name := _alone(left))]
    # A density's formula is a model, and an equation on a derivative says where that is taken.
    implicit = [
        (leading(one), one.free - wholes)
        for one in assumed
        if not has_op(children(one)[0], "p") and not any(operations([one], "diff"))
    ]
    varied = list(_varied([scope.expand(claim.left), scope.expand(claim.right)]))
    for variable in dict.fromkeys(name for name, _, _ in varied if name in scope.kinds):
        bodies = [(body, is_derivative) for name, body, is_derivative in varied if name == variable]
        inside = _read_by([body for body, _ in bodies], scope)
        if defined := (reached(variable, defining) - {variable}) & inside:
            yield Tie(min(defined), variable, is_in_doubt=True)
        inside = _read_by([body for body, is_derivative in bodies if is_derivative], scope)
        if tied := (reached(variable, implicit) - {variable}) & inside:
            # Nobody means a partial derivative by a name that is not there.
            yield Tie(min(tied), variable, is_in_doubt=variable not in inside)


def _alone(side: Expr) -> str:
    """The name of y, of y[k], or of y[i] for every i."""
    match side:
        case Name(name) | Apply("index" | "member", (Name(name), *_)):
            return name
        case Bind("Vector", _, entry):
            return _alone(entry)
    return ""


def _varied(sides: Iterable[Expr]) -> Iterator[tuple[str, Expr, bool]]:
    """Each variable, the body in which it varies, and whether by a derivative."""
    for node in (node for side in sides for node in walk(side)):
        match node:
            case Apply("diff", (body, by)):
                yield _alone(by), body, True
            case Bind(_, variable, body):
                yield variable, body, False


def _read_by(bodies: Sequence[Expr], scope: Scope) -> frozenset[str]:
    """Their free names, and those of the laws behind their densities and means."""
    names = frozenset[str]().union(*(body.free for body in bodies))
    nodes = (node for part in operations(bodies, "p", *AVERAGES) for node in walk(part))
    behind = {node.name for node in nodes if isinstance(node, Name | Random)} & scope.randoms.keys()
    for name, declaration in reversed(list(scope.randoms.items())):  # a law holds only names above it
        if name in behind and declaration.law:
            behind |= scope.expand(declaration.law).free
        elif name in behind:
            behind |= assumed_constants(scope, map(scope.expand, scope.givens))
    return names | (behind - scope.randoms.keys())
