// Points that the reader moves on a plot, by dragging or with the arrow keys.
(function (book) {
  "use strict";

  const { entriesOf, fromLists } = book.matrices;
  const { written } = book.axes;
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const KEY_PIXELS = 6;

  // `group` names the two vectors of coordinates. If it has a `most`, points can come and go,
  // and `model.chosen` is the one that the reader last touched.
  function handles(stage, scales, group, model, changed) {
    const buttons = [];
    const points = () => {
      const [xs, ys] = [entriesOf(model.values[group.x]), entriesOf(model.values[group.y])];
      return xs.map((x, k) => [x, ys[k]]);
    };

    function store(list) {
      model.values[group.x] = fromLists(list.map(([x]) => x));
      model.values[group.y] = fromLists(list.map(([, y]) => y));
      if (group.count) model.values[group.count] = list.length;
      changed();
    }

    const inside = (axis, pixel) => Math.max(axis.low, Math.min(axis.high, axis.value(pixel)));
    const pointAt = (u, v) => [inside(scales.x, u), inside(scales.y, v)];

    function pointUnder(event) {
      const box = stage.getBoundingClientRect();
      return pointAt(event.clientX - box.left, event.clientY - box.top);
    }

    const move = (k, point) => store(points().map((old, j) => (j === k ? point : old)));
    const hasRoom = () => points().length < group.most;
    const hasSpare = () => points().length > group.least;

    function choose(k) {
      if (group.most) model.chosen = k;
      changed();
    }

    function add(point) {
      if (!hasRoom()) return;
      choose(points().length);
      store([...points(), point]);
    }

    // The choice, and the focus if it was here, pass to the point before.
    function remove(k) {
      if (!hasSpare()) return;
      const before = Math.max(k - 1, 0);
      if (buttons.includes(document.activeElement)) buttons[before].focus();
      choose(before);
      store(points().filter((_, j) => j !== k));
    }

    // In the middle of the widest gap, where a new point tells most, and level with its neighbours.
    function addInGap() {
      const sorted = points().sort(([a], [b]) => a - b);
      const posts = [[scales.x.low, sorted[0][1]], ...sorted, [scales.x.high, sorted.at(-1)[1]]];
      const gaps = posts.slice(1).map(([x], k) => x - posts[k][0]);
      const k = gaps.indexOf(Math.max(...gaps));
      add([0, 1].map((j) => (posts[k][j] + posts[k + 1][j]) / 2));
    }

    function button(k) {
      const element = Object.assign(document.createElement("button"), { type: "button" });
      element.className = `live-handle ${group.style}`;
      const pixels = () => [scales.x.pixel(points()[k][0]), scales.y.pixel(points()[k][1])];
      // A point keeps its place under the finger, so that choosing it does not move it.
      let grip;
      element.onpointerdown = (event) => {
        const [u, v] = pixels();
        grip = [u - event.pageX, v - event.pageY];
        element.setPointerCapture(event.pointerId);
        choose(k);
      };
      element.onpointermove = (event) =>
        element.hasPointerCapture(event.pointerId) && move(k, pointAt(grip[0] + event.pageX, grip[1] + event.pageY));
      element.onfocus = () => choose(k);
      element.ondblclick = () => remove(k);
      element.onkeydown = (event) => {
        if (event.key === "Delete" || event.key === "Backspace") remove(k);
        if (!(event.key in ARROWS)) return;
        event.preventDefault();
        const [du, dv] = ARROWS[event.key].map((step) => step * KEY_PIXELS * (event.shiftKey ? 5 : 1));
        const [u, v] = pixels();
        move(k, pointAt(u + du, v + dv));
      };
      return stage.appendChild(element);
    }

    function draw() {
      if (!scales.x) return;
      const list = points();
      while (buttons.length < list.length) buttons.push(button(buttons.length));
      while (buttons.length > list.length) buttons.pop().remove();
      list.forEach(([x, y], k) => {
        const [u, v] = pointAt(scales.x.pixel(x), scales.y.pixel(y));
        buttons[k].style.translate = `${scales.x.pixel(u)}px ${scales.y.pixel(v)}px`;
        const name = group.most ? `Point ${k + 1}` : group.label;
        const keys = `Arrow keys move it${group.most ? "; Delete removes it" : ""}.`;
        buttons[k].ariaLabel = `${name}, at ${written(x, 3)}, ${written(y, 3)}. ${keys}`;
        buttons[k].ariaCurrent = group.most && k === model.chosen ? "true" : null;
      });
      if (group.most) stage.classList.toggle("live-open", hasRoom());
    }

    if (!group.most) return { draw };
    stage.addEventListener("click", (event) => event.target.closest("button") || add(pointUnder(event)));
    const actions = {
      add: { possible: hasRoom, run: addInGap },
      remove: { possible: () => model.chosen !== null && hasSpare(), run: () => remove(model.chosen) },
    };
    return { draw, actions };
  }

  book.handles = handles;
})(window.Derivations);
