import { sumsKernel } from './row-window.js';

/** For each score, the highest sketch level at which it is apart from the one before it. The first always is. */
export function separationsOf(scores: Float64Array): Uint8Array {
  const levels = new Uint8Array(scores.length).fill(255, 0, 1);
  sumsKernel.fill(levels.subarray(1), ({ kernel, wasm, from, count }, out) =>
    wasm.separations(kernel.write(scores.subarray(from, from + count + 1)), count + 1, out),
  );
  return levels;
}
