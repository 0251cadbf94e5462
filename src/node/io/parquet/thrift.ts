// Thrift's compact protocol (thrift-compact-protocol.md in apache/thrift), in which Parquet writes its metadata. Most of
// a footer is about columns that a job does not use, so this reader makes nothing of the fields that it passes over.
import { truncated } from '../../../errors.js';

const [STOP, TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT] = Array(13).keys();
const MAX_DEPTH = 32;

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
  return thrift.pass(findEnd(thrift.bytes, thrift.at, thrift.type, 0) - thrift.at);
}

/** Passes over a value, and gives a way to read it later. */
export function later<Value>(read: Reader<Value>): Reader<() => Value> {
  return (thrift) => {
    const [type, at] = [thrift.type, skip(thrift)];
    return () => read(Object.assign(thrift, { type, at }));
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
      thrift.type = readItemType(header);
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

/**
 * Where a value ends, which is past the bytes if they are too few. Most of a footer goes through here. It calls no
 * method of the reader, since V8 would then compile them all into it, which takes longer than reading most footers.
 */
function findEnd(bytes: Uint8Array, start: number, type: number, depth: number): number {
  if (depth > MAX_DEPTH || type === STOP || type === MAP || type > STRUCT) throw damaged();
  if (type <= FALSE) return start;
  if (type === BYTE) return start + 1;
  if (type === DOUBLE) return start + 8;
  let at = start;
  if (type === STRUCT) {
    while (at < bytes.length) {
      const header = bytes[at++];
      const own = header & 15;
      if (own === STOP) return at;
      if (header < 16) while (bytes[at++] > 127);
      if (own === I32 || own === I64) while (bytes[at++] > 127);
      else at = findEnd(bytes, at, own, depth + 1);
    }
    return at + 1;
  }
  // An integer is one varint, and so is the length of a text or a long list.
  const header = type === LIST || type === SET ? bytes[at++] : 255;
  let length = header >> 4;
  if (length === 15) {
    length = 0;
    for (let scale = 1, byte = 128; byte > 127; scale *= 128) {
      if (scale >= 2 ** 70) throw damaged();
      byte = bytes[at++];
      if (type >= BINARY) length += (byte & 127) * scale;
    }
  }
  if (type <= BINARY) return at + length;
  for (; length > 0 && at <= bytes.length; length--) at = findEnd(bytes, at, readItemType(header), depth + 1);
  return at;
}

/** In a list, a boolean has a byte of its own. So every item moves on, and a damaged length soon meets the end. */
function readItemType(header: number): number {
  return (header & 15) <= FALSE ? BYTE : header & 15;
}
