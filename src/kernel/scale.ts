const bits = new DataView(new ArrayBuffer(8));

/** The power of two that brings a total near 1. Multiplying by it is exact. */
export function scaleFor(total: number): number {
  if (!(total > 0)) return 1;
  // Clearing the fraction's bits leaves a power of two, far sooner than a logarithm and a power would.
  bits.setFloat64(0, Math.max(1e-300, Math.min(1e300, total)));
  bits.setUint32(0, bits.getUint32(0) & 0x7ff00000);
  bits.setUint32(4, 0);
  return 1 / bits.getFloat64(0);
}
