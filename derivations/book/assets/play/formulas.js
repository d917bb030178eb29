// Evaluates the book's expression trees. A tree is a number, a name, or [operator, ...arguments];
// a binder is [operator, variable, body, ...arguments]. A value that does not exist is NaN.
// Trees are data: nothing here turns text into code.
(function (book) {
  "use strict";

  const { scalars, matrices } = book;
  const { ShapeError, isMatrix, lift, build, entry } = matrices;
  const MOST_TERMS = 100000;

  class TooLong extends Error {}

  function scalar(x) {
    if (isMatrix(x)) throw new ShapeError(`${matrices.shape(x)} stands where a number is needed`);
    return x;
  }

  const ofOne = (f) => (a) => f(scalar(a));
  const ofTwo = (f) => (a, b) => f(scalar(a), scalar(b));
  const add = (a, b) => (isMatrix(a) || isMatrix(b) ? matrices.add(a, b) : scalars.add(a, b));
  const negate = (a) => (isMatrix(a) ? matrices.multiply(-1, a) : scalars.negate(a));
  const order = ofTwo((a, b) => scalars.sign(scalars.add(a, scalars.negate(b))));
  // A comparison with a value that does not exist is NaN too, so it never picks a branch.
  const comparison = (holds) => (a, b) => (Number.isNaN(order(a, b)) ? NaN : holds(order(a, b)));

  const OPERATORS = {
    "+": add,
    "-": (a, b) => add(a, negate(b)),
    "*": matrices.multiply,
    "/": (a, b) =>
      isMatrix(a) ? matrices.multiply(a, scalars.divide(1, scalar(b))) : scalars.divide(a, scalar(b)),
    "^": (a, b) => (isMatrix(a) ? matrices.power(a, scalar(b)) : scalars.power(a, scalar(b))),
    neg: negate,
    pi: () => Math.PI,
    True: () => true,
    exp: ofOne(scalars.exp),
    log: ofOne(scalars.log),
    sqrt: ofOne((a) => scalars.power(a, 0.5)),
    abs: ofOne(scalars.abs),
    sign: ofOne(scalars.sign),
    floor: ofOne((a) => Math.floor(scalars.toNumber(a))),
    Gamma: ofOne(scalars.gamma),
    factorial: ofOne((a) => scalars.gamma(scalars.add(a, 1))),
    erf: ofOne(scalars.erf),
    erfinv: ofOne(scalars.erfinv),
    digamma: ofOne(scalars.digamma),
    sin: ofOne((a) => Math.sin(scalars.toNumber(a))),
    cos: ofOne((a) => Math.cos(scalars.toNumber(a))),
    arctan: ofOne((a) => Math.atan(scalars.toNumber(a))),
    Beta: ofTwo(scalars.beta),
    binomial: ofTwo(scalars.binomial),
    max: (a, b) => (order(a, b) >= 0 ? a : order(a, b) < 0 ? b : NaN),
    min: (a, b) => (order(a, b) <= 0 ? a : order(a, b) > 0 ? b : NaN),
    vector: (...entries) => matrices.fromLists(entries.map(ofOne(scalars.toNumber))),
    matrix: (...rows) => matrices.fromLists(rows.map(matrices.entriesOf)),
    T: matrices.transpose,
    index: entry,
    inv: matrices.inverse,
    det: matrices.determinant,
    trace: matrices.trace,
    vec: (a) => matrices.fromLists(matrices.entriesOf(matrices.transpose(a))),
    kron: matrices.kronecker,
    I: ofOne(matrices.identity),
    diag: (v) => build(lift(v).rows, lift(v).rows, (i, j) => (i === j ? entry(v, i + 1) : 0)),
    ones: ofOne((n) => build(n, 1, () => 1)),
    unit: ofTwo((k, n) => build(n, 1, (i) => +(i + 1 === k))),
    row: (a, i) => build(lift(a).columns, 1, (j) => entry(a, i, j + 1)),
    column: (a, j) => build(lift(a).rows, 1, (i) => entry(a, i + 1, j)),
    "=": comparison((c) => c === 0),
    "!=": comparison((c) => c !== 0),
    "<": comparison((c) => c < 0),
    "<=": comparison((c) => c <= 0),
    ">": comparison((c) => c > 0),
    ">=": comparison((c) => c >= 0),
    and: (a, b) => a && b,
    or: (a, b) => a || b,
  };

  let termsLeft = MOST_TERMS;

  function terms(body, lower, upper) {
    if (!Number.isInteger(lower) || !Number.isInteger(upper)) return [NaN];
    const length = Math.max(upper - lower + 1, 0);
    if ((termsLeft -= length) < 0) throw new TooLong(`it has more than ${MOST_TERMS} terms`);
    const values = [];
    for (let k = lower; k <= upper; k++) values.push(body(k));
    return values;
  }

  const fold = (values, combine, empty) => (values.length ? values.reduce((a, b) => combine(a, b)) : empty);

  const BINDERS = {
    at: (body, value) => body(value),
    Sum: (...range) => fold(terms(...range), add, 0),
    Product: (...range) => fold(terms(...range), matrices.multiply, 1),
    Vector: (...range) => matrices.fromLists(terms(...range).map(ofOne(scalars.toNumber))),
  };

  function freeNames(tree) {
    if (!Array.isArray(tree)) return typeof tree === "string" ? [tree] : [];
    const [operator, ...parts] = tree;
    if (!Object.hasOwn(BINDERS, operator)) return [...new Set(parts.flatMap(freeNames))];
    const inside = freeNames(parts[1]).filter((name) => name !== parts[0]);
    return [...new Set([...inside, ...parts.slice(2).flatMap(freeNames)])];
  }

  // A compiled formula reads each name from its cell: looking names up along a curve would cost more
  // than the arithmetic.
  const cells = new Map();
  const cell = (name) => cells.get(name) ?? cells.set(name, { value: undefined }).get(name);

  // Works `compute` out again only when one of these names has a new value.
  function remembered(names, compute) {
    const inputs = names.map(cell);
    const seen = names.map(() => undefined);
    let result;
    return () => {
      let same = result !== undefined;
      for (let k = 0; same && k < inputs.length; k++) same = seen[k] === inputs[k].value;
      if (!same) {
        result = compute();
        for (let k = 0; k < inputs.length; k++) seen[k] = inputs[k].value;
      }
      return result;
    };
  }

  const sharedParts = new Map();

  // A part with fewer names than the whole often stays the same along a curve, as (XᵀX + λI)⁻¹ does,
  // and often recurs in other formulas: it is worked out once for all of them.
  function part(tree, namesOutside) {
    if (typeof tree === "string") {
      const input = cell(tree);
      return () => input.value;
    }
    if (!Array.isArray(tree)) return () => tree;
    const names = freeNames(tree);
    if (names.length >= namesOutside) return node(tree, names.length);
    const key = JSON.stringify(tree);
    if (!sharedParts.has(key)) sharedParts.set(key, remembered(names, node(tree, names.length)));
    return sharedParts.get(key);
  }

  function node([operator, ...parts], names) {
    if (Object.hasOwn(BINDERS, operator)) return binder(BINDERS[operator], parts, names);
    const [a, b, c] = (parts = parts.map((tree) => part(tree, names)));
    if (operator === "Piecewise") return () => branch(parts);
    const f = OPERATORS[operator];
    if (c) return () => f(...parts.map((argument) => argument()));
    if (b) return () => f(a(), b());
    return a ? () => f(a()) : f;
  }

  function binder(bind, [variable, body, ...limits], names) {
    const [bound, inside] = [cell(variable), part(body, 0)];
    const outside = limits.map((tree) => part(tree, names));
    const term = (value) => ((bound.value = value), inside());
    return () => {
      const shadowed = bound.value;
      const result = bind(term, ...outside.map((limit) => limit()));
      bound.value = shadowed;
      return result;
    };
  }

  function branch(parts) {
    for (let k = 0; k < parts.length; k += 2) {
      const holds = parts[k + 1]();
      if (holds !== false) return holds ? parts[k]() : NaN;
    }
    return NaN;
  }

  // A function from an object of named values to a double or a matrix.
  function compile(tree) {
    const [compute, names] = [part(tree, 0), freeNames(tree)];
    const inputs = names.map(cell);
    return (values) => {
      termsLeft = MOST_TERMS;
      for (let k = 0; k < names.length; k++) inputs[k].value = values[names[k]];
      const result = compute();
      return isMatrix(result) || typeof result === "boolean" ? result : scalars.toNumber(result);
    };
  }

  book.formulas = { TooLong, compile, freeNames };
})(window.Derivations);
