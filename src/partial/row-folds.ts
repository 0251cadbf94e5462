// Folds where each row is its own unit. A row has no id, so its fold comes from its values and from how many equal
// rows came before it. Any order of the same rows then fills the folds alike. That takes a count of each distinct row,
// so later rows go by their place instead.

import { type FloatArray, filled, type TypedArray } from '../arrays.js';
import { flattenLists } from '../columns/parse/lists.js';
import { objectVector, rowsWhere, slice, type Vector } from '../columns/vector.js';
import { rowFolds, unitFolds } from '../kernel/keys/folds.js';
import type { Rows } from '../state/state.js';
import { drawUniform, mix, toStream } from './draws.js';
import { keepRows } from './read-rows.js';
import type { Recipe } from './recipe.js';
import { isMany, spreadRepeats } from './spread-repeats.js';

/** Up to this many rows, their order does not affect an interval. */
export const ORDERLESS_ROWS = 100_000;

/** How often each distinct row has come. It is no part of a stored partial. */
export interface Census {
  /** By the row's hash. Unset once no more rows are counted. */
  counts?: Map<number, number>;
  rows: number;
  /** Makes later rows hash differently from equal rows that were merged in from a partial. */
  salt: number;
  /** The census that this one continues, and will be added to. */
  earlier?: Census;
}

export function startCensus(earlier?: Census): Census {
  return { counts: !earlier || earlier.counts ? new Map() : undefined, rows: 0, salt: earlier?.salt ?? 0, earlier };
}

/** How many more rows it may count. */
function roomIn({ counts, rows, earlier }: Census): number {
  return counts ? ORDERLESS_ROWS - rows - (earlier?.rows ?? 0) : 0;
}

export function addCensus(into: Census, from: Census): void {
  into.rows += from.rows;
  into.salt ||= from.salt;
  if (!from.counts || into.rows >= ORDERLESS_ROWS) into.counts = undefined;
  const { counts } = into;
  if (counts) for (const [hash, count] of from.counts ?? []) counts.set(hash, count + (counts.get(hash) ?? 0));
}

/** Some 100 MB of counts, which only a plan of many targets reaches. */
const MOST_COUNTS = 2 ** 21;

/** Ends all of a job's censuses once they are too large together. */
export function limitCensuses(censuses: readonly Census[]): void {
  const size = censuses.reduce((sum, { counts }) => sum + (counts?.size ?? 0), 0);
  if (size > MOST_COUNTS) for (const census of censuses) census.counts = undefined;
}

/** Whether the units have no ids, so that their folds are drawn. */
export function hasNamelessUnits({ unit, hasNamelessGroups }: Recipe): boolean {
  return unit === 'rows' || (unit === 'groups' && hasNamelessGroups);
}

export function drawsFolds(recipe: Recipe): boolean {
  return recipe.folds > 1 && hasNamelessUnits(recipe);
}

export function foldsByRow({ folds, unit }: Recipe): boolean {
  return folds > 1 && unit === 'rows';
}

const float = new Float64Array(1);
const words = new Int32Array(float.buffer);

/** Stirs a column's values into each row's two hashes. A number is the same in any type, and −0 is 0. */
function stir(hashes: Int32Array, column: TypedArray, width: number): void {
  for (let row = 0; row < hashes.length / 2; row++) {
    let first = hashes[2 * row];
    let second = hashes[2 * row + 1];
    for (let at = row * width; at < (row + 1) * width; at++) {
      float[0] = (column[at] as number) + 0;
      first = (mix(first ^ words[0]) + second) | 0;
      second = (mix(second ^ words[1]) + mix(first)) | 0;
    }
    hashes[2 * row] = first;
    hashes[2 * row + 1] = second;
  }
}

/** Keys as 32 bits that follow from their text alone. */
function hashKeys(keys: Vector): Float64Array {
  const [low, high] = [0, 1].map((seed) => unitFolds(keys, 2 ** 16, seed));
  return filled(new Float64Array(low.length), (row) => low[row] + high[row] * 2 ** 16);
}

/** The same for a search column, where a list has the sum of its items' hashes. */
function hashSearched(vector: Vector): Float64Array {
  if (vector.store.kind !== 'lists') return hashKeys(vector);
  const { offsets, items } = flattenLists(vector);
  const hashes = hashSearched(items);
  const sumItems = (_: number, row: number): number =>
    hashes.subarray(offsets[row], offsets[row + 1]).reduce((sum, hash) => (sum + hash) % 2 ** 32, 0);
  return new Float64Array(vector.length).map(sumItems);
}

/** Two hashes for each of the first `count` rows, of all that an interval can depend on. */
function hashRows(rows: Rows, by: Vector[], times: FloatArray | undefined, count: number, salt: number): Int32Array {
  const hashes = new Int32Array(2 * count).fill(mix(salt));
  for (const column of [rows.positives, rows.targets, ...rows.scores])
    if (column) stir(hashes, column, column.length / rows.count);
  // Classes are numbered as they come, so their names stand for them.
  const names = rows.truth && hashKeys(objectVector(rows.classes));
  for (const column of [rows.positives ? undefined : rows.truth, ...rows.predicted]) {
    if (column && names)
      stir(
        hashes,
        filled(new Float64Array(count), (row) => names[column[row]]),
        1,
      );
    else if (column) stir(hashes, column, column.length / rows.count);
  }
  for (const column of by) stir(hashes, hashKeys(column), 1);
  for (const vector of rows.search ?? []) stir(hashes, hashSearched(slice(vector, 0, count)), 1);
  const weights = new Float64Array(count).fill(1);
  for (let row = 0; rows.weights && row < count; row++) weights[row] = rows.weights[row] / (times?.[row] ?? 1);
  stir(hashes, weights, 1);
  return hashes;
}

