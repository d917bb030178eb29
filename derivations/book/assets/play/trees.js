// Makes the trees of an answer from the parts that parse.js has read, and refuses parts that do not belong.
// A number with a point or an exponent is ["decimal", value, half a unit in its last place, significant digits].
(function (book) {
  "use strict";

  const { Unreadable } = book.tokens;
  const { freeNames } = book.formulas;
  const COMPARISONS = ["=", "!=", "<", "<=", ">", ">="];
  const CONDITIONS = [...COMPARISONS, "and", "or", "True"];
  const BINDERS = { Sum: "Sum", "∑": "Sum", Product: "Product", "∏": "Product", Vector: "Vector" };
  const SHORT_FOR = {
    ...{ transpose: (a) => ["T", a], array: (a) => a, pow: (a, b) => ["^", a, b], square: (a) => ["^", a, 2] },
    ...{ root: (a, n) => ["^", a, ["/", 1, n]], dot: (a, b) => ["@", a, b], outer: (a, b) => ["*", a, ["T", b]] },
    ...{ frac: (a, b) => ["/", a, b], solve: (a, b) => (b === undefined ? ["inv", a] : ["*", ["inv", a], b]) },
    ...{ cbrt: (a) => ["^", a, ["/", 1, 3]], log1p: (a) => ["log", ["+", 1, a]], expm1: (a) => ["-", ["exp", a], 1] },
    log: (x, base) => (base === undefined ? ["log", x] : ["logb", x, base]),
    zeros: (...sizes) => [sizes.length > 1 ? "zero_matrix" : "zeros", ...sizes],
  };

  const is = (tree, ...operators) => Array.isArray(tree) && operators.includes(tree[0]);

  function value(tree) {
    if (is(tree, ...CONDITIONS)) throw new Unreadable("Type one expression, not an inequality or a condition.");
    return is(tree, "tuple") ? list(tree.slice(1)) : tree;
  }

  function list(items) {
    const entries = items.map(value);
    if (!entries.some((entry) => is(entry, "vector"))) return ["vector", ...entries];
    if (entries.every((row) => is(row, "vector") && row.length === entries[0].length)) return ["matrix", ...entries];
    throw new Unreadable("Every row of a matrix needs the same number of entries.");
  }

  // With `isCut`, the digits go on, as in 2.666…
  function number(text, isCut) {
    const [, whole, places, exponent] = text.match(/^(\d*)\.?(\d*)(?:e(.+))?$/i);
    if (!places && !exponent) return +text;
    return [
      "decimal",
      +text,
      (isCut ? 1 : 0.5) * 10 ** ((exponent ?? 0) - places.length),
      (whole + places).replace(/^0+/, "").length,
    ];
  }

  // A sum with no index is of a vector's entries. One with no upper end runs over all that its index can be.
  function over(operator, body, { names }, variable, low = 1, high = ["end"]) {
    variable ??= freeNames(body).find((name) => !names.includes(name));
    return variable ? [operator, variable, body, low, high] : [`${operator} of`, body];
  }

  // X[:, j] is a column, and X[i, :] a row.
  function entry(whole, indices) {
    const [i, j] = indices.length === 2 ? indices : [];
    return is(i, ":") ? ["column", whole, j] : is(j, ":") ? ["T", ["row", whole, i]] : ["index", whole, ...indices];
  }

  function binder(operator, [body, ...rest], exercise) {
    if (!rest.length) return over(operator, value(body), exercise);
    if (is(rest[0], "=")) rest = [rest[0][1], rest[0][2], ...rest.slice(1)];
    const ranges = is(rest[0], "tuple") ? rest : [["tuple", ...rest]];
    return ranges.reduce((inner, range) => {
      if (is(range, ...CONDITIONS) && inner !== body)
        return inner.with(2, ["Piecewise", inner[2], range, +(operator === "Product"), ["True"]]);
      if (!is(range, "tuple") || range.length !== 4 || typeof range[1] !== "string")
        throw new Unreadable(`Write it as ${operator}(x[i], (i, 1, n)).`);
      return [operator, range[1], value(inner), value(range[2]), value(range[3])];
    }, body);
  }

  function call({ text: name, counts }, parts, exercise) {
    if (Object.hasOwn(BINDERS, name)) return binder(name, parts, exercise);
    if (name === "indicator" && parts.length === 1 && is(parts[0], ...CONDITIONS)) return ["Piecewise", 1, parts[0], 0, ["True"]];
    if (name === "Piecewise" || name === "indicator") {
      if (parts.every((part) => is(part, "tuple") && part.length === 3 && is(part[2], ...CONDITIONS))) {
        return ["Piecewise", ...parts.flatMap(([, branch, condition]) => [value(branch), condition])];
      }
      throw new Unreadable("Write cases as Piecewise((x, x > 0), (0, True)), or indicator(x > 0).");
    }
    if (!counts.length) return parts.map(value).reduce((a, b) => [name, a, b]);
    if (!counts.includes(parts.length))
      throw new Unreadable(`${name} takes ${counts.join(" or ")} argument${counts.at(-1) > 1 ? "s" : ""}, in round brackets.`);
    return Object.hasOwn(SHORT_FOR, name) ? SHORT_FOR[name](...parts.map(value)) : [name, ...parts.map(value)];
  }

  book.trees = { COMPARISONS, CONDITIONS, BINDERS, is, value, list, number, over, entry, binder, call };
})(window.Derivations);
