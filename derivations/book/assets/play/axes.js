// Scales, ticks, and numbers written for a reader.
(function (book) {
  "use strict";

  const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
  const formats = {};
  const format = (x, digits) =>
    (formats[digits] ??= new Intl.NumberFormat("en", { maximumSignificantDigits: digits })).format(x);

  function written(x, digits = 4) {
    if (!Number.isFinite(x)) return "—";
    const size = Math.abs(x);
    if (Number.isInteger(x) && size < 1e7) return format(x + 0, 7).replace("-", "−");
    if (size >= 1e-4 && size < 1e7) return format(x, digits).replace("-", "−");
    const [leading, exponent] = x.toExponential(digits - 1).split("e");
    const raised = String(+exponent).replace(/./g, (c) => SUPERSCRIPTS[c] ?? "⁻");
    return `${+leading}×10${raised}`.replace("-", "−").replace(/^1×/, "");
  }

  // The least of these multiples of a power of ten that reaches x.
  function roundedUp(x, multiples) {
    const unit = 10 ** Math.floor(Math.log10(x));
    return unit * multiples.find((multiple) => multiple * unit >= x * (1 - 1e-9));
  }

  function multiplesBetween(low, high, step) {
    const first = Math.ceil(low / step - 1e-9);
    const length = Math.floor(high / step + 1e-9) - first + 1;
    return Array.from({ length }, (_, k) => +((first + k) * step).toPrecision(12));
  }

  // Maps the values from low to high onto the pixels from start to end.
  function scale(low, high, start, end, logarithmic) {
    const [warp, unwarp] = logarithmic ? [Math.log10, (x) => 10 ** x] : [(x) => x, (x) => x];
    const [from, to] = [warp(low), warp(high)];
    return {
      ...{ low, high, start, end },
      pixel: (value) => start + ((warp(value) - from) / (to - from)) * (end - start),
      value: (pixel) => unwarp(from + ((pixel - start) / (end - start)) * (to - from)),
      ticks(spacing, whole) {
        const step = roundedUp(((to - from) * spacing) / Math.abs(end - start), [1, 2, 5, 10]);
        return multiplesBetween(from, to, whole || logarithmic ? Math.max(step, 1) : step).map(unwarp);
      },
    };
  }

  // Fills in the limits left open. They move in steps, so that a curve is seen to grow between them.
  function fitted(low, high, values, logarithmic) {
    const usable = values.filter((value) => Number.isFinite(value) && (value > 0 || !logarithmic));
    const least = low ?? usable.reduce((a, b) => Math.min(a, b), high ?? Infinity);
    const most = high ?? usable.reduce((a, b) => Math.max(a, b), low ?? -Infinity);
    if (!Number.isFinite(most - least)) return logarithmic ? [1, 10] : [0, 1];
    if (logarithmic) {
      return [low ?? 10 ** Math.ceil(Math.log10(least) - 1), high ?? 10 ** Math.floor(Math.log10(most) + 1)];
    }
    const span = Math.max(most - least, 1e-9 * Math.abs(most)) || 1;
    const step = roundedUp(span / 6, [1, 2, 5, 10]);
    const [below, above] = [Math.floor(least / step - 0.1), Math.ceil(most / step + 0.1)];
    return [low ?? step * below, high ?? step * above];
  }

  // Doubles an axis until it reaches this value: in steps, so that a curve is seen to move between them.
  function widened([low, high], value) {
    const doublings = Math.ceil(Math.log2((value - low) / (high - low)));
    return doublings > 0 && Number.isFinite(doublings) ? [low, low + (high - low) * 2 ** doublings] : [low, high];
  }

  book.axes = { written, scale, fitted, widened };
})(window.Derivations);
