import { filled, range, sigmoid } from './arithmetic.js';
import { seeded } from './random.js';

export const tasks = ['binary', 'multiclass', 'regression', 'ranking', 'multilabel'];
const CLASSES = 3;

/** Half of the values are rounded, so that every data set has both ties and distinct scores. */
const sometimesTied = (value, random) => Math.fround(random.below(2) ? value : Math.ceil(value * 16) / 17);

const makers = {
  binary(rows, random) {
    const labels = filled(Uint8Array, rows, () => random.below(3) === 0);
    const scoreAt = (row) => sometimesTied((2 * random.uniform() + labels[row] * random.uniform()) / 3, random);
    return { labels, scores: filled(Float64Array, rows, scoreAt) };
  },
  multiclass(rows, random) {
    const labels = filled(Uint8Array, rows, () => Math.floor(CLASSES * random.uniform() ** 1.5));
    // Each row deals out 64 parts, so that it sums to exactly 1 at either float width.
    const scores = new Float64Array(rows * CLASSES).fill(1 / 64);
    for (let row = 0; row < rows; row++) {
      const [first, second] = [random.below(24), random.below(24)];
      scores[row * CLASSES + labels[row]] += first / 64;
      scores[row * CLASSES + random.below(CLASSES)] += second / 64;
      scores[row * CLASSES + random.below(CLASSES)] += (64 - CLASSES - first - second) / 64;
    }
    return { labels, scores };
  },
  multilabel(rows, random) {
    const labels = filled(Array, rows, () => range(CLASSES).map((own) => Number(random.below(2 + own) === 0)));
    const scoreOf = (label) => sometimesTied((2 * random.uniform() + label * random.uniform()) / 3, random);
    return { labels, scores: Float64Array.from(labels.flat(), scoreOf) };
  },
  regression(rows, random) {
    const labels = filled(Float64Array, rows, () => 1 + random.below(100));
    return { labels, scores: labels.map((target) => Math.fround(target * (0.7 + 0.5 * random.uniform()))) };
  },
  ranking(rows, random) {
    const labels = filled(Uint8Array, rows, () => Math.max(0, random.below(9) - 5));
    const scoreAt = (row) => (random.below(20) ? sometimesTied(labels[row] / 8 + random.uniform(), random) : -Infinity);
    return { labels, scores: filled(Float64Array, rows, scoreAt) };
  },
};

/** Seeded columns for a task, with the options it needs. Every value is exact in single precision. */
export function dataset(task, rows, seed = 1) {
  const random = seeded(seed);
  const columns = makers[task](rows, random);
  if (task === 'binary' || task === 'ranking') {
    columns.groups = filled(Int32Array, rows, () => random.below(Math.ceil(rows / 9)));
  }
  return { columns, options: task.startsWith('multi') ? { task, classes: CLASSES } : { task } };
}

export function fractionalWeights(rows, seed = 2) {
  const random = seeded(seed);
  return filled(Float64Array, rows, () => Math.fround(3 * random.uniform()));
}

/** Two columns to slice by, one of them with nulls. */
export function segments(rows, seed = 3) {
  const random = seeded(seed);
  return {
    country: filled(Array, rows, () => random.pick(['DE', 'FR', 'JP', null])),
    tier: filled(Int32Array, rows, () => random.below(2)),
  };
}

/** A model's probabilities for true logits drawn from N(centre, spread), with noise of its own. */
export function modelScores(rows, centre, spread, Type) {
  const random = seeded(rows);
  const logits = filled(Float64Array, rows, () => centre + spread * random.normal());
  return {
    labels: filled(Uint8Array, rows, (row) => random.uniform() < sigmoid(logits[row])),
    scores: filled(Type, rows, (row) => sigmoid(logits[row] + 0.5 * random.normal())),
  };
}

/** The same columns, `by` included, each passed through `change(column, name)`. */
export function mapColumns(columns, change) {
  const entries = Object.entries(columns).filter(([, column]) => column !== undefined);
  return Object.fromEntries(
    entries.map(([name, column]) => [name, name === 'by' ? mapColumns(column, change) : change(column, name)]),
  );
}

/** The given rows, in the given order; a matrix keeps its rows whole. */
export function take(columns, rows) {
  return mapColumns(columns, (column) => {
    const width = column.length / columns.labels.length;
    const valueAt = (at) => column[rows[Math.floor(at / width)] * width + (at % width)];
    return filled(column.constructor, rows.length * width, valueAt);
  });
}

export const where = (columns, keep) => take(columns, range(columns.labels.length).filter(keep));

/** Consecutive batches that end at the given rows, and one more for the rest. */
export function cut(columns, ends) {
  const edges = [0, ...ends, columns.labels.length];
  return edges.slice(1).map((end, batch) => where(columns, (row) => row >= edges[batch] && row < end));
}
