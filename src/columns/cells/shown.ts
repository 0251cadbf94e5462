// A single-precision number counts as the decimal that a CSV file would show for it, so that formats agree.
import type { FloatArray } from '../../arrays.js';

/** 0.1, not 0.10000000149011612. */
export function shortestFloat32(value: number): number {
  for (let digits = 1; digits < 9 && !Number.isInteger(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return rounded;
  }
  return Number.isInteger(value) ? value : Number(value.toPrecision(9));
}

/** A bound that the stored numbers compare with as their decimals compare with the given one. */
export function asShown(bound: number, numbers: FloatArray): number {
  const nearest = Math.fround(bound);
  if (numbers.BYTES_PER_ELEMENT === 8 || !Number.isFinite(nearest) || nearest === 0) return bound;
  // Only the nearest float can fall on another side of the bound than its decimal does.
  return nearest + Math.sign(bound - shortestFloat32(nearest)) * Math.abs(nearest) * 2 ** -40;
}
