// What a reader can do with a derivation. Every page reads in full without this script.
"use strict";

(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A server answers a folder's address with its index.html; a file system does not.
  function openFromDisk() {
    const mend = (link) => {
      if (link?.href.startsWith("file:")) link.href = link.href.replace(/^([^?#]*\/)(?=[?#]|$)/, "$1index.html");
    };
    all("a[href], link[rel=next], link[rel=prev]").forEach(mend);
    all("a[download]").forEach(saveFromScript);
    const late = ({ target }) => {
      const link = target.closest?.("a");
      if (link instanceof SVGAElement) link.href.baseVal = link.href.baseVal.replace(/\/(?=#|$)/, "/index.html");
      else mend(link);
    };
    for (const type of ["click", "auxclick", "contextmenu"]) addEventListener(type, late, true);
  }

  // From a folder a browser ignores `download` and refuses `fetch`, but runs a script that holds the file.
  function saveFromScript(link) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      const download = link.pathname.split("/").pop();
      const save = (text) => {
        const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
        make("a", { href, download }).click();
      };
      document.body.append(make("script", { src: `${link.href}.js`, save }));
    });
  }

  function offerCopying(step) {
    const icon = (path) => `<svg viewBox="0 0 14 14" aria-hidden="true"><path d="${path}"/></svg>`;
    const ready = { title: "Copy LaTeX", ariaLabel: "Copy LaTeX", innerHTML: icon("M4.5 4.5h8v8h-8zM1.5 10V1.5H10") };
    const button = make("button", { className: "copy", type: "button", ...ready });
    button.addEventListener("click", async () => {
      const tex = step.querySelector(".line").dataset.tex;
      try {
        await navigator.clipboard.writeText(tex);
        Object.assign(button, { title: "Copied", ariaLabel: "Copied", innerHTML: icon("M2 8l3.5 3.5L12 3") });
        setTimeout(() => Object.assign(button, ready), 1500);
      } catch {
        prompt("The line in LaTeX", tex);
      }
    });
    step.append(button);
  }

  function offerFolding(button) {
    button.addEventListener("click", () => {
      const folded = button.closest(".steps").classList.toggle("folded");
      button.textContent = button.textContent.replace(/^\w+/, folded ? "Show" : "Hide");
    });
  }

  // The same symbol may carry a power or be marked as new; neither changes what it is.
  function signature(node) {
    if (!node.children.length) return (node.getAttribute("mathvariant") ?? "") + node.textContent;
    const parts = [...node.children].map(signature).filter(Boolean);
    if (node.localName === "msubsup") return `msub(${parts.slice(0, 2)})`;
    return /^(mrow|math|mpadded)$/.test(node.localName) ? parts.join("") : `${node.localName}(${parts})`;
  }

  // The x of x with a subscript, a hat or a prime is not x. A sign, such as the gradient's, stays itself.
  function isPartOfAnother(node, meaning) {
    const owner = node.parentElement.closest("[data-symbol]");
    if (owner) return owner.localName !== "msubsup" || !owner.lastElementChild.contains(node);
    const { localName, firstElementChild, lastElementChild } = node.parentElement;
    const isMarked = /^(msub|msubsup|mover)$/.test(localName) || (localName === "msup" && /^′+$/.test(lastElementChild.textContent));
    return isMarked && firstElementChild === node && !meaning.parentElement.matches(".signs");
  }

  // A symbol has the meaning that the last list for its place gives it.
  function explainSymbols(lists) {
    const meanings = new WeakMap();
    const tip = document.body.appendChild(make("div", { id: "meaning", role: "tooltip", hidden: true }));
    for (const region of all(".steps, .formula, .statement, .summary, .pairs")) {
      const terms = lists.filter((list) => region.closest(list.dataset.for)).flatMap((list) => all("dt", list.content));
      const known = new Map(terms.map((term) => [signature(term.firstElementChild), term.nextElementSibling]));
      const met = new Set();
      for (const node of all(".line :is(mi, mo, msub, msubsup, msup, mover)", region)) {
        const key = signature(node);
        if (!known.has(key) || isPartOfAnother(node, known.get(key))) continue;
        node.dataset.symbol = "";
        meanings.set(node, known.get(key));
        // One stop of the Tab key for each symbol of a chain is enough.
        node.tabIndex = met.has(key) ? -1 : 0;
        met.add(key);
      }
    }
    const show = ({ target }) => {
      const symbol = target.closest?.("[data-symbol]");
      if (tip.contains(target)) return;
      tip.hidden = !symbol;
      if (!symbol) return;
      symbol.setAttribute("aria-describedby", tip.id);
      tip.replaceChildren(...meanings.get(symbol).cloneNode(true).childNodes);
      tip.style.left = "0";
      const { left, bottom } = symbol.getBoundingClientRect();
      const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
      tip.style.left = `${Math.max(8, Math.min(left, room))}px`;
      tip.style.top = `${bottom + scrollY + 6}px`;
    };
    addEventListener("pointerover", show);
    addEventListener("focusin", show);
    addEventListener("keydown", ({ key }) => key === "Escape" && (tip.hidden = true));
  }

  // A product that runs on to another row shows its multiplication sign there.
  function signWrappedFactors(line) {
    all(".times", line).forEach((sign) => sign.remove());
    const origin = line.getBoundingClientRect();
    for (const factor of all(".factor", line)) {
      const box = factor.getBoundingClientRect();
      if (box.top < factor.previousElementSibling.getBoundingClientRect().bottom) continue;
      const sign = line.appendChild(make("i", { className: "times", textContent: "×", ariaHidden: "true" }));
      sign.style.left = `${box.left - origin.left + line.scrollLeft}px`;
      sign.style.top = `${box.top - origin.top + box.height / 2}px`;
    }
  }

  // Whatever scrolls must show that it does, and be within reach of the keyboard.
  const fitted = new ResizeObserver((changes) => {
    const boxes = changes.map(({ target }) => target);
    // The cue itself takes room, so a box is measured without it.
    boxes.forEach((box) => box.classList.remove("scrolls"));
    for (const box of boxes.filter((box) => box.scrollWidth > box.clientWidth + 1)) {
      box.tabIndex = 0;
      box.classList.add("scrolls");
    }
    boxes.filter((box) => box.querySelector(".factor")).forEach(signWrappedFactors);
  });

  const fit = (root) => all(".line, .display, .md-typeset__scrollwrap, .notebook-output, pre > code", root).forEach((box) => fitted.observe(box));
  (window.Derivations ??= {}).fit = fit;

  if (location.protocol === "file:") openFromDisk();
  all(".step").forEach(offerCopying);
  all(".steps .fold").forEach(offerFolding);
  explainSymbols(all("template.glossary"));
  addEventListener("load", async () => {
    await document.fonts.ready;
    fit(document);
  });
  document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
})();
