"""The calls in which a result is written: its text, and the few things that the notation cannot say."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from derivations.derive.explicit import explicit
from derivations.errors import BrokenResult
from derivations.notation.document import Chain, Scope
from derivations.notation.operators import FUNCTIONS
from derivations.notation.parse import parse_condition, parse_expression, parse_kind, parse_scope
from derivations.notation.text import text
from derivations.notation.tree import Expr, Name, free_names, operations
from derivations.results.blame import read
from derivations.results.formula import formula_from
from derivations.results.result import (
    Assumption,
    ConjugatePair,
    Exercise,
    Formula,
    Lemma,
    Part,
    Result,
    Slip,
    Summary,
    Symbol,
)
from derivations.results.section import numbered, parse_lemmas, parse_section, parse_solution
from derivations.results.wording import with_formulas_read


class Derivation:
    """A result in the writing. Each call knows the names and the chains of the calls above it."""

    def __init__(self) -> None:
        self._parts = [Part()]
        self._lemmas: dict[str, Lemma] = {}
        self._summaries: list[Summary] = []
        self._formulas: list[Formula] = []
        self._exercises: list[Exercise] = []
        self._pairs: list[ConjugatePair] = []

    @property
    def scope(self) -> Scope:
        return self._parts[-1].scope

    def write(self, notation: str) -> None:
        """Add declarations, assumptions, definitions and lemmas, in the notation of `.deriv` files."""
        if any(lemma.kept for lemma in self._lemmas.values()):
            raise BrokenResult("kept chains come last, so that no line of the page rests on one")
        self._add(notation, kept=False)

    def keep(self, notation: str) -> None:
        """The same, for chains that readers' files may cite and that the page does not show."""
        self._add(notation, kept=True)

    def afresh(self) -> None:
        """Forget every name, as `---` does in a file. The chains above can still be cited."""
        self._parts.append(Part())

    def find(
        self,
        unknowns: str,
        *,
        in_terms_of: str,
        matching: tuple[str, str] | None = None,
        up_to: str = "",
        stationary: str = "",
    ) -> None:
        """Have SymPy solve for the names that `unknowns` declares, and define each as what it finds.

        Either the two expressions `matching` are to agree for every value of `in_terms_of`, perhaps
        `up_to` a "factor" or a "constant"; or the one unknown is where `stationary` has derivative zero.
        Nothing found is trusted: later lines prove what it is good for.
        """
        from derivations.derive import find

        variables = [self._declared(name) for name in _words(in_terms_of)]
        sought = read(parse_section, unknowns, self.scope)
        meanings = {one.name: one.meaning for one in sought.symbols if one.origin == "declared"}
        if not meanings or sought.assumptions or sought.lemmas or len(meanings) < len(sought.symbols):
            raise BrokenResult("the unknowns of find are `let` lines, and nothing else")
        if matching and not stationary:
            model, form = (read(parse_expression, side, sought.scope) for side in matching)
            found = find.matching(model, form, variables, up_to, list(meanings), sought.scope)
        elif stationary and not matching and len(meanings) == len(variables) == 1:
            function = read(parse_expression, stationary, self.scope)
            found = dict.fromkeys(meanings, find.stationary(function, variables[0], self.scope))
        else:
            raise BrokenResult("find takes either `matching`, or `stationary` with one unknown and variable")
        # Through the parser, which renames any earlier parameter that a new name would capture.
        definitions = "\n".join(f"define {name} = {text(value)}" for name, value in found.items())
        symbols = [Symbol(name, meanings[name], "found") for name in found]
        self._extend(read(parse_scope, definitions, self.scope), symbols)

    def summary(self, name: str, *, kind: str, within: Sequence[str] = ()) -> None:
        """Let `eval` take this defined name in place of the data, if it is of `kind` and `within` bounds."""
        self._require_defined([name])
        if any(self._lemmas[one.lemma].chain.part == len(self._parts) - 1 for one in self._formulas):
            raise BrokenResult("formulas are written in the summaries, so a summary stands above them all")
        conditions = [within] if isinstance(within, str) else within
        bounds = tuple(read(parse_condition, one, self.scope) for one in conditions)
        self._summaries.append(Summary(name, read(parse_kind, kind, self.scope), bounds))

    def formula(self, name: str, expression: str = "", *, of: str, meaning: str = "") -> None:
        """Let `eval` give a part of the lemma `of`: by default the defined `name`, or else its last line."""
        if of not in self._lemmas:
            raise BrokenResult(f"no chain above is named {of}; there are {', '.join(self._lemmas) or 'none'}")
        chain = self._lemmas[of].chain
        shown = read(parse_expression, expression, chain.scope) if expression else _by_default(name, chain)
        meanings = {symbol.name: symbol.meaning for symbol in self._parts[chain.part].symbols}
        meaning = meaning or meanings.get(shown.name if isinstance(shown, Name) else name, "")
        self._formulas.append(formula_from(chain, name, shown, meaning, self._summaries))

    def conjugate(self, *, data: str, prior: str, parameter: str, update: Sequence[str], scipy: str) -> None:
        """Give this result a row in the table of conjugate pairs. `update` names definitions and chains."""
        part = len(self._parts) - 1
        chains = {name for name, one in self._lemmas.items() if one.chain.part == part and not one.kept}
        if missing := set(update) - chains - self.scope.abbreviations.keys():
            raise BrokenResult(
                f"nothing defines {', '.join(sorted(missing))}, and no chain of this part is so named"
            )
        self._pairs.append(ConjugatePair(data, prior, parameter, tuple(update), scipy, part))

    def exercise(
        self,
        question: str,
        *,
        hint: str,
        solution: str,
        names: str = "",
        without: str = "",
        fresh: bool = False,
    ) -> None:
        """Ask for the last line of `solution`, in `names`. A `fresh` exercise has none of the result's.

        Where the task is to get rid of a function, such as `inv`, name it in `without`.
        """
        exercise = self._exercise(question, hint, solution, fresh)
        scope = exercise.chain.scope
        answer = explicit(exercise.chain.lines[-1].expression, scope, _words(names))
        known = [one.name for one in scope.declarations] + [one.name for one in scope.definitions]
        allowed = _words(names) or [name for name in known if name in free_names(answer)]
        if stray := (free_names(answer) - set(allowed)) | (set(allowed) - set(known)):
            raise BrokenResult(f"the answer and the reader's names differ in {', '.join(sorted(stray))}")
        barred = tuple(_words(without))
        if unfit := [name for name in barred if name not in FUNCTIONS or any(operations([answer], name))]:
            raise BrokenResult(f"`without` names functions that the answer lacks, and {unfit[0]} is not one")
        self._exercises.append(replace(exercise, names=tuple(allowed), answer=answer, without=barred))

    def slip(
        self,
        question: str,
        *,
        hint: str,
        steps: str,
        wrong: str,
        mended: str,
        explanation: str,
        fresh: bool = False,
    ) -> None:
        """Ask which of the `steps` is wrong: the one that leads to `wrong`, and should lead to `mended`."""
        exercise = self._exercise(question, hint, steps, fresh)
        written, meant = (read(parse_expression, one, exercise.chain.scope) for one in (wrong, mended))
        lines = [line for line in exercise.chain.lines if line.expression == written]
        if len(lines) != 1:
            raise BrokenResult(f"`wrong` must be just one of the steps, and {len(lines)} are {wrong}")
        self._exercises.append(replace(exercise, slip=Slip(replace(lines[0], expression=meant), explanation)))

    def freeze(self, entry: Entry) -> Result:
        if not self._lemmas:
            raise BrokenResult("a result needs a chain")
        shown = [name for name, lemma in self._lemmas.items() if not lemma.kept]
        if (headline := entry.headline or "".join(shown[-1:])) not in shown:
            raise BrokenResult(f"the headline must be a chain of the page: {', '.join(shown)}")
        return Result(
            id=entry.id,
            title=entry.title,
            name=entry.name,
            headline=headline,
            description=entry.description,
            chapter=entry.chapter,
            aliases=entry.aliases,
            parts=tuple(self._parts),
            summaries=tuple(self._summaries),
            lemmas=tuple(self._lemmas.values()),
            formulas=tuple(self._formulas),
            exercises=tuple(self._exercises),
            pairs=tuple(self._pairs),
        )

    def _add(self, notation: str, kept: bool) -> None:
        section = read(partial(parse_lemmas, above=self._lemmas), notation, self.scope)
        self._extend(section.scope, section.symbols, section.assumptions)
        for lemma in section.lemmas:
            steps = sum(len(one.chain.lines) for one in self._lemmas.values())
            chain = replace(numbered(lemma.chain, steps + 1), part=len(self._parts) - 1)
            self._lemmas[lemma.name] = replace(lemma, chain=chain, kept=kept)

    def _extend(
        self, scope: Scope, symbols: Sequence[Symbol], assumptions: Sequence[Assumption] = ()
    ) -> None:
        part = self._parts[-1]
        self._parts[-1] = Part(scope, (*part.symbols, *symbols), (*part.assumptions, *assumptions))

    def _exercise(self, question: str, hint: str, notation: str, fresh: bool) -> Exercise:
        section = read(
            partial(parse_solution, above=self._lemmas), notation, Scope() if fresh else self.scope
        )
        chain = replace(numbered(section.lemmas[0].chain, 1), part=len(self._parts) - 1)
        return Exercise(question, hint, chain, section.symbols)

    def _declared(self, typed: str) -> str:
        name = read(parse_expression, typed, self.scope)
        if not isinstance(name, Name) or all(one.name != name.name for one in self.scope.declarations):
            raise BrokenResult(f"{typed} is not a declared name")
        return name.name

    def _require_defined(self, names: Sequence[str]) -> None:
        if missing := set(names) - {one.name for one in self.scope.definitions}:
            raise BrokenResult(f"nothing defines {', '.join(sorted(missing))}")


