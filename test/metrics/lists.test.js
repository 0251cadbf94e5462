import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filled, range, sum } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';
import { exported } from '../naive/exported.js';
import { groupAuc, listMetrics, perGroup, topOfOneList } from '../naive/lists.js';
import { ordering } from '../naive/order.js';
import { seeded } from '../naive/random.js';
import { shapedRows, shapes, variants } from '../naive/shapes.js';

const run = { seed: 1, numRuns: 150 };
const score = fc.constantFrom(-Infinity, -0, 0, 0.5, 2, Infinity);
const list = (grade) => fc.array(fc.record({ grade, score }), { minLength: 1, maxLength: 6 });

describe('the mean over all orders of the tied rows', () => {
  test('precisionAtK and recallAtK', () => {
    const property = fc.property(list(fc.nat(1)), fc.integer({ min: 1, max: 8 }), (rows, k) => {
      const [labels, scores] = [rows.map((row) => row.grade), rows.map((row) => row.score)];
      const expected = topOfOneList(labels, scores, k);
      expectClose(exported.precisionAtK(labels, scores, { k }), expected.precisionAtK, 'precisionAtK');
      expectClose(exported.recallAtK(labels, scores, { k }), expected.recallAtK, 'recallAtK');
    });
    fc.assert(property, run);
  });

  test.each([...listMetrics.map((name) => [name, {}]), ['ndcg', { gain: 'exponential' }]])('%s %o', (name, extra) => {
    const lists = fc.array(list(fc.constantFrom(0, 0, 0.5, 1, 3)), { minLength: 1, maxLength: 4 });
    const property = fc.property(lists, fc.constantFrom(undefined, 1, 2, 3, 5, 8), (byGroup, k) => {
      const rows = seeded(1).shuffled(byGroup.flatMap((members, group) => members.map((row) => ({ ...row, group }))));
      const [labels, scores, groups] = ['grade', 'score', 'group'].map((field) => rows.map((row) => row[field]));
      const options = { ...extra, groups, k };
      expectClose(exported[name](labels, scores, options), perGroup(name, labels, scores, options));
    });
    fc.assert(property, run);
  });
});

test('one relevant row in a tie of thousands is equally likely at each rank', () => {
  const [rows, k] = [5000, 1200];
  const labels = filled(Uint8Array, rows, (row) => row === 17);
  const overRanks = (value) => sum(range(k), (at) => value(at + 1)) / rows;
  const expected = {
    hitRate: k / rows,
    groupRecall: k / rows,
    groupPrecision: 1 / rows,
    mrr: overRanks((rank) => 1 / rank),
    meanAveragePrecision: overRanks((rank) => 1 / rank),
    ndcg: overRanks((rank) => 1 / Math.log2(rank + 1)),
  };
  for (const name of listMetrics) {
    const actual = exported[name](labels, new Float32Array(rows), { groups: new Uint8Array(rows), k });
    expectClose(actual, expected[name], name);
  }
});

test.each([Float32Array, Float64Array])('untied lists of very different lengths, in a %o', (Type) => {
  const random = seeded(5);
  const groups = random.shuffled([1, 2, 15, 16, 17, 31, 32, 33, 64, 65, 257].flatMap((size) => Array(size).fill(size)));
  const scores = Type.from(random.shuffled(groups.map((_, row) => row - 200)));
  const labels = groups.map(() => Math.max(0, random.below(7) - 3));
  for (const name of listMetrics) {
    for (const options of [{ groups }, { groups, k: 16 }]) {
      expectClose(exported[name](labels, scores, options), perGroup(name, labels, scores, options), name);
    }
  }
});

describe.each(variants)('%s groupAuc', (_, Type, weighted) => {
  test.each(Object.keys(shapes))('equals the count of pairs in each group: %s', (shape) => {
    const { labels, scores, weights } = shapedRows(shape, 600, Type, weighted);
    const random = seeded(6);
    const groups = filled(Int32Array, 600, () => Math.floor(80 * random.uniform() ** 4) - 5);
    for (const groupWeight of ['rows', 'equal', 'positives']) {
      const options = { groups, weights, groupWeight };
      expectClose(exported.groupAuc(labels, scores, options), groupAuc(labels, scores, options), groupWeight);
    }
  });

  test('of one huge group is the AUC', () => {
    const { labels, scores, weights } = shapedRows('three decimals', 2 ** 17 + 1, Type, weighted);
    const actual = exported.groupAuc(labels, scores, { weights, groups: new Uint8Array(labels.length) });
    expectClose(actual, ordering(labels, scores, weights).rocAuc());
  });
});

describe('group keys', () => {
  // Two groups that each rank perfectly. Taken for one group, they score 3/4.
  const aucOf = (groups) => exported.groupAuc([1, 1, 0, 0], [0.9, 0.3, 0.6, 0.1], { groups });

  test.each([
    ['neighbours past 2^53', BigInt64Array, 2n ** 53n, 2n ** 53n + 1n],
    ['equal in the low 32 bits', BigInt64Array, 5n, 2n ** 32n + 5n],
    ['with swapped halves', BigUint64Array, 2n ** 32n + 2n, 2n ** 33n + 1n],
    ['at the top of 64 bits', BigUint64Array, 2n ** 64n - 1n, 2n ** 64n - 2n],
    ['with the same bits and another sign', Array, -1n, 2n ** 64n - 1n],
    ['past 64 bits', Array, 3n, 2n ** 64n + 3n],
    ['as long digit strings', Array, '9007199254740992', '9007199254740993'],
    ['as numbers past 32 bits', Float64Array, 1, 2 ** 32 + 1],
    ['as fractions', Float64Array, 1.25, 1.5],
    ['with leading zeros', Array, 7, '007'],
    ['named like object properties', Array, '__proto__', 'constructor'],
  ])('%s stay apart', (_, Type, first, second) => {
    expect(aucOf(Type.of(first, second, first, second))).toBe(1);
  });

  test.each([[[7, 7n, '7', 7]], [[0, -0, '0', 0n]], [[2n ** 60n, `${2n ** 60n}`, 2n ** 60n, 2n ** 60n]]])(
    'with the same text are one group: %o',
    (groups) => expect(aucOf(groups)).toBe(3 / 4),
  );

  test('of 100,000 groups stay apart, as ids and as text', () => {
    const count = 100_000;
    const labels = filled(Uint8Array, 2 * count, (row) => row < count);
    const scores = filled(Float64Array, 2 * count, (row) => 2 * (row % count) + labels[row]);
    const ids = filled(BigUint64Array, 2 * count, (row) => BigInt(row % count) << 44n);
    for (const groups of [ids, Array.from(ids, (id) => `user ${id}`)]) {
      expect(exported.groupAuc(labels, scores, { groups })).toBe(1);
    }
  });
});
