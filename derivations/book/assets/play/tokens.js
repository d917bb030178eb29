// Splits plain text (spelling.js) into numbers, names, functions and signs. `exercise` is what
// answers.py sends: its `shapes` has the names that may be used, and `functions` those of the notation.
(function (book) {
  "use strict";

  class Unreadable extends Error {}

  // What `attempt` gives, or nothing if it meets what cannot be read.
  function ifReadable(attempt) {
    try {
      return attempt();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
  }

  const SIGNS = {
    ...{ "×": "*", "∗": "*", "·": "@", "⋅": "@", "∙": "@", "•": "@", "÷": "/", "⁄": "/", "∕": "/", "⊤": "'", ".T": "'" },
    ...{ "{": "(", "}": ")", "≤": "<=", "≥": ">=", "==": "=", "∣": "|", "∥": "‖", "…": "...", "&": "and" },
  };
  // What the box reads besides the notation's functions: the numbers of arguments, and other spellings.
  const MORE = {
    ...{ Sum: [[], "sum"], Product: [[], "prod"], Vector: [[]], Piecewise: [[]], frac: [[2]], root: [[2]], cbrt: [[1]] },
    ...{ norm: [[1]], transpose: [[1]], indicator: [[1]], mean: [[1], "average", "avg"], len: [[1], "length"] },
    ...{ dot: [[2], "inner", "matmul"], outer: [[2]], solve: [[1, 2]], pow: [[2], "power"], square: [[1]], array: [[1]] },
    ...{ log1p: [[1]], expm1: [[1]] },
  };
  const ALSO_CALLED = {
    C: "binomial",
    nCr: "binomial",
    fact: "factorial",
    Id: "I",
    psi: "digamma",
    sigma: "sigmoid",
    determinant: "det",
  };
  // Any other function is one only before its bracket or a script: σ alone is more likely a name that is not allowed.
  const BARE = /^(log|ln|exp|sqrt|cbrt|sin|cos|tan|det|tr|sum|prod|mean|average|I|Id|identity|ones|zeros|unit)$/i;
  const KEYWORDS = ["pi", "e", "T", "True", "and", "or"];
  const INDICES = ["i", "j", "k"];

  const ADVICE = [
    [
      /^(∫|∂|∇|int|integra\w+|diff|derivative|grad|lim(it)?|arg_?m(ax|in)|at)$/i,
      "The box does no calculus: work it out, and type the result.",
    ],
    [
      /^(E|Expect|[Vv]ar|[Cc]ov|std|sd|Pr?|p|median|mode)$/,
      "The box works out no probabilities or moments: type the formula for it.",
    ],
    [/^(N|Normal|Gaussian|Student_?[Tt]|Cauchy|Poisson|Bernoulli|Dirichlet|stats)$/, "Write the density out as a formula."],
    [/^∝$/, "Give the whole expression, with its constant factor."],
    [/^\.\.\.$/, "Write a sum as sum(x), or as Sum(x[i], (i, 1, n))."],
    [/^±$/, "Give one value, with its sign."],
    [/^(∞|oo|inf|infinity)$/, "The box reads only finite values and sums."],
  ];
  const advice = (word) => ADVICE.find(([pattern]) => pattern.test(word))?.[1];

  function unknown(word, { names, functions }, isCalled) {
    if (advice(word) && (isCalled || !/^\w$/.test(word))) return new Unreadable(`“${word}” is not read here. ${advice(word)}`);
    if (!isCalled && Object.hasOwn(functions, word))
      return new Unreadable(`${word} needs its argument in brackets, as in ${word}(x).`);
    const near = names.find((name) => name.toLowerCase() === word.toLowerCase());
    const [, base, power] = word.match(/^(.+?)(\d+)$/) ?? [];
    let help = names.length
      ? `You may use ${names.join(", ")}.`
      : "The answer is a number, such as 3/4, 0.75 or sqrt(2), with no unit.";
    if (near) help = `Capitals matter: did you mean ${near}?`;
    else if (names.includes(base) && +power > 1) help = `Write a power as ${base}^${power}. ${help}`;
    else if (isCalled) help += " Functions include exp, log, sqrt, abs, Gamma, inv, det, trace and sum.";
    return new Unreadable(`“${word}” is not a ${isCalled ? "function or a " : ""}name in this exercise. ${help}`);
  }

  const sign = (text) => ({ kind: "sign", text });
  const isArray = (name, { shapes }) => Object.hasOwn(shapes, name) && shapes[name].some((size) => size !== 1);

  // Every way to write each known word, longest first. Of two meanings, the later one wins.
  function spellings(exercise, bound) {
    const words = new Map();
    const call = (text, counts, ways) => {
      const token = { kind: "function", text, counts };
      const cased = (way) =>
        way.length > 1 && way !== "Phi"
          ? [way.toLowerCase(), way.toUpperCase(), way[0].toUpperCase() + way.slice(1), way]
          : [way];
      ways.flatMap(cased).forEach((way) => words.set(way, token));
    };
    Object.entries(exercise.densities).forEach(([text, { spellings }]) => call(text, [], spellings));
    Object.entries(exercise.functions).forEach(([text, { counts, spellings }]) => call(text, counts, spellings));
    Object.entries(MORE).forEach(([text, [counts, ...ways]]) => call(text, counts, [text, ...ways]));
    Object.entries(ALSO_CALLED).forEach(([way, text]) => words.set(way, words.get(text)));
    KEYWORDS.forEach((text) => words.set(text, sign(text)));
    words.set("Sigma", sign("∑")).set("Pi", sign("∏")).set("PI", sign("pi"));
    // The book prints row i of X as xᵢ.
    const matrices = exercise.names.filter(
      (name) => exercise.shapes[name][1] !== 1 && !exercise.names.includes(name.toLowerCase()),
    );
    matrices.forEach((text) => words.set(`${text.toLowerCase()}_`, { kind: "row", text }));
    const names = [...bound, ...exercise.names];
    const ways = (name) => [
      ...[name.replaceAll("_", ""), name.replace(/(?<=[A-Za-z])(\d+|bar|hat|tilde)$/, "_$1")],
      ...[name.replace(/_[a-z]{2,}$/, (initials) => initials.toUpperCase())],
      ...(name === "lambda" ? ["lam", "lamda", "lmbda", "lambda_"] : []),
    ];
    for (const text of names) {
      if (isArray(text, exercise)) ways(`${text}bar`).forEach((way) => words.set(way, { kind: "mean", text }));
      ways(text).forEach((way) => words.set(way, { kind: "name", text }));
    }
    names.forEach((text) => words.set(text, { kind: "name", text }));
    return [...words].sort(([a], [b]) => b.length - a.length);
  }

  // A run of letters as known words side by side, such as `nh`, `alphabeta` or `x_iy_i`; null if it is not one.
  // `after` is the text that follows the run.
  function split(run, after, words, exercise) {
    const failed = new Set();

    function from(at, before) {
      const rest = run.slice(at);
      if (!rest) return [];
      if (failed.has(at)) return null;
      const options = words.filter(([word]) => rest.startsWith(word)).map(([word, token]) => [word, [token]]);
      const digits = rest.match(/^\d+/)?.[0];
      if (digits && (["function", "row"].includes(before?.kind) || ["_", "T"].includes(before?.text)))
        options.push([digits, [{ kind: "number", text: digits }]]);
      if (before?.text === "_" && /^[A-Za-z](?![A-Za-z])/.test(rest)) options.push([rest[0], [{ kind: "name", text: rest[0] }]]);
      if (rest[0] === "_") options.push(["_", [sign("_")]]);
      const entry = before?.kind === "name" && isArray(before.text, exercise) && rest.match(/^(\d+|[ijk])/)?.[0];
      if (entry) options.unshift([entry, [sign("_"), { kind: digits ? "number" : "name", text: entry }]]);
      for (const [word, tokens] of options) {
        // Inside a longer run, e and the like are more often letters of a word that we do not know.
        const next = rest.slice(word.length) + after;
        if (["and", "or"].includes(word) && run !== word) continue;
        if (word === "e" && tokens[0].kind === "sign" && run !== "e" && next[0] !== "^") continue;
        if (tokens[0].kind === "function" && !BARE.test(word) && !/^\s*[([{]|^\s*\^[{(]?(-1|\d[})]?\s*\()/.test(next)) continue;
        const others = from(at + word.length, tokens.at(-1));
        if (others) return [...tokens, ...others];
      }
      failed.add(at);
      return null;
    }

    return from(0);
  }

  const TOKEN =
    /(\d+(?:\.(?![.A-Za-df-z])\d*)?(?:[eE][-+]?\d+)?|\.\d+(?:[eE][-+]?\d+)?)|(\\[A-Za-z]+|[A-Za-z_]\w*)|\.T\b|\.\.\.?|[<>!=]=|\S/gu;
  const BOUND = /,\s*\(?\s*([A-Za-z]\w*)\s*(?:=|,[^,()]*,)|(?:[∑∏]|[Ss]um|Sigma|prod)_[{(]?\s*([A-Za-z])/g;

  function tokenise(text, exercise) {
    text = text.replace(/\b(?:mean|avg)\((\w+)\)/g, (whole, name) =>
      exercise.names.includes(`${name}bar`) ? ` ${name}bar ` : whole,
    );
    // With two arguments it is the function, even where beta is a name.
    text = text.replace(/\bbeta(?=\([^()[\]]*,[^()[\]]*\))/g, "Beta");
    const words = spellings(exercise, [...INDICES, ...[...text.matchAll(BOUND)].map((match) => match[1] ?? match[2])]);
    const known = new Map(words);
    if (!known.has("t")) text = text.replace(/\^(t|\{t\})(?![a-z]{2})/g, "'");

    function read([whole, number, run], after, before) {
      if (number) return [{ kind: "number", text: number }];
      if (!run) {
        if (advice(whole) && !(whole === "..." && /\d$/.test(before))) throw unknown(whole, exercise);
        return [sign(SIGNS[whole] ?? whole)];
      }
      const [word, isCalled] = [run.replace("\\", ""), /^\s*[([]/.test(after)];
      if (run !== word && (word.length === 1 || !(known.has(word) || advice(word))))
        throw new Unreadable(`${run} is not read here. Type it in plain signs, as in (a + b)/c^2 or A^-1 y.`);
      const tokens = (known.has(word) || word.length < 3 || !advice(word)) && split(word, after, words, exercise);
      // Three letters or more before a bracket are more likely a function that we lack than a product.
      if (!tokens || (isCalled && tokens.length > 2 && tokens.length === word.length && /^[a-z]+$/.test(word)))
        throw unknown(word, exercise, isCalled);
      return tokens;
    }

    return [...text.matchAll(TOKEN)].flatMap((match) => {
      const tokens = read(match, text.slice(match.index + match[0].length), text.slice(0, match.index));
      return tokens.map((token, k) => ({ ...token, spaced: !k && /\s/.test(text[match.index - 1] ?? "") }));
    });
  }

  book.tokens = { Unreadable, ifReadable, isArray, tokenise, unknown };
})(window.Derivations);
