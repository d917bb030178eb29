import random

import numpy as np
import pytest

from derivations.notation.errors import ShapeMismatch, Unsupported
from derivations.notation.parse import parse_document, parse_expression
from derivations.notation.shapes import check_shapes, shape_of
from derivations.notation.text import text
from derivations.notation.tree import Apply, Name

SIZES = {"n": 3, "d": 2, "1": 1}
ARRAYS = {"a": (1, 1), "X": (3, 2), "A": (2, 2), "y": (3, 1), "w": (2, 1)}


def computed(tree):
    """The value by NumPy, without broadcasting except by a 1×1 factor."""
    if isinstance(tree, Name):
        return np.ones(ARRAYS[tree.name])
    first, *rest = map(computed, tree.args)
    if tree.op == "*":
        return first * rest[0] if 1 in (first.size, rest[0].size) else first @ rest[0]
    if tree.op == "+":
        return np.stack([first, *rest]).sum(axis=0)
    return first.T if tree.op == "T" else np.array([[np.linalg.det(first)]])


def test_shapes_agree_with_numpy(scope):
    rng = random.Random(0)

    def grow(depth):
        op = rng.choice(["*", "*", "+", "T", "det"])
        if depth == 0 or rng.random() < 0.25:
            return Name(rng.choice(list(ARRAYS)))
        return Apply(op, tuple(grow(depth - 1) for _ in range(1 + (op in "*+"))))

    for tree in (grow(3) for _ in range(1500)):
        try:
            expected = computed(tree).shape
        except ValueError:
            with pytest.raises((ShapeMismatch, Unsupported)) as refusal:
                shape_of(tree, scope)
            assert refusal.type is ShapeMismatch or "does not spread" in str(refusal.value)
        else:
            shape = shape_of(tree, scope)
            assert (SIZES[text(shape.rows)], SIZES[text(shape.columns)]) == expected


@pytest.mark.parametrize(
    ("source", "shape"),
    [
        ("exp(w.T*A*w) + f(X[1, 2])", "a scalar"),
        ("row(X, 1) + unit(1, d) + diag(w)*v", "d×1"),
        ("column(X, 1) + Vector(y[i]^2, (i, 1, n))", "n×1"),
        ("Sum(row(X, i)*row(X, i).T, (i, 1, n)) + A^-2 + A^n/a", "d×d"),
        ("I(n + 1) + I(1 + 2n - n)", "(n + 1)×(n + 1)"),
        ("diff(X*w, w)", "n×d"),
        ("diff(w.T*w, w)", "d×1"),
        ("diff(y.T*X*w, X)", "n×d"),
        ("Expect(u*u.T, (u, w, A))", "d×d"),
        ("Integral(u*exp(-u.T*u), (u, vector(n)))", "n×1"),
        ("at(X*u, u, w)", "n×1"),
    ],
)
def test_shapes_of_the_built_ins(source, shape, scope):
    assert str(shape_of(parse_expression(source, scope), scope)) == shape


@pytest.mark.parametrize(
    "claim",
    [
        "A + 1 = A",
        "w = y",
        "w >= y",
        "w*v = w",
        "norm(A - S)^2 = (A - S).T*(A - S)",
        "define r = norm(w)^2\ndefine h(w) = r\nh(A) = A.T*A",
        "define r = norm(w)^2\nat(r, w, A) = A.T*A",
        "define size(u) = ‖u‖²\nsize(w.T) = w*w.T",
        "X^-1 = X.T",
        "Expect(u, (u, y, A)) = y",
        "w = w.T",
        "inv(X) = X",
        "trace(X) = 1",
        "y[w] = a",
        "I(0) = 1",
        "Sum(1, (i, 1, w)) = 1",
        "Sum(ones(i), (i, 1, n)) = y",
        "Sum(ones(n).T*y, (n, 1, d)) = 1",
        "given invertible(X)\na = a",
        "given n >= d\nw = y",
        "given n = d or a > 1\nw = y",
    ],
)
def test_what_does_not_fit_is_refused(claim, scope):
    with pytest.raises(ShapeMismatch):
        check_shapes(parse_document(claim, scope)[0].claims()[0])


