// Cells that must be lists: those that `explode` names, and lists of ids.
import { quote } from '../../errors.js';
import { FlawList } from '../flaws.js';
import { spellsMissing } from '../key-text.js';
import { itemsInBrackets } from '../label-matrix.js';
import { toList } from '../lists.js';
import { type ColumnRequest, invalidCell, missingCell } from '../request.js';
import { cellGetter } from '../values.js';
import { floatPrecision, type Lists, NULL, numberStore, objectStore, toVector, type Vector } from '../vector.js';
import { flattenLists, parseLists } from './lists.js';

const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'/g;
/** Outside quotes: an empty item, an object's key, an inner list, or the dots where NumPy has cut a list short. */
const NO_FLAT_LIST = /(^|,)\s*,|"\s*:|[[\]]|\.\.\./;
/** Only NumPy parts bare items by spaces, and those are never words. */
const NUMPY_ITEMS = /^((-?[\d.]+(e[+-]?\d+)?|-?inf|nan|True|False)(\s+|$))+$/;

/** Undefined unless the text is a list in brackets, or a single item that cannot be taken for several. */
function readText(text: string): string[] | undefined {
  if (!/^\[.*\]$|^\{.*\}$/s.test(text)) return /[\s,;|()[\]{}]/.test(text) ? undefined : [text];
  const inner = text.slice(1, -1).trim();
  if (NO_FLAT_LIST.test(inner.replace(QUOTED, '"'))) return undefined;
  return itemsInBrackets(inner, (whole) => !NUMPY_ITEMS.test(whole));
}

/** Lists of the items as they are stored. A single value is a list of one. A missing or unreadable list is empty, and flawed. */
function readLists(vector: Vector, request: ColumnRequest): Vector<Lists> {
  const { store, picks, length, hasNulls } = vector;
  const flaws = new FlawList(length);
  if (store.kind === 'lists') {
    for (let row = 0; hasNulls && row < length; row++)
      if (picks?.[row] === NULL) flaws.add(row, null, () => missingCell(request));
    return { length, store: flattenLists(vector), flaws: flaws.flaws };
  }
  const cellAt = cellGetter(vector);
  const offsets = new Uint32Array(length + 1);
  const items: unknown[] = [];
  for (let row = 0; row < length; row++) {
    const cell = cellAt(row);
    const list = typeof cell === 'string' ? readText(cell.trim()) : (toList(cell) ?? [cell]);
    if (typeof cell === 'object' ? cell === null : spellsMissing(cell))
      flaws.add(row, cell, () => missingCell(request, cell));
    else if (!list) flaws.add(row, cell, () => invalidCell(request, `${quote(cell)} is no list: write it as in JSON`));
    else for (let item = 0; item < list.length; item++) items.push(list.at(item));
    offsets[row + 1] = items.length;
  }
  const all = toVector(objectStore(items, floatPrecision(store)));
  return { length, store: { kind: 'lists', length, offsets, items: all }, flaws: flaws.flaws };
}

/** An item that is to become a row keeps its own flaw. A flawed id is a flaw of its whole list. */
export function parseListCells(vector: Vector, request: ColumnRequest, parseItems: (items: Vector) => Vector): Vector {
  const lists = readLists(vector, request);
  const { store, flaws } = lists;
  if (request.lists === 'exploded') {
    const items = request.lengthOnly
      ? toVector(numberStore(new Uint8Array(store.items.length)))
      : parseItems(store.items);
    return { ...lists, store: { ...store, items } };
  }
  const ids = parseLists(lists, parseItems);
  if (!flaws || !ids.flaws) return { ...ids, flaws: flaws ?? ids.flaws };
  const { codes, list } = ids.flaws;
  const both = codes.map((code, row) => (flaws.codes[row] ? list.length + flaws.codes[row] : code));
  return { ...ids, flaws: { codes: both, list: [...list, ...flaws.list] } };
}
