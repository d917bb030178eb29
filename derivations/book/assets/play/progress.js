// Keeps the reader's answers in the browser, puts them back, and shows how many exercises are done.
// It judges nothing: it gives an answer to its exercise as a reader would, and reads the verdict.
(function () {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const total = document.querySelector("form.progress");
  const namesOf = (element) => element.dataset.exercises.split(" ");

  // Books on one host, or in one file system, share a storage. A path has no space in it.
  const book = `derivations ${new URL("../../..", document.currentScript.src).pathname} `;
  // What the storage would not take lasts as long as the page.
  const unsaved = new Map();
  // `answer` is the text in the box or the chosen line's number; `solved` is the last one that was right.
  const BLANK = { answer: "", checked: false, solved: "" };

  function read(name) {
    try {
      const record = unsaved.get(name) ?? JSON.parse(localStorage.getItem(book + name));
      return Object.keys(BLANK).every((key) => typeof record[key] === typeof BLANK[key]) ? record : BLANK;
    } catch {
      return BLANK;
    }
  }

  function write(name, record) {
    try {
      if (record.answer || record.solved) localStorage.setItem(book + name, JSON.stringify(record));
      else localStorage.removeItem(book + name);
      unsaved.delete(name);
    } catch {
      unsaved.set(name, record);
    }
  }

  function forget(start) {
    unsaved.clear();
    try {
      for (const key of Object.keys(localStorage)) if (key.startsWith(book + start)) localStorage.removeItem(key);
    } catch {
      // There is no storage, so it holds nothing.
    }
  }

  function answerBox(form) {
    const input = form.querySelector("input");
    return {
      answer: () => input.value,
      give(answer, checked) {
        input.value = answer;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        if (checked && answer) form.requestSubmit();
      },
    };
  }

  function lineChoice(form) {
    const buttons = all("button[aria-pressed]", form);
    return {
      answer: () => String(buttons.findIndex((button) => button.ariaPressed === "true") + 1 || ""),
      give(answer) {
        buttons.forEach((button) => (button.ariaPressed = "false"));
        form.dataset.verdict = "";
        form.querySelector("[role=status]").replaceChildren();
        buttons.find((_, k) => String(k + 1) === answer)?.click();
      },
    };
  }

  // Gives the function that brings the exercise into line with its record.
  function follow(exercise, name) {
    const form = exercise.querySelector("form.exercise-answer, form.exercise-choice");
    const { answer, give } = form.matches(".exercise-answer") ? answerBox(form) : lineChoice(form);
    const mark = Object.assign(document.createElement("b"), { className: "progress-mark" });
    (exercise.querySelector(".label") ?? form).append(mark);
    const isRight = () => form.dataset.verdict === "right";
    let [shown, restoring] = [BLANK, false];

    function show(record) {
      shown = record;
      mark.textContent = record.solved && " Done";
    }

    // These run after the exercise's own listeners, so the verdict is in.
    for (const type of ["input", "submit", "click"]) {
      exercise.addEventListener(type, () => {
        if (restoring) return;
        const record = { answer: answer(), checked: Boolean(form.dataset.verdict), solved: isRight() ? answer() : shown.solved };
        if (same(record, shown)) return;
        write(name, record);
        show(record);
        showCounts();
      });
    }

    return () => {
      const record = read(name);
      if (same(record, shown)) return;
      restoring = true;
      // The model above an exercise may have changed though its own text has not, so "done" is earned again.
      give(record.solved, true);
      const solved = isRight() ? record.solved : "";
      give(record.answer, record.checked);
      restoring = false;
      show({ ...record, solved });
      if (solved !== record.solved) write(name, shown);
    };
  }

  const same = (one, other) => Object.keys(BLANK).every((key) => one[key] === other[key]);

  function showCounts() {
    for (const place of all("[data-exercises]")) {
      const names = namesOf(place);
      const done = names.filter((name) => read(name).solved).length;
      const noun = names.length === 1 ? "exercise" : "exercises";
      const words = place !== total ? "done" : `${noun} done${unsaved.size ? ", but this browser is not saving them" : ""}`;
      const [target, text] = [place.querySelector("p") ?? place, `${done} of ${names.length} ${words}`];
      // A screen reader would repeat a status that is written again.
      if (target.textContent !== text) target.textContent = text;
      place.classList.toggle("progress-complete", done === names.length);
    }
  }

  const restorers = namesOf(total).flatMap((name, k) => {
    const exercise = document.querySelector(`.exercise#exercise-${k + 1}`);
    return exercise ? [follow(exercise, name)] : [];
  });

  function refresh() {
    restorers.forEach((restore) => restore());
    showCounts();
  }

  total.addEventListener("submit", (event) => {
    event.preventDefault();
    if (!confirm(`Clear all your answers ${total.dataset.where}?`)) return;
    forget(total.dataset.clears);
    refresh();
  });
  // Another tab may answer or clear, and Back may bring the page out of the browser's memory as it was left.
  addEventListener("storage", refresh);
  addEventListener("pageshow", refresh);
  refresh();
  document.body.classList.add("progress-restored");
})();
