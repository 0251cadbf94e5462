// Thrift's compact protocol (thrift-compact-protocol.md in apache/thrift), in which Parquet writes its metadata. Most of
// a footer is about columns that a job does not use, so this reader makes nothing of the fields that it passes over.
import { truncated } from '../../../errors.js';
import { measureValue } from '../../../kernel/parquet/thrift.js';

const [STOP, TRUE, FALSE, BYTE, I16, I32, I64] = Array(7).keys();
const STRUCT = 12;

export const damaged = () => truncated('its Parquet metadata cannot be decoded');

export class Thrift {
  at = 0;
  /** That of the next value. */
  type = STRUCT;

  constructor(readonly bytes: Uint8Array) {}

  /** Moves on, and gives where it was. */
  pass(length: number): number {
    if (length > this.bytes.length - this.at) throw truncated('its Parquet metadata points past its own end');
    this.at += length;
    return this.at - length;
  }

  byte(): number {
    return this.bytes[this.at < this.bytes.length ? this.at++ : this.pass(1)];
  }

  varint(): number {
    for (let value = 0, scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw damaged();
  }

  signed(): number {
    const zigzag = this.varint();
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }
}

/** Reads the next value. */
type Reader<Value> = (thrift: Thrift) => Value;

/** Passes over a value, and gives its place. */
function skip(thrift: Thrift): number {
  const length = measureValue(thrift.bytes, thrift.at, thrift.type);
  if (length < 0) throw damaged();
  return thrift.pass(length);
}

/** Passes over a value, and gives a way to read it later. */
export function later<Value>(read: Reader<Value>): Reader<() => Value> {
  return (thrift) => {
    const { type } = thrift;
    const at = skip(thrift);
    return () => {
      thrift.at = at;
      thrift.type = type;
      return read(thrift);
    };
  };
}

/** An integer, or a boolean as 1 or 0. */
export function integer(thrift: Thrift): number {
  const { type } = thrift;
  if (type === TRUE || type === FALSE) return Number(type === TRUE);
  if (type !== BYTE && type !== I16 && type !== I32 && type !== I64) throw damaged();
  return type === BYTE ? thrift.byte() : thrift.signed();
}

export function binary(thrift: Thrift): Buffer {
  const { buffer, byteOffset } = thrift.bytes;
  const length = thrift.varint();
  return Buffer.from(buffer, byteOffset + thrift.pass(length), length);
}

export const text = (thrift: Thrift): string => binary(thrift).toString();

export function list<Item>(read: Reader<Item>): Reader<Item[]> {
  return (thrift) => {
    const header = thrift.byte();
    const items: Item[] = [];
    for (const length = header >> 4 === 15 ? thrift.varint() : header >> 4; items.length < length; ) {
      // In a list, a boolean has a byte of its own. So every item moves on, and a damaged length soon meets the end.
      thrift.type = Math.max(header & 15, BYTE);
      items.push(read(thrift));
    }
    return items;
  };
}

/** A struct's fields by name: the id of an integer, or another value's id and reader. */
type Fields = Record<string, number | [id: number, read: Reader<unknown>]>;
type Values<Own> = { [Name in keyof Own]?: Own[Name] extends [number, Reader<infer Value>] ? Value : number };

/** Reads the named fields of a struct. The `counts` must be there, and must not be negative. */
export function struct<Counts extends Record<string, number>, Others extends Fields>(counts: Counts, others: Others) {
  const required = Object.keys(counts);
  const names: string[] = [];
  const readers: Reader<unknown>[] = [];
  for (const [name, field] of Object.entries<Fields[string]>({ ...counts, ...others })) {
    const [id, read] = typeof field === 'number' ? [field, integer] : field;
    [names[id], readers[id]] = [name, read];
  }
  return (thrift: Thrift): Record<keyof Counts, number> & Values<Others> => {
    const values: Record<string, unknown> = {};
    if (thrift.type !== STRUCT) throw damaged();
    // A field's header has the step of its id above its type. Without a step, the id follows.
    for (let id = 0, header = thrift.byte(); (header & 15) !== STOP; header = thrift.byte()) {
      id = header >> 4 ? id + (header >> 4) : thrift.signed();
      thrift.type = header & 15;
      if (readers[id]) values[names[id]] = readers[id](thrift);
      else skip(thrift);
    }
    for (const name of required)
      if (!Number.isSafeInteger(values[name]) || (values[name] as number) < 0) throw damaged();
    return values as never;
  };
}
