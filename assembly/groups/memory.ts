// What src/kernel/groups.ts has laid out, and the sums that every other file uses. A column that is absent is at 0.

/** A question is six f64: the first four from the caller, and the others about the list that is being read. */
export const QUESTION_BYTES: usize = 48;
export const METRIC = 0;
export const K = 8;
/** The least grade that is relevant. */
export const LEAST = 16;
/** For NDCG, 1 if the gain is exponential. For the AUC, its weight: 0 rows, 1 equal, 2 positives. */
export const CHOICE = 24;
export const RELEVANT_WEIGHT = 32;
/** For NDCG, the discounted gain of the best order. For the AUC, the weight that is not relevant. */
export const OTHER_TOTAL = 40;

/** A cell is its id (slice × folds + fold) and its number of groups, and then a total for each model and question. */
export const CELL_HEAD_BYTES: usize = 16;
/** A total is the sum of weight × value, the sum of weight, and the number of groups that have a value. */
export const TOTAL_BYTES: usize = 40;

export let questions: usize = 0;
export let questionsEnd: usize = 0;
export let models: usize = 0;
export let foldCount: u32 = 0;
/** The least of all the questions' LEAST. A row with at least this grade is marked. */
export let leastMarked: f64 = 0;
/** By cell id: the cell's address, or 0. */
export let cellIndex: usize = 0;
/** By slice: a u32 that is 0 between groups. */
export let sliceCursors: usize = 0;

export function setQuestions(at: usize, count: usize, modelCount: usize, folds: u32, least: f64, index: usize, cursors: usize): void {
  questions = at;
  questionsEnd = at + count * QUESTION_BYTES;
  models = modelCount;
  foldCount = folds;
  leastMarked = least;
  cellIndex = index;
  sliceCursors = cursors;
}

export let rowCount: usize = 0;
/** f64, as are the weights and the scores, which are one model's after another's. */
export let grades: usize = 0;
export let weights: usize = 0;
export let scores: usize = 0;
/** u16. */
export let folds: usize = 0;
/** u8: 1 for a row that is not in slice 0. */
export let apart: usize = 0;
/** u32, one cross after another: the row's slice, or 0 for none. */
export let slices: usize = 0;
export let crosses: usize = 0;

export function setColumns(
  rows: usize, gradesAt: usize, weightsAt: usize, scoresAt: usize, foldsAt: usize, apartAt: usize, slicesAt: usize, crossCount: usize,
): void {
  rowCount = rows;
  grades = gradesAt;
  weights = weightsAt;
  scores = scoresAt;
  folds = foldsAt;
  apart = apartAt;
  slices = slicesAt;
  crosses = crossCount;
}

/** A group's rows by slice, and the slices that it has: u32. */
export let members: usize = 0;
export let groupSlices: usize = 0;
/** A list's rows: u32, the marked ones first. */
export let listRows: usize = 0;
/** Each is 16 bytes for every marked row of a list, and for one more. `gaps` is twice that. */
export let pairs: usize = 0;
export let spare: usize = 0;
export let gaps: usize = 0;

export function setScratch(membersAt: usize, slicesAt: usize, rowsAt: usize, pairsAt: usize, spareAt: usize, gapsAt: usize): void {
  members = membersAt;
  groupSlices = slicesAt;
  listRows = rowsAt;
  pairs = pairsAt;
  spare = spareAt;
  gaps = gapsAt;
}

@inline export function gradeOf(row: usize): f64 {
  return load<f64>(grades + 8 * row);
}

@inline export function weightOf(row: usize): f64 {
  return weights ? load<f64>(weights + 8 * row) : 1;
}

/** A compensated sum is two f64: the rounded sum, and what rounding has lost (Knuth's TwoSum). */
@inline export function addTo(sum: usize, term: f64): void {
  const before = load<f64>(sum);
  const after = before + term;
  const added = after - before;
  store<f64>(sum, after);
  store<f64>(sum, load<f64>(sum, 8) + (before - (after - added) + (term - added)), 8);
}

@inline export function sumAt(sum: usize): f64 {
  return load<f64>(sum) + load<f64>(sum, 8);
}

@inline export function clear(sum: usize): void {
  v128.store(sum, f64x2.splat(0));
}
