import { crc32 } from 'node:zlib';
import type { TypedArray } from '../../arrays.js';
import { damaged, RanksumError } from '../../errors.js';

// The container of a stored partial: see docs/partial-format.md. Arrays are written as they lie in memory, which is
// little-endian wherever these kernels run.

const MAGIC = Buffer.from('\x89RANKSUM', 'latin1');
const VERSION = 1;
const MAX_FRAME_BYTES = 2 ** 28;
/** An array's type is its index here. */
const ARRAY_TYPES = [Uint8Array, Uint32Array, Int32Array, Float32Array, Float64Array] as const;

export interface Frame {
  /** Its kind, and the fields that are not arrays. */
  head: { kind: string; [field: string]: unknown };
  arrays: TypedArray[];
}

function u32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

/** Each frame's checksum runs on from the one before, so frames cannot be lost, repeated or reordered. */
export class FrameWriter {
  readonly #emit: (bytes: Uint8Array) => void;
  #checksum: number;

  constructor(emit: (bytes: Uint8Array) => void) {
    const opening = Buffer.concat([MAGIC, u32(VERSION)]);
    this.#emit = emit;
    this.#checksum = crc32(opening);
    emit(opening);
  }

  write(head: Frame['head'], ...arrays: TypedArray[]): void {
    const json = Buffer.from(JSON.stringify(head));
    const parts: Uint8Array[] = [u32(json.length), json];
    for (const array of arrays) {
      const type = ARRAY_TYPES.findIndex(({ name }) => name === array[Symbol.toStringTag]);
      parts.push(
        Uint8Array.of(type),
        u32(array.length),
        new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
      );
    }
    const length = parts.reduce((bytes, part) => bytes + part.length, 0);
    if (length > MAX_FRAME_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'the keys are too long to store');
    const frame = Buffer.concat([u32(length), ...parts], length + 8);
    this.#checksum = crc32(frame.subarray(0, -4), this.#checksum);
    frame.writeUInt32LE(this.#checksum, length + 4);
    this.#emit(frame);
  }
}

export interface ByteSource {
  size: number;
  /** Only asked for bytes within `size`. */
  read(position: number, length: number): Buffer;
}

function parseHead(json: Buffer): Frame['head'] {
  try {
    const head = JSON.parse(json.toString());
    if (typeof head.kind === 'string') return head;
  } catch {}
  throw damaged("a frame's head cannot be read");
}

function parseFrame(body: Buffer): Frame {
  let at = 0;
  const take = (length: number): Buffer => {
    if (length > body.length - at) throw damaged('a length runs past its frame');
    at += length;
    return body.subarray(at - length, at);
  };
  const frame: Frame = { head: parseHead(take(take(4).readUInt32LE())), arrays: [] };
  while (at < body.length) {
    const Type = ARRAY_TYPES[take(1)[0]];
    if (!Type || frame.arrays.length === 8) throw damaged('a frame has an unknown array');
    frame.arrays.push(new Type(new Uint8Array(take(take(4).readUInt32LE() * Type.BYTES_PER_ELEMENT)).buffer));
  }
  return frame;
}

export class FrameReader {
  readonly #source: ByteSource;
  #position = 0;
  #checksum: number;

  constructor(source: ByteSource) {
    this.#source = source;
    const start = source.read(0, Math.min(source.size, MAGIC.length));
    if (!start.equals(MAGIC.subarray(0, start.length))) {
      throw new RanksumError('INVALID_PARTIAL', 'this is not a ranksum partial: it lacks the magic number');
    }
    const opening = this.#take(MAGIC.length + 4);
    const version = opening.readUInt32LE(MAGIC.length);
    if (version === 0) throw damaged('its format version is 0');
    if (version > VERSION) {
      const reason = `the partial has format version ${version}, newer than this ranksum's ${VERSION}: upgrade ranksum`;
      throw new RanksumError('INVALID_PARTIAL', reason);
    }
    this.#checksum = crc32(opening);
  }

  get remaining(): number {
    return this.#source.size - this.#position;
  }

  #take(length: number): Buffer {
    if (length > this.remaining) {
      const reason = `the partial is truncated: it ends at byte ${this.#source.size}, before byte ${this.#position + length}`;
      throw new RanksumError('INVALID_PARTIAL', reason);
    }
    this.#position += length;
    return this.#source.read(this.#position - length, length);
  }

  read(): Frame {
    const start = this.#position;
    const prefix = this.#take(4);
    const length = prefix.readUInt32LE();
    if (length > MAX_FRAME_BYTES) throw damaged(`the frame at byte ${start} claims ${length} bytes`);
    const rest = this.#take(length + 4);
    const body = rest.subarray(0, length);
    this.#checksum = crc32(body, crc32(prefix, this.#checksum));
    if (this.#checksum !== rest.readUInt32LE(length))
      throw damaged(`the checksum of the frame at byte ${start} does not match`);
    return parseFrame(body);
  }
}
