// Rows of one Arrow array as a vector, be they in a file or in apache-arrow's memory. Numbers and texts are not copied.
import { truncated } from '../../errors.js';
import { joinViews, rebase } from '../../kernel/arrow.js';
import type { Texts } from '../../kernel/keys/column.js';
import { readRecords } from '../nested.js';
import type { PathStep } from '../paths.js';
import { listValues } from '../values.js';
import {
  asFloats,
  NULL,
  nulls,
  numberStore,
  objectVector,
  pick,
  type Store,
  stringStore,
  toVector,
  type Vector,
} from '../vector.js';
import { type ArrowLayout, numbersIn } from './layout.js';

/** One field of one record batch. */
export interface ArrowArray {
  layout: ArrowLayout;
  mayHaveNulls: boolean;
  /** The bit at which its bitmaps begin. */
  firstBit: number;
  /** How many it has. The first is its bitmap of valid rows or, in a union, each row's type. */
  buffers: number;
  bytes(buffer: number, start: number, length: number): Uint8Array;
  /** Those of its children. */
  names: string[];
  child(index: number): ArrowArray;
  dictionary(): Vector;
  /** Of a file, which may be damaged: throws unless it has so many rows, and so many more bytes may be held. */
  check?(rows: number, bytes: number): void;
}

export const tooShort = () => truncated('a column has fewer values than rows');

/** Each bit as 0 or 1. */
function readBits(array: ArrowArray, buffer: number, start: number, count: number): Uint8Array {
  const skipped = (array.firstBit + start) % 8;
  const bytes = array.bytes(buffer, (array.firstBit + start - skipped) / 8, Math.ceil((skipped + count) / 8));
  const words = new Int32Array(2 * bytes.length);
  // The product has each of four bits at the bottom of its own byte.
  for (let at = 0; at < words.length; at++)
    words[at] = (((bytes[at >> 1] >> (4 * (at & 1))) & 15) * 0x204081) & 0x1010101;
  return new Uint8Array(words.buffer, skipped, count);
}

/** Each valid row's own number, and NULL for the others. */
function pickValid(valid: Uint8Array): Int32Array {
  const picks = new Int32Array(valid.length);
  for (let row = 0; row < picks.length; row++) picks[row] = row | (valid[row] - 1);
  return picks;
}

export function evenOffsets(count: number, step: number): Uint32Array {
  const offsets = new Uint32Array(count + 1);
  for (let row = 1; row <= count; row++) offsets[row] = row * step;
  return offsets;
}

/** Where each row's bytes or items start, counted from the first row's, and where those are. */
function readOffsets(array: ArrowArray, size: number, start: number, count: number): [Uint32Array, first: number] {
  return count === 0 ? [new Uint32Array(1), 0] : rebase(array.bytes(1, start * size, (count + 1) * size), size);
}

function readViews(array: ArrowArray, start: number, count: number, valid?: Uint8Array): Texts {
  const read = (buffer: number, from: number, length: number) => array.bytes(2 + buffer, from, length);
  const check = (bytes: number) => array.check?.(0, bytes);
  return joinViews(array.bytes(1, 16 * start, 16 * count), valid, array.buffers - 2, read, check);
}

function readUnion(array: ArrowArray, ids: ArrayLike<number>, isDense: boolean, start: number, count: number): Vector {
  const types = array.bytes(0, start, count);
  const places = isDense ? (numbersIn(array.bytes(1, 4 * start, 4 * count), 'Uint32') as Uint32Array) : undefined;
  const values = new Array<unknown>(count);
  for (const index of array.names.keys()) {
    const rows = [...types.keys()].filter((row) => types[row] === (ids[index] ?? index));
    const entries = rows.map((row) => places?.[row] ?? start + row);
    if (rows.length === 0) continue;
    // A child's entries are used in their order.
    const length = Math.max(0, entries[rows.length - 1] + 1 - entries[0]);
    const own = listValues(decodeArrow(array.child(index), entries[0], length));
    for (const [at, row] of rows.entries()) values[row] = own[entries[at] - entries[0]];
  }
  if (values.includes(undefined)) throw tooShort();
  return objectVector(values);
}

/** Each row's code as a pick. That of a null may be anything. */
function readCodes(codes: ArrayLike<number>, entries: number, valid?: Uint8Array): Int32Array {
  const picks = new Int32Array(codes.length);
  for (let row = 0; row < picks.length; row++) {
    const code = codes[row];
    if (valid && !valid[row]) picks[row] = NULL;
    else if (code >= 0 && code < entries) picks[row] = code;
    else throw truncated('a value is not in its dictionary');
  }
  return picks;
}

function readStore(
  array: ArrowArray,
  start: number,
  length: number,
  path: readonly PathStep[],
  valid?: Uint8Array,
): Store {
  const { layout } = array;
  if (layout.as === 'booleans') return numberStore(readBits(array, 1, start, length), { as: 'boolean' });
  if (!('size' in layout))
    return readRecords(array.names, length, path, (field, rest) =>
      decodeArrow(array.child(field), start, length, rest),
    );
  const { as, size } = layout;
  if (as === 'numbers')
    return numberStore(numbersIn(array.bytes(1, start * size, length * size), layout.type), layout.meaning);
  if (as === 'views') return stringStore(readViews(array, start, length, valid), layout.meaning);
  const isFixed = as === 'fixed' || as === 'fixed lists';
  const [offsets, first] = isFixed
    ? [evenOffsets(length, size), start * size]
    : readOffsets(array, size, start, length);
  const count = isFixed ? length * size : offsets[length];
  if ('meaning' in layout)
    return stringStore({ bytes: array.bytes(isFixed ? 1 : 2, first, count), offsets }, layout.meaning);
  const items = decodeArrow(array.child(0), first, count, as === 'maps' ? [] : path.slice(1));
  return { kind: as === 'maps' ? 'maps' : 'lists', length, offsets, items };
}

/** With a path, only what that leads through is read. */
export function decodeArrow(array: ArrowArray, start: number, count: number, path: readonly PathStep[] = []): Vector {
  const { layout } = array;
  array.check?.(start + count, 4 * count);
  if (layout.as === 'null') return nulls(count);
  if (layout.as === 'union') return readUnion(array, layout.ids, layout.isDense, start, count);
  const bits = array.mayHaveNulls ? readBits(array, 0, start, count) : undefined;
  const valid = bits?.includes(0) ? bits : undefined;
  if (layout.as === 'dictionary') {
    const { type, size } = layout;
    const entries = array.dictionary();
    const stored = numbersIn(array.bytes(1, start * size, count * size), type);
    const codes = size === 8 ? asFloats(stored) : (stored as Int32Array);
    return pick(entries, readCodes(codes, entries.length, valid), valid !== undefined);
  }
  const vector = toVector(readStore(array, start, count, path, valid));
  return valid ? pick(vector, pickValid(valid), true) : vector;
}
