import { filled, sigmoid } from './arithmetic.js';
import { seeded } from './random.js';

const limits = new Map([
  [Float32Array, { ulp: 2 ** -23, smallest: 2 ** -149, largest: 2 ** 127 * (2 - 2 ** -23), exponents: 126 }],
  [Float64Array, { ulp: 2 ** -52, smallest: Number.MIN_VALUE, largest: Number.MAX_VALUE, exponents: 1022 }],
]);

/** Score distributions that stress a sort on float bits. Each maps a row, with its uniform draw `u`, to a score. */
export const shapes = {
  uniform: ({ u }) => u,
  'heavy ties': ({ u }) => Math.round(u * 12) / 12,
  'three decimals': ({ u }) => Math.round(u * 1000) / 1000,
  'all equal': () => 0.3,
  'one value in most rows': ({ u, random }) => (random.below(10) > 0 ? 0.25 : u),
  'one value in a tenth of the rows': ({ u, random }) => (random.below(10) > 0 ? u : 0.25),
  'each score a few times': ({ u, rows }) => Math.round((u * rows) / 4) / rows,
  'a few strangers among ties': ({ u, random }) => (random.below(30) > 0 ? Math.round(u * 20) / 20 : u),
  'many tight clusters': ({ u, random, ulp }) => (Math.ceil(u * 97) / 97) * (1 + random.below(64) * ulp),
  ascending: ({ position }) => position,
  descending: ({ position }) => 1 - position,
  negative: ({ u }) => -1 / u,
  'mixed signs': ({ u, random }) => (random.below(8) > 0 ? 20 * (u - 0.5) : random.pick([0, -0])),
  infinite: ({ u, random, largest }) => random.pick([Infinity, -Infinity, largest, -largest, u, -u]),
  subnormal: ({ u, smallest }) => Math.round((u - 0.5) * 600) * smallest,
  'one ulp apart': ({ u, ulp, rows }) => 1 + (Math.floor(u * rows) * ulp) / 2 - (rows * ulp) / 4,
  saturated: ({ u }) => sigmoid(12 * Math.log(u / (1 - u))),
  'narrow range': ({ u }) => 0.731 + u * 1e-4,
  'outliers around a cluster': ({ u, random, ulp, largest }) =>
    random.below(200) > 0 ? 0.02 * (1 + u * 4096 * ulp) : random.pick([-largest, -1, 0, 0.0201, 1, largest]),
  'every exponent': ({ u, random, exponents }) => random.pick([-1, 1]) * 2 ** ((2 * u - 1) * exponents),
};

/** Binary rows whose labels follow the draw behind the score. From two rows on, both classes are present. */
export function shapedRows(shape, rows, Type, weighted) {
  const random = seeded(rows);
  const row = { ...limits.get(Type), random, rows, u: 0, position: 0 };
  const scoreOf = shapes[shape];
  const labels = new Uint8Array(rows);
  const scores = filled(Type, rows, (at) => {
    row.u = random.uniform();
    row.position = at / rows;
    labels[at] = at < 2 ? at : random.uniform() < 0.1 + 0.5 * row.u;
    return scoreOf(row);
  });
  const weightAt = (at) => (at > 1 && random.below(16) === 0 ? 0 : 4 * random.uniform());
  return { labels, scores, weights: weighted ? filled(Type, rows, weightAt) : undefined };
}

/** Each float width, weighted and not, as [title, Type, weighted]. */
export const variants = [
  ['f32', Float32Array, false],
  ['f64', Float64Array, false],
  ['weighted f32', Float32Array, true],
  ['weighted f64', Float64Array, true],
];

/** Every remainder of the vector widths, then each side of the next powers of two. */
export const smallSizes = [2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 256, 257];

/** Sizes beside every third power of two from 2^9 to 2^17. Nine turns in a row cover each power and both its sides. */
export const largerSizes = (turn) =>
  filled(Array, 3, (step) => 2 ** (9 + 3 * step + (turn % 3)) + ((Math.floor(turn / 3) + step) % 3) - 1);
