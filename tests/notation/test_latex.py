import re
from fractions import Fraction

import pytest
from math_core import LatexToMathML

from derivations.notation.latex import (
    chain_latex,
    declaration_latex,
    definition_latex,
    latex,
    name_latex,
    pieces,
)
from derivations.notation.parse import parse_condition, parse_document, parse_expression, parse_scope
from derivations.notation.text import text
from derivations.notation.tree import Apply, Bind, Name, Number


class Reader:
    """Reads scalar LaTeX back by the conventions of print, knowing nothing of how it was made."""

    ENDS = ("+", "-", ")", "}", "/", r"\rvert", r"\mathrm", "")

    def __init__(self, tex):
        bare = re.sub(r"\\(left|right|,|!)", " ", tex)
        self.tokens = ["", *reversed(re.findall(r"\\[a-zA-Z]+|[0-9.]+|\S", bare))]

    def next_is(self, token):
        return self.tokens[-1] == token and bool(self.tokens.pop())

    def take(self, *tokens):
        assert all(self.next_is(token) for token in tokens)

    def until(self, *closers):
        inner = self.sum()
        self.take(*closers)
        return inner

    def group(self):
        self.take("{")
        return self.until("}")

    def sum(self):
        result = Apply("neg", (self.term(),)) if self.next_is("-") else self.term()
        while self.tokens[-1] in ("+", "-"):
            result = Apply(self.tokens.pop(), (result, self.term()))
        return result

    def term(self):
        result = self.product()
        return Apply("/", (result, self.power())) if self.next_is("/") else result

    def product(self):
        result = self.power()
        while self.tokens[-1] not in self.ENDS:
            assert self.next_is(r"\cdot") or not self.tokens[-1][0].isdigit()
            result = Apply("*", (result, self.power()))
        return result

    def power(self):
        """An operator takes the whole product after it. It has no exponent, nor has a fraction or a root."""
        token = self.tokens.pop()
        if token in (r"\sum", r"\prod"):
            self.take("_", "{")
            variable = self.tokens.pop()
            self.take("=")
            ends = self.until("}", "^"), self.group()
            return Bind("Sum" if token == r"\sum" else "Product", variable, self.product(), ends)
        if token == r"\int":
            self.take("_", "{")
            ends, body = (self.until("}", "^"), self.group()), self.product()
            self.take(r"\mathrm", "{", "d", "}")
            return Bind("Integral", self.tokens.pop(), body, ends)
        if token == r"\log":
            return Apply("log", (self.until(")") if self.next_is("(") else self.product(),))
        if token == r"\frac":
            return Apply("/", (self.group(), self.group()))
        if token == r"\sqrt":
            return Apply("sqrt", (self.group(),))
        base = self.atom(token)
        if self.next_is("!"):
            return Apply("factorial", (base,))
        return Apply("^", (base, self.group())) if self.next_is("^") else base

    def atom(self, token):
        if token == "(":
            return self.until(")")
        if token == r"\lvert":
            return Apply("abs", (self.until(r"\rvert"),))
        if token == r"\exp":
            self.take("(")
            return Apply("exp", (self.until(")"),))
        return Name(token) if token.isalpha() else Number(Fraction(token))


def test_a_reader_recovers_the_tree_from_its_latex(random_trees, scope):
    for tree in random_trees(
        "+ - * * / ^ neg " * 2 + "log log exp sqrt abs factorial Sum Product Integral", 3000
    ):
        reader = Reader(latex(tree, scope))
        assert (reader.sum(), reader.tokens) == (tree, [""]), latex(tree, scope)


def test_any_tree_is_typeset_and_is_the_sum_of_its_pieces(random_trees, scope):
    converter = LatexToMathML()
    ops = "+ - * * / ^ neg T inv index log det binomial Sum IntegralSpace Expect Limit at diff Piecewise"
    printed = {}
    for tree in random_trees(ops, 1500, depth=3):
        tex = latex(tree, scope)
        assert converter.convert_with_local_state(tex, displaystyle=True).startswith("<math")
        assert " ".join(piece.latex for piece in pieces(tree, scope)) == tex
        meaning = re.sub(r"inv\((\w|[\d.]+)\)", r"\1^(-1)", text(tree))
        assert printed.setdefault(tex, meaning) == meaning


