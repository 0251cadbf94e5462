import { passes } from '../passes.js';
import type { PassesKernels } from '../wasm/passes.js';

/** How scores become probabilities. */
export interface Scale {
  logits?: boolean;
  trainSampleRate?: number;
}

export function changesScores({ logits, trainSampleRate }: Scale): boolean {
  return logits === true || trainSampleRate !== undefined;
}

/** Turns the scores in a window into probabilities. */
export function convertScores(
  wasm: Pick<PassesKernels, 'sigmoid' | 'correct'>,
  window: number,
  count: number,
  { logits, trainSampleRate }: Scale,
): void {
  if (logits) wasm.sigmoid(window, count);
  if (trainSampleRate !== undefined) wasm.correct(window, count, trainSampleRate);
}

/** The scores' probabilities, valid until the next kernel runs. */
export function toProbabilities(scores: Float64Array, scale: Scale): Float64Array {
  return passes.use((kernel) => {
    const window = kernel.writeAs('f64', scores);
    convertScores(kernel.wasm, window, scores.length, scale);
    return kernel.doubles(window, scores.length);
  });
}

/** The nearest float16, a tie going to the even one. Node 20 has no Math.f16round. */
function roundToHalf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return value;
  // Adding a number this large, and taking it away again, rounds to the spacing of float16 at the value's size.
  const large = 1.5 * 2 ** (Math.max(-14, Math.min(16, Math.floor(Math.log2(Math.abs(value))))) + 42);
  const rounded = value + large - large;
  return Math.abs(rounded) > 65504 ? Math.sign(value) * Infinity : rounded;
}

/** A threshold rounded as scores of this many bytes were, so that a score that was written as the threshold meets it. */
export function roundLikeScores(threshold: number, bytes: number): number {
  if (bytes === 2) return roundToHalf(threshold);
  return bytes === 4 ? Math.fround(threshold) : threshold;
}
