"""The mean, the median and the mode are each the best guess under its own kind of loss."""

from derivations.results.builder import Derivation, Unknown, result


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
    d.let("guess", "real", "the one number that we report")
    _mean(d)
    d.let("K", "size", "the number of values that the unknown can take")
    d.let("t", "vector(K)", "those values")
    d.let("p", "simplex(K)", "their posterior probabilities")
    _median(d)
    _mode(d)
    _exercises(d)


def _mean(d: Derivation) -> None:
    d.let("m", "real", "the posterior mean")
    d.let("v", "nonnegative", "the posterior variance")
    risk = "Expect((theta - guess)^2, (theta, m, v))"

    c = d.chain("squared-loss", "The expected squared loss is the variance plus a square.", risk)
    c.equals("Expect(((theta - m) + (m - guess))^2, (theta, m, v))", why="Add the mean and take it away.")
    c.equals(
        """Expect((theta - m)^2, (theta, m, v)) + 2 * (m - guess) * Expect(theta - m, (theta, m, v))
           + (m - guess)^2""",
        why="Multiply out. An expectation splits over a sum, and constants come out of it.",
    )
    c.equals(
        "v + (m - guess)^2",
        why="The first term is the variance. The second is 0, since deviations from the mean average to 0.",
    )
    c.formula("squared_loss", meaning="the expected squared loss of the guess")

    d.find(
        Unknown("best", "real", "where the expected squared loss is flat"),
        stationary="v + (m - guess)^2",
        in_terms_of="guess",
    )
    c = d.chain("mean", "No guess has a smaller expected squared loss than the mean.", risk)
    c.equals("v + (m - guess)^2", why="Split the loss.", by="squared-loss")
    c.at_least("v", why="A square is never negative.")
    c.equals("Expect((theta - best)^2, (theta, m, v))", why="The variance is the loss of guessing the mean.")
    c.formula("best")

    c = d.chain("mean-unique", "Every other guess does strictly worse.", risk, suppose="guess != best")
    c.equals("v + (m - guess)^2", why="Split the loss.", by="squared-loss")
    c.greater_than("v", why="The square of a number other than 0 is positive.")


def _median(d: Derivation) -> None:
    d.let("c", "real", "a median")
    d.define(
        "distance(x)", "Sum(p[k] * abs(t[k] - x), (k, 1, K))", "the expected absolute loss of guessing $x$"
    )

    compared = "Sum(p[k] * (abs(t[k] - guess) - abs(t[k] - c)), (k, 1, K))"
    c = d.chain("compare", "Two guesses can be compared value by value.", "distance(guess) - distance(c)")
    c.equals(compared, why="Write out both losses, and make one sum of them.")
    c.formula("absolute_loss", "distance(guess)", meaning="the expected absolute loss of the guess")

    for side, beyond, step, away, words in (
        ("above", "t[k] > c", "guess - c", "guess >= c", "up"),
        ("below", "t[k] < c", "c - guess", "guess <= c", "down"),
    ):
        flag = f"Piecewise((1, {beyond}), (0, True))"
        d.define(side, f"Sum(p[k] * {flag}, (k, 1, K))", f"the probability of a value {side} $c$")
        bound = f"({step}) * (1 - 2 * {side})"

        c = d.chain(
            f"move-{words}",
            f"Moving the guess {words} from $c$ costs at least this much.",
            "distance(guess) - distance(c)",
            suppose=away,
        )
        c.equals(compared, why="Compare value by value.", by="compare")
        c.at_least(
            f"Sum(p[k] * ({step}) * (1 - 2 * {flag}), (k, 1, K))",
            why=f"A value {side} $c$ comes closer by at most the length of the move. "
            "Every other value gets further away by exactly that length.",
        )
        c.equals(bound, why="Take the move out of the sum. The probabilities add up to 1.")

        c = d.chain(
            f"median-{words}",
            f"If at most half of the probability lies {side} $c$, no move {words} helps.",
            "distance(guess)",
            suppose=[away, f"{side} <= 1/2"],
        )
        c.at_least(f"distance(c) + {bound}", why="Add the cost of the move.", by=f"move-{words}")
        c.at_least("distance(c)", why="Neither factor is negative.")

        c = d.chain(
            f"median-{words}-unique",
            f"If less than half lies {side} $c$, every move {words} hurts.",
            "distance(guess)",
            suppose=[away.replace("=", ""), f"{side} < 1/2"],
        )
        c.at_least(f"distance(c) + {bound}", why="Add the cost of the move.", by=f"move-{words}")
        c.greater_than("distance(c)", why="Both factors are positive.")


def _mode(d: Derivation) -> None:
    d.let("j", "size", "the position of the value that we guess")
    d.let("top", "size", "the position of the most probable value")
    d.given("j <= K")
    d.given("top <= K")
    d.define(
        "miss(j)",
        "Sum(p[k] * Piecewise((0, k = j), (1, True)), (k, 1, K))",
        "the expected loss when every wrong guess costs 1",
    )

    c = d.chain("all-or-nothing", "The expected loss is the probability of being wrong.", "miss(j)")
    c.equals("-p[j] + Sum(p[k], (k, 1, K))", why="Every term counts in full but the $j$-th.")
    c.equals("1 - p[j]", why="The probabilities add up to 1.")
    c.formula("miss", meaning="the probability that the $j$-th value is the wrong guess")

    c = d.chain("mode", "No guess is wrong less often than the mode.", "miss(j)", suppose="p[j] <= p[top]")
    c.equals("1 - p[j]", why="This is the probability of being wrong.", by="all-or-nothing")
    c.at_least("1 - p[top]", why="No value is more probable than the mode.")
    c.equals("miss(top)", why="This is the loss of guessing the mode.", by="all-or-nothing(j = top)")

    c = d.chain(
        "mode-unique", "A less probable guess does strictly worse.", "miss(j)", suppose="p[j] < p[top]"
    )
    c.equals("1 - p[j]", why="This is the probability of being wrong.", by="all-or-nothing")
    c.greater_than("1 - p[top]", why="The mode is more probable.")
    c.equals("miss(top)", why="This is the loss of guessing the mode.", by="all-or-nothing(j = top)")


def _exercises(d: Derivation) -> None:
    s = d.exercise(
        "An unknown is 0, 1 or 10, with probabilities $2/5$, $2/5$ and $1/5$. What is the smallest expected "
        "absolute loss that a guess can have?",
        hint="Find the value with at most half of the probability on each side of it.",
        fresh=True,
    ).solution("2/5 * abs(0 - 1) + 2/5 * abs(1 - 1) + 1/5 * abs(10 - 1)")
    s.equals("2/5 + 0 + 9/5", why="The median is 1: there is $2/5$ below it and $1/5$ above.")
    s.equals("11/5", why="Add.")

    s = d.exercise(
        "Instead of reporting the posterior mean, you report one random draw from the posterior. "
        "What is your "
        "expected squared loss, averaged over the draw as well?",
        hint="The draw has the same mean $m$ and variance $v$ as the unknown, and is independent of it.",
    ).solution("Expect(Expect((theta - z)^2, (theta, m, v)), (z, m, v))", names="m v")
    s.equals("Expect(v + (m - z)^2, (z, m, v))", why="For a fixed draw $z$: the variance plus a square.")
    s.equals("2 * v", why="The square averages to the variance again, so a draw is twice as bad as the mean.")
