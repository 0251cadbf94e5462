// Rows of JSON, which the kernel checks whole and reads in part. See assembly/json.
import { growTo, type Instance, instantiate } from './instantiate.js';
import type { TextPiece } from './text/instance.js';
import { type JsonKernels, jsonWasm } from './wasm/json.js';

/** The most spans of one piece, which has one for each field of each row. */
const MAX_SPANS = 2 ** 18;
const SPAN_BYTES = 8;
/** The kernel overwrites up to 64 bytes after a text or a copy. */
const PADDING = 128;
const [LF, CR] = [10, 13];
const decoder = new TextDecoder();

let kernel: Instance<JsonKernels>;
/** The fields that the kernel has now. */
let loaded: JsonFields | undefined;

const aligned = (bytes: number) => 16 * Math.ceil(bytes / 16);

/** The fields to be read, each by the keys that lead to it from a row. */
export class JsonFields {
  /** For each path, the number of its field. */
  readonly numbers: number[] = [];
  /** Where the kernel's copy of the fields ends. */
  end = 0;
  private readonly tree = [{ parent: 0, descendants: 0, key: new Uint8Array(0) }];

  constructor(paths: readonly (readonly string[])[]) {
    this.addChildren(0, [...paths.entries()], 0);
  }

  get count(): number {
    return this.tree.length;
  }

  private addChildren(parent: number, paths: [index: number, keys: readonly string[]][], depth: number): void {
    const byKey = new Map<string, typeof paths>();
    for (const path of paths) {
      const [index, { [depth]: key }] = path;
      if (key === undefined) this.numbers[index] = parent;
      else if (!byKey.get(key)?.push(path)) byKey.set(key, [path]);
    }
    for (const [key, inner] of byKey) {
      this.tree.push({ parent, descendants: 0, key: new TextEncoder().encode(key) });
      this.addChildren(this.count - 1, inner, depth + 1);
    }
    this.tree[parent].descendants = this.count - 1 - parent;
  }

  load(): void {
    if (loaded === this) return;
    loaded = this;
    kernel ??= instantiate(jsonWasm);
    const { count, tree } = this;
    const slots = 2 ** Math.ceil(Math.log2(2 * count));
    const table = kernel.FREE.value + 16 * count;
    let keyAt = table + 4 * slots;
    this.end = aligned(tree.reduce((end, { key }) => end + key.length, keyAt));
    growTo(kernel.memory, this.end + PADDING);
    const words = new Uint32Array(kernel.memory.buffer, kernel.FREE.value);
    for (const [field, { parent, descendants, key }] of tree.entries()) {
      words.set([parent, descendants, keyAt, key.length], 4 * field);
      new Uint8Array(words.buffer).set(key, keyAt);
      keyAt += key.length;
    }
    kernel.setFields(kernel.FREE.value, count, table, slots);
  }
}

/** Where the readers of values write. */
type OutputRoom = Record<'values' | 'picks' | 'bytes' | 'items', number>;

/**
 * One field of every row, or the items of its lists. Each reader lends its result until the next one is called, and gives
 * undefined if a value is of another kind. Absent values, nulls and NaNs fit every kind, and `picks` tells them.
 */
export class JsonValues {
  private readonly buffer = kernel.memory.buffer;

  constructor(
    private readonly spans: number,
    private readonly stride: number,
    readonly length: number,
    private readonly room: OutputRoom,
  ) {}

  private fit(read: JsonKernels['readTexts'], more = 0, to = this.room.values): boolean {
    return read(this.spans, this.stride, this.length, to, more) !== 0;
  }

  /** Each value's position or −1, where there is a null. It leaves what the other readers have lent. */
  picks(): Int32Array | undefined {
    const { picks } = this.room;
    return this.fit(kernel.readPicks, 0, picks) ? new Int32Array(this.buffer, picks, this.length) : undefined;
  }

  /** Numbers up to a magnitude. */
  numbers(most: number): Float64Array | undefined {
    return this.fit(kernel.readNumbers, most)
      ? new Float64Array(this.buffer, this.room.values, this.length)
      : undefined;
  }

