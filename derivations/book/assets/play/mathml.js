// Typesets a tree as MathML. It builds elements, never markup, so what was typed stays text.
(function (book) {
  "use strict";

  const { GREEK } = book.spelling;
  const [SUM, PRODUCT, POWER, ATOM] = [1, 2, 3, 4];
  const SIGNS = { "-": "−", "!=": "≠", "<=": "≤", ">=": "≥" };
  const FUNCTION_SIGNS = { Gamma: "Γ", Beta: "B", digamma: "ψ", trace: "tr", Phi: "Φ", "Sum of": "sum", "Product of": "prod" };

  function element(tag, content, attributes = {}) {
    const node = document.createElementNS("http://www.w3.org/1998/Math/MathML", tag);
    node.append(...[content].flat());
    Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
    return node;
  }

  const row = (...parts) => element("mrow", parts);
  const mo = (sign) => element("mo", SIGNS[sign] ?? sign);
  const upright = (word) => element("mi", word, { mathvariant: "normal" });
  const space = () => element("mspace", [], { width: "0.1em" });

  function fenced(parts, open = "(", close = ")") {
    const inside = row(...[parts].flat());
    const stretchy = Boolean(inside.querySelector("mfrac, mtable, munderover"));
    return row(element("mo", open, { stretchy }), inside, element("mo", close, { stretchy }));
  }

  const commas = (parts) => parts.flatMap((part, k) => (k ? [mo(","), part] : [part]));
  const table = (rows) => element("mtable", rows.map((cells) => element("mtr", cells.map((cell) => element("mtd", cell)))));

  function symbol(name) {
    const [, stem, accent, subscript] = name.match(/^([A-Za-z]+?)_?(bar|hat|tilde)?(?:_(\w+)|(?=\d))?(?:\d+)?$/) ?? [0, name];
    const lower = subscript ?? name.match(/\d+$/)?.[0];
    const letter = (word) => element(/^\d/.test(word) ? "mn" : "mi", Object.hasOwn(GREEK, word) ? GREEK[word] : word);
    const top = accent ? element("mover", [letter(stem), mo({ bar: "¯", hat: "ˆ", tilde: "˜" }[accent])], { accent: true }) : letter(stem);
    return lower ? element("msub", [top, letter(lower)]) : top;
  }

  const binary = (sign, left, right) => (a, b) => row(set(a, left), mo(sign), set(b, right));
  const startsWithNumber = (tree) =>
    typeof tree === "number" || tree[0] === "decimal" || (["*", "^", "/", "%", "factorial"].includes(tree[0]) && Array.isArray(tree) && startsWithNumber(tree[1]));
  const range = (variable, low, high) =>
    high[0] === "end" && low === 1 ? [symbol(variable), row()] : [row(symbol(variable), mo("="), set(low)), set(high)];
  const large = (sign) => (variable, body, low, high) =>
    row(element("munderover", [mo(sign), ...range(variable, low, high)]), set(body, PRODUCT));
  const sized = (letter) => (size) => (size === undefined ? element("mi", letter) : element("msub", [element("mi", letter), set(size)]));

  // Each operator's precedence, and its layout.
  const LAYOUTS = {
    "+": [SUM, binary("+", SUM, PRODUCT)],
    "-": [SUM, binary("-", SUM, PRODUCT)],
    neg: [SUM, (a) => row(mo("-"), set(a, PRODUCT))],
    "*": [PRODUCT, (a, b) => row(set(a, a[0] === "neg" ? SUM : PRODUCT), startsWithNumber(b) ? mo("⋅") : space(), set(b, PRODUCT))],
    "@": [PRODUCT, binary("⋅", PRODUCT, PRODUCT)],
    kron: [PRODUCT, binary("⊗", PRODUCT, POWER)],
    "%": [POWER, (a) => row(set(a, ATOM), upright("%"))],
    decimal: [ATOM, (value) => set(value)],
    "/": [POWER, (a, b) => element("mfrac", [set(a), set(b)])],
    "^": [POWER, (a, b) => element("msup", [set(a, ATOM), set(b)])],
    T: [POWER, (a) => element("msup", [set(a, ATOM), upright("⊤")])],
    inv: [POWER, (a) => element("msup", [set(a, ATOM), row(mo("-"), set(1))])],
    factorial: [POWER, (a) => row(set(a, ATOM), mo("!"))],
    index: [ATOM, (a, ...indices) => element("msub", [set(a, ATOM), row(...commas(indices.map(setAlone)))])],
    sqrt: [ATOM, (a) => element("msqrt", set(a))],
    abs: [ATOM, (a) => fenced(set(a), "|", "|")],
    norm: [ATOM, (a) => fenced(set(a), "‖", "‖")],
    floor: [ATOM, (a) => fenced(set(a), "⌊", "⌋")],
    ceil: [ATOM, (a) => fenced(set(a), "⌈", "⌉")],
    logb: [ATOM, (a, base) => row(element("msub", [upright("log"), set(base)]), fenced(set(a)))],
    binomial: [ATOM, (a, b) => fenced(element("mfrac", [set(a), set(b)], { linethickness: 0 }))],
    pi: [ATOM, () => symbol("pi")],
    I: [ATOM, sized("I")],
    ones: [ATOM, sized("𝟏")],
    zeros: [ATOM, sized("𝟎")],
    vector: [ATOM, (...entries) => fenced(table(entries.map((entry) => [set(entry)])))],
    matrix: [ATOM, (...rows) => fenced(table(rows.map((entries) => entries.slice(1).map(setAlone))))],
    Sum: [SUM, large("∑")],
    Product: [SUM, large("∏")],
    Vector: [POWER, (variable, body, low, high) => element("msubsup", [fenced(set(body)), ...range(variable, low, high)])],
    end: [ATOM, () => row()],
    True: [ATOM, () => element("mtext", "otherwise")],
    Piecewise: [SUM, (...parts) => row(mo("{"), table(parts.flatMap((part, k) => (k % 2 ? [] : [[set(part), set(parts[k + 1])]]))))],
  };
  for (const sign of ["=", "!=", "<", "<=", ">", ">=", "and", "or"]) LAYOUTS[sign] = [0, binary(sign, 0, 0)];

  const setAlone = (tree) => set(tree);

  function set(tree, least = 0) {
    if (typeof tree === "number") return element("mn", String(tree));
    if (typeof tree === "string") return symbol(tree);
    const [operator, ...parts] = tree;
    const called = () => row(upright(FUNCTION_SIGNS[operator] ?? operator), fenced(commas(parts.map(setAlone))));
    const density = (point, ...rest) => row(upright(operator.split(" ")[0]), fenced([set(point), mo("∣"), ...commas(rest.map(setAlone))]));
    const [precedence, layout] = LAYOUTS[operator] ?? [ATOM, operator.endsWith(" density") ? density : called];
    return precedence < least ? fenced(layout(...parts)) : layout(...parts);
  }

  const math = (...parts) => element("math", parts, { displaystyle: true });

  // A number, a list (a vector) or a list of rows; `write` turns each number into text.
  function numbers(value, write) {
    if (!Array.isArray(value)) return element("mn", write(value));
    return fenced(table(value.map((entries) => [entries].flat().map((x) => numbers(x, write)))));
  }

  book.mathml = {
    formula: (tree) => math(set(tree)),
    value: (value, write) => math(numbers(value, write)),
    assignment: (name, value, write) => math(symbol(name), mo("="), numbers(value, write)),
  };
})(window.Derivations);
