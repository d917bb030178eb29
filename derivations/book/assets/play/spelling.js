// Turns LaTeX, Unicode, NumPy and a calculator's habits into one plain spelling, for tokens.js.
(function (book) {
  "use strict";

  const pairs = (text) =>
    Object.fromEntries(
      text
        .trim()
        .split(/\s+/)
        .map((pair) => pair.split(":")),
    );
  const GREEK = pairs(`
    alpha:α beta:β gamma:γ delta:δ epsilon:ε zeta:ζ eta:η theta:θ iota:ι kappa:κ lambda:λ mu:μ nu:ν xi:ξ pi:π
    rho:ρ sigma:σ tau:τ upsilon:υ phi:φ chi:χ psi:ψ omega:ω Gamma:Γ Delta:Δ Theta:Θ Lambda:Λ Xi:Ξ Pi:Π Sigma:Σ
    Upsilon:Υ Phi:Φ Psi:Ψ Omega:Ω`);
  const SPELT = Object.fromEntries(Object.entries(GREEK).map(([word, letter]) => [letter, word]));
  const COMMANDS = new Map(
    Object.entries({
      ...GREEK,
      ...pairs(`
        varepsilon:ε vartheta:θ varphi:φ cdot:· times:× ast:* div:/ top:⊤ intercal:⊤ prime:' sum:∑ prod:∏ int:∫
        lVert:‖ rVert:‖ Vert:‖ |:‖ lvert:| rvert:| vert:| mid:| langle:⟨ rangle:⟩ lfloor:⌊ rfloor:⌋ lceil:⌈ rceil:⌉
        approx:≈ simeq:≈ sim:~ propto:∝ le:≤ leq:≤ ge:≥ geq:≥ ne:≠ neq:≠ pm:± infty:∞ partial:∂ nabla:∇ otimes:⊗
        to:→ rightarrow:→ Rightarrow:⇒ implies:⇒ equiv:≡ in:∈ dots:… lto:→ rightarrow:→ Rightarrow:⇒ implies:⇒ equiv:≡ in:∈ dots:… cto:→ rightarrow:→ Rightarrow:⇒ implies:⇒ equiv:≡ in:∈ dots:… %:% {:( }:) _:_`),
    }),
  );
  const UNSEEN = /^(left|right|middle|[bB]igg?[lrm]?|q?quad|(display|text)style|(no)?limits|[\s,;:!()[\]])$/;
  const BOLD = /^(mathbf|boldsymbol|bm|pmb|vec|textbf)$/;
  const FONT = /^(math(rm|it|sf|tt|cal)|text(rm|it|sf)?|operatorname|mbox|boxed)$/;
  const ACCENTS = { bar: "\u0304", overline: "\u0304", hat: "\u0302", widehat: "\u0302", tilde: "\u0303", widetilde: "\u0303" };

  // A bar over digits repeats them.
  const accented = (text, mark) => (/^\d+$/.test(text) && mark === ACCENTS.bar ? text.repeat(17) : text + mark);

  function fromLatex(text) {
    const pieces = text.match(/\\[A-Za-z]+|\\?./gsu) ?? [];

    function until(closing) {
      let made = "";
      while (pieces.length && pieces[0] !== closing) made += next();
      pieces.shift();
      return made.replace(/^(.*)\\over\b(.*)$/s, "($1)/($2)");
    }

    function argument() {
      while (pieces[0] === " ") pieces.shift();
      return pieces[0] === "{" ? (pieces.shift(), until("}").trim()) : pieces.length ? next() : "";
    }

    function environment(name) {
      const rows = until("\\end")
        .split("\\\\")
        .map((row) => row.replaceAll("{}", "").split("&"));
      argument();
      const filled = rows.filter((cells) => cells.join("").trim());
      if (name === "cases") {
        const condition = (words = "") => words.replace(/\b(if|for)\b|[{}]/g, " ").replace(/otherwise|else/, "True");
        return ` Piecewise(${filled.map(([value, when]) => `(${value.replace(/,\s*$/, "")}, ${condition(when)})`)})`;
      }
      if (!/^[pb]?matrix$/.test(name)) return ` \\${name} `;
      return ` ([${filled.map((cells) => `[${cells.join(", ")}]`)}])`;
    }

    function next() {
      const piece = pieces.shift();
      if (piece === "{") return pieces.includes("}") ? `{${until("}")}}` : piece;
      if (piece[0] !== "\\" || piece.length === 1 || piece === "\\\\") return piece;
      const name = piece.slice(1);
      if (COMMANDS.has(name)) return COMMANDS.get(name);
      if (UNSEEN.test(name)) return " ";
      if (BOLD.test(name)) return argument().replace(/^1$/, "𝟏").replace(/^0$/, "𝟎").replace(/^e$/, "𝐞");
      if (name === "mathbb") return ` ${argument().replace(/^I$/, "𝕀").replace(/^1$/, "𝟙")}`;
      if (FONT.test(name)) return ` ${argument()}`;
      if (Object.hasOwn(ACCENTS, name)) return accented(argument(), ACCENTS[name]);
      if (/^[dtc]?frac$/.test(name)) return ` frac{${argument()}}{${argument()}}`;
      if (/^[dt]?binom$/.test(name)) return ` binomial(${argument()}, ${argument()})`;
      if (name === "begin") return environment(argument());
      if (name !== "sqrt") return ` ${piece} `;
      if (pieces[0] === "(") return " sqrt";
      const degree = pieces[0] === "[" && (pieces.shift(), until("]"));
      return degree ? ` root(${argument()}, ${degree})` : ` sqrt(${argument()})`;
    }

    return until(undefined);
  }

  const unstyled = (characters) => characters.normalize("NFKC");

  // In order. Each pattern is replaced wherever it stands.
  const REWRITES = [
    [/[$`\u200b-\u200f\u2060\u2061\ufeff]/g, ""],
    [/\u2062/g, " "],
    [/[−–—‐‒]/g, "-"],
    [/[′’‘´ʼᵀ]/g, "'"],
    [/(𝕀|𝟙)(?=\s*[[({][^)\]}]*[<>=≤≥≠])/gu, " indicator"],
    [/𝟏|𝟙/gu, " ones"],
    [/𝟎/gu, " zeros"],
    [/𝐞(?=_)/gu, " unit"],
    [/[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁿⁱᵃ-ᵛʰʲʳʷʸˡˢˣᶜᶠᶻᴷᴹᴺ]+/g, (raised) => raised.replace(/[^ᵢ-ᵥ]+/, (run) => `^{${unstyled(run)}}`)],
    [/[₀-₎ₐ-ₜᵢ-ᵥⱼ]+/g, (lowered) => `_{${unstyled(lowered)}}`],
    [/[¼-¾⅐-⅞]/g, (part) => ` frac{${unstyled(part).replace("⁄", "}{")}}`],
    [/≠/g, "!="],
    [/.+/gs, (all) => all.normalize("NFKD").replaceAll("−", "-")],
    [/[\u0304\u0305]/g, "bar"],
    [/\u0302/g, "hat"],
    [/\u0303/g, "tilde"],
    [/\b(bar|hat|tilde)\((\w+|[Α-ω])\)/g, "$2$1"],
    [/(?<=[A-Za-zΑ-ω])[- ](bar|hat|tilde)\b/g, "$1"],
    [/√/g, " sqrt "],
    [/∛/g, " cbrt "],
    [/[Α-ω]/g, (letter) => SPELT[letter] ?? letter],
    [/\b(np|numpy|math|scipy|sp|sympy|torch|jnp|special|linalg|la)\./g, ""],
    [/%\*%/g, "@"],
    [/\*\*|\.\^/g, "^"],
    [/\.([*/])/g, "$1"],
    [/\{,\}/g, ","],
    [/\^\s*(?:\{\s*([⊤'])\s*\}|([⊤']))/g, "'"],
    // σ²ₙ is σₙ², and a subscript of one word needs no brackets.
    [/(\^(?:\{[^{}]*\}|\d))\s*(_(?:\{[^{}]*\}|[A-Za-z]+|\d))/g, "$2$1"],
    [/_(\w=\d+)(?=\^)/g, "_{$1}"],
    [/\s*_\s*\{\s*([A-Za-z\d]+)\s*\}/g, "_$1 "],
    [/\blog\s*_e\b/g, "log"],
    [/\s*\bper ?cent\b/g, "%"],
    [/(?<=\d)\s+(in|out of)\s+(?=\d)|\b(over|divided by)\b/g, "/"],
    [/\btimes\b(?=\s*[\d(]|\s+[A-Za-z]+\b(?<!likelier|as|more))/g, "*"],
    [/\s+squared\b/g, "^2"],
    [/\b(minus|negative)\b/gi, "-"],
    [/\btwice\b/g, "2*"],
    [/\bplus\b/g, "+"],
    [/\bzero\b/gi, "0"],
    [/\b(?:[Tt]he )?(mean|average|sum|log|sqrt) of\b/g, "$1"],
    [/(?<=\d)\s*[xX]\s*(?=10\s*\^)/g, "*"],
    [/(?<!\.)[.;,]\s*$/g, ""],
  ];

  const plain = (typed) => REWRITES.reduce((text, [pattern, put]) => text.replace(pattern, put), fromLatex(typed));

  book.spelling = { GREEK, plain };
})(window.Derivations);
