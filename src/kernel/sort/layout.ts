import type { FloatArray } from '../../arrays.js';
import { RanksumError } from '../../errors.js';

/** Rows on their way to the sort. A label is 0 or 1, and a weight is above 0. */
export interface ScoreRows {
  scores: FloatArray;
  positives: Uint8Array;
  /** Without it, each row weighs 1. */
  weights?: FloatArray;
  folds?: Uint16Array;
}

export interface ClassWeights {
  negative: number;
  positive: number;
}

/** One of the record types in assembly/sort/records.ts. */
export interface RecordLayout {
  id: number;
  wide: boolean;
  weighted: boolean;
  recordBytes: number;
  binBytes: number;
}

function makeLayout(wide: boolean, weighted: boolean): RecordLayout {
  const keyBytes = wide ? 8 : 4;
  return {
    id: Number(wide) + 2 * Number(weighted),
    wide,
    weighted,
    recordBytes: keyBytes + (weighted ? 8 : 0),
    binBytes: keyBytes + (weighted ? 16 : 8),
  };
}

/** Takes any score and any weight. */
export const GENERAL_LAYOUT = makeLayout(true, true);

export function chooseLayout(chunks: readonly ScoreRows[]): RecordLayout {
  return makeLayout(
    chunks.some(({ scores }) => scores.BYTES_PER_ELEMENT === 8),
    chunks.some(({ weights }) => weights !== undefined),
  );
}

export function scoreIsNaN(): RanksumError {
  return new RanksumError('INVALID_SCORE', 'a score is NaN');
}

export function countRows(chunks: readonly { scores: FloatArray }[]): number {
  return chunks.reduce((rows, { scores }) => rows + scores.length, 0);
}

/** The same rows, without a copy, in groups of at most `limit` rows. */
export function* regroup(chunks: readonly ScoreRows[], limit: number): Generator<ScoreRows[]> {
  let group: ScoreRows[] = [];
  let room = limit;
  for (const { scores, positives, weights, folds } of chunks) {
    for (let from = 0; from < scores.length; ) {
      const to = Math.min(scores.length, from + room);
      group.push({
        scores: scores.subarray(from, to),
        positives: positives.subarray(from, to),
        weights: weights?.subarray(from, to),
        folds: folds?.subarray(from, to),
      });
      room -= to - from;
      from = to;
      if (room > 0) continue;
      yield group;
      group = [];
      room = limit;
    }
  }
  if (group.length > 0) yield group;
}
