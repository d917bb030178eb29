"""The calls in which a result is written. They parse its text and freeze it into a `Result`."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from derivations.errors import BrokenResult
from derivations.notation.document import Chain, Line, Scope, written_out
from derivations.notation.parse import (
    parse_citation,
    parse_condition,
    parse_expression,
    parse_kind,
    parse_scope,
)
from derivations.notation.text import text
from derivations.notation.tree import Expr, Name, free_names
from derivations.results.formula import formula_from
from derivations.results.result import (
    Assumption,
    ConjugatePair,
    Exercise,
    Formula,
    Lemma,
    Result,
    Slip,
    Summary,
    Symbol,
)

_LABEL = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_RELATION = re.compile(r"(=|<=|>=|<|>)|(propto)\((\w+)\)")


@dataclass(frozen=True)
class Density:
    """A definition that many results share."""

    signature: str
    body: str
    meaning: str


@dataclass(frozen=True)
class Unknown:
    """A name for `Derivation.find` to solve for."""

    name: str
    kind: str
    meaning: str


class Model:
    """Names and assumptions. Each holds for the chains begun after it."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.symbols: list[Symbol] = []
        self.assumptions: list[Assumption] = []

    def let(self, name: str, kind: str, meaning: str) -> None:
        before = len(self.scope.declarations)
        self.scope = parse_scope(f"let {name}: {kind}", self.scope)
        self.symbols += [Symbol(new.name, meaning, "declared") for new in self.scope.declarations[before:]]

    def given(self, condition: str, meaning: str = "") -> None:
        parsed = parse_condition(condition, self.scope)
        self.scope = replace(self.scope, givens=(*self.scope.givens, parsed))
        self.assumptions.append(Assumption(parsed, meaning))

    def define(self, signature: str, body: str, meaning: str) -> None:
        self.scope = parse_scope(f"define {signature} = {_one_line(body)}", self.scope)
        self.symbols.append(Symbol(self.scope.definitions[-1].name, meaning, "defined"))

    def use(self, *densities: Density) -> None:
        for density in densities:
            self.define(density.signature, density.body, density.meaning)


class Steps:
    """A chain in the writing."""

    def __init__(self, scope: Scope, start: str, suppose: str | Sequence[str], name: str = "") -> None:
        suppositions = _conditions(suppose, scope)
        scope = replace(scope, givens=scope.givens + suppositions)
        self.chain = Chain(scope, 0, parse_expression(_one_line(start), scope), (), name, suppositions)

    def equals(self, expression: str, *, why: str, by: str = "", routine: bool = False) -> None:
        self._add(self._line("=", expression, why, by, routine))

    def at_most(self, expression: str, *, why: str, by: str = "", routine: bool = False) -> None:
        self._add(self._line("<=", expression, why, by, routine))

    def less_than(self, expression: str, *, why: str, by: str = "", routine: bool = False) -> None:
        self._add(self._line("<", expression, why, by, routine))

    def at_least(self, expression: str, *, why: str, by: str = "", routine: bool = False) -> None:
        self._add(self._line(">=", expression, why, by, routine))

    def greater_than(self, expression: str, *, why: str, by: str = "", routine: bool = False) -> None:
        self._add(self._line(">", expression, why, by, routine))

    def proportional_to(
        self, expression: str, variable: str, *, why: str, by: str = "", routine: bool = False
    ) -> None:
        self._add(self._line(f"propto({variable})", expression, why, by, routine))

    @property
    def last(self) -> Expr:
        return self.chain.lines[-1].expression if self.chain.lines else self.chain.start

    def _line(self, relation: str, expression: str, why: str, by: str, routine: bool) -> Line:
        scope = self.chain.scope
        parts = _RELATION.fullmatch(relation)
        if not parts:
            raise BrokenResult(f"{relation} is not a relation; use =, <, <=, >, >= or propto(name)")
        return Line(
            number=len(self.chain.lines) + 1,
            relation=parts[1] or parts[2],
            expression=parse_expression(_one_line(expression), scope),
            variable=_declared(parts[3], scope) if parts[3] else "",
            by=tuple(parse_citation(one.strip(), scope) for one in by.split(";") if one.strip()),
            why=why,
            routine=routine,
        )

    def _add(self, line: Line) -> None:
        self.chain = replace(self.chain, lines=(*self.chain.lines, line))


