/** A seeded source of numbers (sfc32), so that a failure repeats. */
export function seeded(seed) {
  const state = Int32Array.of(0x9e3779b9, 0x243f6a88, seed, 1);
  function word() {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return result >>> 0;
  }
  for (let round = 0; round < 16; round++) word();

  const uniform = () => ((word() >>> 6) * 2 ** 26 + (word() >>> 6) + 0.5) / 2 ** 52;
  const below = (limit) => Math.floor(uniform() * limit);
  return {
    /** Strictly between 0 and 1. */
    uniform,
    below,
    pick: (values) => values[below(values.length)],
    normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()),
    shuffled(values) {
      const result = [...values];
      for (let last = result.length - 1; last > 0; last--) {
        const other = below(last + 1);
        [result[last], result[other]] = [result[other], result[last]];
      }
      return result;
    },
  };
}
