// Repeatable random numbers. Each is a hash of its own number, so a stream of them can start anywhere.

/** The finalizer of MurmurHash3, on the low 32 bits. */
export function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** The number of a stream's first draw: 52 bits of two hashes, which leaves a float room to count on. */
export function toStream(low: number, high: number): number {
  return (low >>> 0) + (high >>> 12) * 2 ** 32;
}

/** Above 0 and below 1. */
export function drawUniform(number: number, seed: number): number {
  const high = mix((number / 2 ** 32) ^ mix(seed + 1));
  return ((mix(mix(number ^ high) + high) >>> 0) + 0.5) / 2 ** 32;
}
