"""At a minimum of a smooth function the gradient is zero, and for a convex function that is enough."""

from derivations.results.writing import Derivation, result


@result(
    "optimality-conditions",
    title="Why set the gradient to zero",
    name="First-order optimality conditions",
    order=70,
    headline="sufficient",
    after=("gradients", "bayes-for-densities"),
    aliases=("directional derivative", "level curve", "stationary point", "convex function"),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let d: size         # the number of variables
    let f: function(d)  # the function to be minimised
    let w: vector(d)    # the point at which we stand
    let u: vector(d)    # a direction
    let t: real         # how far we step

    define g = diff(f(w), w)  # the gradient at $\mathbf{w}$

    lemma direction  # The slope in any direction is the gradient times that direction.
    Limit((f(w + t * u) - f(w)) / t, t, 0)
      = at(diff(f(w + t * u), t), t, 0)  # This is the definition of a derivative, along the line.
      = Sum(g[j] * u[j], (j, 1, d))      # By the chain rule, each variable adds its slope times its speed.
      = g.T * u                          # A sum of products is a row times a column.

    lemma steepest  # No direction of length 1 climbs faster than the gradient's own.
    suppose ‖u‖ = 1
    g.T * u
      <= ‖g‖ * ‖u‖  # This is the Cauchy-Schwarz inequality.
      = ‖g‖         # The direction has length 1.

    lemma necessary  # Then every short enough step against the gradient goes down.
    suppose g != 0
    Limit(sign(f(w - t * g) - f(w)), t, 0+)
      = Limit(sign((f(w - t * g) - f(w)) / t), t, 0+)  # Dividing by a positive $t$ keeps the sign.
      # Near a limit that is not zero, a ratio has the sign of that limit.
      = sign(Limit((f(w - t * g) - f(w)) / t, t, 0+))
      = sign(g.T * (-g))  # The limit is the slope in the direction $-\mathbf{g}$.
      = -1                # That is minus the squared length of a vector that is not zero.

    let v: vector(d)  # any other point

    lemma sufficient  # No point is lower than $\mathbf{w}$.
    suppose convex(f), diff(f(w), w) = 0
    f(v)
      >= f(w) + g.T * (v - w)  # A convex function lies above its tangent plane.
      = f(w)                   # The gradient is zero, so that plane is level.

    lemma unique  # Every other point is higher.
    suppose strictly_convex(f), diff(f(w), w) = 0
    argmin(f(v), v)
      = w  # The tangent plane now touches at one point only.
    """)

    d.afresh()
    d.write(r"""
    let d: size         # the number of variables
    let f: function(d)  # any smooth function
    let w: vector(d)    # a point
    let c: function(2)  # coordinate $j$ of a path, at the time $t$: any smooth function
    let t: real         # the time

    define r(t) = Vector(c([j, t]), (j, 1, d))  # the point that the path has reached
    define g(w) = diff(f(w), w)                 # the gradient at a point

    lemma level  # A path keeps its height just when it runs at right angles to the gradient.
    diff(f(r(t)), t) = 0
      <=> g(r(t)).T * diff(r(t), t) = 0  # By the chain rule, the climb is the gradient times the velocity.
    """)

    d.afresh()
    d.write(r"""
    let n: size      # the number of bulbs
    let phi: real    # the logarithm of the rate at which bulbs fail

    x[i] ~ Exponential(exp(phi)) for i in 1..n  # the lifetimes of the bulbs

    define T = Sum(x[i], (i, 1, n))     # the total of the lifetimes
    define f = T * exp(phi) - n * phi   # minus the log-likelihood

    lemma bulb-loss  # This loss is not a quadratic.
    -log(p(x))
      = -Sum(phi - exp(phi) * x[i], (i, 1, n))  # Add the log-densities of the lifetimes.
      = T * exp(phi) - n * phi                  # Collect the terms.

    lemma bulb-stationary  # The necessary condition leaves one candidate.
    diff(f, phi) = 0
      <=> T * exp(phi) = n  # Differentiate.
      <=> phi = log(n / T)  # Solve.

    lemma bulb-convex  # The loss curves upwards everywhere, so it is strictly convex.
    diff(f, phi, 2)
      = T * exp(phi)  # Differentiate twice.
      > 0             # Lifetimes are positive.

    lemma bulb-best  # The loss has one minimum, at the logarithm of failures over time.
    argmin(f, phi)
      = log(n / T)  # The slope is negative below it, and positive above.
    """)

    d.summary("T", kind="positive")
    d.formula("loss", of="bulb-loss", meaning=r"minus the log-likelihood at $\phi$")
    d.formula("best", of="bulb-best", meaning="the maximum likelihood estimate of the logarithm of the rate")

    d.exercise(
        "At which $w$ is $e^w + e^{-2w}$ lowest?",
        hint="Its second derivative is positive, so it is enough to make the first one zero.",
        fresh=True,
        solution=r"""
        let w: real

        argmin(exp(w) + exp(-2 * w), w)
          = log(2) / 3  # The slope $e^w - 2e^{-2w}$ is zero where $e^{3w}$ is 2.
        """,
    )
    d.slip(
        "A student minimises $w^3 - 3w$, whose slope is zero at 1. Which line is wrong?",
        hint="Try a large negative $w$.",
        fresh=True,
        steps=r"""
        let w: real

        w^3 - 3 * w
          = (w^3 - 3 * w + 2) - 2    # Add and take away 2.
          = (w - 1)^2 * (w + 2) - 2  # Factorise.
          >= -2                      # Drop the product.
        """,
        wrong="-2",
        mended="min(w + 2, 0) * (w - 1)^2 - 2",
        explanation="The product is negative below −2. "
        "The function is not convex, and 1 is only a local minimum.",
    )
