import { expect, test } from 'vitest';
import { evaluate, rocAuc } from '../../dist/core.js';

const SIZES = [1, 2, 3, 31, 32, 33, 200, 4095, 4096, 4097, ...new Array(9).fill(4000), 5];
const SPECIAL = [0, -0, Infinity, -Infinity, 0.5, -0.5];

test.each([Float32Array, Float64Array])(
  'short slices that are read together have the AUC of each alone',
  async (Kind) => {
    const slice = Int32Array.from(SIZES.flatMap((size, index) => new Array(size).fill(index)));
    const labels = Uint8Array.from(slice, (_, row) => Number((row * 7919) % 13 < 5));
    const spread = (row, index) => (((row * 104729) % 9973) / 9973 - (index % 3) / 2) * (1 + labels[row]);
    const scores = Kind.from(slice, (index, row) =>
      index % 2 && row % 5 === 0 ? SPECIAL[row % 6] : spread(row, index),
    );
    const { slices } = await evaluate({ labels, scores, by: { slice } }, { metrics: ['rocAuc', 'gini'] });
    let end = 0;
    const alone = SIZES.map((size) => {
      end += size;
      return rocAuc(labels.subarray(end - size, end), scores.subarray(end - size, end));
    });
    expect(slices.map(({ metrics }) => metrics.rocAuc)).toEqual(alone);
    expect(slices.map(({ metrics }) => metrics.gini)).toEqual(alone.map((auc) => 2 * auc - 1));
    expect(slices[0].notes.map(({ code }) => code)).toEqual(['ONE_CLASS', 'ONE_CLASS']);
  },
);
