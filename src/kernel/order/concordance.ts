// XAUC (Zhan et al., 2022), which is Harrell's concordance index without censoring: of the pairs of rows with different
// targets, the share that the predictions order rightly. Equal predictions count half, and a pair weighs the product
// of its rows' weights. No target or prediction may be NaN.
import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { gather } from '../passes.js';
import { scaleFor } from '../scale.js';
import { type Bucket, type Orderer, orderers, sortTagged } from './sort.js';

interface ConcordanceRows {
  targets: FloatArray;
  predictions: FloatArray;
  weights?: FloatArray;
  folds?: Uint16Array;
}

/** Twice the pairs in the right order, and twice all pairs of different targets. Both are times the scale, squared. */
interface Pairs {
  concordant: number;
  comparable: number;
}

/** A leave-out with less than this share of the pairs is counted afresh, since a difference would lose its digits. */
const LEAST_SHARE = 1 / 16;

function findScale(weights: FloatArray | undefined): number {
  let total = 0;
  for (let row = 0; weights && row < weights.length; row++) total += weights[row];
  return scaleFor(total);
}

/** The pairs by the fold of their row with the lower target. */
function countPairs(rows: ConcordanceRows, scale: number, foldCount = 1): Work<Pairs[]> {
  return orderers.lend((orderer) => countOn(orderer, rows, scale, foldCount));
}

/** From FREE on lie each row's rank by target, each row's fold, the tree, and the records. */
function* countOn(orderer: Orderer, given: ConcordanceRows, scale: number, foldCount: number): Work<Pairs[]> {
  const { targets, predictions, weights, folds } = given;
  const { at, wasm } = orderer;
  const rows = targets.length;
  const weighted = weights !== undefined;
  const ranks = at.FREE;
  const foldsAt = folds ? ranks + 4 * rows : 0;
  const tree = 64 * Math.ceil((ranks + (folds ? 6 : 4) * rows) / 64);

  orderer.reserve(tree);
  if (folds) orderer.loader(folds, foldsAt, 2)(0, rows);
  for (const table of [at.FOLD_SUMS, at.FOLD_ERRORS]) orderer.u8.fill(0, table, table + 16 * foldCount);

  let distinct = 0;
  const rank = ({ start, end }: Bucket): void => {
    distinct = wasm.rankTargets(weighted, start, end, ranks, foldsAt, scale, distinct);
  };
  yield* sortTagged(orderer, [{ scores: targets, weights }], rank, { isNumbered: true, free: tree });

  const nodeBytes = weighted ? 128 : 64;
  const treeEnd = tree + nodeBytes * wasm.planTree(tree, distinct, nodeBytes);
  orderer.reserve(treeEnd);
  orderer.f64.fill(0, tree / 8, treeEnd / 8);
  const count = ({ start, end, spare }: Bucket): void =>
    wasm.countConcordant(weighted, start, end, spare, ranks, foldsAt, scale);
  if (distinct > 1)
    yield* sortTagged(orderer, [{ scores: predictions, weights }], count, { isNumbered: true, free: treeEnd });

  const sums = orderer.f64.subarray(at.FOLD_SUMS / 8);
  return Array.from({ length: foldCount }, (_, fold) => ({
    concordant: sums[2 * fold],
    comparable: sums[2 * fold + 1],
  }));
}

function concordantShare({ concordant, comparable }: Pairs): number {
  return Math.max(0, Math.min(1, concordant / comparable));
}

/** NaN if all targets are equal. */
export function* concordance(targets: FloatArray, predictions: FloatArray, weights?: FloatArray): Work<number> {
  const [pairs] = yield* countPairs({ targets, predictions, weights }, findScale(weights));
  return concordantShare(pairs);
}

function pickRows({ targets, predictions, weights }: ConcordanceRows, picked: Uint32Array): ConcordanceRows {
  const pick = (column: FloatArray): FloatArray => gather(column, picked);
  return { targets: pick(targets), predictions: pick(predictions), weights: weights && pick(weights) };
}

/** The rows' numbers, fold after fold, and where each fold's end. */
function orderByFold(folds: Uint16Array, foldCount: number): { order: Uint32Array; ends: Uint32Array } {
  const order = new Uint32Array(folds.length);
  const ends = new Uint32Array(foldCount + 1);
  for (let row = 0; row < folds.length; row++) ends[folds[row] + 1]++;
  for (let fold = 1; fold < foldCount; fold++) ends[fold] += ends[fold - 1];
  for (let row = 0; row < folds.length; row++) order[ends[folds[row]]++] = row;
  return { order, ends };
}

/**
 * The concordance of all rows, and without each fold, in about three times the work of one. The pairs without a fold
 * are all pairs, less those whose lower target is in it, less those whose higher one is, plus those with both.
 */
export function* concordanceWithout(
  targets: FloatArray,
  predictions: FloatArray,
  weights: FloatArray | undefined,
  folds: Uint16Array,
  foldCount: number,
): Work<{ value: number; without: number[] }> {
  const rows = { targets, predictions, weights, folds };
  const scale = findScale(weights);
  const negated = (column: FloatArray): FloatArray => column.map((value) => -value);
  const mirrored = { ...rows, targets: negated(targets), predictions: negated(predictions) };
  const [lower, higher] = [yield* countPairs(rows, scale, foldCount), yield* countPairs(mirrored, scale, foldCount)];
  const bothKinds = (count: (kind: keyof Pairs) => number): Pairs => ({
    concordant: count('concordant'),
    comparable: count('comparable'),
  });
  const all = bothKinds((kind) => lower.reduce((sum, pairs) => sum + pairs[kind], 0));

  const { order, ends } = orderByFold(folds, foldCount);
  const without: number[] = [];
  for (let fold = 0; fold < foldCount; fold++) {
    const [both] = yield* countPairs(pickRows(rows, order.subarray(ends[fold - 1] ?? 0, ends[fold])), scale);
    const left = bothKinds((kind) => all[kind] - lower[fold][kind] - higher[fold][kind] + both[kind]);
    if (left.comparable >= LEAST_SHARE * all.comparable) without.push(concordantShare(left));
    else {
      const outside = order.filter((row) => folds[row] !== fold);
      const others = pickRows(rows, outside);
      without.push(yield* concordance(others.targets, others.predictions, others.weights));
    }
  }
  return { value: concordantShare(all), without };
}
