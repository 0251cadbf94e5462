// The metrics of one list: a group's rows in one slice.
import {
  addTo, CELL_HEAD_BYTES, CHOICE, clear, gradeOf, grades, K, LEAST, leastMarked, listRows, METRIC, models, OTHER_TOTAL,
  pairs, QUESTION_BYTES, questions, questionsEnd, RELEVANT_WEIGHT, rowCount, scores, spare, sumAt, TOTAL_BYTES, weightOf, weights,
} from './memory';
import { firstHit, sumOfDiscounts, sumOfPrecisions } from './places';
import { gapWeight, rank, tieCount } from './rank';
import { sortRows } from './sort';

// In the order of src/kernel/groups.ts.
const enum Metric { Auc, Precision, Recall, Ndcg, AveragePrecision, ReciprocalRank, HitRate }

/** Is added to an AUC's choice of weight. */
const IN_RANKING: f64 = 4;

/** Compensated sums. */
const POSITIVES = memory.data(16, 16);
const NEGATIVES = memory.data(16, 16);
const PAIRS = memory.data(16, 16);

let listCount: usize = 0;
let markedCount: usize = 0;
let lowestGrade: f64 = 0;
let highestGrade: f64 = 0;
/** The weight that the last AUC has in the mean. */
let aucWeight: f64 = 0;

@inline function rowAt(index: usize): usize {
  return load<u32>(listRows + 4 * index);
}

@inline function powerOfTwo(exponent: i32): f64 {
  return reinterpret<f64>(<u64>(1023 + max(-1022, min(1023, exponent))) << 52);
}

/** The power of two that brings a total near 1, so that a product of two weights neither overflows nor vanishes. */
@inline function scaleFor(total: f64): f64 {
  return powerOfTwo(1023 - <i32>(reinterpret<u64>(total) >> 52));
}

/** The weight of the unmarked rows that were retrieved, and that lie below every marked one. */
function retrievedBelow(modelScores: usize): f64 {
  const lowest = load<f64>(spare + 16 * (tieCount - 1));
  let weight: f64 = 0;
  for (let index = markedCount; index < listCount; index++) {
    const score = load<f64>(modelScores + 8 * rowAt(index));
    if (score < lowest && score > -Infinity) weight += weightOf(rowAt(index));
  }
  return weight;
}

/**
 * The share of pairs in the right order, a tied pair counting half. In a ranking, an irrelevant row with a score of
 * −Infinity only pads the list with another model's item, and is left out.
 */
function auc(question: usize, modelScores: usize): f64 {
  const isRanking = load<f64>(question, CHOICE) >= IN_RANKING;
  if (load<f64>(question, OTHER_TOTAL) == 0) return NaN;
  const least = load<f64>(question, LEAST);
  const positiveScale = scaleFor(load<f64>(question, RELEVANT_WEIGHT));
  const negativeScale = scaleFor(load<f64>(question, OTHER_TOTAL));
  clear(POSITIVES);
  clear(NEGATIVES);
  clear(PAIRS);
  let pair = pairs;
  let above: f64 = 0;
  for (let tie: usize = 0; ; tie++) {
    const between = (isRanking && tie == tieCount ? retrievedBelow(modelScores) : gapWeight(2 * tie)) * negativeScale;
    let tied = gapWeight(2 * tie + 1);
    for (const end = tie < tieCount ? <usize>load<u32>(spare + 16 * tie, 8) : 0; pair < end; pair += 16) {
      const row = <usize>load<u32>(pair, 8);
      if (gradeOf(row) >= least) addTo(POSITIVES, weightOf(row) * positiveScale);
      else tied += weightOf(row);
    }
    tied = isRanking && load<f64>(spare + 16 * tie) == -Infinity ? 0 : tied * negativeScale;
    const through = sumAt(POSITIVES);
    addTo(PAIRS, 2 * above * between + (above + through) * tied);
    addTo(NEGATIVES, between + tied);
    above = through;
    if (tie == tieCount) break;
  }
  const choice = load<f64>(question, CHOICE) - (isRanking ? IN_RANKING : 0);
  aucWeight = choice == 1 ? 1 : above / positiveScale + (choice == 0 ? sumAt(NEGATIVES) / negativeScale : 0);
  return min<f64>(1, sumAt(PAIRS) / (2 * above * sumAt(NEGATIVES)));
}

/** Only ratios of gains matter, so huge ones are scaled down before they can overflow. */
function gainOf(grade: f64, exponential: bool): f64 {
  if (!exponential) return highestGrade > powerOfTwo(512) ? grade * powerOfTwo(-512) : grade;
  const excess = highestGrade > 512 ? highestGrade : 0;
  if (grade < 1 && excess == 0) return Math.expm1(grade * Math.LN2);
  const exponent = max<f64>(-1022, grade - excess);
  const whole = floor(exponent);
  const power = powerOfTwo(<i32>whole) * (whole == exponent ? 1 : 1 + Math.expm1((exponent - whole) * Math.LN2));
  return excess == 0 ? power - 1 : power;
}

/** The discounted gain of the marked rows in the order of their grades. */
function idealGain(question: usize): f64 {
  const k = load<f64>(question, K);
  const exponential = load<f64>(question, CHOICE) == 1;
  if (lowestGrade == highestGrade) {
    return gainOf(highestGrade, exponential) * sumOfDiscounts(0, min(k, load<f64>(question, RELEVANT_WEIGHT)));
  }
  sortRows(listRows, markedCount, grades, pairs, spare);
  let sum: f64 = 0;
  let above: f64 = 0;
  for (let pair = pairs, end = pairs + 16 * markedCount; pair < end && above < k && load<f64>(pair) > 0; pair += 16) {
    const rows = weightOf(load<u32>(pair, 8));
    sum += gainOf(load<f64>(pair), exponential) * sumOfDiscounts(above, min(rows, k - above));
    above += rows;
  }
  return sum;
}

