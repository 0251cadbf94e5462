// Rows of JSON, which the kernel checks whole and reads in part. See assembly/json.
import { Kernel } from './kernel.js';
import { loadPiece, type TextPiece } from './text/piece.js';
import { type JsonKernels, jsonWasm } from './wasm/json.js';

/** The most spans of one piece, which has one for each field of each row. */
const MAX_SPANS = 2 ** 18;
const SPAN_BYTES = 8;
const decoder = new TextDecoder();

let kernel: Kernel<JsonKernels>;
/** The fields that the kernel has now. */
let loaded: JsonFields | undefined;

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
    kernel ??= new Kernel(jsonWasm);
    kernel.free = kernel.start;
    const fields = this.tree.flatMap(({ parent, descendants, key }) => [
      parent,
      descendants,
      kernel.write(key),
      key.length,
    ]);
    const slots = 2 ** Math.ceil(Math.log2(2 * this.count));
    kernel.wasm.setFields(kernel.write(Uint32Array.from(fields)), this.count, kernel.allocate(4 * slots), slots);
    this.end = kernel.free;
  }
}

/** Where the readers of values write. */
type OutputRoom = Record<'values' | 'picks' | 'bytes' | 'items', number>;

/**
 * One field of every row, or the items of its lists. Each reader lends its result until the next one is called, and gives
 * undefined if a value is of another kind. Absent values, nulls and NaNs fit every kind, and `picks` tells them.
 */
export class JsonValues {
  private readonly buffer = kernel.wasm.memory.buffer;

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
    return this.fit(kernel.wasm.readPicks, 0, picks) ? new Int32Array(this.buffer, picks, this.length) : undefined;
  }

  /** Numbers up to a magnitude. */
  numbers(most: number): Float64Array | undefined {
    return this.fit(kernel.wasm.readNumbers, most)
      ? new Float64Array(this.buffer, this.room.values, this.length)
      : undefined;
  }

  integers(): Int32Array | BigInt64Array | undefined {
    const Integers = [Int32Array, BigInt64Array].find((Typed) =>
      this.fit(kernel.wasm.readIntegers, Typed.BYTES_PER_ELEMENT),
    );
    return Integers && new Integers(this.buffer, this.room.values, this.length);
  }

  booleans(): Uint8Array | undefined {
    return this.fit(kernel.wasm.readBooleans) ? new Uint8Array(this.buffer, this.room.values, this.length) : undefined;
  }

  texts(): { bytes: Uint8Array; offsets: Uint32Array } | undefined {
    if (!this.fit(kernel.wasm.readTexts, this.room.bytes)) return undefined;
    const offsets = new Uint32Array(this.buffer, this.room.values, this.length + 1);
    return { bytes: new Uint8Array(this.buffer, this.room.bytes, offsets[this.length]), offsets };
  }

  /** The offsets are not lent. Items that are lists again are not read so. */
  lists(): { offsets: Uint32Array; items: JsonValues } | undefined {
    const { room } = this;
    if (this.spans === room.items || !this.fit(kernel.wasm.readLists, room.items)) return undefined;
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
    piece: TextPiece,
    isArray: boolean,
    private readonly fields: JsonFields,
  ) {
    fields.load();
    kernel.free = fields.end;
    const { length } = piece;
    const { wasm } = kernel;
    const most = Math.ceil(MAX_SPANS / fields.count);
    const [start, above] = [kernel.allocate(length), kernel.allocate(4 * most)];
    this.spans = kernel.allocate(SPAN_BYTES * fields.count * most);
    // A value takes two bytes of text at least, and a row three.
    const [values, picks, bytes, items] = [4, 2, 1, 4].map((times) => kernel.allocate(times * length));
    this.room = { values, picks, bytes, items };

    this.text = kernel.u8.subarray(start, start + length);
    const end = loadPiece(kernel, start, piece, !isArray);
    // The kernel writes over what follows the end, which may be a CR of the text.
    const next = kernel.u8[end];
    wasm.takeRows(start, start + Math.min(piece.stop, length), end, isArray, most, this.spans, above, values);
    kernel.u8[end] = next;
    this.rowLines = kernel.u32.subarray(above / 4, above / 4 + wasm.rows.value);
    this.length = Math.min(wasm.taken.value - start, length);
    this.lines = wasm.lines.value;
    this.isStuck = wasm.isStuck.value !== 0;
  }

  /** A field by its number. Field 0 is the whole row. */
  values(field: number): JsonValues {
    const { spans, fields, rowLines, room } = this;
    return new JsonValues(spans + SPAN_BYTES * field, SPAN_BYTES * fields.count, rowLines.length, room);
  }
}
