// Columns of lists of keys, such as a film's genres.
import { isArrowVector } from '../arrow-types.js';
import { type List, toList } from '../lists.js';
import { listValues } from '../values.js';
import { type Lists, NULL, objectStore, pick, slice, toVector, type Vector } from '../vector.js';

/** Text is a key as it stands, even if it looks like a list. */
const isList = (cell: unknown): boolean => Array.isArray(cell) || ArrayBuffer.isView(cell) || isArrowVector(cell);

export function holdsLists({ store }: Vector): boolean {
  return store.kind === 'lists' || (store.kind === 'objects' && store.values.some(isList));
}

function flattenStored({ store: { offsets: starts, items }, picks, length }: Vector<Lists>): Lists {
  const offsets = new Uint32Array(length + 1);
  for (let row = 0; row < length; row++) {
    const entry = picks ? picks[row] : row;
    offsets[row + 1] = offsets[row] + (entry === NULL ? 0 : starts[entry + 1] - starts[entry]);
  }
  if (!picks) return { kind: 'lists', length, offsets, items: slice(items, starts[0], starts[length]) };
  const places = new Int32Array(offsets[length]);
  for (let row = 0; row < length; row++)
    for (let at = offsets[row]; at < offsets[row + 1]; at++) places[at] = starts[picks[row]] + at - offsets[row];
  return { kind: 'lists', length, offsets, items: pick(items, places) };
}

/** The items of each row, one row after another. A missing list is empty, and a single value is a list of one. */
export function flattenLists(vector: Vector): Lists {
  const { store, length } = vector;
  if (store.kind === 'lists') return flattenStored(vector as Vector<Lists>);
  const offsets = new Uint32Array(length + 1);
  const items: unknown[] = [];
  for (const [row, cell] of listValues(vector).entries()) {
    const list = isList(cell) ? (toList(cell) as List) : cell === null || cell === undefined ? [] : [cell];
    for (let item = 0; item < list.length; item++) items.push(list.at(item));
    offsets[row + 1] = items.length;
  }
  return { kind: 'lists', length, offsets, items: toVector(objectStore(items)) };
}

/** Lists of parsed items. A row has the flaw of its first flawed item. */
export function parseLists(vector: Vector, parseItems: (items: Vector) => Vector): Vector {
  const lists = flattenLists(vector);
  const { flaws, ...items } = parseItems(lists.items);
  const { offsets, length } = lists;
  const firstFlaw = (_: number, row: number): number =>
    flaws?.codes.subarray(offsets[row], offsets[row + 1]).find(Boolean) ?? 0;
  return {
    length,
    store: { ...lists, items },
    flaws: flaws && { ...flaws, codes: new Uint32Array(length).map(firstFlaw) },
  };
}
