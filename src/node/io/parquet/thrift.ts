// Thrift's compact protocol (thrift-compact-protocol.md in apache/thrift), in which Parquet writes its metadata. Most of
// a footer is about columns that a job does not use, so this reader makes nothing of the fields that it passes over.
import { truncated } from '../../../errors.js';

const [STOP, TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, SET, MAP, STRUCT] = Array(13).keys();
const MAX_DEPTH = 32;

/** A struct's numbers, booleans and structs, by their field ids. */
export type Struct = (number | Struct | undefined)[];

export class Thrift {
  at = 0;
  /** Whether a read failed for want of more bytes. */
  ranOut = false;
  private type = STOP;

  constructor(private readonly bytes: Uint8Array) {}

  private pass(length: number): number {
    this.ranOut = length > this.bytes.length - this.at;
    if (this.ranOut) throw truncated('its Parquet metadata points past its own end');
    this.at += length;
    return this.at - length;
  }

  private byte(): number {
    return this.bytes[this.at < this.bytes.length ? this.at++ : this.pass(1)];
  }

  private varint(): number {
    let value = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      const byte = this.byte();
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw damaged();
  }

  private signed(): number {
    const zigzag = this.varint();
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }

  /** The id of the field after the one with id `last`, or 0 at the end of the struct. Its value must be read next. */
  field(last: number): number {
    const header = this.byte();
    this.type = header & 15;
    if (this.type === STOP) return 0;
    const id = header >> 4 ? last + (header >> 4) : this.signed();
    if (id === 0) throw damaged();
    return id;
  }

  /** An integer, or a boolean as 1 or 0. */
  number(): number {
    const { type } = this;
    if (type === TRUE || type === FALSE) return Number(type === TRUE);
    if (type !== BYTE && type !== I16 && type !== I32 && type !== I64) throw damaged();
    return type === BYTE ? this.byte() : this.signed();
  }

  binary(): Uint8Array {
    const length = this.varint();
    return new Uint8Array(this.bytes.buffer, this.bytes.byteOffset + this.pass(length), length);
  }

  text(): string {
    return Buffer.from(this.binary()).toString();
  }

  /** Calls `read` for each item of a list, which it must read or skip. */
  list(read: (index: number) => void): void {
    const header = this.byte();
    const length = header >> 4 === 15 ? this.varint() : header >> 4;
    const type = readItemType(header);
    for (let index = 0; index < length; index++) {
      this.type = type;
      read(index);
    }
  }

  /** Lists and texts are passed over. */
  struct(depth = 0): Struct {
    if (depth > MAX_DEPTH) throw damaged();
    const struct: Struct = [];
    for (let id = this.field(0); id !== 0; id = this.field(id)) {
      if (id < 0 || id > 32 || (this.type > I64 && this.type !== STRUCT)) this.skip(depth);
      else struct[id] = this.type === STRUCT ? this.struct(depth + 1) : this.number();
    }
    return struct;
  }

  skip(depth = 0): void {
    this.pass(findEnd(this.bytes, this.at, this.type, depth) - this.at);
  }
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
      // A field's header has the step of its id above its type. Without a step, the id follows.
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

export const damaged = () => truncated('its Parquet metadata cannot be decoded');

/** A field that must be there, and be a count or a position. */
export function countAt(struct: Struct | number | undefined, id: number): number {
  const value = typeof struct === 'object' ? struct[id] : undefined;
  if (!Number.isSafeInteger(value) || (value as number) < 0) throw damaged();
  return value as number;
}
