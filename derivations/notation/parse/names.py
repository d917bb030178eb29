"""What each name means at one point of a file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from derivations.notation import limits
from derivations.notation.document import Declaration, Definition, Scope, assumed_constants
from derivations.notation.errors import NotationError
from derivations.notation.operators import BUILT_INS, MATRIX_MAKERS, Standing
from derivations.notation.parse.notes import Notes
from derivations.notation.parse.tokens import Token
from derivations.notation.parse.vocabulary import RESERVED
from derivations.notation.tree import Apply, Bind, Call, Expr, Name, children, substitute, walk, with_children


class Names:
    """A scope that grows statement by statement, with look-ups in constant time."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.kinds = {declaration.name: declaration.kind for declaration in scope.declarations}
        self.randoms = set(scope.randoms)
        self.definitions = {definition.name: definition for definition in scope.definitions}
        # Each parameter and bound variable, with its definitions and laws (by name) and givens (by place).
        self._local: defaultdict[str, set[str | int]] = defaultdict(set)
        self._matrices = {name for name, kind in self.kinds.items() if kind.sizes}
        self._nodes = 0
        self.notes = Notes()
        for definition in scope.definitions:
            self._record_definition(definition)
        for place, given in enumerate(scope.givens):
            self._record_locals(place, _bound_in(given))
        for name, declaration in scope.randoms.items():
            self._record_locals(name, _bound_in(declaration.law) if declaration.law else ())

    def __contains__(self, name: str) -> bool:
        return name in self.kinds or name in self.definitions

    def may_be_matrix(self, name: str) -> bool:
        return name in self._matrices

    def form(self, name: str) -> str:
        """The form of a declared name's kind, and nothing for any other name."""
        return self.kinds[name].form if name in self.kinds else ""

    def parameters_of_laws(self) -> frozenset[str]:
        """The fixed names that laws mention, if every random name has a law."""
        laws = [declaration.law for declaration in self.scope.randoms.values()]
        return frozenset() if None in laws else self.in_laws()

    def in_laws(self) -> frozenset[str]:
        """The fixed names that some law mentions."""
        laws = (declaration.law for declaration in self.scope.randoms.values() if declaration.law)
        return frozenset(name for law in laws for name in self.scope.expand(law).free) - self.randoms

    def in_assumed_laws(self) -> set[str]:
        """The fixed names in terms of which an assumption gives an unknown density or mean."""
        return assumed_constants(self.scope, map(self.scope.expand, self.scope.givens)) - self.randoms

    def declare(self, token: Token, declaration: Declaration) -> None:
        self.require_new(token)
        self.require_room(token)
        self.kinds[token.text] = declaration.kind
        if declaration.kind.sizes:
            self._matrices.add(token.text)
        if declaration.random:
            self.randoms.add(token.text)
        if declaration.law:
            self._record_locals(token.text, _bound_in(declaration.law))
        declarations = (*self.scope.declarations, replace(declaration, line=token.line))
        self.scope = replace(self.scope, declarations=declarations)

    def assume(self, token: Token, condition: Expr) -> None:
        self.require_room(token)
        self._record_locals(len(self.scope.givens), _bound_in(condition))
        self.scope = replace(self.scope, givens=(*self.scope.givens, condition))

    def define(self, token: Token, parameters: tuple[str, ...], body: Expr) -> None:
        self.require_room(token)
        if parameters and token.text in BUILT_INS and BUILT_INS[token.text].standing is Standing.FIXED:
            raise token.error(f"`{token.text}` is built in", f"choose another name, such as `{token.text}_1`")
        definition = Definition(token.text, parameters, body)
        self._record_definition(definition)
        self.definitions[token.text] = definition
        givens, declarations = list(self.scope.givens), self.scope.declarations
        # Unfolding goes by name, so a parameter or a bound variable must give the name up.
        fresh = self.unused(token.text)
        for owner in self._local.pop(token.text, ()):
            self._record_locals(owner, [fresh])
            if isinstance(owner, int):
                givens[owner] = _rebound(givens[owner], token.text, fresh)
            elif owner in self.randoms:
                declarations = tuple(
                    replace(d, law=d.law and _rebound(d.law, token.text, fresh)) for d in declarations
                )
            else:
                self.definitions[owner] = _renamed(self.definitions[owner], token.text, fresh)
        self.scope = Scope(declarations, tuple(givens), tuple(self.definitions.values()))

    def unused(self, name: str, taken: Collection[str] = ()) -> str:
        while name in self or name in self._local or name in taken:
            name += "_"
        return name

    def require_new(self, token: Token) -> None:
        require_unreserved(token)
        if token.text in self:
            how = "declared" if token.text in self.kinds else "defined"
            raise token.error(
                f"`{token.text}` is already {how}", "choose another name, or narrow this one with `given`"
            )

    def within_limits(self, token: Token, expr: Expr) -> Expr:
        try:
            self._nodes += limits.measure(expr, self.definitions)
        except NotationError as error:
            raise token.error(error.message, error.suggestion) from None
        if self._nodes > limits.MAX_FILE_NODES:
            raise token.error(
                f"written out in full, the file is past the limit of {limits.MAX_FILE_NODES:,} symbols",
                "split it up",
            )
        return expr

    def _record_locals(self, owner: str | int, names: Collection[str]) -> None:
        for name in names:
            self._local[name].add(owner)

    def _record_definition(self, definition: Definition) -> None:
        self._record_locals(definition.name, _bound_in(definition.body) | set(definition.parameters))
        if any(
            node.name in self._matrices
            if isinstance(node, Name | Call)
            else isinstance(node, Apply | Bind) and node.op in MATRIX_MAKERS
            for node in walk(definition.body)
        ):
            self._matrices.add(definition.name)

    def require_room(self, token: Token, count: int = 1) -> None:
        if len(self.kinds) + len(self.definitions) + len(self.scope.givens) + count > limits.MAX_STATEMENTS:
            raise token.error(
                f"the file is past the limit of {limits.MAX_STATEMENTS:,} names, assumptions and definitions",
                "split it up",
            )


def require_unreserved(token: Token) -> None:
    if token.text[0].isdecimal():
        raise token.error(f"`{token.typed}` is not a name", "a name begins with a letter")
    if token.text in RESERVED:
        raise token.error(f"`{token.text}` is built in", f"choose another name, such as `{token.text}_1`")


def _bound_in(expr: Expr) -> set[str]:
    return {node.variable for node in walk(expr) if isinstance(node, Bind)}


def _rebound(expr: Expr, old: str, new: str) -> Expr:
    expr = with_children(expr, tuple(_rebound(child, old, new) for child in children(expr)))
    if isinstance(expr, Bind) and expr.variable == old:
        return Bind(expr.op, new, substitute(expr.body, {old: Name(new)}), expr.args)
    return expr


def _renamed(definition: Definition, old: str, new: str) -> Definition:
    body = _rebound(definition.body, old, new)
    if old in definition.parameters:
        body = substitute(body, {old: Name(new)})
    return Definition(definition.name, tuple(new if p == old else p for p in definition.parameters), body)
