"""A result of the book as read-only data: what is printed, proved and evaluated."""

from __future__ import annotations

from dataclasses import dataclass, replace

from derivations.notation.document import Chain, Kind, Line, Scope
from derivations.notation.inline import Inline
from derivations.notation.tree import Expr


@dataclass(frozen=True)
class Symbol:
    """A name and its meaning in words.

    `origin` is declared, defined (by the author) or found (by SymPy).
    """

    name: str
    meaning: str
    origin: str


@dataclass(frozen=True)
class Assumption:
    condition: Expr
    meaning: str


@dataclass(frozen=True)
class Part:
    """A stretch of a result with names of its own, such as one model. `scope` is that at its end."""

    scope: Scope = Scope()
    symbols: tuple[Symbol, ...] = ()
    assumptions: tuple[Assumption, ...] = ()


@dataclass(frozen=True)
class Summary:
    """A defined name that formulas take as an input, and the values that data can give it."""

    name: str
    kind: Kind
    conditions: tuple[Expr, ...]


@dataclass(frozen=True)
class Lemma:
    """A named chain and what it says in words. One that is `kept` can be cited, and is on no page."""

    chain: Chain
    statement: str
    kept: bool = False

    @property
    def name(self) -> str:
        return self.chain.name


@dataclass(frozen=True)
class Formula:
    """A value that `eval` gives, taken from the chain `lemma`.

    `shown` stands in that chain, or in a definition that it uses. `expression` is `shown` written out
    in `inputs`, which `scope` declares along with their sizes and every assumption about them.
    `suppositions` are those assumptions of `scope` that the rest of the result does not need.
    """

    name: str
    meaning: str
    lemma: str
    shown: Expr
    expression: Expr
    inputs: tuple[str, ...]
    scope: Scope
    suppositions: tuple[Expr, ...]


@dataclass(frozen=True)
class Slip:
    """The wrong line of an exercise. `mended` has its number, and follows from the line before it."""

    mended: Line
    explanation: str


@dataclass(frozen=True)
class Exercise:
    """A question and its chain: the solution, or the steps in which the reader must find the `slip`.

    `answer` is the solution's last expression written out in `names`, which the reader may use.
    `without` has the functions that the reader may not.
    `symbols` are the names that the exercise adds to those of its result.
    """

    question: str
    hint: str
    chain: Chain
    symbols: tuple[Symbol, ...]
    names: tuple[str, ...] = ()
    answer: Expr | None = None
    slip: Slip | None = None
    without: tuple[str, ...] = ()


@dataclass(frozen=True)
class ConjugatePair:
    """A row of the table of conjugate pairs. `update` names the definitions and chains that it shows."""

    data: str
    prior: str
    parameter: str
    update: tuple[str, ...]
    scipy: str
    part: int


@dataclass(frozen=True)
class Result:
    """`name` is what the subject calls it, and `headline` the chain that a summary shows."""

    id: str
    title: str
    name: str
    headline: str
    description: str
    chapter: str
    aliases: tuple[str, ...]
    parts: tuple[Part, ...]
    summaries: tuple[Summary, ...]
    lemmas: tuple[Lemma, ...]
    formulas: tuple[Formula, ...]
    exercises: tuple[Exercise, ...]
    pairs: tuple[ConjugatePair, ...]
    inline: tuple[tuple[str, Inline], ...] = ()  # what its sentences claim, each after its place in words

    @property
    def scope(self) -> Scope:
        """That of the first part."""
        return self.parts[0].scope

    @property
    def symbols(self) -> tuple[Symbol, ...]:
        """Each name, with the meaning that it has first."""
        found: dict[str, Symbol] = {}
        for symbol in (symbol for part in self.parts for symbol in part.symbols):
            found.setdefault(symbol.name, symbol)
        return tuple(found.values())

    @property
    def shown(self) -> tuple[Lemma, ...]:
        return tuple(lemma for lemma in self.lemmas if not lemma.kept)

    def part_shown(self, number: int) -> Part:
        """A part, without the names and assumptions that only kept chains have."""
        part = self.parts[number]
        scopes = [lemma.chain.scope for lemma in self.shown if lemma.chain.part == number]
        if len(scopes) == sum(lemma.chain.part == number for lemma in self.lemmas):
            return part
        last = scopes[-1] if scopes else Scope()
        # What that chain alone supposes is no assumption of the part.
        last = replace(last, givens=tuple(one for one in last.givens if one in part.scope.givens))
        symbols = [one for one in part.symbols if one.name in last.kinds or one.name in last.abbreviations]
        return Part(
            last, tuple(symbols), tuple(one for one in part.assumptions if one.condition in last.givens)
        )

    def lemma(self, name: str) -> Lemma:
        for lemma in self.lemmas:
            if lemma.name == name:
                return lemma
        names = ", ".join(lemma.name for lemma in self.lemmas)
        raise LookupError(f"{self.id} has no chain named {name}; it has {names}")

    def cited(self) -> frozenset[str]:
        """The ids of the other results that its lines and sentences cite."""
        chains = [lemma.chain for lemma in self.lemmas] + [exercise.chain for exercise in self.exercises]
        chains += [one.chain for _, one in self.inline if one.chain]
        lines = [line for chain in chains for line in chain.lines]
        lines += [exercise.slip.mended for exercise in self.exercises if exercise.slip]
        names = (citation.name for line in lines for citation in line.by)
        return frozenset(name.partition(".")[0] for name in names if "." in name) - {self.id}
