import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { joinMoments, type Moments, NO_MOMENTS } from '../sums/moments.js';
import { type Bucket, type Orderer, orderers, sortTagged } from './sort.js';

/** Two models' scores, without NaN, on the same rows. */
export interface PairedRows {
  positives: Uint8Array;
  baseline: FloatArray;
  candidate: FloatArray;
  /** Whole counts of equal rows, from 1. */
  repeats?: Float64Array;
}

/** A row's place is twice the rows of the other class above it, a tie counting half. */
export interface PlaceChanges {
  /** For each model, the sum of the negatives' places, which is twice the pairs that it orders rightly. */
  twicePairs: bigint[];
  /** How far the places move from the baseline to the candidate: those of the negatives, and of the positives. */
  changes: Moments[];
}

export function measurePlaces(rows: PairedRows): Work<PlaceChanges> {
  return orderers.lend((orderer) => placeOn(orderer, rows));
}

function* placeOn(orderer: Orderer, rows: PairedRows): Work<PlaceChanges> {
  const { at, wasm } = orderer;
  const { positives, repeats: weights } = rows;
  // Each row's place under the baseline lies from FREE on, and the records after those.
  const free = at.FREE + 8 * Math.ceil(weights ? positives.length : positives.length / 2);
  const twicePairs = [0n, 0n];
  const changes = [NO_MOMENTS, NO_MOMENTS];
  for (const [model, scores] of [rows.baseline, rows.candidate].entries()) {
    let [fp, tp] = [0, 0];
    const place = ({ recordBytes, start, end, spare }: Bucket): void => {
      twicePairs[model] += BigInt(wasm.findPlaces(recordBytes, start, end, spare, fp, tp));
      [fp, tp] = [orderer.result(0), orderer.result(1)];
      wasm.exchangePlaces(recordBytes, start, end, spare, at.FREE, model === 1);
      if (model === 0) return;
      wasm.measureChanges(recordBytes, start, end, spare);
      for (const label of [0, 1]) {
        const [weight, pivot, offset, squares] = [0, 2, 4, 6].map((lane) => orderer.result(lane + label));
        changes[label] = joinMoments(changes[label], { weight, pivot, offset, squares });
      }
    };
    yield* sortTagged(orderer, [{ scores, weights, positives }], place, { isNumbered: true, free, mayBeNarrow: true });
  }
  return { twicePairs, changes };
}
