// Wires up a page's exercises: the answer typeset as it is typed, and the reply when it is checked.
(function (book) {
  "use strict";

  const { mathml } = book;
  const { written } = book.axes;
  const { Unreadable } = book.tokens;

  function reply(form, verdict, ...parts) {
    form.dataset.verdict = verdict;
    form.querySelector(".exercise-reply").replaceChildren(...parts);
  }

  const strong = (text) => Object.assign(document.createElement("strong"), { textContent: `${text} ` });
  const KEPT = { inv: "the inverse of a matrix", det: "a determinant", Gamma: "the Gamma function" };

  // Enough digits to show that two values differ.
  function writer(yours, right) {
    const alike = (digits) =>
      String([yours].flat(2).map((x) => written(x, digits))) === String([right].flat(2).map((x) => written(x, digits)));
    const digits = [4, 7].find((tried) => !alike(tried)) ?? 12;
    return (x) => written(x, digits);
  }

  // "With a = 1, your answer". The solution's value is shown too, so its names are, unless it is constant.
  function opening(exercise, tree, point) {
    const shown = exercise.isConstant ? book.formulas.freeNames(tree) : exercise.names;
    const settings = exercise.names.flatMap((name, k) =>
      shown.includes(name) ? [mathml.assignment(name, point[k], written), ", "] : [],
    );
    return settings.length ? ["With ", ...settings, "your answer "] : ["Your answer "];
  }

  // The entries, in the shape of the solution.
  function shaped(entries, like) {
    const rest = [...entries];
    const fill = (part) => (Array.isArray(part) ? part.map(fill) : rest.shift());
    return fill(like);
  }

  // For each finding of compare.js, the verdict and the reply. Only values that differ are "wrong".
  const REPLIES = {
    agrees({ exercise }) {
      const where = !exercise.names.length ? "" : ` at all ${exercise.points.length} points tried`;
      return ["right", strong("Agrees"), `with the solution${where}. This is a numeric check, not a proof.`];
    },
    rounded: () => ["right", strong("Agrees"), "with the solution, to the digits you gave."],
    "too rounded": ({ exercise }) => [
      ...["unread", strong("Close.")],
      exercise.isConstant
        ? "Give the exact value, or one number rounded to three significant digits."
        : "Give its constants exactly, as in 1/3, pi or sqrt(2).",
    ],
    unfinished: ({ kept }) => [
      "unread",
      strong("Equal, but not finished."),
      kept ? `Write it without ${KEPT[kept] ?? kept}.` : "Simplify it as far as it goes.",
    ],
    "sides differ": () => [
      "unread",
      strong("Not checked."),
      "The sides that you typed are not equal to each other. Type the one that is your answer.",
    ],
    "no value": ({ exercise, tree, point, agreesElsewhere }) => [
      ...["unread", strong("Not checked."), ...opening(exercise, tree, point)],
      agreesElsewhere
        ? "has no value. It agrees at the other points: write it in a form that holds here too."
        : "has no value. Look for a division by 0, a log or root of a negative number, or an index outside 1 to n.",
    ],
    differs({ exercise, tree, point, yours }) {
      const write = writer(yours, point.at(-1));
      // To show a constant solution's value would be to give it away.
      const right = exercise.isConstant
        ? [", which is not the value wanted."]
        : [" and the solution is ", mathml.value(point.at(-1), write), "."];
      return [
        "wrong",
        strong("Not yet."),
        ...opening(exercise, tree, point),
        "is ",
        mathml.value(shaped(yours, point.at(-1)), write),
        ...right,
      ];
    },
  };

  const readings = (error) => error.readings?.flatMap((tree, k) => [k ? " or " : " ", mathml.formula(tree)]) ?? [];

  function answerBox(form) {
    const exercise = { functions: book.functions, ...JSON.parse(form.querySelector("script").textContent) };
    const [input, preview] = [form.querySelector("input"), form.querySelector(".exercise-preview")];

    function read(understood, otherwise) {
      try {
        understood(book.answer.read(input.value, exercise));
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
        otherwise(error);
      }
    }

    function show(isStale, ...formulas) {
      preview.classList.toggle("exercise-stale", isStale);
      // Half-typed text leaves the last formula in place, greyed, so that it does not flicker.
      if (formulas.length || !input.value.trim()) preview.replaceChildren(...formulas);
    }

    function check(typed) {
      const found = book.compare(typed, exercise);
      reply(form, ...REPLIES[found.finding]({ exercise, tree: typed.answer, ...found }));
    }

    input.onpaste = book.pasteFormula;
    input.oninput = () => {
      reply(form, "");
      read(
        ({ answer }) => show(false, mathml.formula(answer)),
        (error) => show(true, ...readings(error)),
      );
    };

    form.onsubmit = (event) => {
      event.preventDefault();
      if (preview.matches(".exercise-stale")) preview.replaceChildren();
      if (!input.value.trim()) return reply(form, "unread", "Type an answer first.");
      read(check, (error) => reply(form, "unread", strong("Not checked."), error.message, ...readings(error)));
    };
  }

  function lineChoice(form) {
    const wrong = +form.dataset.line;
    form.querySelectorAll("button").forEach((button, k, buttons) => {
      button.onclick = () => {
        buttons.forEach((other) => (other.ariaPressed = other === button));
        if (k + 1 === wrong) reply(form, "right", strong("Yes."), form.querySelector("template").content.cloneNode(true));
        else reply(form, "wrong", strong("Not that one."), `Line ${k + 1} does follow from the line before it.`);
      };
    });
  }

  document.querySelectorAll("form.exercise-answer").forEach(answerBox);
  document.querySelectorAll("form.exercise-choice").forEach(lineChoice);
})(window.Derivations);
