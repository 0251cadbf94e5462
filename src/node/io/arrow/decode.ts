// A range of rows of one field as a vector ("Arrow Columnar Format").

import { listValues } from '../../../columns/values.js';
import {
  BOOLEANS,
  nulls,
  numberStore,
  objectStore,
  pick,
  type Store,
  stringStore,
  toVector,
  type Vector,
} from '../../../columns/vector.js';
import { joinViews, picksOfCodes, picksOfValid, rebase } from '../../../kernel/parquet/arrow.js';
import type { Texts } from '../../../kernel/parquet/cursor.js';
import { blank, evenOffsets } from '../columnar/arrays.js';
import type { Buffers } from './buffers.js';
import type { ArrowField, FieldLayout } from './schema.js';
import { buffersOf, tooShort } from './stored.js';

export type DictionaryOf = (layout: Extract<FieldLayout, { as: 'dictionary' }>) => Vector;

const INT32 = { type: 'Int32', size: 4 } as const;
const VIEW_BYTES = 16;

/** Offsets of `size` bytes, counted from the first, and where that one is. */
function offsetsOf(
  buffers: Buffers,
  buffer: number,
  size: number,
  start: number,
  count: number,
): [Uint32Array, first: number] {
  if (count === 0) return [new Uint32Array(1), 0];
  const stored = buffers.bytes(buffer, start * size, (count + 1) * size);
  const offsets = blank(Uint32Array, count + 1);
  return [offsets, rebase(stored, size, offsets)];
}

function textsOfViews(
  buffers: Buffers,
  [views, ...data]: number[],
  start: number,
  count: number,
  valid?: Int32Array,
): Texts {
  const stored = buffers.bytes(views, start * VIEW_BYTES, count * VIEW_BYTES);
  const offsets = blank(Uint32Array, count + 1);
  let held = 0;
  const claim = (length: number) => {
    // Each is held in the decoders' memory too.
    held += 2 * length;
    buffers.check(held);
    return length;
  };
  const read = (at: number, from: number, length: number) => buffers.bytes(data[at], from, claim(length));
  const allocate = (length: number) => blank(Uint8Array, claim(length));
  return { bytes: joinViews(stored, valid, { count: data.length, read, allocate }, offsets), offsets };
}

export class ArrowDecoder {
  constructor(
    private readonly buffers: Buffers,
    private readonly dictionaryOf: DictionaryOf,
  ) {}

  decode(field: ArrowField, start: number, count: number): Vector {
    const { buffers } = this;
    const { layout, node } = field;
    const { nodes } = buffers.batch;
    if (!(start + count <= nodes[2 * node])) throw tooShort();
    buffers.check(4 * count);
    if (layout.as === 'null') return nulls(count);
    const own = buffersOf(buffers.batch, field);
    if (layout.as === 'union') return this.union(field, layout, own.slice(layout.isDense ? -2 : -1), start, count);

    // A count of −1 means that the nulls were not counted.
    const mayHaveNulls =
      nodes[2 * node + 1] > 0 || (nodes[2 * node + 1] < 0 && buffers.batch.ranges[2 * own[0] + 1] > 0);
    let valid = mayHaveNulls ? buffers.bits(own[0], start, count) : undefined;
    if (!valid?.includes(0)) valid = undefined;
    if (layout.as === 'dictionary') {
      const entries = this.dictionaryOf(layout);
      const codes = buffers.numbers(own[1], layout, start, count);
      return pick(entries, picksOfCodes(codes, valid, entries.length, blank(Int32Array, count)), valid !== undefined);
    }
    const vector =
      layout.as === 'booleans'
        ? { length: count, store: BOOLEANS, picks: buffers.bits(own[1], start, count) }
        : toVector(this.storeOf(field, own, start, count, valid));
    return valid ? pick(vector, picksOfValid(valid), true) : vector;
  }

  private storeOf(
    { layout, kind, children }: ArrowField,
    own: number[],
    start: number,
    length: number,
    valid: Int32Array | undefined,
  ): Store {
    const { buffers } = this;
    switch (layout.as) {
      case 'numbers':
        return numberStore(buffers.numbers(own[1], layout, start, length), layout.meaning);
      case 'fixed': {
        const bytes = buffers.bytes(own[1], start * layout.size, length * layout.size);
        return stringStore({ bytes, offsets: evenOffsets(length, layout.size) }, layout.meaning);
      }
      case 'strings': {
        const [offsets, first] = offsetsOf(buffers, own[1], layout.size, start, length);
        return stringStore({ bytes: buffers.bytes(own[2], first, offsets[length]), offsets }, layout.meaning);
      }
      case 'views':
        return stringStore(textsOfViews(buffers, own.slice(1), start, length, valid), layout.meaning);
      case 'list': {
        const [offsets, first] = offsetsOf(buffers, own[1], layout.size, start, length);
        return {
          kind: kind === 'map' ? 'maps' : 'lists',
          length,
          offsets,
          items: this.decode(children[0], first, offsets[length]),
        };
      }
      case 'fixed list': {
        const items = this.decode(children[0], start * layout.size, length * layout.size);
        return { kind: 'lists', length, offsets: evenOffsets(length, layout.size), items };
      }
      default: {
        const fields = children.map((child) => this.decode(child, start, length));
        return { kind: 'records', length, names: children.map(({ name }) => name), fields };
      }
    }
  }

  private union(
    { children }: ArrowField,
    { ids }: Extract<FieldLayout, { as: 'union' }>,
    [typeBuffer, offsetBuffer]: number[],
    start: number,
    count: number,
  ): Vector {
    const types = this.buffers.bytes(typeBuffer, start, count);
    const places =
      offsetBuffer === undefined ? undefined : (this.buffers.numbers(offsetBuffer, INT32, start, count) as Int32Array);
    const values = new Array<unknown>(count);
    for (const [index, child] of children.entries()) {
      const rows = [...types.keys()].filter((row) => types[row] === (ids[index] ?? index));
      const entries = rows.map((row) => places?.[row] ?? start + row);
      if (rows.length === 0) continue;
      // A child's entries are used in their order.
      const own = listValues(this.decode(child, entries[0], Math.max(0, entries[rows.length - 1] + 1 - entries[0])));
      for (const [at, row] of rows.entries()) values[row] = own[entries[at] - entries[0]];
    }
    if (values.includes(undefined)) throw tooShort();
    return toVector(objectStore(values));
  }
}
