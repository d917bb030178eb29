// Compares an answer with the solution's values at the points sampled when the book was built.
(function (book) {
  "use strict";

  const { formulas, matrices, shapes } = book;
  const { Unreadable, ifReadable } = book.tokens;
  const { is } = book.trees;
  const TOLERANCE = 1e-9;
  const LEAST_DIGITS = 3;
  // To do without a function is also to do without its other names.
  const DISGUISES = { Gamma: ["Beta", "binomial", "factorial"] };

  const partsOf = (tree) => (Array.isArray(tree) ? [tree, ...tree.slice(1).flatMap(partsOf)] : []);

  // Each entry of `yours` is within its `slack` of the solution's.
  function agree(yours, right, slack = []) {
    const scale = Math.max(...right.map(Math.abs));
    return right.every((x, k) => Math.abs(yours[k] - x) <= (slack[k] ?? 0) + TOLERANCE * (scale || 0.1));
  }

  // The answer's entries at each point.
  function valuesOf(tree, exercise) {
    const compute = formulas.compile(shapes.fit(tree, exercise, exercise.shape).tree);
    return exercise.points.map((point) => {
      try {
        const yours = compute(Object.fromEntries(exercise.names.map((name, k) => [name, matrices.fromLists(point[k])])));
        return yours === 0 ? [point.at(-1)].flat(2).fill(0) : matrices.entriesOf(yours);
      } catch (error) {
        if (!(error instanceof matrices.ShapeError || error instanceof formulas.TooLong)) throw error;
        throw new Unreadable(`The box cannot work this out: ${error.message}.`);
      }
    });
  }

  // For numbers written out, such as 24.4% or 1.67×10⁻²: half a unit in the last place, and the digits, of each.
  function written(tree) {
    const scaled = (inner, factor) => written(inner).map((one) => one && { ...one, half: one.half * factor });
    if (typeof tree === "number") return [{ half: 0.5, digits: String(tree).length, isWhole: true }];
    if (is(tree, "decimal")) return [{ half: tree[2], digits: tree[3] }];
    if (is(tree, "neg", "vector", "matrix")) return tree.slice(1).flatMap(written);
    if (is(tree, "%")) return scaled(tree[1], 0.01).map((one) => one && { ...one, isWhole: false });
    const power = is(tree, "*", "@") && is(tree[2], "^") && tree[2][1] === 10 && tree[2][2];
    const exponent = is(power, "neg") ? -power[1] : power;
    return Number.isInteger(exponent) ? scaled(tree[1], 10 ** exponent) : [null];
  }

  function asRounded(numbers, yours, right) {
    const within = (slack) => agree(yours, right, numbers.map(slack));
    if (within(({ half, digits }) => (digits >= LEAST_DIGITS ? half : 0))) return "rounded";
    const isCut = (k) => numbers[k].digits >= LEAST_DIGITS && Math.abs(yours[k]) < Math.abs(right[k]);
    return within(({ half, isWhole }, k) => (isWhole ? 0 : isCut(k) ? 2 * half : half)) ? "too rounded" : null;
  }

  // Whether the rounding of constants, as of 1/π in 0.318/(1 + y²), accounts for the difference.
  function isRoundedWithin(tree, exercise, values, solutions) {
    const moved = (part, decimal) =>
      part === decimal ? decimal[1] + decimal[2] : Array.isArray(part) ? part.map((one) => moved(one, decimal)) : part;
    const decimals = partsOf(tree).filter((part) => is(part, "decimal") && part[3] >= LEAST_DIGITS);
    const others = decimals.map((decimal) => valuesOf(moved(tree, decimal), exercise));
    const slack = (yours, p) => yours.map((x, k) => others.reduce((total, other) => total + Math.abs(other[p][k] - x), 0));
    return values.every((yours, p) => agree(yours, solutions[p], slack(yours, p)));
  }

  // Of an answer with the right values: is it in the form that was asked for?
  function asWritten(tree, exercise) {
    const { uses } = shapes.fit(tree, exercise, exercise.shape);
    const kept = exercise.without.find((name) => [name, ...(DISGUISES[name] ?? [])].some((one) => uses.has(one)));
    if (kept) return { finding: "unfinished", kept };
    return { finding: exercise.isConstant && formulas.freeNames(tree).length ? "unfinished" : "agrees" };
  }

  function compareOne(tree, exercise) {
    const values = valuesOf(tree, exercise);
    const solutions = exercise.points.map((point) => [point.at(-1)].flat(2));
    const failures = exercise.points.flatMap((point, p) => (agree(values[p], solutions[p]) ? [] : [{ point, yours: values[p] }]));
    if (!failures.length) return asWritten(tree, exercise);
    const difference = failures.find(({ yours }) => yours.every(Number.isFinite));
    if (!difference) return { finding: "no value", ...failures[0], agreesElsewhere: failures.length < values.length };
    const numbers = written(tree);
    if (exercise.isConstant && !numbers.includes(null))
      return { finding: asRounded(numbers, values[0], solutions[0]) ?? "differs", ...difference };
    return { finding: isRoundedWithin(tree, exercise, values, solutions) ? "too rounded" : "differs", ...difference };
  }

  // The finding is agrees, rounded, too rounded, unfinished, no value, sides differ or differs.
  // Throws Unreadable where the answer cannot be worked out.
  function compare({ answer, doubt, earlier }, exercise) {
    const last = compareOne(answer, exercise);
    if (doubt && ["differs", "no value"].includes(last.finding)) throw doubt;
    const others = earlier.flatMap(({ tree, isLabel }) => {
      const found = ifReadable(() => compareOne(tree, exercise));
      return found && (!isLabel || found.finding === "agrees") ? [found] : [];
    });
    const first = (...findings) => [last, ...others].find(({ finding }) => findings.includes(finding));
    const right = first("agrees") ?? first("rounded");
    return !right ? last : first("differs", "no value") ? { finding: "sides differ" } : right;
  }

  book.compare = compare;
})(window.Derivations);
