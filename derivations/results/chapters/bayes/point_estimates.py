"""The mean, the median and the mode are each the best guess under its own kind of loss."""

from derivations.results.writing import Derivation, result


@result(
    "point-estimates",
    title="Mean, median and mode",
    order=30,
    aliases=(
        "loss function",
        "Bayes estimator",
        "decision theory",
        "MAP",
        "maximum a posteriori",
        "minimum mean squared error",
    ),
)
def derive(d: Derivation) -> None:
    d.write(r"""
    let guess: real     # the one number that we report
    let m: real         # the posterior mean
    let v: nonnegative  # the posterior variance

    lemma squared-loss  # The expected squared loss is the variance plus a square.
    Expect((theta - guess)^2, (theta, m, v))
      # Add the mean and take it away.
      = Expect(((theta - m) + (m - guess))^2, (theta, m, v))
      # Multiply out. An expectation splits over a sum, and constants come out of it.
      = Expect((theta - m)^2, (theta, m, v)) + 2 * (m - guess) * Expect(theta - m, (theta, m, v))
          + (m - guess)^2
      # The first term is the variance. The second is 0, since deviations from the mean average to 0.
      = v + (m - guess)^2
    """)
    d.find(
        "let best: real  # where the expected squared loss is flat",
        stationary="v + (m - guess)^2",
        in_terms_of="guess",
    )
    d.write(r"""
    lemma mean  # No guess has a smaller expected squared loss than the mean.
    Expect((theta - guess)^2, (theta, m, v))
      = v + (m - guess)^2  by squared-loss       # Split the loss.
      >= v                                       # A square is never negative.
      = Expect((theta - best)^2, (theta, m, v))  # The variance is the loss of guessing the mean.

    lemma mean-unique  # Every other guess does strictly worse.
    suppose guess != best
    Expect((theta - guess)^2, (theta, m, v))
      = v + (m - guess)^2  by squared-loss  # Split the loss.
      > v                                   # The square of a number other than 0 is positive.

    let K: size        # the number of values that the unknown can take
    let t: vector(K)   # those values
    let p: simplex(K)  # their posterior probabilities
    let c: real        # a median

    define distance(x) = Sum(p[k] * abs(t[k] - x), (k, 1, K))  # the expected absolute loss of guessing $x$

    lemma compare  # Two guesses can be compared value by value.
    distance(guess) - distance(c)
      # Write out both losses, and make one sum of them.
      = Sum(p[k] * (abs(t[k] - guess) - abs(t[k] - c)), (k, 1, K))

    # the probability of a value above $c$
    define above = Sum(p[k] * Piecewise((1, t[k] > c), (0, True)), (k, 1, K))

    lemma move-up  # Moving the guess up from $c$ costs at least this much.
    suppose guess >= c
    distance(guess) - distance(c)
      # Compare value by value.
      = Sum(p[k] * (abs(t[k] - guess) - abs(t[k] - c)), (k, 1, K))  by compare
      # A value above $c$ comes closer by at most the length of the move.
      # Every other value gets further away by exactly that length.
      >= Sum(p[k] * (guess - c) * (1 - 2 * Piecewise((1, t[k] > c), (0, True))), (k, 1, K))
      = (guess - c) * (1 - 2 * above)  # Take the move out of the sum. The probabilities add up to 1.

    lemma median-up  # If at most half of the probability lies above $c$, no move up helps.
    suppose guess >= c, above <= 1/2
    distance(guess)
      >= distance(c) + (guess - c) * (1 - 2 * above)  by move-up  # Add the cost of the move.
      >= distance(c)                                              # Neither factor is negative.

    lemma median-up-unique  # If less than half lies above $c$, every move up hurts.
    suppose guess > c, above < 1/2
    distance(guess)
      >= distance(c) + (guess - c) * (1 - 2 * above)  by move-up  # Add the cost of the move.
      > distance(c)                                               # Both factors are positive.

    # the probability of a value below $c$
    define below = Sum(p[k] * Piecewise((1, t[k] < c), (0, True)), (k, 1, K))

    lemma move-down  # Moving the guess down from $c$ costs at least this much.
    suppose guess <= c
    distance(guess) - distance(c)
      # Compare value by value.
      = Sum(p[k] * (abs(t[k] - guess) - abs(t[k] - c)), (k, 1, K))  by compare
      # A value below $c$ comes closer by at most the length of the move.
      # Every other value gets further away by exactly that length.
      >= Sum(p[k] * (c - guess) * (1 - 2 * Piecewise((1, t[k] < c), (0, True))), (k, 1, K))
      = (c - guess) * (1 - 2 * below)  # Take the move out of the sum. The probabilities add up to 1.

    lemma median-down  # If at most half of the probability lies below $c$, no move down helps.
    suppose guess <= c, below <= 1/2
    distance(guess)
      >= distance(c) + (c - guess) * (1 - 2 * below)  by move-down  # Add the cost of the move.
      >= distance(c)                                                # Neither factor is negative.

    lemma median-down-unique  # If less than half lies below $c$, every move down hurts.
    suppose guess < c, below < 1/2
    distance(guess)
      >= distance(c) + (c - guess) * (1 - 2 * below)  by move-down  # Add the cost of the move.
      > distance(c)                                                 # Both factors are positive.

    let j: size    # the position of the value that we guess
    let top: size  # the position of the most probable value
    given j <= K
    given top <= K

    # the expected loss when every wrong guess costs 1
    define miss(j) = Sum(p[k] * Piecewise((0, k = j), (1, True)), (k, 1, K))

    lemma all-or-nothing  # The expected loss is the probability of being wrong.
    miss(j)
      = -p[j] + Sum(p[k], (k, 1, K))  # Every term counts in full but the $j$-th.
      = 1 - p[j]                      # The probabilities add up to 1.

    lemma mode  # No guess is wrong less often than the mode.
    suppose p[j] <= p[top]
    miss(j)
      = 1 - p[j]  by all-or-nothing            # This is the probability of being wrong.
      >= 1 - p[top]                            # No value is more probable than the mode.
      = miss(top)  by all-or-nothing(j = top)  # This is the loss of guessing the mode.

    lemma mode-unique  # A less probable guess does strictly worse.
    suppose p[j] < p[top]
    miss(j)
      = 1 - p[j]  by all-or-nothing            # This is the probability of being wrong.
      > 1 - p[top]                             # The mode is more probable.
      = miss(top)  by all-or-nothing(j = top)  # This is the loss of guessing the mode.
    """)

    d.formula("squared_loss", of="squared-loss", meaning="the expected squared loss of the guess")
    d.formula("best", of="mean")
    d.formula(
        "absolute_loss",
        "distance(guess)",
        of="compare",
        meaning="the expected absolute loss of the guess",
    )
    d.formula("miss", of="all-or-nothing", meaning="the probability that the $j$-th value is the wrong guess")

    d.exercise(
        "An unknown is 0, 1 or 10, with probabilities $2/5$, $2/5$ and $1/5$. "
        "What is the smallest expected absolute loss that a guess can have?",
        hint="Find the value with at most half of the probability on each side of it.",
        fresh=True,
        solution=r"""
        2/5 * abs(0 - 1) + 2/5 * abs(1 - 1) + 1/5 * abs(10 - 1)
          = 2/5 + 0 + 9/5  # The median is 1: there is $2/5$ below it and $1/5$ above.
          = 11/5           # Add.
        """,
    )
    d.exercise(
        "Instead of reporting the posterior mean, you report one random draw from the posterior. "
        "What is your expected squared loss, averaged over the draw as well?",
        hint="The draw has the same mean $m$ and variance $v$ as the unknown, and is independent of it.",
        names="m v",
        solution=r"""
        Expect(Expect((theta - z)^2, (theta, m, v)), (z, m, v))
          = Expect(v + (m - z)^2, (z, m, v))  # For a fixed draw $z$: the variance plus a square.
          = 2 * v  # The square averages to the variance again, so a draw is twice as bad as the mean.
        """,
    )
