// Columns of lists: of a slice's keys, such as a film's genres, of a query's ids, or of rows that are yet to be exploded.

import { quote } from '../../errors.js';
import { addToAll } from '../../kernel/passes.js';
import { isArrowVector } from '../arrow-types.js';
import { type Flaw, FlawList, findFlaws, firstFlaw, flawAt, isFlaw } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { inBrackets, isColumn, type List, splitItems, toList } from '../lists.js';
import { type ColumnRequest, invalidCell, missingCell } from '../request.js';
import { cellGetter } from '../values.js';
import type { Lists, Vector } from '../vector.js';
import { floatPrecision, listOffsets, NULL, numberVector, objectVector, pick, slice } from '../vector.js';
import { nullFlaws } from './cells.js';

/** Text is a key as it stands, even if it looks like a list. */
const isList = (cell: unknown): boolean => typeof cell === 'object' && (isColumn(cell) || isArrowVector(cell));

export function holdsLists({ store }: Vector): boolean {
  if (store.kind !== 'objects') return store.kind === 'lists';
  for (let entry = 0; entry < store.length; entry++) if (isList(store.values[entry])) return true;
  return false;
}

function flattenStored({ store: { offsets: starts, items }, picks, length }: Vector<Lists>): Lists {
  if (!picks) {
    const offsets = new Uint32Array(length + 1);
    addToAll(starts.subarray(0, length + 1), -starts[0], offsets, 0);
    return { kind: 'lists', length, offsets, items: slice(items, starts[0], starts[length]) };
  }
  const offsets = listOffsets(length, (row) => (picks[row] === NULL ? 0 : starts[picks[row] + 1] - starts[picks[row]]));
  const places = new Int32Array(offsets[length]);
  for (let row = 0; row < length; row++)
    for (let at = offsets[row]; at < offsets[row + 1]; at++) places[at] = starts[picks[row]] + at - offsets[row];
  return { kind: 'lists', length, offsets, items: pick(items, places) };
}

/** The items of each row, one row after another. `read` gives a cell's items or its flaw, which leaves the row empty. */
export function readLists(vector: Vector, read: (cell: unknown) => List | Flaw): Vector<Lists> {
  const { store, length } = vector;
  if (store.kind === 'lists') {
    const ofNull = read(null);
    return {
      length,
      store: flattenStored(vector as Vector<Lists>),
      flaws: isFlaw(ofNull) ? nullFlaws(vector, ofNull) : undefined,
    };
  }
  const [cellAt, offsets, flaws] = [cellGetter(vector), new Uint32Array(length + 1), new FlawList(length)];
  const items: unknown[] = [];
  for (let row = 0; row < length; row++) {
    const list = read(cellAt(row));
    if (isFlaw(list)) flaws.add(row, list.reason, () => list);
    else for (let item = 0; item < list.length; item++) items.push(list.at(item));
    offsets[row + 1] = items.length;
  }
  return {
    length,
    store: { kind: 'lists', length, offsets, items: objectVector(items, floatPrecision(store)) },
    flaws: flaws.flaws,
  };
}

/** A missing list is empty, and a single value is a list of one. */
export function flattenLists(vector: Vector): Lists {
  const asList = (cell: unknown): List => (isList(cell) ? (toList(cell) as List) : [cell]);
  return readLists(vector, (cell) => asList(cell ?? [])).store;
}

/** The lists with their items parsed. A row has its own flaw or else that of its first flawed item. */
export function parseItems(
  { store, flaws: own, length }: Vector<Lists>,
  parse: (items: Vector) => Vector,
): Vector<Lists> {
  const { flaws, ...items } = parse(store.items);
  const find = (row: number) => flawAt(own, row) ?? firstFlaw(flaws, store.offsets[row], store.offsets[row + 1]);
  return { length, store: { ...store, items }, flaws: flaws ? findFlaws(length, find) : own };
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** Outside quotes: an empty item, an object's key, an inner list, or the dots where NumPy has cut a list short. */
const NO_FLAT_LIST = /(^|,)\s*,|"\s*:|[[\]]|\.\.\./;
/** Only NumPy parts bare items by spaces, and those are never words. */
const NUMPY_ITEMS = /^((-?[\d.]+(e[+-]?\d+)?|-?inf|nan|True|False)(\s+|$))+$/;

/** Undefined unless the text is a list in brackets, or a single item that cannot be taken for several. */
function readText(text: string): string[] | undefined {
  const inner = inBrackets(text);
  if (inner === undefined) return /[\s,;|()[\]{}]/.test(text) ? undefined : [text];
  if (NO_FLAT_LIST.test(inner.replace(QUOTED, '"'))) return undefined;
  return splitItems(inner, (whole) => !NUMPY_ITEMS.test(whole));
}

/** For cells that must be lists: those that `explode` names, and lists of ids. A single value is a list of one. */
export function parseListCells(vector: Vector, request: ColumnRequest, parse: (items: Vector) => Vector): Vector {
  const lists = readLists(vector, (cell) => {
    if (spellsMissing(cell)) return missingCell(request, cell);
    const list = typeof cell === 'string' ? readText(cell.trim()) : (toList(cell) ?? [cell]);
    return list ?? invalidCell(request, `${quote(cell)} is no list: write it as in JSON`);
  });
  if (request.lists === 'ids') return parseItems(lists, parse);
  // An item that is to become a row keeps its own flaw.
  const { store } = lists;
  const items = request.lengthOnly ? numberVector(new Uint8Array(store.items.length)) : parse(store.items);
  return { ...lists, store: { ...store, items } };
}
