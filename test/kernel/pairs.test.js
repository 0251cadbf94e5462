// AUC alone counts pairs without making bins. These hold that route to the bins and to whole-number arithmetic.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluate, rocAuc } from '../../dist/index.js';
import { filled } from '../naive/arithmetic.js';
import { tally } from '../naive/order.js';
import { seeded } from '../naive/random.js';

function exactAuc(labels, scores) {
  const { pos, neg, tp, positives, negatives } = tally(labels, scores);
  return neg.reduce((pairs, mass, at) => pairs + mass * (2 * tp[at] - pos[at]), 0) / (2 * positives * negatives);
}

/** Each cluster has a centre, a number of distinct scores, and a step between them in units of the last place. */
function clusteredRows(clusters, rows, Type, seed) {
  const random = seeded(seed);
  const ulp = Type === Float32Array ? 2 ** -23 : 2 ** -52;
  const scores = filled(Type, rows, () => {
    const { centre, distinctBits, stepBits } = random.pick(clusters);
    return centre * (1 + random.below(2 ** distinctBits) * 2 ** stepBits * ulp);
  });
  return { labels: filled(Uint8Array, rows, (row) => (row < 2 ? row : random.below(2))), scores };
}

async function expectExact({ labels, scores }) {
  const expected = exactAuc(labels, scores);
  expect(rocAuc(labels, scores)).toBe(expected);
  expect((await evaluate({ labels, scores }, { metrics: ['rocAuc', 'ks'] })).metrics.rocAuc).toBe(expected);
}

const types = [Float32Array, Float64Array];

test('clusters of any density, in sizes beside each run and table', async () => {
  const cluster = fc.record({
    centre: fc.constantFrom(-3, 1e-30, 0.5, 0.51, 1, 1e20),
    distinctBits: fc.integer({ min: 0, max: 20 }),
    stepBits: fc.integer({ min: 0, max: 12 }),
  });
  const sizes = fc.constantFrom(33, 511, 1023, 1024, 1025, 1027, 4095, 4096, 4097, 9001);
  const property = fc.asyncProperty(
    fc.array(cluster, { minLength: 1, maxLength: 4 }),
    sizes,
    fc.constantFrom(...types),
    (clusters, rows, Type) => expectExact(clusteredRows(clusters, rows, Type, rows)),
  );
  await fc.assert(property, { seed: 7, numRuns: 300 });
});

// Two clusters so far apart that each stays in one bucket.
test.each(types.flatMap((Type) => [6, 12, 17, 21].map((distinctBits) => [distinctBits, Type.name, Type])))(
  'buckets too long for the counters, of 2^%i scores in a %s',
  (distinctBits, _, Type) => {
    const stepBits = Type === Float32Array ? 0 : 9;
    const clusters = [1e-37, 1e37].map((centre) => ({ centre, distinctBits, stepBits }));
    return expectExact(clusteredRows(clusters, 300_001, Type, distinctBits));
  },
);

test.each([255, 256, 257, 512])('%i rows of one class on one score, among distinct ones', async (copies) => {
  for (const Type of types) {
    const { labels, scores } = clusteredRows([{ centre: 1, distinctBits: 13, stepBits: 0 }], 3000, Type, copies);
    labels.fill(1, 2, 2 + copies);
    await expectExact({ labels, scores: scores.fill(1, 2, 2 + copies) });
  }
});
