// Binds the site's pages, each in a <template>, into one document for `derivations pdf`.
(function () {
  "use strict";

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const NOT_ON_PAPER = "script, form, a.run, .headerlink, figure.live, img.dark, p:has(> a[download]), a[download]";
  const site = new URL(".", location.href).href;
  const pages = new Map(all("template[data-url]").map((page) => [site + page.dataset.url, page]));

  // Anchors become unique, and links between pages become links within the book.
  function bind(page, address) {
    const { content, dataset } = page;
    all(NOT_ON_PAPER, content).forEach((part) => part.remove());
    all("[id]", content).forEach((part) => (part.id = `${dataset.anchor}-${part.id}`));
    all("img", content).forEach((image) => {
      image.setAttribute("src", new URL(image.getAttribute("src"), address));
      image.removeAttribute("loading");
    });
    if (dataset.number) content.querySelector("h1").dataset.number = dataset.number;
    if (address === site) content.querySelector("h1").textContent = page.parentElement.dataset.title.trim();
    all("details", content).forEach((part) => (part.open = true));
    for (const link of all("a[href]", content)) {
      const target = new URL(link.getAttribute("href"), address);
      if (target.protocol !== "file:") continue;
      const other = pages.get(target.href.replace(/(index\.html)?([?#].*)?$/, ""));
      if (other) link.setAttribute("href", `#${other.dataset.anchor}${target.hash.replace("#", "-")}`);
      else link.removeAttribute("href");
    }
    page.replaceWith(document.importNode(content, true));
  }

  // A solution beside its question would give the answer away, so it goes to the end of the chapter.
  function gatherSolutions(section) {
    for (const solution of all(`[data-chapter="${section.dataset.solutions}"] .exercise-solution`)) {
      const exercise = solution.closest(".exercise");
      const [title, label] = [exercise.closest("section").dataset.title, exercise.querySelector(".label")];
      const back = Object.assign(document.createElement("a"), { href: `#${exercise.id}` });
      back.append(`${title}, ${label.textContent.toLowerCase()}`);
      solution.id = `${exercise.id}-solution`;
      solution.querySelector("summary").replaceChildren(back);
      label.append(" · ", Object.assign(document.createElement("a"), { href: `#${solution.id}`, text: "solution" }));
      label.lastChild.dataset.page = "";
      section.append(solution);
    }
  }

  // Paper does not scroll.
  window.shrinkWideLines = () => {
    const boxes = all(".line, .display, .md-typeset__scrollwrap, .notebook-output");
    const shares = boxes.map((box) => box.clientWidth / box.scrollWidth);
    boxes.forEach((box, k) => shares[k] < 0.995 && (box.style.zoom = 0.98 * shares[k]));
  };

  // Gives how many page numbers had to change.
  window.renumber = (numbers) => {
    const right = (link) => String(numbers[link.hash.slice(1)]);
    const stale = all("a[data-page]").filter((link) => link.dataset.page !== right(link));
    stale.forEach((link) => (link.dataset.page = right(link)));
    return stale.length;
  };

  pages.forEach(bind);
  all("[data-solutions]").forEach(gatherSolutions);
})();
