// The sums take rows a window at a time, and the groups a block at a time.
import { describe, expect, test } from 'vitest';
import { evaluate, groupAuc, logLoss, mae, mse, rocAuc } from '../../dist/index.js';
import { filled, sum } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';

const beside = (...sizes) => sizes.flatMap((size) => [size - 1, size, size + 1]);

describe.each(beside(32, 4096, 16384))('%i rows', (rows) => {
  const random = seeded(rows);
  const labels = filled(Uint8Array, rows, () => random.below(2));

  test.each([1, 1e-3, 1e-12])('log loss keeps its digits where rows miss by up to %d', (miss) => {
    const scores = filled(Float64Array, rows, (row) => Math.abs(labels[row] - miss * (0.1 + 0.8 * random.uniform())));
    const expected = sum(scores, (p, row) => (labels[row] ? -Math.log(p) : -Math.log1p(-p))) / rows;
    expect(Math.abs(logLoss(labels, scores) / expected - 1)).toBeLessThan(1e-13);
  });

  test('log loss of certain and wrong scores is that of the clip', () => {
    const wrong = filled(Float32Array, rows, (row) => 1 - labels[row]);
    expectClose(logLoss(labels, wrong), 52 * Math.LN2);
  });

  test.each([Float32Array, Float64Array])('errors count every row, and a bad last one is named', async (Type) => {
    const [targets, scores, weights] = [0, 1, 2].map(() => filled(Type, rows, () => random.uniform()));
    const error = (row) => scores[row] - targets[row];
    expectClose(mae(targets, scores), sum(scores, (_, row) => Math.abs(error(row))) / rows);
    const squares = sum(weights, (weight, row) => weight * error(row) ** 2);
    expectClose(mse(targets, scores, { weights }), squares / sum(weights, (weight) => weight));
    for (const bad of [NaN, Infinity]) {
      await expectRefusal(() => mae(targets, scores.with(-1, bad)), 'INVALID_SCORE', rows - 1);
      await expectRefusal(() => mae(targets.with(-1, bad), scores), 'INVALID_LABEL', rows - 1);
    }
    const { metrics } = await evaluate({ labels: targets, scores: scores.with(0, -Infinity) }, { task: 'regression' });
    expect(metrics.mae).toBeNaN();
  });
});

test.each(beside(256, 2048, 4096))('%i groups, with small, large and negative keys', (count) => {
  const random = seeded(count);
  const keyOf = (group) => [group, -group, group * 2 ** 33, 5 * group + 2 ** 31][group % 4];
  const members = random.shuffled(filled(Array, 3 * count, (row) => row % count));
  const labels = members.map(() => random.below(2));
  const scores = members.map(() => random.below(4));
  const rowsOf = filled(Array, count, () => []);
  for (const [row, group] of members.entries()) rowsOf[group].push(row);
  const pick = (column, rows) => rows.map((row) => column[row]);
  const aucs = rowsOf.map((rows) => rocAuc(pick(labels, rows), pick(scores, rows))).filter((auc) => !Number.isNaN(auc));
  const keys = members.map(keyOf);
  for (const groups of [keys, new Float64Array(keys), BigInt64Array.from(keys, BigInt)]) {
    expectClose(groupAuc(labels, scores, { groups }), sum(aucs, (auc) => auc) / aucs.length);
  }
});