PRINTED = r"""
inv(X.T*X + lambda*I(d))*X.T*y ; (\mathbf{X}^{\top} \mathbf{X} + \lambda \mathbf{I}_{d})^{-1} \mathbf{X}^{\top} \mathbf{y}
a*(y - X*w).T*(y - X*w) ; a \lVert \mathbf{y} - \mathbf{X} \mathbf{w}\rVert^{2}
(A + S).T*(A + S) ; (\mathbf{A} + \mathbf{S})^{\top} (\mathbf{A} + \mathbf{S})
w.T*w ; \mathbf{w}^{\top} \mathbf{w}
inv(A).T ; (\mathbf{A}^{-1})^{\top}
X[n, d]*y[n - 1]*(X*w)[1] ; X_{nd} y_{n - 1} [\mathbf{X} \mathbf{w}]_{1}
row(X, 1).T*unit(2, d) ; \mathbf{x}_{1}^{\top} \mathbf{e}_{2}
2*ones(n) ; 2 \cdot \mathbf{1}_{n}
(2*pi*sigma0^2)^(-n/2) ; (2 \pi \sigma_{0}^{2})^{-n/2}
1/(1/a + n/sigma^2) ; \frac{1}{1/a + n/\sigma^{2}}
log(p)*n + n*log(p) + log(p)^2 ; \log(p) \, n + n \log p + (\log p)^{2}
normal(z, 0, a) ; \mathcal{N}(z \mid 0, a)
inverse_gamma_pdf(z, a, b) ; \mathrm{InverseGamma}(z \mid a, b)
f(a)*Beta(a, b) ; f(a) \, \mathrm{B}(a, b)
diff(w.T*v, w) ; \nabla_{\mathbf{w}} \, (\mathbf{w}^{\top} \mathbf{v})
diff(a, a)*b + diff(log(a), a)*b ; \frac{\partial a}{\partial a} b + \left( \frac{\partial}{\partial a} \log a \right) b
at(a + b, a, 1) ; \left. (a + b) \right|_{a = 1}
at(at(g, a, 1), b, 2) ; \left. g \right|_{a = 1,\, b = 2}
at(at(g, a, b), b, 2) ; \left. \left( \left. g \right|_{a = b} \right) \right|_{b = 2}
Expect(u, (u, w, A)) ; \mathbb{E}_{\mathbf{u} \sim (\mathbf{w},\, \mathbf{A})}[\mathbf{u}]
"""  # noqa: E501


@pytest.mark.parametrize(("source", "tex"), [row.split(" ; ") for row in PRINTED.strip().split("\n")])
def test_conventional_forms(source, tex, scope):
    assert latex(parse_expression(source, scope), scope) == tex


@pytest.mark.parametrize(
    ("name", "kind", "tex"),
    [
        ("alpha_n", "real", r"\alpha_{n}"),
        ("mu0", "vector(2)", r"\boldsymbol{\mu}_{0}"),
        ("xbar", "real", r"\bar{x}"),
        ("w_hat", "vector(2)", r"\hat{\mathbf{w}}"),
        ("w_map", "vector(2)", r"\mathbf{w}_{\mathrm{MAP}}"),
        ("x_new", "real", r"x_{\mathrm{new}}"),
        ("Sigma", "posdef(2)", r"\boldsymbol{\Sigma}"),
        ("prior_mean", "real", r"\mathrm{prior\ mean}"),
        ("input", "real", r"\mathrm{input}"),
    ],
)
def test_names(name, kind, tex):
    assert name_latex(name, parse_scope(f"let {name}: {kind}")) == tex


def test_different_things_do_not_print_alike():
    scope = parse_scope("let n: size\nlet x: vector(n)\nlet x_n, m0, m_0, psi, Gamma: real")
    sources = ["x[n]", "x_n", "m0", "m_0", "digamma(n + 1)", "psi*(n + 1)", "Gamma(n + 1)", "Gamma*(n + 1)"]
    printed = {latex(parse_expression(source, scope), scope).replace(" ", "") for source in sources}
    assert len(printed) == len(sources)


