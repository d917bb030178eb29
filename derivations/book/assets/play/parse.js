// Reads one expression into a tree, as it was typed. shapes.js makes of it a tree for formulas.js.
(function (book) {
  "use strict";

  const { Unreadable, isArray, tokenise, unknown } = book.tokens;
  const { COMPARISONS, CONDITIONS, BINDERS, is, value, list, number, over, entry, binder, call } = book.trees;
  const { freeNames } = book.formulas;
  const FENCES = { "|": ["|", "abs"], "‖": ["‖", "norm"], "⌊": ["⌋", "floor"], "⌈": ["⌉", "ceil"] };

  // Thrown for 1/2a. Each reading is a whole tree. The first `isUsual` if spaces suggest it, as in 1/2 a.
  class Ambiguous extends Unreadable {
    constructor(readings, isUsual) {
      super("This can be read in two ways. Add brackets to choose one:");
      Object.assign(this, { readings, isUsual });
    }
  }

  // With `tight`, a product without a sign binds more tightly than a division, a function or a power before it.
  // With `bySpaces`, it does so only up to a space.
  function read(tokens, exercise, tight, bySpaces) {
    let at = 0;
    let fences = [];
    const sees = (...signs) => tokens[at]?.kind === "sign" && signs.includes(tokens[at].text);
    const takes = (...signs) => sees(...signs) && tokens[at++].text;
    const ahead = (count) =>
      tokens
        .slice(at, at + count)
        .map(({ text }) => text)
        .join(" ");
    const skips = (text) => ahead(text.split(" ").length) === text && (at += text.split(" ").length);
    const startsFactor = () =>
      at < tokens.length &&
      (tokens[at].kind !== "sign" || (sees("(", "[", "⟨", "∑", "∏", "pi", "e", ...Object.keys(FENCES)) && !sees(fences.at(-1))));

    function fail(wanted) {
      const found = at < tokens.length ? `where “${tokens[at].text}” stands` : "at the end";
      throw new Unreadable(`${wanted} is needed ${found}.`);
    }

    function joined(signs, next, check = value) {
      let left = next();
      for (let sign; (sign = takes(...signs));) left = [sign, check(left), check(next())];
      return left;
    }

    const asCondition = (tree) => (is(tree, ...CONDITIONS) ? tree : fail("A comparison"));
    const condition = () => joined(["or"], () => joined(["and"], comparison, asCondition), asCondition);
    const sum = () => joined(["+", "-"], product);

    function comparison() {
      let [left, all] = [sum()];
      for (let sign; (sign = takes(...COMPARISONS));) {
        const one = [sign, value(left), (left = value(sum()))];
        all = all ? ["and", all, one] : one;
      }
      return all ?? left;
    }

    function product() {
      let left = signed();
      for (let sign; ;) {
        if (takes("/")) left = ["/", value(left), value(tight ? adjacent(signed()) : signed())];
        else if ((sign = takes("*", "@", "⊗"))) left = [sign === "⊗" ? "kron" : sign, value(left), value(signed())];
        else if (takes("%")) left = ["%", value(left)];
        else if (startsFactor()) left = ["*", value(left), besideIt()];
        else return left;
      }
    }

    function besideIt() {
      if (tokens[at].kind === "number" && tokens[at - 1].kind !== "sign" && ahead(2) !== "1 '") fail("A sign such as * or ^");
      return value(power());
    }

    function adjacent(left) {
      while (startsFactor() && !(bySpaces && tokens[at].spaced)) left = ["*", value(left), besideIt()];
      return left;
    }

    // What ^1/2 and √a/b may have been meant to hold.
    const withDivisor = (top) =>
      tight && !bySpaces && sees("/") && !tokens[at].spaced ? (at++, ["/", top, value(signed())]) : top;

    const signed = () => (takes("-") ? ["neg", value(signed())] : takes("+") ? signed() : power());

    function power() {
      if (takes("e")) return ["exp", takes("^") ? exponent(true) : 1];
      let tree = atom();
      for (;;) {
        if (takes("'", "T")) tree = transposed(tree);
        else if (takes("!")) tree = ["factorial", value(tree)];
        else if (takes("_")) tree = subscripted(value(tree));
        else if (sees("[") && isIndexed(tree)) tree = (at++, entry(value(tree), items("]").map(value)));
        else if (takes(".")) tree = method(value(tree));
        else if (!takes("^")) return tree;
        else if (skipsTranspose()) tree = transposed(tree);
        else if (takes("(")) tree = raised(value(tree));
        else return ["^", value(tree), exponent(typeof tree === "number")];
      }
    }

    const skipsTranspose = () => !exercise.names.includes("T") && (skips("T") || skips("( T )"));

    function transposed(tree) {
      if (typeof tree === "string" && !isArray(tree, exercise))
        throw new Unreadable(`${tree} is a number, so it has no transpose, and the box takes no derivatives.`);
      return ["T", tree === 1 ? ["ones"] : value(tree)];
    }

    // After the bracket of ^(: what follows, as in A⁻¹ᵀ, belongs to the power and not to its exponent.
    function raised(base) {
      const inside = value(single(items(")")));
      return ["^", base, sees("^") && !["^ T", "^ ("].includes(ahead(2)) ? (at++, ["^", inside, exponent()]) : inside];
    }

    // One without brackets. In 2^3a and e^-(a + b)c, it is not plain where it ends.
    function exponent(ofNumber) {
      const isBracketed = sees("(");
      const first = value(isBracketed ? atom() : signed());
      const runsOn = (ofNumber && !tokens[at]?.spaced) || (is(first, "neg") && typeof first[1] !== "number");
      if (!tight || isBracketed) return first;
      const whole = runsOn ? adjacent(first) : first;
      return first === 1 || is(first, "neg") ? withDivisor(whole) : whole;
    }

    // Square brackets also group, as in a[b + c].
    function isIndexed(tree) {
      const isShort = tokens[at + 2]?.text === "]" || tokens[at + 2]?.text === ",";
      return isArray(tree, exercise) || (isShort && typeof tree !== "number");
    }

    function script() {
      if (takes("(")) return items(")").map(value);
      return ["name", "number"].includes(tokens[at]?.kind) ? [atom()] : fail("A subscript");
    }

    function subscripted(tree) {
      if (is(tree, "norm")) {
        const kind = script()[0];
        if (![1, 2, "F"].includes(kind)) throw new Unreadable("The norms read here are ‖x‖, ‖x‖_1 and ‖A‖_F.");
        return kind === 1
          ? ["Sum of", ["abs", tree[1]]]
          : kind === 2
            ? tree
            : ["sqrt", ["trace", ["*", ["T", tree[1]], tree[1]]]];
      }
      const indices = script();
      if (tree === 1) return ["ones", indices[0]];
      if (typeof tree === "string" && !isArray(tree, exercise)) throw unknown(`${tree}_${indices[0]}`, exercise);
      if (indices.length === 1 && typeof tree === "string" && exercise.shapes[tree][1] !== 1) {
        if (/^\d\d$/.test(indices[0])) return ["index", tree, ...[...String(indices[0])].map(Number)];
        if (tokens[at]?.kind === "name" && !tokens[at].spaced) indices.push(atom());
      }
      return entry(tree, indices);
    }

    // y.sum() and x.dot(y), or x.y for a dot product.
    function method(tree) {
      if (tokens[at]?.kind === "name" && isArray(tokens[at].text, exercise)) return ["@", tree, atom()];
      const token = tokens[at]?.kind === "function" ? tokens[at++] : fail("A method such as .T or .sum()");
      if (!takes("(")) fail("A “(”");
      return call(token, [tree, ...(takes(")") ? [] : items(")"))], exercise);
    }

    const single = (inside) => (inside.length === 1 ? inside[0] : ["tuple", ...inside]);

    function within(fence, next) {
      fences.push(fence);
      const inside = next();
      fences.pop();
      return inside;
    }

    function items(closing) {
      const found = [];
      do found.push(takes(":") ? [":"] : within(closing, condition));
      while (takes(",", ".."));
      return takes(closing) ? found : fail(`A closing “${closing}”`);
    }

    // ∑ takes the whole product after it.
    function large(operator) {
      let [variable, low, high] = [];
      if (takes("_")) {
        const below = takes("(") ? single(items(")")) : script()[0];
        [variable, low] = is(below, "=") ? below.slice(1) : [below];
        if (typeof variable !== "string") throw new Unreadable(`Write it as ${operator}(x[i], (i, 1, n)).`);
      }
      if (takes("^")) high = script()[0];
      const body = product();
      return is(body, "tuple")
        ? binder(operator, body.slice(1), exercise)
        : over(operator, value(body), exercise, variable, low, high);
    }

    // Normal(x | m, v). Where the answer is a density, Beta(3, 2) alone is one too.
    function density(name) {
      const bar = tokens.findIndex(({ text }, k) => k > at && ["|", ";", ",", ")"].includes(text));
      const hasBar = bar > at + 1 && ["|", ";"].includes(tokens[bar].text) && tokens[bar - 1].kind !== "sign";
      const isAlone = at === 1 && tokens.findIndex(({ text }) => text === ")") === tokens.length - 1;
      if (!Object.hasOwn(exercise.densities, name)) {
        if (hasBar && ["Beta", "Gamma", "binomial"].includes(name)) throw new Unreadable("Write the density out as a formula.");
        return null;
      }
      if (!sees("(") || !(hasBar || isAlone))
        return Object.hasOwn(exercise.functions, name) ? null : fail(`A value, as in ${name}(${exercise.variable} | …),`);
      at++;
      const point = hasBar ? value(within("|", sum)) : exercise.variable;
      if (hasBar && !takes("|", ";")) fail("A “|”");
      return call({ text: `${name} density`, counts: [exercise.densities[name].count + 1] }, [point, ...items(")")], exercise);
    }

    // What follows a function's name: f(x), ln x, I_d, log_2 x, log^2(x), Phi^-1(u), or frac{a}{b}.
    function applied(token) {
      const name = token.text;
      const found = density(name);
      if (found) return found;
      if (name === "frac" && !/^\( [^()]* , /.test(ahead(9))) return ["/", value(atom()), value(atom())];
      if (name === "indicator" && takes("[")) return call(token, items("]"), exercise);
      if (["Sum", "Product"].includes(name) && !sees("(")) return large(name);
      if (["I", "ones", "zeros", "unit"].includes(name) && takes("_")) {
        const [size] = script();
        return name === "zeros" && is(size, "*") ? ["zero_matrix", ...size.slice(1)] : [name, size];
      }
      // I(y - m) is a product, and I(d) has a size.
      if (["I", "ones", "zeros"].includes(name) && (!sees("(") || isArray(tokens[at + 1]?.text, exercise))) return [name];
      const base = name === "log" && takes("_") ? script() : [];
      if (["erf", "Phi"].includes(name) && (skips("^ - 1") || skips("^ ( - 1 )")))
        return applied({ ...token, text: `${name}inv` });
      if (/^\^ (\d|\( \d \))/.test(ahead(4))) {
        const times = takes("^") && atom();
        return ["^", applied(token), times];
      }
      const opening = takes("(", "[");
      const parts = opening ? items(opening === "(" ? ")" : "]") : [tight ? withDivisor(adjacent(signed())) : signed()];
      return call(token, [...parts, ...base], exercise);
    }

    // 3 1/4 is a mixed number if it stands alone. Within a formula, 3¼ may be a product.
    function mixed(whole) {
      const found = ahead(7).match(/^frac \( (\d+) \) \( (\d+) \)$/) ?? ahead(3).match(/^(\d+) \/ (\d+)$/);
      if (!found || typeof whole !== "number" || +found[1] >= +found[2] || tokens[at - 2]?.text === "^") return whole;
      const isFirst = tokens.slice(0, at - 1).every(({ text }) => text === "-");
      at += found[0].split(" ").length;
      return [tight && !(isFirst && at === tokens.length) ? "*" : "+", whole, ["/", +found[1], +found[2]]];
    }

    function atom() {
      const token = tokens[at] ?? {};
      const { kind, text } = token;
      if (kind === "number") return Number.isFinite(+text) ? (at++, mixed(number(text, takes("...")))) : fail("A smaller number");
      if (kind === "name") return (at++, text);
      if (kind === "row") return (at++, ["row", text, script()[0]]);
      if (kind === "mean") return (at++, ["mean", text]);
      if (kind === "function") return (at++, applied(token));
      if (takes("∑", "∏")) return large(BINDERS[text]);
      if (takes("pi", "True")) return [text];
      if (takes("(")) return single(items(")"));
      if (takes("[")) {
        const inside = items("]");
        return inside.length > 1 || is(inside[0], "vector") ? list(inside) : inside[0];
      }
      if (takes("⟨", "<")) {
        const [left, right] = [value(sum()), takes(",") ? value(sum()) : fail("A comma, as in <x, y>,")];
        return takes("⟩", ">") ? ["@", left, right] : fail("A closing “>”");
      }
      if (!takes(...Object.keys(FENCES))) fail("A number or a name");
      const [closing, operator] = FENCES[text];
      const inside = value(within(closing, sum));
      if (!takes(closing)) fail(`A closing “${closing}”`);
      return operator === "abs" && is(inside, "abs") ? ["norm", inside[1]] : [operator, inside];
    }

    const tree = condition();
    if (sees(","))
      throw new Unreadable("“,” is out of place. Give one answer, with a point for decimals and no commas between thousands.");
    if (at < tokens.length)
      throw new Unreadable(`“${tokens[at].text}” is out of place. Use + - * / ^ and brackets in pairs, as in (a + b)/c^2.`);
    return value(tree);
  }

  function parse(text, exercise) {
    const tokens = tokenise(text, exercise);
    const readings = [read(tokens, exercise, false), read(tokens, exercise, true)];
    const stray = freeNames(readings[0]).find((name) => !exercise.names.includes(name));
    if (stray) throw unknown(stray, exercise);
    const isFirst = (tree) => JSON.stringify(tree) === JSON.stringify(readings[0]);
    if (!isFirst(readings[1])) throw new Ambiguous(readings, isFirst(read(tokens, exercise, true, true)));
    return readings[0];
  }

  book.parse = { Ambiguous, parse };
})(window.Derivations);