@dataclass(frozen=True)
class Entry:
    """A result's place in the book, known without deriving anything."""

    id: str
    title: str
    name: str
    headline: str
    description: str
    chapter: str
    order: float
    aliases: tuple[str, ...]
    after: tuple[str, ...]
    derive: Callable[[Derivation], None]

    def build(self) -> Result:
        derivation = Derivation()
        self.derive(derivation)
        return with_formulas_read(derivation.freeze(self))


def result(
    id: str,
    *,
    title: str,
    order: float,
    name: str = "",
    headline: str = "",
    aliases: Sequence[str] = (),
    after: Sequence[str] = (),
) -> Callable[[Callable[[Derivation], None]], Entry]:
    """Mark the function that writes a result.

    `order` places it in the chapter whose folder it is in. The file's docstring describes it in a sentence.
    `name` is its standard name, by default the title; `headline` is its main chain, by default the last.
    `after` names the results that a reader should know first, besides those that its lines cite.
    """

    def entry(derive: Callable[[Derivation], None]) -> Entry:
        folder = derive.__module__.rpartition(".")[0].rpartition(".")[2]
        description = " ".join((derive.__globals__.get("__doc__") or "").split())
        chapter = folder.replace("_", "-")
        return Entry(
            id,
            title,
            name or title,
            headline,
            description,
            chapter,
            order,
            tuple(aliases),
            tuple(after),
            derive,
        )

    return entry


def _words(names: str) -> list[str]:
    return names.replace(",", " ").split()


def _by_default(name: str, chain: Chain) -> Expr:
    defined = any(one.name == name and not one.parameters for one in chain.scope.definitions)
    return Name(name) if defined else chain.lines[-1].expression