def test_conditions_declarations_and_definitions(scope):
    assert latex(parse_condition("0 < a <= 1", scope), scope) == r"0 < a \le 1"
    kinds = {declaration.name: declaration.kind for declaration in scope.declarations}
    assert declaration_latex(["a", "b"], kinds["a"], scope) == "a, b > 0"
    assert declaration_latex(["X"], kinds["X"], scope) == r"\mathbf{X} \in \mathbb{R}^{n \times d}"
    (form,) = parse_scope("define q(u, M) = u.T*inv(M)*u").definitions
    assert (
        definition_latex(form) == r"q(\mathbf{u}, \mathbf{M}) = \mathbf{u}^{\top} \mathbf{M}^{-1} \mathbf{u}"
    )


def test_a_likelihood_is_defined_without_a_bar_of_substitution():
    scope = parse_scope(
        "let m: real\nx ~ Normal(m, 1)\ndefine L(m) = p(x | m)\ndefine c = at(p(x | m), m, 0)"
    )
    likelihood, at_zero = (definition_latex(one, scope) for one in scope.definitions)
    assert likelihood == r"L(m) = p(x \mid m)"
    assert at_zero.endswith("_{m = 0}")


def test_a_chain_is_an_align_block(scope):
    (chain,) = parse_document("2a ∝(a) a <= a + 1", scope)
    assert chain_latex(chain) == "\\begin{align*}\n2 a\n  &\\propto_{a} a \\\\\n  &\\le a + 1\n\\end{align*}"


def test_pieces_are_terms_or_else_factors(scope):
    def cut(source):
        return [
            (p.operator, text(p.expression), p.latex) for p in pieces(parse_expression(source, scope), scope)
        ]

    assert cut("-a + 2b - (a - c)") == [("-", "a", "-a"), ("+", "2*b", "+ 2 b"), ("-", "a - c", "- (a - c)")]
    assert cut("-a*(b + c)*2") == [("-", "a", "-a"), ("*", "b + c", "(b + c)"), ("*", "2", r"\cdot 2")]


def test_free_names_are_wrapped_and_bound_ones_are_not(scope):
    tex = latex(
        parse_expression("f(a)*Sum(y[a], (a, 1, n))", scope), scope, lambda name, tex: f"<{name}:{tex}>"
    )
    assert tex == r"<f:f>(<a:a>) \sum_{a=1}^{<n:n>} <y:y_{a}>"


@pytest.mark.parametrize(
    ("definition", "head"),
    [
        ("h(y) = p^y", "h(y)"),
        ("h(w) = y.T*X*w", r"h(\mathbf{w})"),
        ("h(y, w) = exp(y + v.T*w)", r"h(y, \mathbf{w})"),
    ],
)
def test_a_parameter_is_bold_only_where_a_vector_fits(definition, head, scope):
    inner = parse_scope(f"define {definition}", scope)
    assert definition_latex(inner.definitions[-1], inner).startswith(f"{head} = ")


@pytest.mark.parametrize(
    ("name", "family"),
    [("Normal", r"\mathcal{N}"), ("BetaPdf", r"\mathrm{Beta}"), ("Poisson", r"\mathrm{Poisson}")],
)
def test_the_books_densities_set_their_parameters_after_a_bar(name, family):
    scope = parse_scope(f"let z: real\ndefine {name}(x, m) = x*m")
    assert latex(parse_expression(f"{name}(z, 2)", scope), scope) == rf"{family}(z \mid 2)"


@pytest.mark.parametrize("operand", ["a", "u", "v[1]", "(v.T*v)"])
def test_the_squared_length_of_a_number_is_printed_as_its_product(operand):
    scope = parse_scope("let a: real\nlet u: vector(1)\nlet v: vector(2)")
    typed, product = (parse_expression(x, scope) for x in (f"||{operand}||^2", f"{operand}.T * {operand}"))
    assert latex(typed, scope) == latex(product, scope)
