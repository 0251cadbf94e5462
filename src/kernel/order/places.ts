import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { type Orderer, orderers } from './orderer.js';
import { type Bucket, sortTagged } from './sort.js';

/** Two models' scores, without NaN, on the same rows. */
export interface PairedRows {
  positives: Uint8Array;
  baseline: FloatArray;
  candidate: FloatArray;
  /** Whole counts of equal rows, from 1. */
  repeats?: Float64Array;
}

/** Takes some rows' changes, which are only valid during the call, and the number of the first of those rows. */
type VisitChanges = (changes: Float64Array, first: number) => void;

const BLOCK_ROWS = 2 ** 16;

/**
 * Visits, in row order, how far each row's place moves from the baseline to the candidate. A place is twice the rows of
 * the other class above it, a tie counting half. So it is a whole number, and the changes are exact.
 */
export function visitPlaceChanges(rows: PairedRows, visit: VisitChanges): Work {
  return orderers.lend((orderer) => placeOn(orderer, rows, visit));
}

function* placeOn(orderer: Orderer, given: PairedRows, visit: VisitChanges): Work {
  const { at, wasm } = orderer;
  const { positives, repeats: weights } = given;
  const rows = positives.length;
  // Each row's change lies from FREE on, and the records after those.
  const [changes, free] = [at.FREE / 8, at.FREE + 8 * rows];
  orderer.reserve(free);
  orderer.f64.fill(0, changes, changes + rows);
  for (const sign of [-1, 1]) {
    const scores = sign < 0 ? given.baseline : given.candidate;
    let [fp, tp] = [0, 0];
    const place = ({ weighted, start, end }: Bucket): void => {
      wasm.addPlaces(weighted, start, end, at.FREE, sign, fp, tp);
      [fp, tp] = [orderer.result(0), orderer.result(1)];
    };
    yield* sortTagged(orderer, [{ scores, weights, positives }], place, { isNumbered: true, free });
  }
  for (let from = 0; from < rows; from += BLOCK_ROWS) {
    visit(orderer.f64.subarray(changes + from, changes + Math.min(rows, from + BLOCK_ROWS)), from);
    yield 0;
  }
}
