/** The power of two that brings a total near 1. Multiplying by it is exact. */
export function scaleFor(total: number): number {
  return total > 0 ? 2 ** -Math.max(-1000, Math.min(1000, Math.round(Math.log2(total)))) : 1;
}
