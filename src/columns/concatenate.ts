// Puts parsed vectors end to end, each in any form, without making a string or a BigInt for each row.

import { arrayLike, isBigIntArray, isFloatArray, type TypedArray } from '../arrays.js';
import { addToAll, asWords } from '../kernel/keys/arrays.js';
import { joinTexts, spellKeys } from '../kernel/keys/packed.js';
import { numberRows } from './distinct.js';
import type { Flaws } from './flaws.js';
import { keyAt } from './keys.js';
import { flattenLists } from './parse/lists.js';
import {
  asCodes,
  asPicks,
  countUp,
  floatPrecision,
  type Numbers,
  objectStore,
  rowNumbers,
  type Strings,
  stringStore,
  textVector,
  toVector,
  type Vector,
} from './vector.js';

const arrayKind = (run: TypedArray): string => run[Symbol.toStringTag];

/** Integers of up to 32 bits as 64-bit ones. */
function widen(run: TypedArray): BigInt64Array {
  const [narrow, wide] = [new Int32Array(run as Int32Array), new BigInt64Array(run.length)];
  const words = asWords(wide);
  for (let row = 0; row < narrow.length; row++) {
    words[2 * row] = narrow[row];
    words[2 * row + 1] = narrow[row] >> 31;
  }
  return wide;
}

/** Undefined where no typed array holds them all. */
export function joinArrays(runs: TypedArray[]): TypedArray | undefined {
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const wider = runs.filter((run) => arrayKind(run) !== 'Uint8Array');
  const isAll = (...kinds: string[]) => wider.every((run) => kinds.includes(arrayKind(run)));
  const widest = wider.find(isBigIntArray) ?? wider[0] ?? runs[0];
  const isWide = isBigIntArray(widest);
  if (isWide && !isAll('BigUint64Array') && !isAll('BigInt64Array', 'Int32Array')) return undefined;
  const joined = isWide || isAll(arrayKind(widest)) ? arrayLike(widest, length) : new Float64Array(length);
  let at = 0;
  for (const run of runs) {
    joined.set((isWide && !isBigIntArray(run) ? widen(run) : run) as never, at);
    at += run.length;
  }
  return joined;
}

/** Each row's precision, where the runs are floats that differ in it. */
function joinPrecisions(runs: readonly Vector<Numbers>[]): Uint8Array | undefined {
  const first = floatPrecision(runs[0].store);
  if (!runs.every(({ store }) => isFloatArray(store.values))) return undefined;
  if (runs.every(({ store }) => !store.precisions && floatPrecision(store) === first)) return undefined;
  const rowPrecisions = ({ store, picks, length }: Vector<Numbers>): Uint8Array => {
    const { precisions } = store;
    if (!precisions) return new Uint8Array(length).fill(floatPrecision(store));
    return picks ? Uint8Array.from(picks, (entry) => precisions[entry]) : precisions;
  };
  return joinArrays(runs.map(rowPrecisions)) as Uint8Array;
}

function joinNumbers(runs: readonly Vector<Numbers>[], length: number): Vector | undefined {
  const values = joinArrays(runs.map((run) => rowNumbers(run)));
  return values && toVector({ ...runs[0].store, length, values, precisions: joinPrecisions(runs) });
}

/** Each store is copied once, however many runs point into it. */
function joinStrings(given: readonly Vector[], length: number): Vector {
  const runs = given.map((run) =>
    run.store.kind === 'strings' ? run : textVector(spellKeys(run)),
  ) as Vector<Strings>[];
  if (runs.every(({ picks }) => !picks)) return textVector(joinTexts(runs.map(({ store }) => store)));
  const starts = new Map<Strings, number>();
  const codes = new Uint32Array(length);
  let [entries, at] = [0, 0];
  for (const run of runs) {
    const start = starts.get(run.store) ?? entries;
    if (!starts.has(run.store)) entries += run.store.length;
    starts.set(run.store, start);
    addToAll(asCodes(run.picks ?? countUp(run.length)), start, codes, at);
    at += run.length;
  }
  const store = starts.size === 1 ? runs[0].store : stringStore(joinTexts([...starts.keys()]));
  return { length, store, picks: asPicks(codes) };
}

/** Keeps only the values that rows hold, once for each run. */
function joinValues(runs: readonly Vector[], length: number): Vector {
  const values: unknown[] = [];
  const joined = new Uint32Array(length);
  let at = 0;
  for (const run of runs) {
    const { codes, firstRows } = numberRows(run);
    addToAll(codes, values.length, joined, at);
    for (const row of firstRows) values.push(keyAt(run, row) ?? null);
    at += run.length;
  }
  return { length, store: objectStore(values), picks: asPicks(joined) };
}

function joinFlaws(runs: readonly Vector[], length: number): Flaws | undefined {
  if (runs.every(({ flaws }) => !flaws)) return undefined;
  const joined: Flaws = { codes: new Uint32Array(length), list: [] };
  let start = 0;
  for (const run of runs) {
    const { codes = [], list = [] } = run.flaws ?? {};
    for (let row = 0; row < codes.length; row++)
      if (codes[row] > 0) joined.codes[start + row] = joined.list.length + codes[row];
    for (const flaw of list) joined.list.push(flaw);
    start += run.length;
  }
  return joined;
}

/** A run of single values becomes lists of one. */
function joinLists(runs: readonly Vector[], length: number): Vector {
  const lists = runs.map((run) =>
    run.store.kind === 'lists'
      ? flattenLists(run)
      : { offsets: asCodes(countUp(run.length + 1)), items: { ...run, flaws: undefined } },
  );
  const offsets = new Uint32Array(length + 1);
  let at = 0;
  for (const own of lists) {
    addToAll(own.offsets, offsets[at], offsets, at);
    at += own.offsets.length - 1;
  }
  return toVector({ kind: 'lists', length, offsets, items: concatenate(lists.map(({ items }) => items)) });
}

export function concatenate(runs: readonly Vector[]): Vector {
  if (runs.length === 1) return runs[0];
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const kinds = new Set(runs.map(({ store }) => store.kind));
  const joined = kinds.has('lists')
    ? joinLists(runs, length)
    : kinds.has('strings')
      ? joinStrings(runs, length)
      : (!kinds.has('objects') && joinNumbers(runs as Vector<Numbers>[], length)) || joinValues(runs, length);
  return { ...joined, flaws: joinFlaws(runs, length), isRespelled: runs.some((run) => run.isRespelled) };
}
