// A checksum only shows that the bytes are unchanged. These helpers also check the invariants that kernels rely on.
import { damaged } from '../errors.js';

/** `what` completes "… invalid", as in "its sums are". */
export function expectThat(holds: unknown, what: string): asserts holds {
  if (!holds) throw damaged(`${what} invalid`);
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

export function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((text) => typeof text === 'string');
}

/** Whether a total weight is possible for this many rows. Where labels have gaps, it may cover only some of them. */
export function isWeightOfRows(
  weight: number,
  rows: number,
  { weighted, hasGaps }: { weighted: boolean; hasGaps?: boolean },
): boolean {
  if (hasGaps) return weight >= 0 && (weight <= rows || (weighted && rows > 0));
  return weighted && rows > 0 ? weight > 0 : weight === rows;
}

/** Entries that go in one stored piece. */
const PIECE_ENTRIES = 16384;

export function* pieceRanges(count: number, step = PIECE_ENTRIES): Generator<[from: number, to: number]> {
  for (let from = 0; from < count; from += step) yield [from, Math.min(count, from + step)];
}