class Proof(Steps):
    """A named chain of a result, from which `eval` takes its formulas."""

    def __init__(self, scope: Scope, name: str, statement: str, start: str, suppose: str | Sequence[str]):
        super().__init__(scope, start, suppose, name)
        self.statement = statement
        self.formulas: list[tuple[str, Expr, str]] = []

    def formula(self, name: str, expression: str = "", *, meaning: str = "") -> None:
        """Let `eval` give `expression`: by default the defined `name`, or else the last line so far."""
        scope = self.chain.scope
        if expression:
            shown = parse_expression(_one_line(expression), scope)
        elif any(one.name == name and not one.parameters for one in scope.definitions):
            shown = Name(name)
        else:
            shown = self.last
        self.formulas.append((name, shown, meaning))


class Solution(Steps):
    """An exercise's chain, in which one line may be wrong on purpose."""

    wrong: Slip | None = None

    def slip(
        self,
        expression: str,
        *,
        mended: str,
        why: str,
        explanation: str,
        relation: str = "=",
        mended_relation: str = "",
        by: str = "",
    ) -> None:
        if self.wrong:
            raise BrokenResult("an exercise has at most one wrong line")
        self.wrong = Slip(self._line(mended_relation or relation, mended, why, by, False), explanation)
        self._add(self._line(relation, expression, why, "", False))


class Question(Model):
    """An exercise in the writing."""

    def __init__(self, scope: Scope, question: str, hint: str) -> None:
        super().__init__(scope)
        self.question, self.hint = question, hint
        self._solution: Solution | None = None
        self._names: tuple[str, ...] = ()

    def solution(self, start: str, *, names: str = "", suppose: str | Sequence[str] = ()) -> Solution:
        """Begin the chain that ends in the answer, which the reader may write in `names`."""
        if self._solution:
            raise BrokenResult("an exercise has one solution")
        self._solution = Solution(self.scope, start, suppose)
        self._names = tuple(names.replace(",", " ").split())
        return self._solution

    def freeze(self) -> Exercise:
        solution = self._solution
        if not solution or not solution.chain.lines:
            raise BrokenResult(f"the exercise “{self.question}” has no solution")
        exercise = Exercise(self.question, self.hint, solution.chain, tuple(self.symbols))
        if solution.wrong:
            return replace(exercise, slip=solution.wrong)
        scope = solution.chain.scope
        answer = written_out(solution.last, scope, self._names)
        known = [one.name for one in scope.declarations] + [one.name for one in scope.definitions]
        names = self._names or tuple(name for name in known if name in free_names(answer))
        if stray := (free_names(answer) - set(names)) | (set(names) - set(known)):
            listed = ", ".join(sorted(stray))
            raise BrokenResult(f"the answer to “{self.question}” and the reader's names differ in {listed}")
        return replace(exercise, names=names, answer=answer)


