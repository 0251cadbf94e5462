import type { FloatArray } from '../arrays.js';

export const WIDTHS = { f32: Float32Array, f64: Float64Array };
export type Width = keyof typeof WIDTHS;

export interface BenchRows {
  labels: Uint8Array;
  scores: FloatArray;
}

/** Logit z ~ N(mean, spread), label ~ Bernoulli(σ(z)), score σ(z + N(0, 0.5)), rounded to `decimals` if given. */
export interface Distribution {
  mean: number;
  spread: number;
  decimals?: number;
}

export const DATA_SETS = {
  balanced: { mean: 0, spread: 1.5 },
  CTR: { mean: -4, spread: 1 },
  tied: { mean: 0, spread: 1.5, decimals: 3 },
} satisfies Record<string, Distribution>;

const SCORE_NOISE = 0.5;

/** Seeded uniform numbers in (0, 1): a Weyl sequence through MurmurHash3's finalizer. */
export function uniformSource(seed: number): () => number {
  // In an array, since a captured variable past 31 bits would be boxed on every draw.
  const state = Int32Array.of(seed);
  return () => {
    state[0] += 0x9e3779b9 | 0;
    let bits = Math.imul(state[0] ^ (state[0] >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (((bits ^ (bits >>> 16)) >>> 0) + 0.5) / 2 ** 32;
  };
}

const sigmoid = (logit: number): number => 1 / (1 + Math.exp(-logit));

/** A seed gives the same rows at both widths, and fewer rows are the start of more. */
export function generate({ mean, spread, decimals }: Distribution, width: Width, rows: number, seed = 1): BenchRows {
  const uniform = uniformSource(seed);
  const labels = new Uint8Array(rows);
  const scores = new WIDTHS[width](rows);
  const steps = 10 ** (decimals ?? 0);
  for (let row = 0; row < rows; row++) {
    // Box and Muller: two independent normal numbers from two uniform ones.
    const radius = Math.sqrt(-2 * Math.log(uniform()));
    const angle = 2 * Math.PI * uniform();
    const logit = mean + spread * radius * Math.cos(angle);
    const score = sigmoid(logit + SCORE_NOISE * radius * Math.sin(angle));
    labels[row] = Number(uniform() < sigmoid(logit));
    scores[row] = decimals === undefined ? score : Math.round(score * steps) / steps;
  }
  return { labels, scores };
}

/** Each data set at each width, made only when its turn comes. */
export function* eachDataSet(rows: number): Generator<BenchRows & { name: string; width: Width }> {
  for (const width of ['f32', 'f64'] as const) {
    for (const [name, shape] of Object.entries(DATA_SETS)) yield { name, width, ...generate(shape, width, rows) };
  }
}
