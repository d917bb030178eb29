"""The answer box and the reader of .deriv files are held to one table, readings.txt."""

import random
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from derivations.book.interactive.answers import answer_key
from derivations.book.interactive.spellings import densities, functions
from derivations.derive.explicit import explicit
from derivations.notation.errors import NotationError, ShapeMismatch, Unsupported
from derivations.notation.latex import latex
from derivations.notation.operators import FUNCTIONS, SPELLINGS
from derivations.notation.parse import parse_expression
from derivations.notation.shapes import shape_of
from derivations.refute import evaluate
from derivations.results.writing import result

VALUES = {"n": 3, "d": 2, "a": 1.7, "b": 0.6, "sigma": 1.3, "sigma0": 0.4, "alpha": 2.9, "beta": 4.1}
VALUES |= {"alpha_n": 8.3, "lambda": 0.3, "zbar": 5.5, "w_hat": 9.1, "x": [2, -1, 7], "y": [0.5, 3, -1.25]}
VALUES |= {"X": [[1, 2], [3, 5], [-1, 4]], "A": [[2, 1], [0.5, 3]], "R": [[1, 2], [3, 4], [5, 7]]}


@result("names", title="The table's names", order=1)
def names(d):
    d.write(r"""
    let n, d: size  # sizes
    let a, b, sigma, sigma0, alpha, beta, alpha_n, lambda, zbar, w_hat: positive  # numbers
    let x, y: vector(n)  # vectors
    let X, R: matrix(n, d)  # matrices
    let A: matrix(d, d)  # a square one

    lemma twice  # Twice.
    a + a
      = 2*a  # Add.
    """)
    d.exercise("Add.", hint="Add.", names=" ".join(VALUES), solution="a + a\n  = 2*a  # Add.")


EXERCISE = names.build().exercises[0]
SCOPE = EXERCISE.chain.scope


def rows(*sections):
    found, section = [], ""
    for line in Path(__file__).with_name("readings.txt").read_text(encoding="utf-8").splitlines():
        if line in ("[both]", "[box]", "[file]", "[neither]"):
            section = line[1:-1]
        elif line and not line.startswith("#") and section in sections:
            typed, expected = line.split("  ==>  ")
            found.append(pytest.param(typed, expected, id=typed))
    assert found
    return found


def in_a_file(text):
    expression = explicit(parse_expression(text, SCOPE), SCOPE)
    shape_of(expression, SCOPE)
    return np.array(evaluate(expression, SCOPE, VALUES), dtype=float).ravel()


READ = """([texts, exercise, given]) => texts.map((text) => {
    const { answer, shapes, formulas, matrices, mathml, tokens } = Derivations;
    const values = Object.entries(given).map(([name, value]) => [name, matrices.fromLists(value)]);
    try {
        const tree = answer.read(text, exercise).answer;
        mathml.formula(tree);
        const compute = formulas.compile(shapes.fit(tree, exercise).tree);
        return matrices.entriesOf(compute(Object.fromEntries(values)));
    } catch (error) {
        const expected = [tokens.Unreadable, matrices.ShapeError, formulas.TooLong];
        if (!expected.some((kind) => error instanceof kind)) throw new Error(`${text}: ${error.stack}`);
        error.readings?.forEach((tree) => mathml.formula(tree));
        return error.message;
    }
})"""


@pytest.fixture(scope="module")
def in_the_box(scripts):
    """For each text, its entries or a message."""
    key = {**answer_key(EXERCISE), "functions": functions()}
    return lambda *texts, **changes: scripts.evaluate(READ, [texts, key | changes, VALUES])


def close_to(expected):
    return pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize(("typed", "reading"), rows("both", "box"))
def test_the_box_reads(in_the_box, typed, reading):
    assert in_the_box(typed)[0] == close_to(in_a_file(reading))


@pytest.mark.parametrize(("typed", "reading"), rows("both", "file"))
def test_a_file_reads(typed, reading):
    assert in_a_file(typed) == close_to(in_a_file(reading))


@pytest.mark.parametrize(("typed", "expected"), rows("box", "neither"))
def test_a_file_refuses(typed, expected):
    with pytest.raises((NotationError, ShapeMismatch, Unsupported)):
        shape_of(parse_expression(typed, SCOPE), SCOPE)


@pytest.mark.parametrize(("typed", "words"), rows("neither"))
def test_the_box_refuses(in_the_box, typed, words):
    assert words in in_the_box(typed)[0]


@pytest.mark.parametrize(("typed", "reading"), rows("file"))
def test_the_box_says_what_only_a_file_reads(in_the_box, typed, reading):
    assert isinstance(in_the_box(typed)[0], str)


def arguments(function):
    by_pattern = {("size", "n"): "n", ("size", "d"): "d", ("n", "1"): "x", ("n", "n"): "A", ("n", "d"): "R"}
    whole = {"i": "2", "j": "2", "k": "2", "n": "n", "b": "a", "B": "A"}
    return ", ".join(
        by_pattern.get(shape) or whole.get(name, "b") for name, shape in function.parameters.items()
    )


@pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)
def test_the_box_reads_every_function_by_each_spelling_and_as_it_is_printed(in_the_box, function):
    """So a function that is added to the notation fails here until the browser can work it out."""
    spellings = [word for word, one in SPELLINGS.items() if one.name == function.typed and word not in VALUES]
    texts = [f"{word}({arguments(function)})" for word in spellings]
    plain = parse_expression(texts[0], SCOPE)
    # Printed, a unit column does not show its size, which what stands beside it must.
    printed = latex(plain, SCOPE) + " + 0 x" * (function.name == "unit")
    texts, expected = [*texts, printed], close_to(in_a_file(texts[0]))
    assert dict(zip(texts, in_the_box(*texts), strict=True)) == dict.fromkeys(texts, expected)


@pytest.mark.parametrize(
    ("typed", "law"),
    [
        ("Beta(3, 2)", stats.beta(3, 2)),
        ("Gamma(b | 3, 2)", stats.gamma(3, scale=1 / 2)),
        (r"\mathcal{N}(b; 1, 4)", stats.norm(1, 2)),
        ("Uniform(0, 1/2)", stats.uniform(0, 1 / 2)),
    ],
)
def test_where_a_density_is_asked_for_its_name_will_do(in_the_box, typed, law):
    assert in_the_box(typed, variable="b", densities=densities())[0] == close_to([law.pdf(VALUES["b"])])


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("Sum(Sum(1, (j, 1, 99999)), (i, 1, 99999))", "terms"),
        ("I(99999)", "cannot have"),
        ("(" * 10_000, "at most 400"),
    ],
    ids=range(3),
)
def test_the_box_has_limits(in_the_box, typed, words):
    assert words in in_the_box(typed)[0]


def test_garbled_text_gets_a_value_or_a_message(in_the_box):
    generator = random.Random(7)
    whole = [row.values[0] for row in rows("both", "box", "file", "neither")]
    texts = []
    for _ in range(4000):
        first, second = generator.sample([*whole, "9^9^9^9", "Gamma(-1e15 - 0.5)", "A^999999999"], 2)
        texts.append(first[: generator.randint(0, len(first))] + second[generator.randint(0, len(second)) :])
    assert {type(reply) for reply in in_the_box(*texts, variable="b", densities=densities())} == {str, list}
