// A formula that is copied from a page is MathML, whose plain text has lost its fractions and powers.
// This pastes it as LaTeX instead.
(function (book) {
  "use strict";

  const ACCENTS = [
    [/[¯‾_\u0304\u0305]/, "bar"],
    [/[ˆ^\u0302]/, "hat"],
    [/[˜~\u0303]/, "tilde"],
  ];
  const scripts = (base, below, above) => `${base}_{${below}}^{${above}}`;
  const LAYOUTS = {
    ...{ msub: (base, below) => `${base}_{${below}}`, msup: (base, above) => `${base}^{${above}}` },
    ...{ munder: (base, below) => `${base}_{${below}}`, msubsup: scripts, munderover: scripts },
    mfrac: (top, bottom) => `\\frac{${top}}{${bottom}}`,
    msqrt: (...parts) => `\\sqrt{${parts.join("")}}`,
    mroot: (inside, degree) => `\\sqrt[${degree}]{${inside}}`,
    mover: (base, mark) => `\\${ACCENTS.find(([pattern]) => pattern.test(mark))?.[1] ?? "overset"}{${base}}`,
    mtable: (...rows) => `\\begin{matrix}${rows.join("\\\\")}\\end{matrix}`,
    mtr: (...cells) => cells.join("&"),
    annotation: () => "",
    mspace: () => " ",
  };

  function latex(node) {
    if (node.nodeType === Node.TEXT_NODE)
      return node.data.replace(/[\u2061-\u2064]/g, " ").replace(/\p{L}/gu, (letter) => letter.normalize("NFKC"));
    if (!Object.hasOwn(LAYOUTS, node.localName)) return [...node.childNodes].map(latex).join("");
    const parts = [...node.children].map(latex);
    if (parseFloat(node.getAttribute("linethickness")) === 0) return `\\binom{${parts[0]}}{${parts[1]}}`;
    // A selection that ends inside a fraction or a power has only some of its parts.
    return parts.length < LAYOUTS[node.localName].length ? parts.join("") : LAYOUTS[node.localName](...parts);
  }

  book.pasteFormula = (event) => {
    const { body } = new DOMParser().parseFromString(event.clipboardData.getData("text/html"), "text/html");
    if (!body.querySelector("math")) return;
    event.preventDefault();
    const input = event.target;
    input.setRangeText(latex(body).trim(), input.selectionStart, input.selectionEnd, "end");
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
})(window.Derivations);
