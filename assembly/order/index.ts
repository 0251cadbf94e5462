// The order module's exports: a sort that keeps a tag with each row, and the kernels that read its records.
import { cumulate as cumulateAs, rankSum as rankSumAs } from '../sort/sweep';
import { countConcordant as countConcordantAs, rankTargets as rankTargetsAs } from './concordance';
import { gather as gatherAs } from './entries';
import { CELL_ENDS } from './memory';
import { countPairs as countPairsAs } from './pairs';
import { countCells as countCellsAs, scatter as scatterAs } from './partition';
import { exchangePlaces as exchangePlacesAs, findPlaces as findPlacesAs, measureChanges as measureChangesAs } from './places';
import { sort as sortAs } from './sort';

export { BLOCK_ROWS, CURSORS, RESULT, ROW_LABELS, ROW_SCORES, ROW_WEIGHTS, WINDOW_BINS } from '../sort/memory';
export { STEP_FP, STEP_NEGATIVES, STEP_POSITIVES, STEP_SCORES, STEP_TP } from '../sort/memory';
export { precisionSum } from '../sort/sweep';
export { planTree } from './concordance';
export { binsWithout, spreadEntries } from './entries';
export { binsOfGroups, clearCells, pool, startPooling } from './halves';
export { leaveOut } from './leave-outs';
export * from './memory';
export { planBuckets, tagFolds, tagRows } from './partition';

export function countCells(wide: bool, count: i32): void {
  if (wide) countCellsAs<f64>(count);
  else countCellsAs<f32>(count);
}

export function scatter(wide: bool, recordBytes: i32, count: i32, planned: bool): bool {
  const weighted = recordBytes == 20;
  if (recordBytes == 8) return scatterAs<f32, u64>(count, planned);
  if (wide) return weighted ? scatterAs<f64, f64>(count, planned) : scatterAs<f64, u32>(count, planned);
  return weighted ? scatterAs<f32, f64>(count, planned) : scatterAs<f32, u32>(count, planned);
}

export function countPairs(recordBytes: i32, records: usize, end: usize, folds: i32): f64 {
  return recordBytes == 8 ? countPairsAs<u64>(records, end, folds) : countPairsAs<u32>(records, end, folds);
}

export function sort(recordBytes: i32, records: usize, end: usize, spare: usize): void {
  if (recordBytes == 20) sortAs<f64>(records, spare, end - records, CELL_ENDS);
  else if (recordBytes == 8) sortAs<u64>(records, spare, end - records, CELL_ENDS);
  else sortAs<u32>(records, spare, end - records, CELL_ENDS);
}

export function gather(weighted: bool, records: usize, end: usize): i32 {
  return weighted ? gatherAs<f64>(records, end) : gatherAs<u32>(records, end);
}

export function findPlaces(recordBytes: i32, records: usize, end: usize, places: usize, fp: f64, tp: f64): f64 {
  if (recordBytes == 20) return findPlacesAs<f64>(records, end, places, fp, tp);
  return recordBytes == 8 ? findPlacesAs<u64>(records, end, places, fp, tp) : findPlacesAs<u32>(records, end, places, fp, tp);
}

export function exchangePlaces(recordBytes: i32, records: usize, end: usize, places: usize, kept: usize, subtracts: bool): void {
  if (recordBytes == 20) exchangePlacesAs<f64>(records, end, places, kept, subtracts);
  else if (recordBytes == 8) exchangePlacesAs<u64>(records, end, places, kept, subtracts);
  else exchangePlacesAs<u32>(records, end, places, kept, subtracts);
}

export function measureChanges(recordBytes: i32, records: usize, end: usize, changes: usize): void {
  if (recordBytes == 20) measureChangesAs<f64>(records, end, changes);
  else if (recordBytes == 8) measureChangesAs<u64>(records, end, changes);
  else measureChangesAs<u32>(records, end, changes);
}

export function countConcordant(weighted: bool, records: usize, end: usize, spare: usize, ranks: usize, folds: usize, scale: f64): void {
  if (weighted) countConcordantAs<f64>(records, end, spare, ranks, folds, scale);
  else countConcordantAs<u32>(records, end, spare, ranks, folds, scale);
}

export function rankTargets(weighted: bool, records: usize, end: usize, ranks: usize, folds: usize, scale: f64, distinct: u32): u32 {
  if (weighted) return rankTargetsAs<f64>(records, end, ranks, folds, scale, distinct);
  return rankTargetsAs<u32>(records, end, ranks, folds, scale, distinct);
}

// These two take the sort module's arguments, so that one class reads the bins of both. Bins here have one layout.
export function rankSum(_layout: i32, bins: usize, count: i32, negativeScale: f64, positiveScale: f64): f64 {
  return rankSumAs<u64, f64, f64>(bins, count, negativeScale, positiveScale);
}

export function cumulate(_layout: i32, bins: usize, count: i32, negative: bool, fpBefore: f64, tpBefore: f64): void {
  cumulateAs<f64, u64, f64>(bins, count, negative, fpBefore, tpBefore);
}
