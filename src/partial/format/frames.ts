// The container of a stored partial: see docs/partial-format.md. Arrays are written as they lie in memory, which is
// little-endian wherever these kernels run.
import { bytesIn, type TypedArray } from '../../arrays.js';
import { damaged, quote, RanksumError } from '../../errors.js';
import { concatenated } from '../../state/chunks.js';
import { crc32 } from './crc32.js';

const MAGIC = Uint8Array.from('\x89RANKSUM', (character) => character.charCodeAt(0));
export const VERSION = 3;
const MAX_FRAME_BYTES = 2 ** 28;
const MAX_ARRAYS = 64;
/** An array's type is its index here. */
const ARRAY_TYPES = [Uint8Array, Uint32Array, Int32Array, Float32Array, Float64Array, Uint16Array] as const;

export interface Frame {
  /** Its kind, and the fields that are not arrays. */
  head: { kind: string; [field: string]: unknown };
  arrays: TypedArray[];
}

function u32(value: number): Uint8Array {
  return bytesIn(Uint32Array.of(value));
}

function readU32(bytes: Uint8Array, at = 0): number {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(at, true);
}

export function joinBytes(parts: readonly Uint8Array[]): Uint8Array {
  return concatenated(parts) as Uint8Array;
}

/** Each frame's checksum runs on from the one before, so frames cannot be lost, repeated or reordered. */
export function* writeFrames(frames: Iterable<Frame>): Iterable<Uint8Array> {
  const opening = joinBytes([MAGIC, u32(VERSION)]);
  let checksum = crc32(opening);
  yield opening;
  for (const { head, arrays } of frames) {
    const json = new TextEncoder().encode(JSON.stringify(head));
    const parts = [u32(json.length), json];
    for (const array of arrays) {
      const type = ARRAY_TYPES.findIndex(({ name }) => name === array[Symbol.toStringTag]);
      parts.push(Uint8Array.of(type), u32(array.length), bytesIn(array));
    }
    const length = parts.reduce((bytes, part) => bytes + part.length, 0);
    if (length > MAX_FRAME_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'the keys are too long to store');
    parts.unshift(u32(length));
    for (const part of parts) checksum = crc32(part, checksum);
    yield joinBytes([...parts, u32(checksum)]);
  }
}

export interface ByteSource {
  size: number;
  /** Only asked for bytes within `size`. */
  read(position: number, length: number): Uint8Array;
}

export function toByteSource(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (position, length) => bytes.subarray(position, position + length) };
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function parseFrame(body: Uint8Array): Frame {
  let at = 0;
  const take = (length: number): Uint8Array => {
    if (length > body.length - at) throw damaged('a length runs past its frame');
    at += length;
    return body.subarray(at - length, at);
  };
  const frame: Frame = { head: Object(parseJson(new TextDecoder().decode(take(readU32(take(4)))))), arrays: [] };
  if (typeof frame.head.kind !== 'string') throw damaged("a frame's head cannot be read");
  while (at < body.length) {
    const Type = ARRAY_TYPES[take(1)[0]];
    if (!Type || frame.arrays.length === MAX_ARRAYS) throw damaged('a frame has an unknown array');
    frame.arrays.push(new Type(new Uint8Array(take(readU32(take(4)) * Type.BYTES_PER_ELEMENT)).buffer));
  }
  return frame;
}

export class FrameReader {
  readonly version: number;
  readonly #source: ByteSource;
  #position = 0;
  #checksum: number;
  /** A frame that has been parsed, but not taken. */
  #next: Frame | undefined;

  constructor(source: ByteSource) {
    this.#source = source;
    if (!source.read(0, Math.min(source.size, MAGIC.length)).every((byte, at) => byte === MAGIC[at])) {
      throw new RanksumError('INVALID_PARTIAL', 'this is not a ranksum partial: it lacks the magic number');
    }
    const opening = this.#take(MAGIC.length + 4);
    this.version = readU32(opening, MAGIC.length);
    if (this.version === 0) throw damaged('its format version is 0');
    if (this.version > VERSION) {
      const reason = `the partial has format version ${this.version}, newer than this ranksum's ${VERSION}: upgrade ranksum`;
      throw new RanksumError('INVALID_PARTIAL', reason);
    }
    this.#checksum = crc32(opening);
  }

  #take(length: number): Uint8Array {
    if (length > this.#source.size - this.#position) {
      const reason = `the partial is truncated: it ends at byte ${this.#source.size}, before byte ${this.#position + length}`;
      throw new RanksumError('INVALID_PARTIAL', reason);
    }
    this.#position += length;
    return this.#source.read(this.#position - length, length);
  }

  /** The next frame, which must be of this kind. */
  read(kind: string): Frame {
    const [frame] = this.each(kind);
    if (frame) return frame;
    throw damaged(`it has a frame of the kind ${quote(this.#next?.head.kind)} in place of one of the kind "${kind}"`);
  }

  /** The next frames, as long as they are of these kinds. */
  *each(...kinds: string[]): Iterable<Frame> {
    for (;;) {
      const frame = this.#next ?? this.#parseNext();
      this.#next = kinds.includes(frame.head.kind) ? undefined : frame;
      if (this.#next) return;
      yield frame;
    }
  }

  /** Reads the last frame. */
  end(): void {
    this.read('end');
    if (this.#position < this.#source.size) throw damaged(`${this.#source.size - this.#position} bytes follow its end`);
  }

  #parseNext(): Frame {
    const start = this.#position;
    const prefix = this.#take(4);
    const length = readU32(prefix);
    if (length > MAX_FRAME_BYTES) throw damaged(`the frame at byte ${start} claims ${length} bytes`);
    const rest = this.#take(length + 4);
    const body = rest.subarray(0, length);
    this.#checksum = crc32(body, crc32(prefix, this.#checksum));
    if (this.#checksum !== readU32(rest, length))
      throw damaged(`the checksum of the frame at byte ${start} does not match`);
    return parseFrame(body);
  }
}
