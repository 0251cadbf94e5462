// Folds where each row is its own unit. A row has no id, so its fold comes from its values and from how many equal
// rows came before it. Any order of the same rows then fills the folds alike. That takes a count of each distinct row,
// so later rows go by their place instead.

import { type FloatArray, filled, type TypedArray } from '../arrays.js';
import { flattenLists } from '../columns/parse/lists.js';
import type { TargetColumns } from '../columns/types.js';
import { objectVector, pick, rowsWhere, slice, type Vector } from '../columns/vector.js';
import { rowFolds, unitFolds } from '../kernel/keys/folds.js';
import { gather } from '../kernel/passes.js';
import { keepRows } from '../state/rows.js';
import type { Rows } from '../state/state.js';
import { drawUniform, isMany, mix, spreadRepeats, toStream } from './draws.js';
import { isList } from './listed.js';
import type { Recipe } from './recipe.js';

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
function stir(hashes: Int32Array, column: TypedArray, width = 1): void {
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

/** The same, where a list has the sum of its items' hashes, which does not depend on their order. */
function hashColumn(column: Vector): Float64Array {
  if (!isList(column)) return hashKeys(column);
  const { offsets, items } = flattenLists(column);
  const hashes = hashKeys(items);
  const sumItems = (row: number): number =>
    hashes.subarray(offsets[row], offsets[row + 1]).reduce((sum, hash) => (sum + hash) % 2 ** 32, 0);
  return filled(new Float64Array(column.length), sumItems);
}

/** Two hashes for each of the first `count` rows, of all that an interval can depend on. */
function hashRows(rows: Rows, { by }: TargetColumns, count: number, salt: number, times?: FloatArray): Int32Array {
  const hashes = new Int32Array(2 * count).fill(mix(salt));
  for (const column of [rows.positives, rows.targets, ...rows.scores])
    if (column) stir(hashes, column, column.length / rows.count);
  // Classes are numbered as they come, so their names stand for them.
  const names = rows.truth && hashKeys(objectVector(rows.classes));
  for (const column of [rows.positives ? undefined : rows.truth, ...rows.predicted]) {
    if (column && names) stir(hashes, gather(names, column.subarray(0, count) as Uint32Array));
    else if (column) stir(hashes, column, column.length / rows.count);
  }
  for (const name of Object.keys(by).sort())
    stir(
      hashes,
      hashColumn(rows.origins ? pick(by[name], rows.origins.subarray(0, count)) : slice(by[name], 0, count)),
    );
  for (const searched of rows.search ?? []) stir(hashes, hashColumn(slice(searched, 0, count)));
  const weights = filled(new Float64Array(count), (row) =>
    rows.weights ? rows.weights[row] / (times?.[row] ?? 1) : 1,
  );
  stir(hashes, weights);
  return hashes;
}

/**
 * Counts the first of some units, as far as the census has room, and returns the number of each one's first draw. Equal
 * units take consecutive draws from one stream. `hash` gives two hashes for each of the first n units.
 */
function countUnits(
  census: Census,
  units: number,
  hash: (count: number) => Int32Array,
  folds: number,
  times?: FloatArray,
): Float64Array {
  const { counts, earlier } = census;
  const room = ORDERLESS_ROWS - census.rows - (earlier?.rows ?? 0);
  if (units >= room) census.counts = undefined;
  if (!counts || room <= 0) return new Float64Array(0);
  const hashes = hash(Math.min(units, room));
  const starts = new Float64Array(hashes.length / 2);
  for (let row = 0; row < starts.length; row++) {
    const own = times?.[row] ?? 1;
    // A row with many repeats is divided among the folds at once. It shares a stream only with rows of as many repeats.
    const isWhole = isMany(own, folds);
    const stream = toStream(hashes[2 * row] + (isWhole ? own : 0), hashes[2 * row + 1]);
    const before = counts.get(stream) ?? 0;
    counts.set(stream, before + (isWhole ? 2 * folds : own));
    starts[row] = stream + before + (earlier?.counts?.get(stream) ?? 0);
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

function foldByRow(rows: Rows, columns: TargetColumns, first: number, census: Census, recipe: Recipe): Rows {
  const { folds, seed } = recipe;
  const times = countTimes(rows, recipe);
  const hash = (count: number): Int32Array => hashRows(rows, columns, count, census.salt, times);
  const counted = countUnits(census, rows.count, hash, folds, times);
  if (!times) {
    const own = rowFolds(first, rows.count, folds, seed);
    for (let row = 0; row < counted.length; row++) own[row] = drawUniform(counted[row], seed) * folds;
    return { ...rows, folds: own };
  }
  const starts = new Float64Array(rows.count);
  for (let row = 0, number = first; row < rows.count; number += rows.repeats?.[row] ?? 1, row++)
    starts[row] = row < counted.length ? counted[row] : toStream(mix(number), mix(number ^ mix(number / 2 ** 32 + 1)));
  return spreadRows(rows, times, starts, recipe);
}

/** Each run of rows in one group is a unit. Its hash is the sum of its rows' hashes. */
function foldByGroup(rows: Rows, columns: TargetColumns, first: number, census: Census, { folds, seed }: Recipe): Rows {
  const picks = columns.groups?.picks as Int32Array;
  const groups = rows.origins ? gather(picks, rows.origins) : picks;
  const starts = rowsWhere(rows.count + 1, (row) => row === 0 || groups[row] !== groups[row - 1]);
  const hashGroups = (count: number): Int32Array => {
    const [hashes, ofRows] = [new Int32Array(2 * count), hashRows(rows, columns, starts[count], census.salt)];
    for (let group = 0; group < count; group++)
      for (let at = 2 * starts[group]; at < 2 * starts[group + 1]; at++) hashes[2 * group + (at % 2)] += ofRows[at];
    return hashes;
  };
  const counted = countUnits(census, starts.length - 1, hashGroups, folds);
  const own = new Uint16Array(rows.count);
  for (let group = 0; group < starts.length - 1; group++)
    own.fill(drawUniform(counted[group] ?? first + starts[group], seed) * folds, starts[group], starts[group + 1]);
  return { ...rows, folds: own };
}

/** Gives each row a fold, where the units have no ids. `first` is the number of the first row. */
export function drawFolds(rows: Rows, columns: TargetColumns, first: number, census: Census, recipe: Recipe): Rows {
  return (foldsByRow(recipe) ? foldByRow : foldByGroup)(rows, columns, first, census, recipe);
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
