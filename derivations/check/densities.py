"""Whether a chain's names can have the positive joint density that its assumptions speak of."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from derivations.check.argument import Argument, Bench
from derivations.check.relevance import mentioned
from derivations.check.runner import Stopped
from derivations.notation.chance import AVERAGES
from derivations.notation.document import Claim
from derivations.notation.errors import NotationError
from derivations.notation.text import text
from derivations.notation.tree import NEGATED, Apply, Expr, conjuncts, has_op, operations
from derivations.refute import GLANCE, Finding, density_conditions


def require_densities(arguments: Sequence[Argument]) -> None:
    """An assumption is an error if the kernel proves it false, and needs the density to do so."""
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


def unproved_density(claim: Claim, bench: Bench) -> Finding | None:
    """Why a stated density may be none, unless the kernel proves that the refuter's example is one.

    From a formula that fails at a single value anything follows, and samples can miss that value.
    """
    if not any(operations(map(claim.scope.expand, claim.scope.givens), "p")):
        return None
    try:
        conditions = bench.run(density_conditions, claim.scope, claim.dense)
    except Stopped as stopped:
        return Finding("unknown", 0, f"the refuter {stopped}")
    for condition, meaning in conditions:
        if not bench.kernel(condition, (), ()).theorem:
            return Finding("unknown", 0, f"the kernel cannot show that {meaning}")
    return None


def _is_of_distribution(given: Expr) -> bool:
    return has_op(given, *NEGATED) and any(operations([given], "p", *AVERAGES))