class Derivation(Model):
    """A result in the writing."""

    def __init__(self) -> None:
        super().__init__(Scope())
        self._summaries: list[Summary] = []
        self._proofs: list[Proof] = []
        self._questions: list[Question] = []
        self._pairs: list[ConjugatePair] = []

    def summary(
        self, name: str, body: str, meaning: str, *, kind: str, within: str | Sequence[str] = ()
    ) -> None:
        """Define a summary of the data, which `eval` takes in their place if it fits `kind` and `within`."""
        self.define(name, body, meaning)
        name = self.scope.definitions[-1].name
        self._summaries.append(Summary(name, parse_kind(kind, self.scope), _conditions(within, self.scope)))

    def find(
        self,
        *unknowns: Unknown,
        in_terms_of: str,
        matching: tuple[str, str] | None = None,
        up_to: str = "",
        stationary: str = "",
    ) -> None:
        """Have SymPy solve for the unknowns, and define each as what it finds.

        Either the two expressions `matching` are to agree for every value of `in_terms_of`, perhaps
        `up_to` a "factor" or a "constant"; or the one unknown is where `stationary` has derivative zero.
        Nothing found is trusted: later lines prove what it is good for.
        """
        from derivations.derive import find

        variables = [_declared(name, self.scope) for name in in_terms_of.replace(",", " ").split()]
        scope = self.scope
        for unknown in unknowns:
            scope = parse_scope(f"let {unknown.name}: {unknown.kind}", scope)
        wanted = [one.name for one in scope.declarations[len(self.scope.declarations) :]]
        if matching and not stationary:
            model, form = (parse_expression(_one_line(side), scope) for side in matching)
            found = find.matching(model, form, variables, up_to, wanted, scope)
        elif stationary and not matching and len(wanted) == len(variables) == 1:
            function = parse_expression(_one_line(stationary), self.scope)
            found = {wanted[0]: find.stationary(function, variables[0], self.scope)}
        else:
            raise BrokenResult("find takes either `matching`, or `stationary` with one unknown and variable")
        meanings = {name: unknown.meaning for name, unknown in zip(wanted, unknowns, strict=True)}
        for name, value in found.items():
            # Through the parser, which renames any earlier parameter that this name would capture.
            self.scope = parse_scope(f"define {name} = {text(value)}", self.scope)
            self.symbols.append(Symbol(name, meanings[name], "found"))

    def chain(self, name: str, statement: str, start: str, *, suppose: str | Sequence[str] = ()) -> Proof:
        if not _LABEL.fullmatch(name) or any(proof.chain.name == name for proof in self._proofs):
            raise BrokenResult(f"a chain needs a name of its own, in letters, digits, - and _; not “{name}”")
        self._proofs.append(Proof(self.scope, name, statement, start, suppose))
        return self._proofs[-1]

    def exercise(self, question: str, *, hint: str, fresh: bool = False) -> Question:
        """Begin an exercise. It has the result's names so far, unless it is `fresh`."""
        self._questions.append(Question(Scope() if fresh else self.scope, question, hint))
        return self._questions[-1]

    def conjugate(self, *, data: str, prior: str, parameter: str, update: Sequence[str], scipy: str) -> None:
        """Give this result a row in the table of conjugate pairs."""
        if missing := set(update) - {one.name for one in self.scope.definitions}:
            raise BrokenResult(f"the update names {', '.join(sorted(missing))}, which nothing defines")
        self._pairs.append(ConjugatePair(data, prior, parameter, tuple(update), scipy))

    def freeze(self, entry: Entry) -> Result:
        if not self._proofs:
            raise BrokenResult("a result needs a chain")
        meanings = {symbol.name: symbol.meaning for symbol in self.symbols}
        lemmas: list[Lemma] = []
        formulas: list[Formula] = []
        steps = 0
        for proof in self._proofs:
            if not proof.chain.lines:
                raise BrokenResult(f"the chain {proof.chain.name} has no line")
            kinds = {line.relation[0] + line.variable for line in proof.chain.lines} - {"="}
            if len(kinds) > 1:
                raise BrokenResult(f"the relations of the chain {proof.chain.name} do not add up to one")
            lines = tuple(replace(line, number=steps + line.number) for line in proof.chain.lines)
            steps += len(lines)
            chain = replace(proof.chain, lines=lines)
            lemmas.append(Lemma(chain, proof.statement))
            for name, shown, meaning in proof.formulas:
                meaning = meaning or meanings.get(shown.name if isinstance(shown, Name) else name, "")
                formulas.append(formula_from(chain, name, shown, meaning, self._summaries))
        return Result(
            id=entry.id,
            title=entry.title,
            description=entry.description,
            chapter=entry.chapter,
            aliases=entry.aliases,
            scope=self.scope,
            symbols=tuple(self.symbols),
            assumptions=tuple(self.assumptions),
            summaries=tuple(self._summaries),
            lemmas=tuple(lemmas),
            formulas=tuple(formulas),
            exercises=tuple(question.freeze() for question in self._questions),
            pairs=tuple(self._pairs),
        )


@dataclass(frozen=True)
class Entry:
    """A result's place in the book, known without deriving anything."""

    id: str
    title: str
    description: str
    chapter: str
    order: float
    aliases: tuple[str, ...]
    write: Callable[..., None]

    def build(self, **model: str) -> Result:
        """Derive the result, with any changes to its model that its function takes as keywords."""
        derivation = Derivation()
        self.write(derivation, **model)
        return derivation.freeze(self)


def result(
    id: str, *, title: str, order: float, aliases: Sequence[str] = ()
) -> Callable[[Callable[..., None]], Entry]:
    """Mark the function that writes a result.

    `order` places it in the chapter whose folder it is in. The file's docstring describes it in a sentence.
    """

    def entry(write: Callable[..., None]) -> Entry:
        folder = write.__module__.rpartition(".")[0].rpartition(".")[2]
        description = _one_line(getattr(write, "__globals__", {}).get("__doc__") or "")
        return Entry(id, title, description, folder.replace("_", "-"), order, tuple(aliases), write)

    return entry


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _conditions(texts: str | Sequence[str], scope: Scope) -> tuple[Expr, ...]:
    return tuple(parse_condition(text, scope) for text in ([texts] if isinstance(texts, str) else texts))


def _declared(text: str, scope: Scope) -> str:
    name = parse_expression(text, scope)
    if not isinstance(name, Name) or all(one.name != name.name for one in scope.declarations):
        raise BrokenResult(f"{text} is not a declared name")
    return name.name
