"""The posterior's peak is the share of heads after some imaginary tosses have been added."""

from derivations.results.writing import Derivation, result


@result(
    "coin-map",
    title="The most probable coin",
    order=50,
    aliases=("MAP estimate", "maximum a posteriori", "posterior mode", "zero-count problem"),
)
def derive(d: Derivation) -> None:
    d.use("Bernoulli", "BetaPdf")
    d.write(r"""
    let n: size               # the number of tosses
    let x: vector(n, binary)  # the tosses, 1 for heads and 0 for tails
    let theta: probability    # the chance of heads
    let alpha: positive       # the prior's first shape
    let beta: positive        # the prior's second shape

    # the number of heads
    define h = Sum(x[i], (i, 1, n))
    # likelihood times prior
    define joint = Product(Bernoulli(x[i], theta), (i, 1, n)) * BetaPdf(theta, alpha, beta)
    """)
    d.find("let theta_map: real  # the MAP estimate", stationary="log(joint)", in_terms_of="theta")
    d.write(r"""
    define alpha_n = alpha + h    # the posterior's first shape
    define beta_n = beta + n - h  # the posterior's second shape

    lemma maximum  # The posterior is highest at $\theta_\mathrm{MAP}$.
    suppose alpha_n > 1, beta_n > 1
    joint / Integral(joint, (theta, 0, 1))
      # The posterior is a Beta density.
      = BetaPdf(theta, alpha_n, beta_n)  by beta-posterior.posterior
      # Both of its shapes are above 1, so the formula for the mode applies.
      <= BetaPdf((alpha_n - 1) / (alpha_n + beta_n - 2), alpha_n, beta_n)
          by beta-mode.mode(alpha = alpha_n, beta = beta_n)
      # Write out the shapes. In their sum, $h$ cancels and leaves $\alpha + \beta + n$.
      = BetaPdf(theta_map, alpha_n, beta_n)

    lemma unique  # Everywhere else it is lower.
    suppose alpha_n > 1
    suppose beta_n > 1
    suppose theta != theta_map
    BetaPdf(theta, alpha_n, beta_n)
      # The mode is unique.
      < BetaPdf((alpha_n - 1) / (alpha_n + beta_n - 2), alpha_n, beta_n)
          by beta-mode.unique(alpha = alpha_n, beta = beta_n)
      = BetaPdf(theta_map, alpha_n, beta_n)  # Write out the shapes, as before.

    lemma imaginary  # The MAP is a share of heads, among real and imaginary tosses.
    suppose alpha_n > 1, beta_n > 1
    theta_map
      # Regroup: the prior adds $\alpha - 1$ heads and $\beta - 1$ tails.
      = (h + (alpha - 1)) / (n + (alpha - 1) + (beta - 1))

    lemma uniform  # The uniform prior gives the MLE.
    at(at(theta_map, alpha, 1), beta, 1)
      = (h + 0) / (n + 0 + 0)  # With both shapes 1, there are no imaginary tosses.
      = h / n                  # [routine] This is the share of heads.

    lemma four-heads  # Four heads in four, under a Beta(3, 3) prior, give a MAP of 3/4.
    suppose alpha = 3, beta = 3, n = 4, h = 4
    theta_map
      = (alpha_n - 1) / (alpha_n + beta_n - 2)  # The MAP is the posterior's mode.
      = (7 - 1) / (7 + 3 - 2)                   # The posterior is Beta(3 + 4, 3 + 0), or Beta(7, 3).
      = 3/4                                     # Six heads in eight tosses, four of them imaginary.
    """)

    d.summary("h", kind="count", within="h <= n")
    d.formula("map", "theta_map", of="maximum")

    d.exercise(
        "Under a Beta(3, 3) prior you toss $n$ heads in a row. What is the MAP chance of *tails*?",
        hint="The prior is worth two imaginary heads and two imaginary tails.",
        names="n",
        solution=r"""
        1 - (3 + n - 1) / (3 + 3 + n - 2)
          = 1 - (n + 2) / (n + 4)  # There are $n + 2$ heads among $n + 4$ tosses.
          = 2 / (n + 4)            # It shrinks, but no run of heads makes it 0.
        """,
    )
    d.exercise(
        "A Beta(2, 8) prior meets 6 heads in 10 tosses. What is the MAP?",
        hint="Update the shapes first. The tails go to the second one.",
        fresh=True,
        solution=r"""
        ((2 + 6) - 1) / ((2 + 6) + (8 + 4) - 2)
          = (8 - 1) / (8 + 12 - 2)  # The posterior is Beta(8, 12), and both shapes are above 1.
          = 7/18                    # It lies between the prior's mode, 1/8, and the MLE, 6/10.
        """,
    )
