// Level curves by marching squares, on a grid that is fine only where a curve passes and bends.
(function (book) {
  "use strict";

  // Places are whole numbers from 0 to SIDE each way. The first squares are FIRST wide.
  const SIDE = 512;
  const FIRST = 128;
  const PIXELS_OFF = 0.25;

  // The highest place: the best of a coarse grid, and then uphill in ever shorter steps.
  function survey(height) {
    let [low, high, peak] = [Infinity, -Infinity, [0, 0]];
    function visit(i, j) {
      if (Math.min(i, j) < 0 || Math.max(i, j) > SIDE || !Number.isFinite(height(i, j))) return;
      low = Math.min(low, height(i, j));
      if (height(i, j) > high) [high, peak] = [height(i, j), [i, j]];
    }
    for (let i = 0; i <= SIDE; i += FIRST / 4) for (let j = 0; j <= SIDE; j += FIRST / 4) visit(i, j);
    for (let step = FIRST / 8; step >= 1; ) {
      const [i, j] = peak;
      for (const di of [-step, 0, step]) for (const dj of [-step, 0, step]) visit(i + di, j + dj);
      if (peak[0] === i && peak[1] === j) step /= 2;
    }
    return { low, high, peak };
  }

  // So many levels, spaced as a quadratic's are when its level curves are evenly spaced.
  const spaced = (count, { low, high }) =>
    Array.from({ length: count }, (_, k) => low + (high - low) * ((k + 1) / (count + 1)) ** 2);

  const parabola = (a, b, c, t) => a + t * (b - a + ((t - 1) * (a - 2 * b + c)) / 2);

  // The surface, quadratic each way, through a square's nine heights.
  const surface = (h, left, bottom, half) => (i, j) => {
    const t = (i - left) / half;
    const row = (k) => parabola(h[k], h[k + 1], h[k + 2], t);
    return parabola(row(0), row(3), row(6), (j - bottom) / half);
  };

  // The segments of f(u, v) = level between the scales x and y. `wanted` is the levels, or how many.
  function contours(f, x, y, wanted) {
    const along = (axis, i) => axis.value(axis.start + (i * (axis.end - axis.start)) / SIDE);
    const pixels = Math.max(x.end - x.start, y.start - y.end) / SIDE;
    const known = new Map();
    function exact(i, j) {
      const key = i * (SIDE + 1) + j;
      return known.get(key) ?? known.set(key, f(along(x, i), along(y, j))).get(key);
    }
    const land = Array.isArray(wanted) ? null : survey(exact);
    const levels = land ? spaced(wanted, land) : wanted;
    const segments = [];

    function march(i, j, side, height) {
      const is = [i, i + side, i + side, i];
      const js = [j, j, j + side, j + side];
      const heights = is.map((_, k) => height(is[k], js[k]));
      const least = Math.min(...heights);
      const most = Math.max(...heights);
      for (const level of levels) {
        if (!(least < level && level <= most)) continue;
        let crossing;
        for (let a = 0, b = 3; a < 4; b = a++) {
          if (heights[a] < level === heights[b] < level) continue;
          const share = (level - heights[a]) / (heights[b] - heights[a]);
          const point = [along(x, is[a] + share * (is[b] - is[a])), along(y, js[a] + share * (js[b] - js[a]))];
          if (crossing) segments.push([crossing, point]);
          crossing = crossing ? undefined : point;
        }
      }
    }

    // Nine heights tell whether a level can cross a square, and whether its quarters are flat enough to march.
    // Where the last square's surface foretold them, this one's stands in for the formula, which is dearer.
    function search(i, j, side, height, foretold) {
      const half = side / 2;
      const h = [];
      let miss = foretold ? 0 : Infinity;
      for (let k = 0; k < 9; k++) {
        const a = i + (k % 3) * half;
        const b = j + Math.floor(k / 3) * half;
        h.push(height(a, b));
        if (foretold) miss = Math.max(miss, Math.abs(h[k] - foretold(a, b)));
      }
      const sag = (a, b) => Math.abs(h[(a + b) / 2] - (h[a] + h[b]) / 2);
      const bend = Math.max(sag(0, 2), sag(6, 8), sag(0, 6), sag(2, 8), sag(0, 8), sag(2, 6));
      const least = Math.min(...h);
      const most = Math.max(...h);
      // A narrow peak can hide between the nine, and so can the edge of the formula's domain.
      const nearPeak = land && Math.hypot(i + half - land.peak[0], j + half - land.peak[1]) < side;
      const unsure = nearPeak || side === FIRST || (!Number.isFinite(bend) && h.some(Number.isFinite));
      if (!unsure && !levels.some((level) => least - bend / 2 < level && level < most + bend / 2)) return;
      // Halving a square divides an error by four or more, and the slope turns it into a distance.
      const harmless = (error) => !unsure && (error / 4) * side * pixels < PIXELS_OFF * (most - least);
      const next = half === 1 || harmless(bend) ? march : search;
      const own = height === exact ? surface(h, i, j, half) : null;
      const [source, guess] = harmless(miss) ? [own, null] : [height, own];
      for (let k = 0; k < 4; k++) next(i + (k % 2) * half, j + (k >> 1) * half, half, source, guess);
    }

    for (let i = 0; i < SIDE; i += FIRST) for (let j = 0; j < SIDE; j += FIRST) search(i, j, FIRST, exact, null);
    return segments;
  }

  book.contours = contours;
})(window.Derivations);
