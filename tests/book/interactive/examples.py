"""Small results and live figures to test the machinery on. Nothing here is proved or published."""

from derivations.results import densities
from derivations.results.builder import result

STATIC = "alt: A line.\ncaption: The static figure.\nplay: Move the controls.\n---\nplt.plot([0, 1])\n---\n"


@result("coin", title="A coin", order=1)
def coin(d):
    d.use(densities.BETA)
    d.let("n", "size", "tosses")
    d.let("x", "vector(n, binary)", "outcomes")
    d.let("theta", "probability", "chance")
    d.let("alpha, beta", "positive", "shapes")
    d.summary("h", "Sum(x[i], (i, 1, n))", "heads", kind="count", within="h <= n")
    d.define("prior", "BetaPdf(theta, alpha, beta)", "prior")
    d.define("density", "BetaPdf(theta, alpha + h, beta + n - h)", "posterior")
    peak = d.chain("peak", "The mode.", "(alpha - 1)/(alpha + beta - 2)", suppose=["alpha > 1", "beta > 1"])
    peak.equals("1 / (1 + (beta - 1)/(alpha - 1))", why="Divide through.")
    peak.formula("mode", meaning="the prior's mode")

    mean = d.exercise("What is the mean?", hint="Add.").solution(
        "1 - (beta + n - h)/(alpha + beta + n)", names="alpha beta h n"
    )
    mean.equals("(alpha + h)/(alpha + beta + n)", why="One denominator.")
    number = d.exercise("What is it for 400 heads in 1,000?", hint="Add.").solution("(1 + 400)/(2 + 1000)")
    number.equals("401/1002", why="Add.")
    slip = d.exercise("Find the wrong line.", hint="Try numbers.").solution("(alpha + beta)^2 - beta^2")
    slip.equals("(alpha + beta)*(alpha + beta) - beta^2", why="Write out the square.")
    slip.slip(
        "alpha^2 + beta^2 - beta^2",
        mended="alpha^2 + 2*alpha*beta + beta^2 - beta^2",
        why="Expand.",
        explanation="the cross term is missing",
    )
    slip.equals("alpha^2", why="Cancel.")
    gap = d.exercise("Simplify.", hint="Mind the sign.").solution(
        "sqrt((alpha - beta)^2)", suppose="alpha > beta"
    )
    gap.equals("alpha - beta", why="It is positive.")


@result("line", title="A line", order=2)
def line(d):
    d.let("n, d", "size", "sizes")
    d.let("X", "matrix(n, d)", "inputs")
    d.let("y", "vector(n)", "outputs")
    d.let("w, x", "vector(d)", "weights and features")
    d.let("sigma, tau, eta", "positive", "scales")
    d.define("lambda", "sigma^2 / tau^2", "penalty")
    d.define("V", "sigma^2 * inv(X.T*X + lambda*I(d))", "covariance")
    d.define("w_hat", "inv(X.T*X + lambda*I(d)) * X.T * y", "weights")
    d.define("loss", "(y - X*w).T * (y - X*w) + lambda * w.T * w", "loss")
    d.define("w_next", "w - 2*eta*(X.T*(X*w - y) + lambda*w)", "update")
    d.define("mean", "w_hat.T * x", "prediction")
    d.define("variance", "sigma^2 + x.T * V * x", "its variance")
    d.chain("penalty", "The penalty.", "lambda").equals("(sigma / tau)^2", why="By definition.")
    weights = d.exercise("What are the weights?", hint="Solve.").solution("w_hat", names="X y lambda d")
    weights.equals("inv(X.T*X + lambda*I(d)) * X.T * y", why="By definition.")
    vector = d.exercise("What is the vector?", hint="Divide.").solution("(unit(1, 2) + 2*unit(2, 2))/3")
    vector.equals("unit(1, 2)/3 + 2*unit(2, 2)/3", why="Divide each.")


TOSSES = (
    STATIC
    + r"""
live.slider("alpha", 0.5, 20, 2, r"prior $\alpha$", step=0.5)
live.slider("beta", 0.5, 20, 2, r"prior $\beta$", step=0.5)
live.slider("truth", 0, 1, 0.4, "true chance")
live.value("h", 0)
live.value("n", 0)
toss = {"h": "h + Piecewise((1, chance < truth), (0, True))", "n": "n + 1"}
live.button("Toss", toss)
live.button("Toss 1,000", toss, repeat=1000)
plot = live.plot(x=("theta", 0, 1, r"chance of heads $\theta$"), y=(0, None, "density"))
plot.curve("prior", label="prior", colour="prior", dashed=True)
plot.curve("density", label="posterior", fill=True)
plot.vline("truth", label="true chance", colour="muted", thin=True)
live.readout("heads", "h")
live.readout("tosses", "n")
live.readout("prior mode", "mode")
"""
)

POINTS = (
    STATIC
    + r"""
live.slider("sigma", 0.05, 1, 0.2, r"noise $\sigma$", log=True)
live.slider("tau", 0.1, 10, 2, r"prior $\tau$", log=True)
live.slider("d", 1, 7, 4, "weights $d$")
plot = live.plot(x=("t", -1.2, 1.2, "input"), y=(-2.5, 2.5, "output"))
plot.points("ts", "y", ([-0.6, -0.3, 0.1, 0.4], [-0.7, 0.2, 0.5, 0.1]), count="n")
live.let("x", "Vector(t^(j - 1), (j, 1, d))")
live.let("X", "Sum(unit(i, n) * Vector(ts[i]^(j - 1), (j, 1, d)).T, (i, 1, n))")
live.draws("w", "w_hat", "V", count=8)
plot.band("mean - 2 * sqrt(variance)", "mean + 2 * sqrt(variance)", label="±2 s.d.")
plot.curve("w.T * x", label="draws", colour="accent", thin=True)
plot.curve("mean", label="mean")
live.readout("points", "n")
live.readout("prediction at 1", "mean", digits=8, where={"t": 1})
"""
)

DESCENT = (
    STATIC
    + r"""
for name, value in {"X": [[1, 0], [1, 1], [1, 2]], "y": [1, 0, 1], "n": 3, "d": 2, "lambda": 0.5}.items():
    live.value(name, value)
live.slider("eta", 0.005, 0.2, 0.1, r"step size $\eta$", step=0.005)
live.slider("k", 0, 40, 3, "steps", step=1)
live.button("Step", {"k": "k + 1"})
plot = live.plot(x=("u", -3, 3, "$w_1$"), y=("v", -2, 2, "$w_2$"), equal=True)
plot.handle("u0", "v0", (-2.5, -1), "start")
live.iterate("w", start=["u0", "v0"], update="w_next", times="k")
plot.contours("loss", where={"w": ["u", "v"]})
plot.dots("w_hat[1]", "w_hat[2]", colour="ink", label="minimum")
plot.trail("w[1]", "w[2]", colour="accent", label="steps")
plot.arrow((0, 0), ("w_hat[1] + 1", 1), colour="prior")
other = live.plot(x=("j", 0.5, 2.5, "entry"), y=(None, None, "weight"))
other.bars("w[j]", colour="accent", label="now")
other.bars("w_hat[j]", label="best")
live.readout("loss", "loss", digits=8)
"""
)