/** The number of each row's first random draw. Equal rows take consecutive draws from one stream. */
function countEqualRows(
  census: Census,
  hashes: Int32Array,
  times: FloatArray | undefined,
  folds: number,
): Float64Array {
  const counts = census.counts as Map<number, number>;
  const starts = new Float64Array(hashes.length / 2);
  for (let row = 0; row < starts.length; row++) {
    const own = times?.[row] ?? 1;
    // A row with many repeats is divided among the folds at once. It shares a stream only with rows of as many repeats.
    const isWhole = isMany(own, folds);
    const stream = toStream(hashes[2 * row] + (isWhole ? own : 0), hashes[2 * row + 1]);
    const before = counts.get(stream) ?? 0;
    counts.set(stream, before + (isWhole ? 2 * folds : own));
    starts[row] = stream + before + (census.earlier?.counts?.get(stream) ?? 0);
  }
  census.rows += starts.length;
  return starts;
}

/** How many independent rows each one stands for. Undefined where that is 1. */
function countTimes(rows: Rows, { weightsCount, evalSampleRate = 1 }: Recipe): FloatArray | undefined {
  const { weights, positives, repeats } = rows;
  if (!weightsCount || !weights) return repeats;
  return Float64Array.from(weights, (weight, row) => Math.round(positives?.[row] ? weight : weight * evalSampleRate));
}

/** Splits each repeated row into one row for each fold that its repeats fall in. */
function spreadRows(rows: Rows, times: FloatArray, starts: Float64Array, { folds, seed, weightsCount }: Recipe): Rows {
  const shares = spreadRepeats(times, starts, folds, seed);
  const weights = rows.weights as FloatArray;
  const weigh = (count: number, share: number): number =>
    count * (weights[shares.rows[share]] / times[shares.rows[share]]);
  // Weights do not add to the count of rows, so a weighted row is counted only by its first share.
  const countOnce = (_: number, share: number): number => (share < rows.count ? (rows.repeats?.[share] ?? 1) : 0);
  return {
    ...keepRows({ ...rows, weights: undefined, repeats: undefined }, shares.rows),
    weights: weights === times ? shares.repeats : shares.repeats.map(weigh),
    repeats: weightsCount ? shares.repeats.map(countOnce) : shares.repeats,
    folds: shares.folds,
  };
}

/** Gives each row a fold. `by` returns the `by` columns of the first n rows, and `first` is the number of the first row. */
export function foldByRow(
  rows: Rows,
  by: (count: number) => Vector[],
  first: number,
  census: Census,
  recipe: Recipe,
): Rows {
  const { folds, seed } = recipe;
  const times = countTimes(rows, recipe);
  const room = roomIn(census);
  const count = Math.min(rows.count, room);
  const counted =
    count > 0 ? countEqualRows(census, hashRows(rows, by(count), times, count, census.salt), times, folds) : [];
  if (count === room) census.counts = undefined;
  if (!times) {
    const own = rowFolds(first, rows.count, folds, seed);
    for (let row = 0; row < count; row++) own[row] = drawUniform(counted[row], seed) * folds;
    return { ...rows, folds: own };
  }
  const starts = new Float64Array(rows.count);
  for (let row = 0, number = first; row < rows.count; number += rows.repeats?.[row] ?? 1, row++)
    starts[row] = row < count ? counted[row] : toStream(mix(number), mix(number ^ mix(number / 2 ** 32 + 1)));
  return spreadRows(rows, times, starts, recipe);
}

/** The same where each run of rows with one code in `groups` is a unit. Its hash is the sum of its rows' hashes. */
export function foldByGroup(
  rows: Rows,
  groups: Uint32Array,
  by: (count: number) => Vector[],
  first: number,
  census: Census,
  { folds, seed }: Recipe,
): Rows {
  const starts = rowsWhere(rows.count + 1, (row) => row === 0 || groups[row] !== groups[row - 1]);
  const room = roomIn(census);
  const count = Math.min(starts.length - 1, room);
  const hashes = new Int32Array(2 * count);
  const ofRows = count > 0 ? hashRows(rows, by(starts[count]), undefined, starts[count], census.salt) : [];
  for (let group = 0; group < count; group++)
    for (let at = 2 * starts[group]; at < 2 * starts[group + 1]; at++) hashes[2 * group + (at % 2)] += ofRows[at];
  const counted = countEqualRows(census, hashes, undefined, folds);
  if (count === room) census.counts = undefined;
  const own = new Uint16Array(rows.count);
  for (let group = 0; group < starts.length - 1; group++) {
    const draw = drawUniform(group < count ? counted[group] : first + starts[group], seed);
    own.fill(draw * folds, starts[group], starts[group + 1]);
  }
  return { ...rows, folds: own };
}

/**
 * A random order of the folds. Every partial starts its draws alike, so shards of like rows would heap them in the
 * same folds. Each one's folds are therefore shuffled as it is merged.
 */
export function shuffleFolds({ folds, seed }: Recipe, rowsSoFar: number): Uint16Array {
  const order = new Uint16Array(folds);
  const stream = toStream(mix(rowsSoFar), mix(rowsSoFar / 2 ** 32 + 1));
  for (let fold = 0; fold < folds; fold++) {
    const other = Math.floor(drawUniform(stream + fold, seed) * (fold + 1));
    order[fold] = order[other];
    order[other] = fold;
  }
  return order;
}
