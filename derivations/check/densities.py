"""An assumption that rules out the positive joint density of a chain's names is an error."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.check.argument import Argument
from derivations.check.relevance import mentioned
from derivations.notation.chance import AVERAGES
from derivations.notation.document import Claim
from derivations.notation.errors import NotationError
from derivations.notation.text import text
from derivations.notation.tree import NEGATED, Apply, Expr, conjuncts, has_op, operations
from derivations.refute import GLANCE


def require_densities(arguments: Sequence[Argument]) -> None:
    """It is an error only if the kernel proves the assumption false, and needs the density to do so."""
    for argument in arguments:
        scope, dense = argument.chain.scope, argument.claims[0].dense if argument.claims else frozenset()
        unknown = {name for name in dense if not scope.randoms[name].law}
        suspects = [
            (position, part)
            for position, given in enumerate(scope.givens if unknown else ())
            for part in conjuncts(given)
            if _is_of_distribution(scope.expand(part)) and unknown & mentioned([scope.expand(part)])
        ]
        # The refuter's glance at the first line, which its verdict needs anyway, may show that they are met.
        if not suspects or argument.cross_check(argument.claims[0], GLANCE).status in ("agreed", "refuted"):
            continue
        for position, given in suspects:
            assert isinstance(given, Apply)
            above = replace(scope, givens=scope.givens[:position])
            denial = Claim(above, given.args[0], NEGATED[given.op], given.args[1], dense=dense)
            if argument.bench.kernel(denial, (), ()).theorem and (
                any(operations([scope.expand(given)], "p"))
                or not argument.bench.kernel(replace(denial, dense=frozenset()), (), ()).theorem
            ):
                names = ", ".join(f"`{name}`" for name in sorted(unknown))
                raise NotationError(
                    f"`{text(given)}` contradicts the positive density that p(…) takes {names} to have",
                    argument.chain.number,
                    1,
                    "remove the assumption, or write the chain with Pr and E, which need no density",
                )


def _is_of_distribution(given: Expr) -> bool:
    return has_op(given, *NEGATED) and any(operations([given], "p", *AVERAGES))
