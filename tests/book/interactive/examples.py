"""Small results and live figures to test the machinery on. Nothing here is proved or published."""

from derivations.results.writing import result

STATIC = "alt: A line.\ncaption: The static figure.\nplay: Move the controls.\n---\nplt.plot([0, 1])\n---\n"


@result("coin", title="A coin", order=1)
def coin(d):
    d.write(r"""
    let n: size                # tosses
    let x: vector(n, binary)   # outcomes
    let theta: probability     # chance
    let alpha, beta: positive  # shapes

    define h = Sum(x[i], (i, 1, n))                           # heads
    define prior = Beta(theta | alpha, beta)                # prior
    define density = Beta(theta | alpha + h, beta + n - h)  # posterior

    lemma peak  # The mode.
    suppose alpha > 1, beta > 1
    (alpha - 1)/(alpha + beta - 2)
      = 1 / (1 + (beta - 1)/(alpha - 1))  # Divide through.
    """)

    d.summary("h", kind="count", within="h <= n")
    d.formula("mode", of="peak", meaning="the prior's mode")

    d.exercise(
        "What is the mean?",
        hint="Add.",
        names="alpha beta h n",
        solution=r"""
        1 - (beta + n - h)/(alpha + beta + n)
          = (alpha + h)/(alpha + beta + n)  # One denominator.
        """,
    )
    d.exercise(
        "What is it for 400 heads in 1,000?",
        hint="Add.",
        solution=r"""
        (1 + 400)/(2 + 1000)
          = 401/1002  # Add.
        """,
    )
    d.slip(
        "Find the wrong line.",
        hint="Try numbers.",
        steps=r"""
        (alpha + beta)^2 - beta^2
          = (alpha + beta)*(alpha + beta) - beta^2  # Write out the square.
          = alpha^2 + beta^2 - beta^2               # Expand.
          = alpha^2                                 # Cancel.
        """,
        wrong="alpha^2 + beta^2 - beta^2",
        mended="alpha^2 + 2*alpha*beta + beta^2 - beta^2",
        explanation="the cross term is missing",
    )
    d.exercise(
        "Simplify.",
        hint="Mind the sign.",
        solution=r"""
        suppose alpha > beta
        sqrt((alpha - beta)^2)
          = alpha - beta  # It is positive.
        """,
    )
    d.exercise(
        "A rod of 100 m grows by a sixth. How long is it, in metres?",
        hint="Add.",
        solution=r"""
        100 + 100/6
          = 350/3  # Add.
        """,
    )
    d.exercise(
        "What is the density after two heads and a tail?",
        hint="Count.",
        solution=r"""
        t ~ Beta(3, 2)  # the chance
        p(t)
          = 12*t^2*(1 - t)  # Write it out.
        """,
    )


@result("line", title="A line", order=2)
def line(d):
    d.write(r"""
    let n, d: size                 # sizes
    let X: matrix(n, d)            # inputs
    let y: vector(n)               # outputs
    let w, x: vector(d)            # weights and features
    let sigma, tau, eta: positive  # scales

    define lambda = sigma^2 / tau^2                           # penalty
    define V = sigma^2 * inv(X.T*X + lambda*I(d))             # covariance
    define w_hat = inv(X.T*X + lambda*I(d)) * X.T * y         # weights
    define loss = (y - X*w).T * (y - X*w) + lambda * w.T * w  # loss
    define w_next = w - 2*eta*(X.T*(X*w - y) + lambda*w)      # update
    define mean = w_hat.T * x                                 # prediction
    define variance = sigma^2 + x.T * V * x                   # its variance

    lemma penalty  # The penalty.
    lambda
      = (sigma / tau)^2  # By definition.
    """)

    d.exercise(
        "What are the weights?",
        hint="Solve.",
        names="X y lambda d",
        solution=r"""
        w_hat
          = inv(X.T*X + lambda*I(d)) * X.T * y  # By definition.
        """,
    )
    d.exercise(
        "What is the vector?",
        hint="Divide.",
        solution=r"""
        (unit(1, 2) + 2*unit(2, 2))/3
          = unit(1, 2)/3 + 2*unit(2, 2)/3  # Divide each.
        """,
    )
    d.exercise(
        "Write it with no inverse.",
        hint="Woodbury.",
        without="inv",
        solution=r"""
        x.T*inv(I(d) + x*x.T)*x
          = x.T*x/(1 + x.T*x)  # Woodbury.
        """,
    )
    d.exercise(
        "What is the ratio?",
        hint="Cancel.",
        names="sigma tau",
        solution=r"""
        (7*sigma + 7*tau)/(sigma + tau)
          = 7  # Cancel.
        """,
    )
    d.exercise(
        "What is the prior covariance?",
        hint="Cancel.",
        names="sigma tau d",
        solution=r"""
        sigma^2*inv(lambda*I(d))
          = tau^2*I(d)  # Cancel.
        """,
    )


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
