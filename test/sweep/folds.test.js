import { describe, expect, test } from 'vitest';
import { sortScores } from '../../dist/kernel/order/scores.js';
import { sweepScores } from '../../dist/sweep/scores.js';
import { getFinding } from '../../dist/sweep/sweep.js';
import { runNow } from '../../dist/work.js';
import { filled } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';
import { shapedRows, shapes, smallSizes, variants } from '../naive/shapes.js';

const query = (reader, parameter = 1) => ({ reader, parameter });
const SKIMMED = [query('precisionSum')];
const GENERAL = [
  ...SKIMMED,
  query('partialArea', 0.3),
  query('topHits', 7),
  query('widestGap'),
  query('recallAtFpr', 0.25),
  query('recallAtPrecision', 0.4),
  query('bestFBeta', 2),
  query('quantileBands', 5),
  query('placements'),
];
const POINTS = { ...query('points', 20), isOfWhole: true };

function foldedRows(shape, count, Type, weighted, folds) {
  const { labels, scores, weights } = shapedRows(shape, count, Type, weighted);
  const random = seeded(folds);
  const rows = { scores, positives: labels, folds: filled(Uint16Array, count, () => random.below(folds)) };
  return weighted ? { ...rows, weights: weights.map((weight) => weight + 0.01) } : rows;
}

const mapColumns = (rows, change) =>
  Object.fromEntries(Object.entries(rows).map(([name, column]) => [name, change(column)]));
const part = (rows, from, to) => mapColumns(rows, (column) => column.subarray(from, to));
const whole = (rows) => ({ chunks: [rows], runs: [] });

function runOf(scores) {
  const pages = [];
  runNow(sortScores(scores, (page) => pages.push(page)));
  return pages;
}

/** Cuts pages anywhere, as storage may. */
const recut = (pages, size) =>
  pages.flatMap((page) =>
    filled(Array, Math.ceil(page.scores.length / size), (at) => part(page, at * size, (at + 1) * size)),
  );

/** Two chunks, and two runs with the other half of the rows. */
function mixed(rows, pageSize) {
  const quarter = rows.scores.length >> 2;
  const [a, b, c] = [0, 1, 2].map((at) => part(rows, at * quarter, (at + 1) * quarter));
  return { chunks: [a, part(rows, 3 * quarter)], runs: [b, c].map((chunk) => recut(runOf(whole(chunk)), pageSize)) };
}

/** Each finding as the metrics use it: a sum as a share of its total, and moments without their pivot. */
function readingOf(swept, queries) {
  const { negative, positive, auc } = swept;
  if (negative + positive === 0) return { negative, positive, auc };
  const findings = queries.map((asked) => {
    const found = getFinding(swept, asked);
    if (asked.reader === 'precisionSum') return found / positive;
    if (asked.reader === 'points') return found.thinned;
    if (asked.reader === 'placements') return found.map(({ weight, squares }) => 1 + squares / weight);
    return asked.reader === 'widestGap' ? 1 + found.value : found;
  });
  return { negative, positive, auc: 1 + auc, findings };
}

function expectLeaveOuts(rows, scores, folds, weighted, lists = [SKIMMED, GENERAL]) {
  const ask = (given, queries, more) =>
    runNow(sweepScores(given, { queries, options: { logits: true }, weighted, ...more }));
  const all = [...lists.at(-1), POINTS];
  const plain = ask(whole(rows), all);
  const fresh = filled(Array, folds, (fold) =>
    ask(whole(mapColumns(rows, (column) => column.filter((_, row) => rows.folds[row] !== fold))), SKIMMED),
  );
  const pairs = ask(scores, [], { folds });
  expectClose(readingOf(pairs, []), readingOf(plain, []), 'pairs');
  if (!weighted) expect(pairs.auc).toBe(plain.auc);
  for (const [fold, expected] of fresh.entries())
    expectClose(readingOf(pairs.leaveOuts[fold], []), readingOf(expected, []), `pairs without ${fold}`);
  for (const queries of lists) {
    const sweep = ask(scores, [...queries, POINTS], { folds });
    expectClose(readingOf(sweep, [...queries, POINTS]), readingOf(plain, [...queries, POINTS]), 'whole');
    if (!weighted) expect(sweep.auc).toBe(plain.auc);
    for (const [fold, expected] of fresh.entries()) {
      expectClose(readingOf(sweep.leaveOuts[fold], SKIMMED), readingOf(expected, SKIMMED), `without ${fold}`);
      for (const side of ['negative', 'positive']) expect(sweep.leaveOuts[fold][side] > 0).toBe(expected[side] > 0);
    }
  }
}

describe.each(variants)("each leave-out of %s rows is a fresh sweep of the other folds' rows", (_, Type, weighted) => {
  test.each(Object.keys(shapes))('%s', (shape) => {
    const small = foldedRows(shape, 300, Type, weighted, 5);
    expectLeaveOuts(small, mixed(small, 7), 5, weighted);
    const large = foldedRows(shape, 2 ** 14 + 1, Type, weighted, 2);
    expectLeaveOuts(large, whole(large), 2, weighted, [SKIMMED]);
  });

  test('of few rows, where folds are empty and classes vanish', () => {
    for (const count of smallSizes.slice(0, 14)) {
      const rows = foldedRows('heavy ties', count, Type, weighted, 7);
      expectLeaveOuts(rows, whole(rows), 8, weighted);
    }
  });

  test('over many windows, from chunks and runs', () => {
    const rows = foldedRows('each score a few times', 40_000, Type, weighted, 3);
    expectLeaveOuts(rows, mixed(rows, 5000), 3, weighted);
  });
});

