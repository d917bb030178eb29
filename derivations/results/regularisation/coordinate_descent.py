"""The Lasso is solved one weight at a time, each step a soft threshold."""

from derivations.results.builder import Derivation, result


@result(
    "coordinate-descent",
    title="The Lasso, one weight at a time",
    order=70,
    aliases=("coordinate descent", "shooting algorithm", "partial residual", "KKT conditions", "Lasso path"),
)
def derive(d: Derivation) -> None:
    d.let("n", "size", "the number of observations")
    d.let("d", "size", "the number of weights")
    d.let("X", "matrix(n, d)", "the features, one row for each observation")
    d.let("y", "vector(n)", "the observed outputs")
    d.let("w", "vector(d)", "the weights so far")
    d.let("lambda", "positive", "the penalty")
    d.let("j", "size", "the number of the weight to change")
    d.let("t", "real", "a new value for that weight")
    d.given("j <= d")
    d.define("RSS(w)", "norm(y - X * w)^2", "the residual sum of squares")
    d.define("L1(w)", "Sum(abs(w[k]), (k, 1, d))", "the sum of the weights' sizes")
    d.define("loss(w)", "RSS(w) + lambda * L1(w)", "the Lasso loss")
    d.define("moved(t)", "w + (t - w[j]) * unit(j, d)", "the weights, with weight $j$ set to $t$")
    d.define("x", "column(X, j)", "the feature that weight $j$ multiplies")
    d.define("p", "y - X * w + w[j] * x", "the partial residual: what the other features leave unexplained")
    d.summary("c", "x.T * p", "the feature's agreement with the partial residual", kind="real")
    d.summary("z", "x.T * x", "the feature's squared length", kind="positive")
    d.given("z > 0", "the feature is not all zeros")
    d.define("f(t)", "z * t^2 - 2 * c * t + lambda * abs(t)", "the Lasso loss of one weight")
    d.define("rest", "p.T * p + lambda * (L1(w) - abs(w[j]))", "the part of the loss that is free of $t$")

    c = d.chain("slice", "With the others held still, one weight faces a one-weight Lasso.", "loss(moved(t))")
    c.equals(
        "norm(y - X * w - (t - w[j]) * x)^2 + lambda * L1(moved(t))",
        why=r"$\mathbf{X}$ times the $j$th unit vector is column $j$.",
    )
    c.equals(
        "norm(p - t * x)^2 + lambda * L1(moved(t))",
        why="Gather what is free of $t$ into the partial residual.",
    )
    c.equals(
        "norm(p - t * x)^2 + lambda * (L1(w) - abs(w[j]) + abs(t))",
        why="Only one term of the penalty has changed.",
    )
    c.equals("f(t) + rest", why="Expand the square, and set aside what is free of $t$.")

    d.define("update", "sign(c) * max(abs(c) - lambda / 2, 0) / z", "the new value of weight $j$")
    c = d.chain("best", "The soft threshold is the best new value.", "loss(moved(t))")
    c.equals("f(t) + rest", why="Only $f$ depends on the new value.", by="slice")
    c.at_least(
        "f(update) + rest",
        why="The soft threshold minimises $f$.",
        by="soft-threshold.minimum(w = t, c = c, z = z)",
    )
    c.equals("loss(moved(update))", why="Put the two parts together again.", by="slice(t = update)")
    c.formula("update")

    c = d.chain("unique", "Then the loss is strictly larger.", "loss(moved(t))", suppose="t != update")
    c.equals("f(t) + rest", why="Only $f$ depends on the new value.", by="slice")
    c.greater_than(
        "f(update) + rest", why="$f$ has no other minimiser.", by="soft-threshold.unique(w = t, c = c, z = z)"
    )
    c.equals("loss(moved(update))", why="Put the two parts together again.", by="slice(t = update)")

    c = d.chain("descent", "An update never raises the loss.", "loss(w)")
    c.equals("loss(moved(w[j]))", why="Setting a weight to its present value changes nothing.")
    c.at_least("loss(moved(update))", why="The present value is one of the competitors.", by="best(t = w[j])")

    d.define("g", "2 * X.T * (y - X * w)", "the pull of the data on each weight")
    c = d.chain("pull", "The pull is the downhill slope of the residual sum of squares.", "-diff(RSS(w), w)")
    c.equals(
        "-2 * (X.T * X * w - X.T * y)",
        why="This is the least-squares gradient.",
        by="normal-equations.gradient",
    )
    c.equals("g", why=r"Take out $\mathbf{X}^\top$.")
    c.formula("pull", "g")

    d.let("v", "vector(d)", "rival weights")
    d.let("u", "vector(d)", "any pulls, one on each weight")
    c = d.chain(
        "resisted",
        r"Pulls no stronger than $\lambda$ never gain more than the penalty costs.",
        "u.T * v",
        suppose=["u <= lambda", "u >= -lambda"],
    )
    c.equals("Sum(u[k] * v[k], (k, 1, d))", why="Write the product as a sum.")
    c.at_most("Sum(lambda * abs(v[k]), (k, 1, d))", why="Bound each term by the product of the sizes.")
    c.equals("lambda * L1(v)", why="This is the penalty.")

    c = d.chain(
        "certificate",
        "If the penalty balances the pull on every weight, no rival does better.",
        "loss(v)",
        suppose=["g <= lambda", "g >= -lambda", "g.T * w = lambda * L1(w)"],
    )
    c.equals(
        "RSS(w) - g.T * (v - w) + norm(X * (v - w))^2 + lambda * L1(v)",
        why=r"Write the rival's residual as ours minus $\mathbf{X}(\mathbf{v} - \mathbf{w})$, and expand.",
    )
    c.at_least("RSS(w) + g.T * w + lambda * L1(v) - g.T * v", why="Drop the squared length.")
    c.at_least("RSS(w) + g.T * w", why="The rival's penalty outweighs its gain.", by="resisted(u = g)")
    c.equals("loss(w)", why=r"$\mathbf{g}^\top \mathbf{w}$ is our own penalty.")

    s = d.exercise(
        r"A program keeps the full residual $\mathbf{y} - \mathbf{X}\mathbf{w}$, not the partial "
        r"one. What must it add to "
        r"$\mathbf{x}^\top(\mathbf{y} - \mathbf{X}\mathbf{w})$ to get $c$?",
        hint="The partial residual puts the feature's own contribution back.",
    ).solution("c - x.T * (y - X * w)", names="z w j lambda")
    s.equals("x.T * (w[j] * x)", why="The two residuals differ by the feature's own contribution.")
    s.equals("z * w[j]", why="So one update costs a single pass down one column.")

    s = d.exercise(
        r"All the weights are 0, and a feature has $c = 3$ and $z = 2$. By how much does its "
        r"update lower the "
        r"loss when $\lambda = 2$?",
        hint="Find the new weight, and compare $f$ there with $f$ at zero.",
        fresh=True,
    ).solution("-at(2 * t^2 - 2 * 3 * t + 2 * abs(t), t, (3 - 2 / 2) / 2)")
    s.equals("-(2 - 6 + 2)", why="The new weight is 1, and $f$ is zero at zero.")
    s.equals("2", why="Add up.", routine=True)
