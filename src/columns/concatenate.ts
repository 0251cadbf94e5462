// Puts parsed vectors end to end, each in any form, without making a string or a BigInt for each row.
import { arrayLike, isBigIntArray, isBytes, isFloatArray, type TypedArray } from '../arrays.js';
import { joinTexts, spellKeys } from '../kernel/keys/packed.js';
import { addToAll, gather } from '../kernel/passes.js';
import { numberRows } from './distinct.js';
import type { Flaw, Flaws } from './flaws.js';
import { keyAt } from './keys.js';
import { flattenLists } from './parse/lists.js';
import type { Numbers, Objects, Store, Strings, Vector } from './vector.js';
import {
  countUp,
  floatPrecision,
  objectStore,
  objectVector,
  pick,
  rowNumbers,
  stringStore,
  textVector,
  toVector,
} from './vector.js';

/** Undefined where no typed array holds them all. */
export function joinArrays(runs: readonly TypedArray[]): TypedArray | undefined {
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const widest = runs.find((run) => !isBytes(run)) ?? runs[0];
  const takesBytes = !isBigIntArray(widest) && widest.BYTES_PER_ELEMENT > 1;
  const areAlike = runs.every(
    (run) => run.constructor.name === widest.constructor.name || (takesBytes && isBytes(run)),
  );
  if (!areAlike && runs.some(isBigIntArray)) return undefined;
  const joined = areAlike ? arrayLike(widest, length) : new Float64Array(length);
  let at = 0;
  for (const run of runs) {
    joined.set(run as never, at);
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
    return picks ? gather(precisions, picks) : precisions;
  };
  return joinArrays(runs.map(rowPrecisions)) as Uint8Array;
}

function joinNumbers(runs: readonly Vector<Numbers>[], length: number): Vector | undefined {
  const values = joinArrays(runs.map((run) => rowNumbers(run)));
  return (
    values && toVector({ ...runs[0].store, length, values, isDictionary: false, precisions: joinPrecisions(runs) })
  );
}

/** Each store is copied once, however many runs point into it. */
function joinKeys<Kind extends Store>(
  runs: readonly Vector<Kind>[],
  length: number,
  joinStores: (stores: Kind[]) => Store,
): Vector {
  if (runs.every(({ picks }) => !picks)) return toVector(joinStores(runs.map(({ store }) => store)));
  const starts = new Map<Kind, number>();
  const picks = new Int32Array(length);
  let [entries, at] = [0, 0];
  for (const run of runs) {
    const start = starts.get(run.store) ?? entries;
    if (!starts.has(run.store)) entries += run.store.length;
    starts.set(run.store, start);
    addToAll(run.picks ?? countUp(run.length), start, picks, at);
    at += run.length;
  }
  return { length, store: starts.size === 1 ? runs[0].store : joinStores([...starts.keys()]), picks };
}

function asText(run: Vector): Vector<Strings> {
  return run.store.kind === 'strings' ? (run as Vector<Strings>) : textVector(spellKeys(run));
}

/** With only the values that rows hold. */
function asObjects(run: Vector): Vector<Objects> {
  const { codes, firstRows } = numberRows(run);
  return pick(objectVector(Array.from(firstRows, (row) => keyAt(run, row) ?? null)), codes);
}

/** A run of single values becomes lists of one. */
function joinLists(runs: readonly Vector[], length: number): Vector {
  const lists = runs.map((run) =>
    run.store.kind === 'lists'
      ? flattenLists(run)
      : { offsets: countUp(run.length + 1), items: { ...run, flaws: undefined } },
  );
  const offsets = new Uint32Array(length + 1);
  let at = 0;
  for (const own of lists) {
    addToAll(own.offsets, offsets[at], offsets, at);
    at += own.offsets.length - 1;
  }
  return toVector({ kind: 'lists', length, offsets, items: concatenate(lists.map(({ items }) => items)) });
}

function joinFlaws(runs: readonly Vector[]): Flaws | undefined {
  if (runs.every(({ flaws }) => !flaws)) return undefined;
  const list: Flaw[] = [];
  const codes = runs.map(({ length, flaws }) => {
    const renumbered = flaws && new Uint32Array([0, ...flaws.list.map((flaw) => list.push(flaw))]);
    return renumbered ? gather(renumbered, flaws.codes) : new Uint32Array(length);
  });
  return { codes: joinArrays(codes) as Uint32Array, list };
}

function joinRuns(runs: readonly Vector[]): Vector {
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const kinds = new Set(runs.map(({ store }) => store.kind));
  if (kinds.has('lists')) return joinLists(runs, length);
  if (kinds.has('objects') && !kinds.has('strings'))
    return joinKeys(runs.map(asObjects), length, (stores) => objectStore(stores.flatMap(({ values }) => values)));
  const numbers = kinds.has('strings') ? undefined : joinNumbers(runs as Vector<Numbers>[], length);
  return numbers ?? joinKeys(runs.map(asText), length, (stores) => stringStore(joinTexts(stores)));
}

export function concatenate(runs: readonly Vector[]): Vector {
  if (runs.length === 1) return runs[0];
  return { ...joinRuns(runs), flaws: joinFlaws(runs), isRespelled: runs.some((run) => run.isRespelled) };
}
