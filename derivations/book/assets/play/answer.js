// Finds the expressions in all that was typed: `p(θ) = 32/131 ≈ 0,244` has a label and two of them.
(function (book) {
  "use strict";

  const { Unreadable, ifReadable } = book.tokens;
  const { Ambiguous, parse } = book.parse;
  const LONGEST = 400;
  const BETWEEN = /^(=+>?|:=|:(?=\s)|[≈≃≅≡~∼→⇒]|->|\s(is|equals)\s)/;
  // What follows the answer and is no part of it: where a minimum or a density lies, or “to 3 d.p.”
  const REMARK = /^(,?\s+(at|where|since|because)\s|(,|,?\s+(for|on)\s)(.*[<≤].*[<≤]|.*∈)|\s\(?(to )?\d ?(s\.?f\b|d\.?p\b|signif|decimal))/;
  // A copied line begins with its relation, which for a least value is ≥.
  const BOUND = /^\s*([<>]=|[≤≥>]|<(?!.*>))/;
  const ROUGHLY = /\b(about|approx(imately|\.)?|roughly|around)\s/gi;
  // Not 1,250, which may be a thousand.
  const DECIMAL_COMMA = /(?<![\d.,])(0,\d+|\d+,(\d\d?|\d{4,}))(?![\d.,])/g;

  // The text, cut at each = or the like that stands outside all brackets.
  function sides(text) {
    const found = [""];
    for (let at = 0, depth = 0; at < text.length; at++) {
      const rest = text.slice(at);
      if (!depth && REMARK.test(rest)) break;
      if (!depth && /^([<>]=|[≤≥])/.test(rest)) throw new Unreadable("Type one expression, not an inequality.");
      depth += "([{".includes(rest[0]) - ")]}".includes(rest[0]);
      const sign = !depth && rest.match(BETWEEN)?.[0];
      if (sign) at += sign.length - 1;
      found.push(sign ? "" : found.pop() + rest[0]);
    }
    return found.map((side) => side.replace(/&\s*$/, "").trim());
  }

  const stem = (word) => word.toLowerCase().replace(/s$/, "").replace(/re$/, "er").replace(/mme$/, "m").replace(/^x$/, "time");

  // Only the question's own units are dropped: 116 km is not 116 m.
  function withoutUnit(text, { units }) {
    const [, number, words] = text.match(/^(.*[\d)}])\s*([A-Za-z][A-Za-z ]*)$/) ?? [];
    const isUnit = (word, k) => units.map(stem).includes(stem(word)) || (k > 0 && /^(as|more|likely|probable)$/.test(word));
    return words?.split(/ +/).every(isUnit) ? number : text;
  }

  // Of two readings, one whose shapes do not fit is not meant. The usual one comes with its `doubt`:
  // it may pass, but it is not called wrong.
  function expression(side, exercise) {
    const text = withoutUnit(side, exercise);
    const hasList = /[([{]/.test(text.replace(/\^[{(][-\d]+[})]/, ""));
    try {
      return { answer: parse(hasList ? text : text.replace(DECIMAL_COMMA, (number) => number.replace(",", ".")), exercise) };
    } catch (error) {
      if (!(error instanceof Ambiguous)) throw error;
      const fitting = error.readings.filter((tree) => ifReadable(() => book.shapes.fit(tree, exercise)));
      if (fitting.length === 1) return { answer: fitting[0] };
      if (!error.isUsual) throw error;
      return { answer: error.readings[0], doubt: error };
    }
  }

  // `answer` is the tree of the last side. `earlier` has those of the others, where they can be read.
  function read(typed, exercise) {
    if (typed.length > LONGEST) throw new Unreadable(`An answer has at most ${LONGEST} characters.`);
    const all = sides(
      book.spelling
        .plain(typed)
        .replace(BOUND, "")
        .replace(ROUGHLY, "≈")
        .replace(/\(\s*([≈~=][^()]*)\)\s*$/, "$1"),
    );
    if (all.slice(1, -1).some((side) => /(;|,|\sand|\sor)\s+\S+$/.test(side) && !side.endsWith(")")))
      throw new Unreadable("Give one answer, not several.");
    const last = expression(all.pop(), exercise);
    const earlier = all.flatMap((side, k) => {
      const { answer: tree, doubt } = ifReadable(() => expression(side, exercise)) ?? {};
      return tree === undefined || doubt ? [] : [{ tree, isLabel: !k && book.formulas.freeNames(tree).length > 0 }];
    });
    return { ...last, earlier };
  }

  book.answer = { read };
})(window.Derivations);
