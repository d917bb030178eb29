"""The questions that a derivation asks of the `~` statements: who depends on whom, and by which factor."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from derivations.derive.errors import NotFound
from derivations.derive.steps.laws import Support, pdf, support_of
from derivations.derive.steps.trees import op
from derivations.derive.steps.working import Working
from derivations.notation.chance import is_valued, own_value, owner, parts_of, valued
from derivations.notation.meaning.laws import entry_law
from derivations.notation.meaning.network import Network
from derivations.notation.text import text
from derivations.notation.tree import (
    INFINITE,
    Apply,
    Bind,
    Expr,
    Name,
    Random,
    children,
    has_op,
    operations,
    substitute,
    walk,
)

Items = tuple[Expr, ...]  # each a label with its value


def item(name: str) -> Expr:
    return valued(Random(name), Name(name))


def name_of(labelled: Expr) -> str:
    return owner(parts_of(labelled)[0])


def is_own(labelled: Expr) -> bool:
    label, value = parts_of(labelled)
    return value == own_value(label)


def wholes(items: Iterable[Expr]) -> set[str]:
    """The names that are labelled whole, and not by single entries."""
    return {name_of(one) for one in items if isinstance(parts_of(one)[0], Random)}


def p(targets: Sequence[Expr], given: Sequence[Expr]) -> Apply:
    return op("p", *targets, op("|", *given))


def bar_of(node: Apply) -> Items:
    given = parts_of(node.args[-1])
    for one in given:
        if not is_valued(one):
            raise NotFound(f"conditioning on the event {text(one)} is not worked out")
    return given


class Model:
    def __init__(self, work: Working) -> None:
        self.work, scope = work, work.scope
        laws = {
            name: replace(one, law=one.law and scope.unfold(one.law)) for name, one in scope.randoms.items()
        }
        self.network, self.order = Network(laws), list(laws)

    def require_laws(self, names: Iterable[str]) -> None:
        for name in self.sorted(names):
            if name not in self.network.laws:
                raise NotFound(f"the distribution of {name} is unknown; give it a law with ~")

    def is_plate(self, name: str) -> bool:
        return isinstance(self.network.laws.get(name), Bind)

    def is_read_whole(self, name: str) -> bool:
        """Whether a law has the vector in it, and not only single entries."""
        nodes = [node for law in self.network.laws.values() for node in walk(law)]
        entries = sum(has_op(node, "index") and children(node)[0] == Name(name) for node in nodes)
        return nodes.count(Name(name)) > entries or any(name in one.free for one in operations(nodes, "Sum"))

    def sorted(self, names: Iterable[str]) -> list[str]:
        return sorted(names, key=self.order.index)

    def parents(self, items: Iterable[Expr]) -> set[str]:
        return set[str]().union(*(self.network.parents(name_of(one)) for one in items))

    def below(self, names: set[str], items: Iterable[Expr]) -> Items:
        """Those that descend from one of the names."""
        return tuple(one for one in items if names & self.network.ancestors(self.parents([one])))

    def relevant(self, names: set[str], given: Items, also: Items = ()) -> Items:
        """Those of `given` that bear on the names, once the others and `also` are known."""
        kept = list(given)
        for one in reversed(given):
            others = [other for other in kept if other != one]
            if name_of(one) not in names and self.separate(names, {name_of(one)}, [*others, *also]):
                kept = others
        return tuple(kept)

    def separate(self, first: set[str], second: set[str], given: Sequence[Expr]) -> bool:
        known = [item(name) for name in self.sorted(wholes(given) - first - second)]
        return self.network.separates([frozenset(first), frozenset(second)], known)

    def factor(self, labelled: Expr, known: Iterable[Expr]) -> Expr:
        """The density that the model states for a label, at the values that are known."""
        work, (label, value) = self.work, parts_of(labelled)
        self.require_laws([owner(label)])
        declaration = work.scope.randoms[owner(label)]
        values = {name_of(one): parts_of(one)[1] for one in known if not is_own(one) and wholes([one])}
        assert declaration.law
        law = substitute(work.opened(declaration.law, *values), values) if values else declaration.law
        if not isinstance(label, Random):
            if not isinstance(law, Bind):
                raise NotFound(f"the entries of {owner(label)} have no laws of their own")
            return pdf(value, entry_law(law, children(label)[1]))
        if declaration.kind.form == "stack" and isinstance(law, Bind):
            return replace(law, op="Product", body=pdf(op("member", value, Name(law.variable)), law.body))
        return pdf(value, law)

    def require_possible(self, given: Items) -> None:
        """An observed value must lie between the ends of its law, as far as those are fixed."""
        for one in (one for one in given if not is_own(one) and name_of(one) in self.network.laws):
            support, value = self.support(name_of(one), set()), parts_of(one)[1]
            below = "<=" if support.kind.is_whole else "<"
            for pair in ((support.lower, value), (value, support.upper)):
                if self.work.algebra().shape(value).is_scalar and not set(pair) & set(INFINITE):
                    self.work.require(op(below, *pair), f"otherwise {text(one)} cannot occur")

    def support(self, name: str, known: set[str]) -> Support:
        """An end that moves with a name that is not known is left open."""
        law = self.work.scope.randoms[name].law
        assert law
        support = support_of(self.work, law)
        hidden = self.work.scope.randoms.keys() - known
        lower, upper = (self.work.scope.unfold(end).free & hidden for end in (support.lower, support.upper))
        return replace(
            support,
            lower=INFINITE[1] if lower else support.lower,
            upper=INFINITE[0] if upper else support.upper,
        )
