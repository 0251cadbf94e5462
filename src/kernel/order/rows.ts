import type { FloatArray } from '../../arrays.js';
import type { Orderer } from './orderer.js';
import type { TaggedRows } from './sort.js';

/** Rows that are tagged with their number and, if they have one, their label. */
export function numberRows(
  orderer: Orderer,
  scores: FloatArray,
  weights?: FloatArray,
  positives?: Uint8Array,
): TaggedRows {
  const { at, wasm } = orderer;
  const writeLabels = positives && orderer.writerOf(positives, 1);
  const tag = (from: number, to: number): void => {
    if (writeLabels) writeLabels(at.ROW_LABELS, from, to);
    else orderer.u8.fill(0, at.ROW_LABELS, at.ROW_LABELS + to - from);
    wasm.tagRows(to - from, from);
  };
  return { scores, weights, tag };
}