@pytest.mark.parametrize(
    "claim",
    [
        "w >= v",
        "w >= 0",
        "1/A = A",
        "A^a = A",
        "A^0.5 = A",
        "w^2 = w",
        "2^A = A",
        "exp(w) = w",
        "diag(A) = A",
        "a[1] = a",
        "(a + b)[1] = a",
        "X[1] = a",
        "I(a) = A",
        "f(w) = w",
        "diff(A, w) = A",
        "Product(A, (i, 1, n)) = A",
        "Expect(u, (u, w, a)) = w",
        "Piecewise((1, w > 0), (0, True)) = 1",
        "given A > 0\na = a",
        "w - a = w",
        "A*(w - w) = A*0",
        "at(A*w + v, w, 0) = v",
        "Expect(u, (u, 0, A)) = 0",
        "Limit(A*w + v, w, 0) = v",
        "Limit(u, u, w) = w",
        "I(2^n) = 1",
        "given diagonal(X)\na = a",
        "given 2*n = 2*d\nw = y",
        "given n <= d, d <= n\nw = y",
        "given n <= 1\ny = y[1]",
        "abs(A) = A",
        "|w| = 1",
        "norm(A - S) = norm(S - A)",
        "define size(u) = ‖u‖\nsize(X) = 1",
        "define size(u) = ‖u‖\nsize(w.T) = 1",
        "define volume(M) = |M|\nvolume(A) = det(A)",
    ],
)
def test_notation_that_is_lacking_is_not_called_wrong(claim, scope):
    with pytest.raises(Unsupported):
        check_shapes(parse_document(claim, scope)[0].claims()[0])


def test_the_norm_of_a_matrix_is_not_guessed(scope):
    with pytest.raises(Unsupported, match="several norms.*trace"):
        shape_of(parse_expression("‖A‖²", scope), scope)


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("‖w.T‖²", "w.T*w"),
        ("‖w.T*A‖", "sqrt(w.T*A*(w.T*A).T)"),
        ("‖X‖_F^2", "trace(X.T*X)"),
        ("|2A| + |w.T*w|", "det(2*A) + abs(w.T*w)"),
        ("at(|a|, a, A) + at(|A|, A, a)", "at(det(a), a, A) + at(abs(A), A, a)"),
        ("Piecewise((1, 0 < a), (0, True))", "Piecewise((1, 0 < a), (0, True))"),
        ("X - a*0", "X - a*0*(ones(n)*ones(d).T)"),
    ],
)
def test_notation_that_depends_on_shapes(typed, plain, scope):
    assert text(parse_expression(typed, scope)) == plain


@pytest.mark.parametrize(
    ("claim", "shape"),
    [
        ("A + 0 = A", "d×d"),
        ("a*0 = a*(w - w)", "d×1"),
        ("Piecewise((w, a > 1), (0, True)) = w", "d×1"),
        ("given 0 < w < 1\na = a", "a scalar"),
        ("I(10^6) = I(1000000)", "1000000×1000000"),
        ("ones(n^2) = ones(n*n)", "(n*n)×1"),
        ("define m = n\ngiven m = d\nw = y", "d×1"),
        ("define size(A) = ‖A‖\nsize(w) = size(y)", "a scalar"),
        ("w - w = 0", "d×1"),
        ("given w > 1\na = a", "a scalar"),
        ("given n = d\ninv(X)*y = w", "d×1"),
        ("given n = 0\ny = y", "n×1"),
    ],
)
def test_claims_that_fit(claim, shape, scope):
    assert str(check_shapes(parse_document(claim, scope)[0].claims()[0])) == shape


def test_a_mismatch_names_both_shapes(scope):
    with pytest.raises(ShapeMismatch, match="`X` is n×d and `y` is n×1"):
        shape_of(parse_expression("1 + (X*y).T*w", scope), scope)
