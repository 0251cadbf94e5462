// Columns of lists of keys, such as a film's genres.
import { isArrowVector } from '../arrow-types.js';
import { type List, listOf } from '../lists.js';
import { valuesOf } from '../values.js';
import { type Lists, NULL, objectsOf, pick, type Vector, vectorOf } from '../vector.js';

/** Text is a key as it stands, even if it looks like a list. */
const isList = (cell: unknown): boolean => Array.isArray(cell) || ArrayBuffer.isView(cell) || isArrowVector(cell);

export function holdsLists({ store }: Vector): boolean {
  return store.kind === 'lists' || (store.kind === 'objects' && store.values.some(isList));
}

/** The items of each row, one row after another. A missing list is empty, and a single value is a list of one. */
export function flattenLists(vector: Vector): Lists {
  const { store, picks, length } = vector;
  const offsets = new Uint32Array(length + 1);
  const items: unknown[] = [];
  const cells = store.kind === 'lists' ? [] : valuesOf(vector);
  for (let row = 0; row < length; row++) {
    const [entry, cell] = [picks ? picks[row] : row, cells[row]];
    if (store.kind === 'lists' && entry !== NULL) {
      for (let item = store.offsets[entry]; item < store.offsets[entry + 1]; item++) items.push(item);
    } else if (cell !== null && cell !== undefined) {
      const list = isList(cell) ? (listOf(cell) as List) : [cell];
      for (let item = 0; item < list.length; item++) items.push(list.at(item));
    }
    offsets[row + 1] = items.length;
  }
  const all =
    store.kind === 'lists' ? pick(store.items, Int32Array.from(items as number[])) : vectorOf(objectsOf(items));
  return { kind: 'lists', length, offsets, items: all };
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