function retrievedWeight(modelScores: usize): f64 {
  let weight: f64 = 0;
  for (let index: usize = 0; index < listCount; index++) {
    if (load<f64>(modelScores + 8 * rowAt(index)) > -Infinity) weight += weightOf(rowAt(index));
  }
  return weight;
}

/** A weight counts as that many rows. A score of −Infinity is a row that was not retrieved. */
function topK(metric: Metric, question: usize, modelScores: usize): f64 {
  const k = load<f64>(question, K);
  const least = load<f64>(question, LEAST);
  const exponential = load<f64>(question, CHOICE) == 1;
  let sum: f64 = 0;
  let above: f64 = 0;
  let found: f64 = 0;
  for (let tie: usize = 0, pair = pairs; tie < tieCount; tie++) {
    above += gapWeight(2 * tie);
    if (above >= k || load<f64>(spare + 16 * tie) == -Infinity) break;
    let rows = gapWeight(2 * tie + 1);
    let gain: f64 = 0;
    for (const end = <usize>load<u32>(spare + 16 * tie, 8); pair < end; pair += 16) {
      const row = <usize>load<u32>(pair, 8);
      rows += weightOf(row);
      if (gradeOf(row) >= least) gain += weightOf(row) * (metric == Metric.Ndcg ? gainOf(gradeOf(row), exponential) : 1);
    }
    const shown = min(rows, k - above);
    if (gain > 0) {
      if (metric >= Metric.ReciprocalRank) return firstHit(above, shown, rows, gain, metric == Metric.ReciprocalRank);
      if (metric == Metric.Ndcg) sum += (gain / rows) * sumOfDiscounts(above, shown);
      else if (metric == Metric.AveragePrecision) sum += sumOfPrecisions(above, shown, rows, gain, found);
      else sum += (gain * shown) / rows;
    }
    found += gain;
    above += rows;
  }
  if (metric == Metric.Ndcg) return min<f64>(1, sum / load<f64>(question, OTHER_TOTAL));
  if (metric == Metric.Precision) return sum / (k < Infinity ? k : max<f64>(1, retrievedWeight(modelScores)));
  return sum / load<f64>(question, RELEVANT_WEIGHT);
}

/** Sets the totals of a question that no model changes. */
function prepare(question: usize, unmarkedWeight: f64): void {
  const least = load<f64>(question, LEAST);
  let relevant: f64 = 0;
  let other = unmarkedWeight;
  if (!weights && lowestGrade >= least) {
    relevant = <f64>markedCount;
  } else {
    for (let index: usize = 0; index < markedCount; index++) {
      if (gradeOf(rowAt(index)) >= least) relevant += weightOf(rowAt(index));
      else other += weightOf(rowAt(index));
    }
  }
  store<f64>(question, relevant, RELEVANT_WEIGHT);
  store<f64>(question, relevant > 0 && load<f64>(question, METRIC) == Metric.Ndcg ? idealGain(question) : other, OTHER_TOTAL);
}

/** Adds a list, given as the u32 of its rows, to a cell. */
export function readList(rows: usize, count: usize, cell: usize): void {
  store<f64>(cell, load<f64>(cell, 8) + 1, 8);
  // Each row is written at both ends of the free space, and only one end moves on.
  let front = listRows;
  let back = listRows + 4 * count - 4;
  for (let at = rows, end = rows + 4 * count; at < end; at += 4) {
    const row = load<u32>(at);
    const marked = <usize>(gradeOf(row) >= leastMarked) << 2;
    store<u32>(front, row);
    store<u32>(back, row);
    front += marked;
    back -= marked ^ 4;
  }
  if (front == listRows) return;
  listCount = count;
  markedCount = (front - listRows) >> 2;

  lowestGrade = highestGrade = gradeOf(rowAt(0));
  for (let index: usize = 1; index < markedCount; index++) {
    const grade = f64x2.splat(gradeOf(rowAt(index)));
    lowestGrade = f64x2.extract_lane(f64x2.pmin(grade, f64x2.splat(lowestGrade)), 0);
    highestGrade = f64x2.extract_lane(f64x2.pmax(grade, f64x2.splat(highestGrade)), 0);
  }
  let unmarkedWeight = weights ? 0 : <f64>(count - markedCount);
  if (weights) for (let index = markedCount; index < count; index++) unmarkedWeight += weightOf(rowAt(index));
  for (let question = questions; question < questionsEnd; question += QUESTION_BYTES) prepare(question, unmarkedWeight);

  let total = cell + CELL_HEAD_BYTES;
  for (let model: usize = 0; model < models; model++) {
    const modelScores = scores + 8 * rowCount * model;
    rank(markedCount, count, modelScores);
    for (let question = questions; question < questionsEnd; question += QUESTION_BYTES, total += TOTAL_BYTES) {
      if (load<f64>(question, RELEVANT_WEIGHT) == 0) continue;
      const metric = <Metric>(<i32>load<f64>(question, METRIC));
      const value = metric == Metric.Auc ? auc(question, modelScores) : topK(metric, question, modelScores);
      if (value != value) continue;
      const weight = metric == Metric.Auc ? aucWeight : 1;
      addTo(total, weight * value);
      addTo(total + 16, weight);
      store<f64>(total, load<f64>(total, 32) + 1, 32);
    }
  }
}
