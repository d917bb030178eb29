"""The share of heads is the chance of heads that makes the tosses most probable."""

from derivations.results.writing import Derivation, result


@result(
    "coin-mle",
    title="The likeliest coin",
    order=10,
    aliases=("Bernoulli MLE", "binomial maximum likelihood", "sample proportion", "relative frequency"),
)
def derive(d: Derivation) -> None:
    d.use("Bernoulli")
    d.write(r"""
    let n: size               # the number of tosses
    let x: vector(n, binary)  # the tosses, 1 for heads and 0 for tails
    let theta: probability    # the chance of heads

    # the number of heads
    define h = Sum(x[i], (i, 1, n))
    # the probability of these independent tosses
    define likelihood = Product(Bernoulli(x[i], theta), (i, 1, n))
    define L(t) = t^h * (1 - t)^(n - h)  # the likelihood when the chance of heads is $t$
    """)
    d.find(
        "let theta_hat: real  # the maximum likelihood estimate",
        stationary="log(likelihood)",
        in_terms_of="theta",
    )
    d.write(r"""
    lemma likelihood  # The tosses matter only through their number and their heads.
    likelihood
      # Write out each toss: its factor is $\theta$ for heads and $1 - \theta$ for tails.
      = Product(theta^x[i] * (1 - theta)^(1 - x[i]), (i, 1, n))
      # Gather the factors with the same base.
      = Product(theta^x[i], (i, 1, n)) * Product((1 - theta)^(1 - x[i]), (i, 1, n))
      # Multiplying powers of one base adds their exponents.
      = theta^Sum(x[i], (i, 1, n)) * (1 - theta)^Sum(1 - x[i], (i, 1, n))
      = theta^h * (1 - theta)^(n - h)  # The first sum counts the heads, the second the tails.

    lemma slope  # The log-likelihood rises to the left of $\hat\theta$ and falls to the right.
    diff(log(L(theta)), theta)
      # The logarithm turns the product into a sum and brings down the exponents.
      = diff(h * log(theta) + (n - h) * log(1 - theta), theta)
      # Differentiate. The minus sign is the derivative of $1 - \theta$.
      = h / theta - (n - h) / (1 - theta)
      # [routine] Bring both terms over one denominator.
      = (h * (1 - theta) - (n - h) * theta) / (theta * (1 - theta))
      # [routine] The two terms $h\theta$ cancel.
      = (h - n * theta) / (theta * (1 - theta))
      # Take out $n$. Every factor but $\hat\theta - \theta$ is positive.
      = n * (theta_hat - theta) / (theta * (1 - theta))

    let u: positive         # any positive power of $\theta$
    let v: positive         # any positive power of $1 - \theta$
    define q = u / (u + v)  # the first power's share of the two

    lemma peak  # A power of $\theta$ times a power of $1 - \theta$ peaks at $q$.
    theta^u * (1 - theta)^v
      # Multiply and divide by the height at $q$.
      = q^u * (1 - q)^v * (theta / q)^u * ((1 - theta) / (1 - q))^v
      # Write each ratio's power as the exponential of a logarithm.
      = q^u * (1 - q)^v * exp(u * log(theta / q) + v * log((1 - theta) / (1 - q)))
      # Use $\log z \le z - 1$ on both ratios. The powers $u$ and $v$ are positive.
      <= q^u * (1 - q)^v * exp(u * (theta / q - 1) + v * ((1 - theta) / (1 - q) - 1))
      # Multiply out: $u/q$ and $v/(1 - q)$ are both $u + v$.
      = q^u * (1 - q)^v * exp((u + v) * theta - u + (u + v) * (1 - theta) - v)
      = q^u * (1 - q)^v  # The exponent adds up to 0.

    lemma peak-unique  # Everywhere else it is lower.
    suppose theta != q
    theta^u * (1 - theta)^v
      # Rewrite as before.
      = q^u * (1 - q)^v * exp(u * log(theta / q) + v * log((1 - theta) / (1 - q)))
      # The ratio $\theta/q$ is not 1, and away from 1, $\log z < z - 1$.
      < q^u * (1 - q)^v * exp(u * (theta / q - 1) + v * ((1 - theta) / (1 - q) - 1))
      = q^u * (1 - q)^v  # The exponent is 0, as before.

    lemma maximum  # Once both faces have shown, no chance of heads beats $\hat\theta$.
    suppose h > 0, h < n
    L(theta)
      # Both powers are positive: take $u = h$, $v = n - h$.
      <= (h / (h + (n - h)))^h * (1 - h / (h + (n - h)))^(n - h)  by peak(u = h, v = n - h)
      = L(theta_hat)  # Heads and tails add up to $n$, so the peak is at $\hat\theta$.

    lemma unique  # And none ties with it.
    suppose h > 0, h < n, theta != theta_hat
    L(theta)
      # Away from the peak the bound is strict.
      < (h / (h + (n - h)))^h * (1 - h / (h + (n - h)))^(n - h)  by peak-unique(u = h, v = n - h)
      = L(theta_hat)  # The peak is at $\hat\theta$.

    lemma all-heads  # With heads alone, $\hat\theta = 1$ wins.
    suppose h = n
    L(theta)
      = theta^n       # There are no tails.
      < 1             # A product of numbers between 0 and 1 is below 1.
      = L(theta_hat)  # A coin that always lands heads gives these tosses for certain.

    lemma all-tails  # With tails alone, $\hat\theta = 0$ wins.
    suppose h = 0
    L(theta)
      = (1 - theta)^n  # There are no heads.
      < 1              # Again each factor is between 0 and 1.
      = L(theta_hat)   # A coin that never lands heads gives these tosses for certain.
    """)

    d.summary("h", kind="count", within="h <= n")
    d.formula("sequence_probability", of="likelihood", meaning=r"the likelihood at $\theta$")
    d.formula("mle", "theta_hat", of="slope")

    d.exercise(
        r"After 3 heads and 1 tail, how many times likelier is $\theta = 3/4$ than $\theta = 1/2$?",
        hint=r"Work out $\theta^3 (1 - \theta)$ at both values, and divide.",
        fresh=True,
        solution=r"""
        (3/4)^3 * (1 - 3/4) / ((1/2)^3 * (1 - 1/2))
          = (27/256) / (1/16)  # These are the two likelihoods.
          = 27/16              # Less than twice: four tosses are weak evidence against a fair coin.
        """,
    )
    d.exercise(
        "How sharp is the peak? "
        r"Find the log-likelihood's second derivative at $\hat\theta$, from $h$ and $n$.",
        hint=r"Differentiate $h/\theta - (n - h)/(1 - \theta)$ once more, and only then put in $h/n$.",
        names="h n",
        solution=r"""
        suppose h > 0, h < n
        at(diff(h / theta - (n - h) / (1 - theta), theta), theta, h / n)
          = at(-h / theta^2 - (n - h) / (1 - theta)^2, theta, h / n)  # Differentiate the slope.
          = -n^2 / h - n^2 / (n - h)  # Put in $\theta = h/n$ and $1 - \theta = (n - h)/n$.
          = -n^3 / (h * (n - h))      # Add. At a fixed share of heads this grows in proportion to $n$.
        """,
    )
