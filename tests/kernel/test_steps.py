"""The steps `!=` and `⊥`, normal laws with no density, and `vec` and `kron`."""

import numpy as np
import pytest

import derivations
from derivations.notation.errors import NotationError
from derivations.notation.explain import understood
from derivations.notation.latex import latex
from derivations.notation.latex.chains import conclusion_latex
from derivations.notation.parse import parse_document, parse_expression, parse_scope
from derivations.notation.text import document_text
from derivations.refute import refute
from tests.kernel.proving import claims_in, last_claim

FALSE = claims_in("false-steps.txt")
MODEL = "let a, b: real\nlet u, v: vector(2)\nX, Y, Z ~ Normal(0, 1)\n\n"
A, B = np.array([[1, 2, 3], [4, 5, 6]]), np.array([[7, 1], [0, 2], [3, 5], [9, 4]])


@pytest.mark.parametrize("name", FALSE)
def test_a_false_claim_is_refuted(name):
    assert refute(last_claim(FALSE[name])).status == "refuted"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("vec(A)", A.reshape(-1, 1, order="F")),
        ("kron(A, B)", np.kron(A, B)),
        ("kron(vec(A).T, column(B, 1))", np.kron(A.reshape(1, -1, order="F"), B[:, :1])),
        ("kron(2, A)", 2 * A),
    ],
)
def test_the_values_are_those_of_numpy(typed, expected):
    text = f"define A = {A.tolist()}\ndefine B = {B.tolist()}\n\n{typed} = {expected.tolist()}"
    assert refute(last_claim(text)).status == "agreed"


def test_a_kronecker_product_is_printed_in_brackets():
    scope = parse_scope(MODEL)
    printed = latex(parse_expression("kron(u + v, u)", scope), scope)
    assert printed == r"((\mathbf{u} + \mathbf{v}) \otimes \mathbf{u})"


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("independent(X + Y, X - Y | Z)", r"X + Y \mathrel{\perp\!\!\!\perp} X - Y \mid Z"),
        ("|X| ⫫ |Y| | Z", r"\lvert X\rvert \mathrel{\perp\!\!\!\perp} \lvert Y\rvert \mid Z"),
        ("a^2 + 1 = 1 + a^2 ≠ 0", r"a^{2} + 1 \ne 0"),
    ],
)
def test_a_step_is_printed_and_read_back(line, printed):
    (chain,) = parse_document(MODEL + line)
    assert conclusion_latex(chain) == printed
    assert parse_document(document_text([chain]))[0].claims() == chain.claims()
    assert understood(chain.claims()[-1])[-1].startswith("the two")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("independent(X, Y, Z)", "of two"),
        ("X = X ⊥ Y", "of its own"),
        ("X ⊥ Y ⊥ Z", "by itself"),
        ("X ⊥ Y => a = a", "of its own"),
        ("a != b != a", "no other steps"),
        ("a!= a", "factorial"),
    ],
)
def test_it_is_an_error(line, message):
    with pytest.raises(NotationError, match=message):
        parse_document(MODEL + line)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("(a + b)^2 != a^2 + b^2", "always differ"),
        ("u != u + unit(1, 2)", "scalars only"),
        ("X*u*v.T ⊥ Y", "scalars and columns"),
    ],
)
def test_it_is_undecided(line, cause):
    report = derivations.check(MODEL + line)
    assert report.verdict == "undecided" and cause in report.lines[-1].reason
