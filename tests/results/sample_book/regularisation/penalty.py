"""A normal prior is a penalty on the weights."""

from derivations.results.builder import Derivation, Unknown, result


@result("penalty", title="A prior as a penalty", order=1)
def derive(d: Derivation, prior_variance: str = "tau^2") -> None:
    d.let("n, d", "size", "the rows and the columns")
    d.let("X", "matrix(n, d)", "the inputs")
    d.let("y", "vector(n)", "the outputs")
    d.let("w", "vector(d)", "the weights")
    d.let("sigma", "positive", "the noise's standard deviation")
    d.let("tau", "positive", "the prior's standard deviation")
    d.define("rss", "(y - X * w).T * (y - X * w)", "the residual sum of squares")
    d.define("energy", f"rss / sigma^2 + w.T * w / ({prior_variance})", "minus twice the log posterior")
    d.find(
        Unknown("lambda", "positive", "the penalty"),
        matching=("energy", "(rss + lambda * w.T * w) / sigma^2"),
        in_terms_of="w",
    )
    d.define("loss", "rss + lambda * w.T * w", "the ridge loss")
    d.find(Unknown("w_hat", "vector(d)", "where the loss is flat"), stationary="loss", in_terms_of="w")

    c = d.chain("scale", "The two differ by a factor.", "energy")
    c.equals("loss / sigma^2", why="Take out the noise variance.")
    c.formula("lambda")

    c = d.chain("normal", "The estimate solves the normal equations.", "(X.T * X + lambda * I(d)) * w_hat")
    c.equals("X.T * y", why="The inverse cancels.")
    c.formula("w_hat")

    c = d.chain("spread", "Two variances.", "sigma^2 + tau^2")
    c.at_least("2 * sigma * tau", why="A square.", by="square.bound(u = sigma, v = tau)")