  integers(): Int32Array | BigInt64Array | undefined {
    const Integers = [Int32Array, BigInt64Array].find((Typed) =>
      this.fit(kernel.readIntegers, Typed.BYTES_PER_ELEMENT),
    );
    return Integers && new Integers(this.buffer, this.room.values, this.length);
  }

  booleans(): Uint8Array | undefined {
    return this.fit(kernel.readBooleans) ? new Uint8Array(this.buffer, this.room.values, this.length) : undefined;
  }

  texts(): { bytes: Uint8Array; offsets: Uint32Array } | undefined {
    if (!this.fit(kernel.readTexts, this.room.bytes)) return undefined;
    const offsets = new Uint32Array(this.buffer, this.room.values, this.length + 1);
    return { bytes: new Uint8Array(this.buffer, this.room.bytes, offsets[this.length]), offsets };
  }

  /** The offsets are not lent. Items that are lists again are not read so. */
  lists(): { offsets: Uint32Array; items: JsonValues } | undefined {
    const { room } = this;
    if (this.spans === room.items || !this.fit(kernel.readLists, room.items)) return undefined;
    const offsets = new Uint32Array(this.buffer, room.values, this.length + 1).slice();
    return { offsets, items: new JsonValues(room.items, SPAN_BYTES, offsets[this.length], room) };
  }

  /** Each value as it is written, and an empty text for one that is absent. */
  written(): string[] {
    const words = new Uint32Array(this.buffer, this.spans);
    return Array.from({ length: this.length }, (_, index) => {
      const at = (index * this.stride) / 4;
      return decoder.decode(new Uint8Array(this.buffer, words[at], words[at + 1] - words[at]));
    });
  }
}

/** The rows at the start of a piece of JSON. It lies in the kernel's memory, and lasts only until the next piece. */
export class JsonRows {
  readonly text: Uint8Array;
  /** For each row, the lines of the text above it. */
  readonly rowLines: Uint32Array;
  /** The bytes and lines of the records that were taken, blank ones too. */
  length: number;
  readonly lines: number;
  /** Whether the next record is faulty or unfinished, or is the closing bracket of an array. */
  readonly isStuck: boolean;
  private readonly spans: number;
  private readonly room: OutputRoom;

  constructor(
    { length, stop, isLast, fill }: TextPiece,
    isArray: boolean,
    private readonly fields: JsonFields,
  ) {
    fields.load();
    const start = fields.end;
    const size = aligned(length + PADDING);
    const most = Math.ceil(MAX_SPANS / fields.count);
    this.spans = start + size;
    const above = this.spans + aligned(SPAN_BYTES * fields.count * most);
    // A value takes two bytes of text at least, and a row three.
    const values = above + aligned(4 * most);
    this.room = { values, picks: values + 4 * size, bytes: values + 6 * size, items: values + 7 * size };
    growTo(kernel.memory, values + 11 * size);

    const bytes = new Uint8Array(kernel.memory.buffer, start);
    this.text = bytes.subarray(0, length);
    fill(this.text);
    let end = length;
    if (isLast && !isArray && bytes[length - 1] !== LF) bytes[end++] = LF;
    // A CR at the edge may be the first half of a CRLF.
    else if (bytes[length - 1] === CR) end--;
    kernel.takeRows(start, start + Math.min(stop, length), start + end, isArray, most, this.spans, above, values);
    // The kernel has written over that CR.
    if (end < length) bytes[end] = CR;
    this.rowLines = new Uint32Array(bytes.buffer, above, kernel.rows.value);
    this.length = Math.min(kernel.taken.value - start, length);
    this.lines = kernel.lines.value;
    this.isStuck = kernel.isStuck.value !== 0;
  }

  /** A field by its number. Field 0 is the whole row. */
  values(field: number): JsonValues {
    const { spans, fields, rowLines, room } = this;
    return new JsonValues(spans + SPAN_BYTES * field, SPAN_BYTES * fields.count, rowLines.length, room);
  }
}
