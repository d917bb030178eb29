// Small dense matrices. A vector is a column, and a 1×1 matrix is always handed back as a scalar.
(function (book) {
  "use strict";

  const { scalars } = book;
  const MOST_ENTRIES = 100000;

  class ShapeError extends Error {}

  class Matrix {
    constructor(rows, columns, entries) {
      this.rows = rows;
      this.columns = columns;
      this.entries = entries;
    }
  }

  const isMatrix = (x) => x instanceof Matrix;
  const lift = (x) => (isMatrix(x) ? x : new Matrix(1, 1, [scalars.toNumber(x)]));
  const shape = (x) => (isMatrix(x) ? `a ${x.rows}×${x.columns} matrix` : "a number");

  function build(rows, columns, entry) {
    if (!Number.isInteger(rows) || rows < 0 || rows * columns > MOST_ENTRIES) {
      throw new ShapeError(`a matrix cannot have ${rows} rows`);
    }
    if (rows === 1 && columns === 1) return entry(0, 0);
    const entries = new Array(rows * columns);
    for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) entries[i * columns + j] = entry(i, j);
    return new Matrix(rows, columns, entries);
  }

  // A number, a list of numbers (a vector) or a list of rows.
  function fromLists(x) {
    if (!Array.isArray(x)) return x;
    if (Array.isArray(x[0])) return build(x.length, x[0].length, (i, j) => x[i][j]);
    return build(x.length, 1, (i) => x[i]);
  }

  const entriesOf = (x) => lift(x).entries;

  function rowsOf(x) {
    const { rows, columns, entries } = lift(x);
    return Array.from({ length: rows }, (_, i) => entries.slice(i * columns, (i + 1) * columns));
  }

  function entry(x, i, j = 1) {
    const { rows, columns, entries } = lift(x);
    const inside = i >= 1 && i <= rows && j >= 1 && j <= columns;
    return inside ? (entries[(i - 1) * columns + j - 1] ?? NaN) : NaN;
  }

  function add(a, b) {
    if (a.rows !== b.rows || a.columns !== b.columns) {
      throw new ShapeError(`${shape(a)} and ${shape(b)} cannot be added`);
    }
    return new Matrix(a.rows, a.columns, a.entries.map((value, k) => value + b.entries[k]));
  }

  function scale(a, factor) {
    const c = scalars.toNumber(factor);
    return new Matrix(a.rows, a.columns, a.entries.map((value) => c * value));
  }

  function multiply(a, b) {
    if (!isMatrix(a)) return isMatrix(b) ? scale(b, a) : scalars.multiply(a, b);
    if (!isMatrix(b)) return scale(a, b);
    if (a.columns !== b.rows) throw new ShapeError(`${shape(a)} cannot multiply ${shape(b)}`);
    return build(a.rows, b.columns, (i, j) => {
      let total = 0;
      for (let k = 0; k < b.rows; k++) total += a.entries[i * a.columns + k] * b.entries[k * b.columns + j];
      return total;
    });
  }

  function transpose(a) {
    if (!isMatrix(a)) return a;
    if (a.rows === 1 || a.columns === 1) return new Matrix(a.columns, a.rows, a.entries);
    return build(a.columns, a.rows, (i, j) => a.entries[j * a.columns + i]);
  }

  const identity = (n) => build(n, n, (i, j) => +(i === j));

  function kronecker(first, second) {
    const [a, b] = [lift(first), lift(second)];
    const block = (i, j) => entry(a, Math.floor(i / b.rows) + 1, Math.floor(j / b.columns) + 1);
    return build(a.rows * b.rows, a.columns * b.columns, (i, j) => block(i, j) * entry(b, (i % b.rows) + 1, (j % b.columns) + 1));
  }

  function squareRows(a) {
    if (a.rows !== a.columns) throw new ShapeError(`${shape(a)} is not square`);
    return rowsOf(a);
  }

  // Gauss-Jordan elimination with partial pivoting. A pivot lost in rounding counts as zero.
  function eliminate(a) {
    const rows = squareRows(a);
    const n = rows.length;
    const noise = rows.map((_, j) => 1e-14 * Math.max(...rows.map((row) => Math.abs(row[j]))));
    rows.forEach((row, i) => row.push(...row.map((_, j) => +(i === j))));
    let determinant = 1;
    for (let j = 0; j < n; j++) {
      let best = j;
      for (let i = j; i < n; i++) if (Math.abs(rows[i][j]) > Math.abs(rows[best][j])) best = i;
      [rows[j], rows[best]] = [rows[best], rows[j]];
      const pivot = rows[j][j];
      if (Math.abs(pivot) <= noise[j]) return { determinant: 0, inverse: build(n, n, () => NaN) };
      determinant = scalars.multiply(determinant, best === j ? pivot : -pivot);
      rows[j] = rows[j].map((value) => value / pivot);
      rows.forEach((row, i) => {
        const factor = row[j];
        if (i !== j) for (let k = j; k < 2 * n; k++) row[k] -= factor * rows[j][k];
      });
    }
    return { determinant, inverse: build(n, n, (i, j) => rows[i][n + j]) };
  }

  const inverse = (a) => (isMatrix(a) ? eliminate(a).inverse : scalars.divide(1, a));
  const determinant = (a) => (isMatrix(a) ? eliminate(a).determinant : a);
  const trace = (a) => squareRows(a).reduce((total, row, i) => total + row[i], 0);

  function power(a, k) {
    if (!Number.isInteger(k)) throw new ShapeError("a matrix has only whole powers");
    if (k < 0) return power(inverse(a), -k);
    if (k === 0) return identity(squareRows(a).length);
    if (k === 1) return a;
    const half = power(multiply(a, a), Math.floor(k / 2));
    return k % 2 ? multiply(half, a) : half;
  }

  // The lower triangular L with L Lᵀ = A, for a covariance A that may be singular.
  function cholesky(a) {
    const rows = squareRows(a);
    rows.forEach((row, i) => {
      for (let j = 0; j <= i; j++) {
        let rest = row[j];
        for (let k = 0; k < j; k++) rest -= row[k] * rows[j][k];
        row[j] = i === j ? Math.sqrt(Math.max(rest, 0)) : rows[j][j] && rest / rows[j][j];
      }
      row.fill(0, i + 1);
    });
    return fromLists(rows);
  }

  book.matrices = {
    ...{ ShapeError, isMatrix, lift, shape, build, fromLists, entriesOf, rowsOf, entry },
    ...{ add, multiply, transpose, identity, kronecker, inverse, determinant, trace, power, cholesky },
  };
})(window.Derivations);
