"""The cited facts are a closed list, and each holds in numbers."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest

from derivations import kernel
from derivations.kernel.standard import formula
from derivations.refute import refute
from tests.kernel.proving import is_proved, last_claim, lemma

ASSUMED_BY_PAGES = {"svd", "null-vector"}


@pytest.mark.parametrize("fact", kernel.FACTS.values(), ids=kernel.FACTS)
def test_a_fact_has_a_source_and_holds_in_numbers(fact):
    assert fact.source
    assert refute(last_claim(fact.text)).status == "agreed"


@pytest.mark.parametrize("name", sorted(kernel.FACTS.keys() - ASSUMED_BY_PAGES))
def test_the_kernel_reads_a_fact_as_it_is_printed(name):
    assert is_proved(kernel.FACTS[name].text)


def test_the_kernel_cites_exactly_the_listed_facts():
    source = "".join(path.read_text(encoding="utf-8") for path in Path(kernel.__file__).parent.rglob("*.py"))
    cited = set(re.findall(r'cited\.add\("([a-z-]+)"', source))
    formulas = set(re.findall(r'case "([a-z-]+)"', inspect.getsource(formula)))
    assert cited | formulas == kernel.FACTS.keys() - ASSUMED_BY_PAGES
    assert len(kernel.FACTS) <= 25


@pytest.mark.parametrize(("n", "d", "rank"), [(3, 3, 3), (5, 2, 2), (2, 5, 2), (4, 4, 2)])
def test_a_matrix_has_a_decomposition_and_a_singular_one_a_null_vector(n, d, rank):
    random = np.random.default_rng(n + d)
    X = random.normal(size=(n, rank)) @ random.normal(size=(rank, d))
    U, s, Qt = np.linalg.svd(X)
    assert s[rank - 1] > 1e-6
    assert np.allclose(U[:, :rank] * s[:rank] @ Qt[:rank], X)
    assert np.allclose(X.T @ X @ Qt[-1], 0) == (rank < d) == np.isclose(np.linalg.det(X.T @ X), 0)


def test_a_sum_of_squares_cites_no_fact_about_matrices():
    text = """let n: size
let x: vector(n)
let b, k: positive
let m: real
define xbar = Sum(x[i], (i, 1, n)) / n

b + Sum((x[i] - xbar)^2, (i, 1, n)) / 2 + k * n * (xbar - m)^2 / (2 * (k + n)) > 0
"""
    assert lemma(text).facts == frozenset()


def test_a_claim_about_vectors_may_still_need_a_matrix_and_cites_its_facts():
    text = "let d: size\nlet x: random vector(d)\n\ndet(Cov[x]) >= 0"
    assert "positive-definite" in lemma(text).facts
