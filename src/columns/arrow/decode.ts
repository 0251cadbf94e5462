// Rows of one Arrow array as a vector, be they in a file or in apache-arrow's memory. Numbers and texts are not copied.
import { truncated } from '../../errors.js';
import type { Texts } from '../../kernel/keys/column.js';
import { readRecords } from '../nested.js';
import type { PathStep } from '../paths.js';
import { listValues } from '../values.js';
import {
  BOOLEANS,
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

/** A view is four words: a length, and then a text up to this long, or else its start, its buffer and its offset there. */
const INLINE_BYTES = 12;

export const tooShort = () => truncated('a column has fewer values than rows');

const readWords = (array: ArrowArray, start: number, length: number) =>
  numbersIn(array.bytes(1, start, length), 'Uint32') as Uint32Array;

/** Each bit as 0 or 1. */
function readBits(array: ArrowArray, buffer: number, start: number, count: number): Int32Array {
  const skipped = (array.firstBit + start) % 8;
  const bytes = array.bytes(buffer, (array.firstBit + start - skipped) / 8, Math.ceil((skipped + count) / 8));
  const bits = new Int32Array(count);
  for (let row = 0, bit = skipped; row < count; row++, bit++) bits[row] = (bytes[bit >> 3] >> (bit & 7)) & 1;
  return bits;
}

export function evenOffsets(count: number, step: number): Uint32Array {
  const offsets = new Uint32Array(count + 1);
  for (let row = 1; row <= count; row++) offsets[row] = row * step;
  return offsets;
}

/** Offsets of `size` bytes, counted from the first, and where that one is. */
function readOffsets(array: ArrowArray, size: number, start: number, count: number): [Uint32Array, first: number] {
  const offsets = new Uint32Array(count + 1);
  if (count === 0) return [offsets, 0];
  const words = readWords(array, start * size, (count + 1) * size);
  const first = words[0] + (size === 8 ? 2 ** 32 * words[1] : 0);
  for (let row = 1; row <= count; row++) {
    const offset = (size === 8 ? words[2 * row] + 2 ** 32 * words[2 * row + 1] : words[row]) - first;
    if (offset < offsets[row - 1] || offset >= 2 ** 31) throw truncated('the offsets of a column are impossible');
    offsets[row] = offset;
  }
  return [offsets, first];
}

/** The texts of views, end to end. Of a data buffer, only the span that these rows use is read. */
function readViews(array: ArrowArray, start: number, count: number, valid?: Int32Array): Texts {
  const words = readWords(array, 16 * start, 16 * count);
  const offsets = new Uint32Array(count + 1);
  const spans: { from: number; to: number }[] = [];
  let total = 0;
  for (let row = 0; row < count; row++) {
    const length = valid?.[row] === 0 ? 0 : words[4 * row];
    offsets[row + 1] = total += length;
    if (length <= INLINE_BYTES) continue;
    const [buffer, from] = [2 + words[4 * row + 2], words[4 * row + 3]];
    if (buffer >= array.buffers) throw truncated('a text is in a buffer that is not there');
    spans[buffer] ??= { from, to: 0 };
    spans[buffer].from = Math.min(spans[buffer].from, from);
    spans[buffer].to = Math.max(spans[buffer].to, from + length);
  }
  const held = spans.reduce((sum, { from, to }) => sum + to - from, total);
  array.check?.(0, held);
  const view = ({ buffer, byteOffset, byteLength }: ArrayBufferView) => new DataView(buffer, byteOffset, byteLength);
  const sources = spans.map(({ from, to }, buffer) => view(array.bytes(buffer, from, to - from)));
  const bytes = new Uint8Array(total);
  const [views, target] = [view(words), view(bytes)];
  for (let row = 0, to = 0; row < count; row++) {
    const end = offsets[row + 1];
    const buffer = end - to > INLINE_BYTES ? 2 + words[4 * row + 2] : 0;
    const source = buffer ? sources[buffer] : views;
    let from = buffer ? words[4 * row + 3] - spans[buffer].from : 16 * row + 4;
    for (; to + 4 <= end; to += 4, from += 4) target.setInt32(to, source.getInt32(from, true), true);
    while (to < end) bytes[to++] = source.getUint8(from++);
  }
  return { bytes, offsets };
}

function readUnion(array: ArrowArray, ids: number[], isDense: boolean, start: number, count: number): Vector {
  const types = array.bytes(0, start, count);
  const places = isDense ? readWords(array, 4 * start, 4 * count) : undefined;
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
function readCodes(codes: ArrayLike<number>, step: number, entries: number, valid?: Int32Array): Int32Array {
  const picks = new Int32Array(codes.length / step);
  for (let row = 0; row < picks.length; row++) {
    const code = codes[row * step];
    if (valid?.[row] === 0) picks[row] = NULL;
    else if (code >= 0 && code < entries && (step === 1 || codes[2 * row + 1] === 0)) picks[row] = code;
    else throw truncated('a value is not in its dictionary');
  }
  return picks;
}

function readStore(
  array: ArrowArray,
  start: number,
  length: number,
  path: readonly PathStep[],
  valid?: Int32Array,
): Store {
  const { layout } = array;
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
    // Codes of 64 bits are read as two words, so that no BigInt is made.
    const codes = numbersIn(array.bytes(1, start * size, count * size), size === 8 ? 'Int32' : type) as Int32Array;
    return pick(entries, readCodes(codes, size === 8 ? 2 : 1, entries.length, valid), valid !== undefined);
  }
  const vector =
    layout.as === 'booleans'
      ? { length: count, store: BOOLEANS, picks: readBits(array, 1, start, count) }
      : toVector(readStore(array, start, count, path, valid));
  for (let row = 0; valid && row < count; row++) valid[row] = valid[row] ? row : NULL;
  return valid ? pick(vector, valid, true) : vector;
}
