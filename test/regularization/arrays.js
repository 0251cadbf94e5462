export const WIDTHS = [Float32Array, Float64Array];

// Either side of a vector, and of one and two windows.
export const LENGTHS = [1, 2, 3, 4, 5, 7, 8, 9, 4093, 4095, 4096, 4097, 8191, 8192, 8193, 20_001];

/** Irregular values in [−3, 3], every seventh a zero. */
export function wave(Width, length) {
  return Width.from({ length }, (_, i) => (i % 7 === 6 ? 0 : 3 * Math.sin(i * i + 1)));
}

export function sumOf(values, term = (value) => value) {
  return values.reduce((sum, value) => sum + term(value), 0);
}

export function relativeError(actual, expected) {
  return actual === expected ? 0 : Math.abs(actual / expected - 1);
}

/** The first index at which two arrays differ, or −1. */
export function firstDifference(actual, expected) {
  return actual.length === expected.length ? actual.findIndex((value, i) => value !== expected[i]) : 0;
}
