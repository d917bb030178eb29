"""A normal prior is a penalty on the weights."""

from derivations.results.writing import Derivation, result


@result("penalty", title="A prior as a penalty", order=1)
def derive(d: Derivation) -> None:
    d.write(r"""
    let n, d: size       # the rows and the columns
    let X: matrix(n, d)  # the inputs
    let y: vector(n)     # the outputs
    let w: vector(d)     # the weights
    let sigma: positive  # the noise's standard deviation
    let tau: positive    # the prior's standard deviation

    define rss = (y - X * w).T * (y - X * w)         # the residual sum of squares
    define energy = rss / sigma^2 + w.T * w / tau^2  # minus twice the log posterior
    """)
    d.find(
        "let lambda: positive  # the penalty",
        matching=("energy", "(rss + lambda * w.T * w) / sigma^2"),
        in_terms_of="w",
    )
    d.write(r"""
    define loss = rss + lambda * w.T * w  # the ridge loss
    """)
    d.find("let w_hat: vector(d)  # where the loss is flat", stationary="loss", in_terms_of="w")
    d.write(r"""
    lemma scale  # The two differ by a factor.
    energy
      = loss / sigma^2  # Take out the noise variance.

    lemma normal  # The estimate solves the normal equations.
    (X.T * X + lambda * I(d)) * w_hat
      = X.T * y  # The inverse cancels.

    lemma spread  # Two variances.
    sigma^2 + tau^2
      >= 2 * sigma * tau  by square.bound(u = sigma, v = tau)  # A square.
    """)

    d.formula("lambda", of="scale")
    d.formula("w_hat", of="normal")