describe('half-samples', () => {
  const JUMPING = GENERAL.filter(({ reader }) => reader !== 'precisionSum');
  const ask = (scores, more) => runNow(sweepScores(scores, { queries: JUMPING, options: {}, weighted: true, ...more }));

  /** Both sides of each split that a row of Sylvester's Hadamard matrix makes, with their weights doubled. */
  function halvesOf(rows, groups) {
    const sideOf = (split, fold) => [...(split & fold).toString(2)].filter((bit) => bit === '1').length % 2;
    const doubled = {
      ...rows,
      weights: filled(Float64Array, rows.folds.length, (row) => 2 * (rows.weights?.[row] ?? 1)),
    };
    return filled(Array, 2 * (groups - 1), (half) =>
      mapColumns(doubled, (column) => column.filter((_, row) => sideOf(1 + (half >> 1), rows.folds[row]) === half % 2)),
    );
  }

  test.each([2, 6, 64])('of few rows in %d folds are fresh sweeps of their rows', (folds) => {
    const rows = foldedRows('uniform', 60, Float64Array, false, folds);
    const { sweeps } = ask(mixed(rows, 7), { folds }).halves;
    const expected = halvesOf(rows, { 2: 2, 6: 8, 64: 32 }[folds]).map((half) => readingOf(ask(whole(half)), JUMPING));
    expectClose(
      sweeps.map((sweep) => readingOf(sweep, JUMPING)),
      expected,
    );
  });

  test.each(variants)('of many %s rows are pooled within a fraction of their spread', (_, Type, weighted) => {
    const rows = foldedRows('uniform', 40_000, Type, weighted, 8);
    const recall = (swept) => getFinding(swept, query('recallAtFpr', 0.25)).value;
    const more = { folds: 8, rows: 40_000 };
    const [sweep, fromRuns] = [ask(whole(rows), more), ask(mixed(rows, 5000), more)];
    const gaps = ({ halves }) => halves.sweeps.map((half) => recall(half) - recall(halves.pooled));
    const exact = halvesOf(rows, 8).map((half) => recall(ask(whole(half))) - recall(sweep));
    expect(Math.hypot(...gaps(sweep).map((gap, half) => gap - exact[half]))).toBeLessThan(0.35 * Math.hypot(...exact));
    expectClose(gaps(fromRuns), gaps(sweep), 'from runs', 1e-9);
  });
});

test('a bucket too large for the cache is split first', () => {
  const rows = foldedRows('narrow range', 2 ** 16 + 1, Float64Array, false, 2);
  expectLeaveOuts(rows, whole(rows), 2, false, [SKIMMED]);
});

test.each([1e9, 1e-9, 1e200])('a fold whose weights are %d times the others leaves them their digits', (factor) => {
  for (const label of [0, 1, undefined]) {
    const rows = foldedRows('three decimals', 2000, Float64Array, true, 6);
    const heavy = (row) => rows.folds[row] === 2 && rows.positives[row] !== label;
    rows.weights = rows.weights.map((weight, row) => (heavy(row) ? weight * factor : weight));
    expectLeaveOuts(rows, whole(rows), 6, true, [SKIMMED]);
  }
});

test('counts of equal rows give the exact AUC, past 2^53 pairs', () => {
  const rows = foldedRows('three decimals', 3000, Float32Array, true, 4);
  rows.weights = filled(Float64Array, 3000, (row) => Math.ceil(rows.weights[row] * 1e8) + 1);
  expectLeaveOuts(rows, mixed(rows, 100), 4, false, [SKIMMED]);
});

test('a long tie of equal weights keeps its digits', () => {
  const rows = foldedRows('all equal', 400_000, Float32Array, false, 1);
  const [{ negatives, positives }] = runOf(whole({ ...rows, weights: new Float64Array(400_000).fill(0.1) }));
  expectClose(negatives[0] + positives[0], 40_000, 'mass', 1e-14);
});

test('a chunk without weights counts 1 a row beside one with them', () => {
  const rows = foldedRows('uniform', 200, Float32Array, false, 3);
  const weights = filled(Float64Array, 200, (row) => (row < 100 ? 3 : 1));
  const chunks = [part({ ...rows, weights }, 0, 100), part(rows, 100)];
  expectLeaveOuts({ ...rows, weights }, { chunks, runs: [] }, 3, false);
  const [{ negatives, positives }] = runOf({ chunks: chunks.map(({ folds, ...rest }) => rest), runs: [] });
  expect([...negatives, ...positives].reduce((sum, mass) => sum + mass)).toBe(400);
});

test('a folded run has one entry for each score and fold, in the narrowest types', () => {
  const rows = foldedRows('heavy ties', 20_000, Float32Array, false, 65_536);
  const pages = runOf(mixed(rows, 999));
  expect(pages[0]).toMatchObject({
    scores: expect.any(Float32Array),
    negatives: expect.any(Uint8Array),
    folds: expect.any(Uint16Array),
  });
  const scores = pages.flatMap((page) => [...page.scores]);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  const keysOf = (page) => Array.from(page.scores, (score, entry) => `${score} ${page.folds[entry]}`);
  expect(pages.flatMap(keysOf).sort()).toEqual([...new Set(keysOf(rows))].sort());
});

test('questions without folds read folded runs that are cut within a score', () => {
  const rows = foldedRows('heavy ties', 500, Float32Array, false, 9);
  const [cut, plain] = [mixed(rows, 2), whole(rows)].map((scores) =>
    readingOf(runNow(sweepScores(scores, { queries: GENERAL, options: {}, weighted: false })), GENERAL),
  );
  expectClose(cut, plain);
});

test('a score that is NaN is refused', () => {
  const rows = { scores: Float32Array.of(1, NaN), positives: Uint8Array.of(0, 1), folds: Uint16Array.of(0, 1) };
  expect(() => runOf(whole(rows))).toThrow('a score is NaN');
});
