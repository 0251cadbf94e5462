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
    // In a list, a boolean has a byte of its own. So every item moves on, and a damaged length soon meets the end.
    const type = (header & 15) <= FALSE ? BYTE : header & 15;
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

  /** Most of a footer goes through here, so a struct's numbers and texts are passed in one loop, without calls. */
  skip(depth = 0): void {
    const { type, bytes } = this;
    if (depth > MAX_DEPTH || type > STRUCT || type === MAP) throw damaged();
    if (type === BINARY) this.pass(this.varint());
    else if (type === LIST || type === SET) this.list(() => this.skip(depth + 1));
    else if (type === DOUBLE) this.pass(8);
    else if (type !== STRUCT) this.number();
    while (type === STRUCT) {
      let { at } = this;
      // A field's header has the step of its id above its type. The end of the bytes ends this loop too.
      for (let header = bytes[at]; header > 15; header = bytes[at]) {
        const own = header & 15;
        if (own === I32 || own === I64) for (at += 2; bytes[at - 1] > 127; ) at++;
        else if (own === BINARY && bytes[at + 1] < 128) at += 2 + bytes[at + 1];
        else break;
      }
      this.pass(at - this.at);
      if (this.field(0) === 0) return;
      this.skip(depth + 1);
    }
  }
}

export const damaged = () => truncated('its Parquet metadata cannot be decoded');

/** A field that must be there, and be a count or a position. */
export function countAt(struct: Struct | number | undefined, id: number): number {
  const value = typeof struct === 'object' ? struct[id] : undefined;
  if (!Number.isSafeInteger(value) || (value as number) < 0) throw damaged();
  return value as number;
}
