// Settles what only shapes can: the size of a bare I, whether |x| is a length or a determinant, the
// range of ∑ᵢ, and NumPy's x @ y and sum(x * y). Gives a tree for formulas.js, or says what does not fit.
(function (book) {
  "use strict";

  const { Unreadable } = book.tokens;
  const { is } = book.trees;

  // A size that was left out. `size` is set once something shows it.
  class Open {}

  const NUMBER = [1, 1];
  const settled = (size) => (size instanceof Open && "size" in size ? settled(size.size) : size);
  const isOne = (size) => settled(size) === 1;
  const isNumber = ({ shape }) => shape.every(isOne);
  const isColumn = ({ shape }) => !isOne(shape[0]) && isOne(shape[1]);
  const isRow = ({ shape }) => isOne(shape[0]) && !isOne(shape[1]);
  const part = (tree, shape = NUMBER) => ({ tree, shape });
  const transposed = ({ tree, shape }) => part(["T", tree], shape.toReversed());

  // Settles an open size, if it can. It is never 1: a bare I is no number.
  function same(first, second) {
    const [a, b] = [settled(first), settled(second)];
    if (a === b) return true;
    if (!(a instanceof Open)) return b instanceof Open ? same(b, a) : JSON.stringify(a) === JSON.stringify(b);
    if (b !== 1) a.size = b;
    return b !== 1;
  }

  const alike = (a, b) => same(a.shape[0], b.shape[0]) && same(a.shape[1], b.shape[1]);

  function described(one) {
    const [rows, columns] = one.shape.map(settled).map((size) => (typeof size === "object" ? "?" : size));
    if (isNumber(one)) return "a number";
    if (isColumn(one) || isRow(one)) return `a ${isRow(one) ? "row" : "column"} vector`;
    return `${rows}${columns}`.includes("?") ? "a matrix" : `a matrix (${rows}×${columns})`;
  }

  function misfit(what, help) {
    throw new Unreadable(`As it is read here, ${what}. ${help}`);
  }

  const TRANSPOSE = "Vectors are columns: write x' for a transpose, and x'y for a dot product.";
  const ENTRIES = "Write x'x for a squared length, x[i] for an entry, and A^-1 for an inverse.";

  // The body, with #0, #1 and so on standing for these trees. Each is worked out once.
  const bound = (body, trees) => trees.reduce((inner, tree, k) => ["at", `#${k}`, inner, tree], body);

  // `uses` collects the functions that are applied, for an exercise that asks to do without one.
  function fit(typed, exercise, wanted) {
    const uses = new Set();
    let ends = new Map(); // the upper end of each index in use
    let inTotal = false;

    // Inside sum() or mean(), arithmetic on vectors goes entry by entry.
    function ofNumbers(make, parts) {
      const array = parts.find((one) => !isNumber(one));
      if (!array) return part(make(parts.map(({ tree }) => tree)));
      if (!inTotal || !parts.every((one) => isNumber(one) || (isColumn(one) && alike(one, array)))) {
        misfit(`${described(array)} stands where a number is needed`, ENTRIES);
      }
      const entries = parts.map((one) => (isNumber(one) ? one.tree : ["index", one.tree, "#i"]));
      return part(["Vector", "#i", make(entries), 1, array.shape[0]], array.shape);
    }

    const plainly = (operator, ...parts) => ofNumbers((trees) => [operator, ...trees], parts);

    function square(a, name) {
      if (!same(...a.shape)) misfit(`${name} is taken of ${described(a)}, which is not square`, ENTRIES);
      uses.add(name);
      return a.tree;
    }

    const added = (sign) => (a, b) => {
      if (alike(a, b)) return part([sign, a.tree, b.tree], a.shape);
      if (inTotal) return plainly(sign, a, b);
      const help = isNumber(a) || isNumber(b) ? "Write c*I to add c to a diagonal, and c*ones for a vector." : TRANSPOSE;
      misfit(`${described(a)} and ${described(b)} are added`, help);
    };

    function times(a, b) {
      if (isRow(a) && b.tree === 1) b = visit(["ones"]);
      if (isNumber(a) || isNumber(b)) return part(["*", a.tree, b.tree], isNumber(a) ? b.shape : a.shape);
      if (inTotal && isColumn(a) && isColumn(b)) return plainly("*", a, b);
      if (!same(a.shape[1], b.shape[0])) misfit(`${described(a)} multiplies ${described(b)}, and they do not fit`, TRANSPOSE);
      return part(["*", a.tree, b.tree], [a.shape[0], b.shape[1]]);
    }

    function norm(a) {
      if (isNumber(a)) return plainly("abs", a);
      if (!isColumn(a) && !isRow(a)) misfit("a matrix has several norms", "Write ‖A‖_F, or det(A) for a determinant.");
      return part(bound(["sqrt", ["*", ["T", "#0"], "#0"]], [(isRow(a) ? transposed(a) : a).tree]));
    }

    const inverse = (a) => (isNumber(a) ? part(["/", 1, a.tree]) : part(["inv", square(a, "inv")], a.shape));
    const scalar = (a) => (isNumber(a) ? a.tree : misfit(`${described(a)} stands where a number is needed`, ENTRIES));
    const size = (n) => (n ? scalar(n) : new Open());
    const sized =
      (operator, shape) =>
      (n, rows = size(n)) =>
        part([operator, rows], shape(rows));
    const product = (a, b) =>
      isOne(a) ? b : isOne(b) ? a : typeof a === "number" && typeof b === "number" ? a * b : ["*", a, b];

    const RULES = {
      ...{ "+": added("+"), "-": added("-"), "*": times, T: transposed, inv: inverse, norm },
      neg: (a) => part(["neg", a.tree], a.shape),
      "%": (a) => plainly("/", a, part(100)),
      "@"(a, b) {
        if (!isColumn(a) || isNumber(b) || isRow(b)) return times(a, b);
        return isColumn(b) ? times(transposed(a), b) : transposed(times(transposed(a), b));
      },
      "/": (a, b) => (isNumber(b) ? part(["/", a.tree, b.tree], a.shape) : plainly("/", a, b)),
      "^"(a, b) {
        if (isNumber(a) || isColumn(a) || isRow(a) || !isNumber(b)) return plainly("^", a, b);
        return part(["^", square(a, Number.isInteger(b.tree) ? "a power" : "inv"), b.tree], a.shape);
      },
      abs: (a) =>
        isNumber(a) || (inTotal && isColumn(a)) ? plainly("abs", a) : isColumn(a) || isRow(a) ? norm(a) : RULES.det(a),
      det: (a) => (isNumber(a) ? a : part(["det", square(a, "det")])),
      trace: (a) => (isNumber(a) ? a : part(["trace", square(a, "trace")])),
      I: sized("I", (n) => [n, n]),
      ones: sized("ones", (n) => [n, 1]),
      zeros: (n) => times(part(0), RULES.ones(n)),
      zero_matrix: (n, d) => times(RULES.zeros(n), transposed(RULES.ones(d))),
      unit: (k, n, rows = size(n)) => part(["unit", scalar(k), rows], [rows, 1]),
      len: (a) => part(a.shape[0]),
      diag: (a) =>
        isOne(a.shape[1])
          ? part(["diag", a.tree], [a.shape[0], a.shape[0]])
          : misfit(`diag is taken of ${described(a)}`, "It makes a matrix of a column."),
      row: (a, i) => part(["row", a.tree, scalar(i)], [a.shape[1], 1]),
      column: (a, j) => part(["column", a.tree, scalar(j)], [a.shape[0], 1]),
      vec: (a) => part(["vec", a.tree], [product(...a.shape), 1]),
      kron: (a, b) =>
        part(
          ["kron", a.tree, b.tree],
          [0, 1].map((k) => product(a.shape[k], b.shape[k])),
        ),
      vector: (...entries) => part(["vector", ...entries.map(scalar)], [entries.length, 1]),
      matrix: (...rows) => part(["matrix", ...rows.map(({ tree }) => tree)], [rows.length, rows[0].shape[0]]),
      Piecewise: (...parts) =>
        part(["Piecewise", ...parts.map(({ tree }) => tree)], (parts.find((one) => !isNumber(one)) ?? parts[0]).shape),
      index(a, ...indices) {
        if (isRow(a) && indices.length === 1) a = transposed(a);
        if (isNumber(a) || indices.length !== (isColumn(a) ? 1 : 2)) {
          misfit(
            `${described(a)} has ${indices.length === 1 ? "one index" : `${indices.length} indices`}`,
            "Write x[i] or A[i, j] for an entry, row(A, i) for a row, and * for a product.",
          );
        }
        indices.forEach(({ tree }, k) => ends.get(tree) instanceof Open && same(ends.get(tree), a.shape[k]));
        return part(["index", a.tree, ...indices.map(scalar)]);
      },
    };

    function total(operator, body) {
      const outside = inTotal;
      inTotal = true;
      const a = visit(body);
      inTotal = outside;
      if (!isColumn(a))
        misfit(`a sum, product or mean is taken of ${described(a)}`, "Give a vector, or a range: Sum(x[i], (i, 1, n)).");
      const all = [operator === "Product of" ? "Product" : "Sum", "#i", ["index", a.tree, "#i"], 1, a.shape[0]];
      return part(operator === "mean" ? ["/", all, a.shape[0]] : all);
    }

    function binder(operator, variable, body, low, high) {
      const [first, last, outside] = [scalar(visit(low)), is(high, "end") ? new Open() : scalar(visit(high)), ends];
      ends = new Map(outside).set(variable, last);
      const inside = visit(body);
      ends = outside;
      uses.add(operator);
      if (operator === "Sum") return part([operator, variable, inside.tree, first, last], inside.shape);
      return part([operator, variable, scalar(inside), first, last], operator === "Vector" ? [last, 1] : NUMBER);
    }

    function visit(tree) {
      if (typeof tree === "string") return part(tree, ends.has(tree) ? NUMBER : exercise.shapes[tree]);
      if (typeof tree === "number") return part(tree);
      const [operator, ...rest] = tree;
      if (operator === "decimal") return part(rest[0]);
      if (is(tree, "Sum", "Product", "Vector")) return binder(...tree);
      if (is(tree, "Sum of", "Product of", "mean")) return total(...tree);
      if (is(tree, ":")) throw new Unreadable("A colon is read only in X[:, j] and X[i, :].");
      if (is(tree, "Vector of")) throw new Unreadable("Write it as Vector(x[i], (i, 1, n)).");
      const parts = rest.map(visit);
      if (!is(tree, "inv", "det", "trace")) uses.add(operator);
      if (Object.hasOwn(RULES, operator)) return RULES[operator](...parts);
      const { definition } = exercise.functions[operator] ?? exercise.densities[operator.replace(/ density$/, "")] ?? {};
      return definition === undefined ? plainly(operator, ...parts) : ofNumbers((trees) => bound(definition, trees), parts);
    }

    function closed(tree) {
      if (Array.isArray(tree)) return tree.map(closed);
      if (!(tree instanceof Open)) return tree;
      if (!(settled(tree) instanceof Open)) return closed(settled(tree));
      if (exercise.sizes.length === 1) return exercise.sizes[0];
      misfit("a size is left open", "Give it, as in I(d), ones(n) or Sum(x[i], (i, 1, n)).");
    }

    const whole = visit(typed);
    if (wanted && whole.tree !== 0 && !alike(whole, part(null, wanted))) {
      const help = isNumber(whole) && same(...wanted) ? "Write I for the identity matrix." : TRANSPOSE;
      misfit(`your answer is ${described(whole)}, and ${described(part(null, wanted))} is wanted`, help);
    }
    return { tree: closed(whole.tree), uses };
  }

  book.shapes = { fit };
})(window.Derivations);
