// One panel of a live figure: its axes and its marks, drawn as SVG at the size it has on the screen.
(function (book) {
  "use strict";

  const { axes, marks } = book;
  const MARGIN = { left: 40, right: 16, top: 8, bottom: 22 };
  const FAR = 1e5;

  function set(element, attributes) {
    Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
    return element;
  }

  const child = (parent, tag, attributes = {}) =>
    set(parent.appendChild(document.createElementNS(parent.namespaceURI, tag)), attributes);

  function equalled([x, y], width, height) {
    const unit = Math.max((x[1] - x[0]) / width, (y[1] - y[0]) / height);
    const around = ([low, high], pixels) => [-1, 1].map((side) => (low + high + side * unit * pixels) / 2);
    return [around(x, width), around(y, height)];
  }

  function frame(x, y, whole) {
    const label = (u, v, anchor, value) =>
      `<text x="${u}" y="${v}" text-anchor="${anchor}">${axes.written(value, 6)}</text>`;
    const across = x.ticks(46, whole).map((value) => {
      const u = x.pixel(value);
      return `<path class="live-axis" d="M${u} ${y.start}v4"/>` + label(u, y.start + 17, "middle", value);
    });
    const up = y.ticks(28).map((value) => {
      const v = y.pixel(value);
      return `<path class="live-grid" d="M${x.start} ${v}H${x.end}"/>` + label(x.start - 6, v + 4, "end", value);
    });
    return `${up.join("")}${across.join("")}<path class="live-axis" d="M${x.start} ${y.start}H${x.end}"/>`;
  }

  // `compute`, but run again only when one of the items of `key` is new.
  function kept(compute) {
    let seen, result;
    return (key, ...given) => {
      if (!seen?.every((item, k) => item === key[k])) [seen, result] = [key, compute(...given)];
      return result;
    };
  }

  const ends = (axis) => [axis?.low, axis?.high, axis?.start, axis?.end];

  // A mark's strokes, and its group in the SVG, which is left alone while they stay the same.
  function layer(mark, group, model) {
    const formulas = mark.formulas.map((k) => model.formulas[k]);
    const names = mark.formulas.flatMap((k) => model.names[k]);
    const trace = kept((x, y) => {
      const worlds = model.lists[mark.each]?.map((value) => ({ ...model.values, [mark.each]: value }));
      return (worlds ?? [model.values]).flatMap((values) => marks.STROKES[mark.kind](formulas, values, { x, y, mark }));
    });

    function strokes(x, y) {
      const inputs = names.map((name) => model.values[name]);
      return trace([...ends(x), ...ends(marks.needsBothAxes(mark) ? y : null), model.lists[mark.each], ...inputs], x, y);
    }

    const paint = kept((x, y) => {
      const near = (pixel) => Math.max(-FAR, Math.min(FAR, pixel));
      const pixels = strokes(x, y).map((points) => points.map(([u, v]) => [near(x.pixel(u)), near(y.pixel(v))]));
      const setting = { mark, floor: near(y.pixel(0)), unit: x.pixel(1) - x.pixel(0), left: x.start, right: x.end };
      show(group, marks.drawing(pixels, setting));
    });

    return {
      heights: (x) => (marks.needsBothAxes(mark) ? [] : marks.heights(mark, strokes(x), x)),
      draw: (x, y) => paint([strokes(x, y), ...ends(y)], x, y),
    };
  }

  // Paths are reused, since a new element makes the browser look over the page's styles again.
  function show(group, shapes) {
    shapes.forEach(({ role, d }, k) => {
      const path = group.children[k] ?? child(group, "path");
      if (path.getAttribute("class") !== role) path.setAttribute("class", role);
      path.setAttribute("d", d);
    });
  }

  // `model` has the figure's compiled formulas, its values, and the lists of values that draws and
  // iterations give to a name.
  function plot(stage, panel, model) {
    const svg = stage.querySelector("svg");
    const [grid, clip] = [child(svg, "g"), child(svg, "svg")];
    const layers = panel.marks.map((mark) => layer(mark, child(clip, "g", { class: mark.style }), model));
    const whole = panel.marks.some((mark) => mark.kind === "bars");
    const scales = {};
    let right, bottom;

    // Not part of drawing, where it would make the browser lay the page out between one panel and the next.
    function measure() {
      [right, bottom] = [stage.clientWidth - MARGIN.right, stage.clientHeight - MARGIN.bottom];
    }

    function limits(axis) {
      const value = (k) => (k === null ? null : model.formulas[k](model.values));
      return axes.widened(axis.limits.map(value), value(axis.reach) ?? NaN);
    }

    const drawFrame = kept((x, y) => {
      const box = { x: x.start - 4, y: y.end - 4, width: x.end - x.start + 8, height: y.start - y.end + 8 };
      set(clip, { ...box, viewBox: Object.values(box) });
      grid.innerHTML = frame(x, y, whole);
    });

    function draw() {
      if (right <= MARGIN.left) return;
      let [across, up] = [limits(panel.x), limits(panel.y)];
      if (panel.equal) [across, up] = equalled([across, up], right - MARGIN.left, bottom - MARGIN.top);
      if (!(across[0] < across[1])) across = [0, 1];
      const x = { ...axes.scale(...across, MARGIN.left, right, panel.x.log), name: panel.x.name };
      if (up.includes(null)) up = axes.fitted(...up, layers.flatMap((one) => one.heights(x)), panel.y.log);
      if (!(up[0] < up[1])) up = [0, 1];
      const y = { ...axes.scale(...up, bottom, MARGIN.top, panel.y.log), name: panel.y.name };
      drawFrame([...ends(x), ...ends(y)], x, y);
      layers.forEach((one) => one.draw(x, y));
      Object.assign(scales, { x, y });
    }

    return { measure, draw, scales };
  }

  book.plot = plot;
})(window.Derivations);
