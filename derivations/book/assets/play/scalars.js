// Real numbers of any magnitude. A scalar is a double, or a Wide where a double would overflow or
// underflow: the Beta density after 10,000 tosses is one such number divided by another.
(function (book) {
  "use strict";

  const LOG_LIMIT = 600;
  const LARGEST = Math.exp(LOG_LIMIT);
  const SMALLEST = Math.exp(-LOG_LIMIT);

  class Wide {
    constructor(sign, log) {
      this.sign = sign;
      this.log = log;
    }
  }

  const plain = (x) => typeof x === "number";
  const ordinary = (x) => Math.abs(x) < LARGEST && Math.abs(x) > SMALLEST;
  const sign = (x) => (plain(x) ? Math.sign(x) : x.sign);
  const logSize = (x) => (plain(x) ? Math.log(Math.abs(x)) : x.log);
  const toNumber = (x) => (plain(x) ? x : x.sign * Math.exp(x.log));

  function fromLog(sign, log) {
    const wide = Number.isFinite(log) && Math.abs(log) > LOG_LIMIT && Math.abs(sign) === 1;
    return wide ? new Wide(sign, log) : sign * Math.exp(log);
  }

  const negate = (x) => (plain(x) ? -x : new Wide(-x.sign, x.log));
  const abs = (x) => (plain(x) ? Math.abs(x) : new Wide(1, x.log));
  const exp = (x) => fromLog(1, toNumber(x));
  const log = (x) => (sign(x) > 0 ? logSize(x) : NaN);

  function add(a, b) {
    if (plain(a) && plain(b)) return a + b;
    const [large, small] = logSize(a) > logSize(b) ? [a, b] : [b, a];
    const ratio = sign(a) * sign(b) * Math.exp(logSize(small) - logSize(large));
    return fromLog(sign(large), logSize(large) + Math.log1p(ratio));
  }

  function multiply(a, b) {
    if (plain(a) && plain(b) && ordinary(a * b)) return a * b;
    return fromLog(sign(a) * sign(b), logSize(a) + logSize(b));
  }

  function divide(a, b) {
    if (b === 0) return NaN;
    if (plain(a) && plain(b) && ordinary(a / b)) return a / b;
    return fromLog(sign(a) * sign(b), logSize(a) - logSize(b));
  }

  function power(base, exponent) {
    const k = toNumber(exponent);
    if (Number.isNaN(base)) return NaN;
    if (base === 0) return k < 0 ? NaN : 0 ** k;
    const direct = plain(base) ? base ** k : 0;
    if (ordinary(direct)) return direct;
    return fromLog(sign(base) ** k, k * logSize(base));
  }

  // Both series below are asymptotic: a recurrence first moves the argument to where they are exact
  // to the last bit.
  const ASYMPTOTIC = 15;
  const BERNOULLI = [1 / 6, -1 / 30, 1 / 42, -1 / 30, 5 / 66, -691 / 2730];
  const isPole = (x) => x <= 0 && Number.isInteger(x);

  function gamma(argument) {
    let x = toNumber(argument);
    if (isPole(x) || !Number.isFinite(x)) return NaN;
    if (x < 0) return divide(Math.PI / Math.sin(Math.PI * x), gamma(1 - x));
    let factor = 1;
    if (Number.isInteger(x) && x < 100) {
      while (--x > 1) factor *= x;
      return factor;
    }
    for (; x < ASYMPTOTIC; x++) factor *= x;
    let stirling = (x - 0.5) * Math.log(x) - x + 0.5 * Math.log(2 * Math.PI);
    BERNOULLI.forEach((b, k) => (stirling += b / ((2 * k + 2) * (2 * k + 1) * x ** (2 * k + 1))));
    return divide(exp(stirling), factor);
  }

  function digamma(argument) {
    let x = toNumber(argument);
    if (isPole(x)) return NaN;
    if (x < 0) return digamma(1 - x) - Math.PI / Math.tan(Math.PI * x);
    let total = 0;
    for (; x < ASYMPTOTIC; x++) total -= 1 / x;
    BERNOULLI.forEach((b, k) => (total -= b / ((2 * k + 2) * x ** (2 * k + 2))));
    return total + Math.log(x) - 0.5 / x;
  }

  function erf(argument) {
    const x = toNumber(argument);
    if (Math.abs(x) > 6) return Math.sign(x);
    // Every term of this series has the sign of x, so nothing cancels.
    let total = x;
    for (let term = x, k = 3; Math.abs(term) > 1e-17 * Math.abs(total); k += 2) {
      term *= (2 * x * x) / k;
      total += term;
    }
    return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * total;
  }

  // By bisection, which needs no more than erf itself.
  function erfinv(argument) {
    const y = toNumber(argument);
    if (!(Math.abs(y) < 1)) return NaN;
    let [low, high] = [0, Math.min(6, 7 * Math.abs(y))];
    for (let step = 0; step < 60; step++) {
      const middle = (low + high) / 2;
      [low, high] = erf(middle) < Math.abs(y) ? [middle, high] : [low, middle];
    }
    return Math.sign(y) * high;
  }

  const beta = (a, b) => divide(multiply(gamma(a), gamma(b)), gamma(add(a, b)));

  function binomial(upper, lower) {
    const [n, k] = [toNumber(upper), toNumber(lower)];
    if (!isPole(n + 1) && (isPole(k + 1) || isPole(n - k + 1))) return 0;
    return divide(gamma(n + 1), multiply(gamma(k + 1), gamma(n - k + 1)));
  }

  book.scalars = {
    ...{ sign, toNumber, negate, abs, exp, log, add, multiply, divide, power },
    ...{ gamma, digamma, erf, erfinv, beta, binomial },
  };
})((window.Derivations ??= {}));
