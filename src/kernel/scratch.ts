// Fresh memory costs more to touch than a pass over it, and its garbage sets off collections. So the codes that live
// only while one batch is added reuse one buffer.
import { Spares } from './spares.js';

const SCRATCH_WORDS = 2 ** 21;

const spares = new Spares<Uint32Array>(() => new Uint32Array(SCRATCH_WORDS));
let isOpen = false;
let buffer: Uint32Array | undefined;
let used = 0;

/** Runs a step that keeps nothing from `scratchWords`. */
export function withScratch(step: () => void): void {
  isOpen = true;
  try {
    step();
  } finally {
    if (buffer) spares.give([buffer]);
    [isOpen, buffer, used] = [false, undefined, 0];
  }
}

/** An array for the caller to fill. Within `withScratch` it lasts only as long as the step. */
export function scratchWords(length: number): Uint32Array {
  if (!isOpen || used + length > SCRATCH_WORDS) return new Uint32Array(length);
  buffer ??= spares.take();
  used += length;
  return buffer.subarray(used - length, used);
}
