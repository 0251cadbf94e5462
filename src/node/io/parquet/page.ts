// One open page, whose levels and values are read a window at a time.

import { evenOffsets } from '../../../columns/arrow/decode.js';
import { numbersIn } from '../../../columns/arrow/layout.js';
import {
  BOOLEANS,
  type FlatStore,
  type Meaning,
  numberStore,
  stringStore,
  toVector,
  type Vector,
} from '../../../columns/vector.js';
import { RanksumError, truncated } from '../../../errors.js';
import { PageCursor } from '../../../kernel/parquet/cursor.js';
import { MemoryBlock, WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import type { Runs } from '../../../kernel/parquet/runs.js';
import { owned } from '../columnar/arrays.js';
import type { RangeReader } from '../columnar/bytes.js';
import { type Codec, checkLengths, unpack, zlib } from '../columnar/codecs.js';
import { Joiner } from '../columnar/join.js';
import { checkHeld } from '../columnar/sizes.js';
import type { Scratch } from '../scratch.js';
import { ALP } from './footer.js';
import type { PageHeader } from './header.js';
import type { Leaf } from './schema.js';

/** What the pages of one split share. */
export interface PageContext {
  /** The file that is being read. */
  file: string;
  bytes: RangeReader;
  memoryLimit: number | undefined;
  /** Lends the room for a batch's numbers, where nothing keeps them. */
  numbers?: Scratch;
  /** Lends the room for a batch's levels. */
  scratch?: Scratch;
  /** The bytes of the pages that are open. */
  held: number;
  /** Loaded only for a file that needs it. */
  rare?: typeof import('./rare.js');
}

const [PLAIN, PLAIN_DICTIONARY, RLE, DELTAS, DELTA_LENGTHS, DELTA_TEXTS, RLE_DICTIONARY, STREAM_SPLIT] = [
  0, 2, 3, 5, 6, 7, 8, 9,
];

export function checkRoom({ held, memoryLimit }: PageContext, bytes: number): void {
  checkHeld(held + bytes, memoryLimit, 'write it with smaller pages or row groups');
}

export function usesDictionary({ kind, encoding }: PageHeader): boolean {
  return kind === 'data' && (encoding === RLE_DICTIONARY || encoding === PLAIN_DICTIONARY);
}

const unknownEncoding = () =>
  new RanksumError('INVALID_FILE', 'a page is damaged, or has an encoding that cannot be read');

export class DataPage {
  /** The entries that have not been read. */
  left: number;
  repetitions: Runs | undefined;
  definitions: Runs | undefined;
  private readonly blocks: MemoryBlock[] = [];
  private plain!: PageCursor;
  /** Where the values are codes into `dictionary`. */
  private codes: Runs | undefined;

  constructor(
    private readonly reading: PageContext,
    private readonly leaf: Leaf,
    codec: Codec,
    header: PageHeader,
    private dictionary?: FlatStore,
  ) {
    this.left = header.entries;
    try {
      this.load(header.isCompressed ? codec : 'UNCOMPRESSED', header);
      this.prepare(header);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    for (const block of this.blocks.splice(0)) {
      this.reading.held -= block.length;
      block.free();
    }
  }

  /** Lends the next values that are not null, a window at most. */
  values(count: number): Vector<FlatStore> {
    const { plain, codes, dictionary } = this;
    if (codes && dictionary) return { length: count, store: dictionary, picks: codes.codes(count, dictionary.length) };
    const { type, size } = this.leaf;
    const meaning = this.leaf.meaning as Meaning;
    if (type !== 'Bytes' && type !== 'Boolean')
      return toVector(numberStore(numbersIn(plain.numbers(count, size), type), meaning));
    const texts =
      size === 0 ? plain.texts(count) : { bytes: plain.bytes(count * size), offsets: evenOffsets(count, size) };
    return toVector(stringStore(texts, meaning));
  }

  /** All the values of a dictionary page. */
  entries(plainBytes: number): FlatStore {
    if (this.leaf.type === 'Boolean') {
      const { picks } = this.values(Math.min(this.left, WINDOW_VALUES));
      return { ...numberStore(Uint8Array.from(picks ?? []), BOOLEANS.meaning), isDictionary: true };
    }
    if (this.left * (this.leaf.size || 4) > plainBytes) throw truncated('a page has fewer values than it says');
    if (this.left <= WINDOW_VALUES) return { ...owned(this.values(this.left)).store, isDictionary: true };
    const joiner = new Joiner(this.left);
    while (joiner.length < this.left) joiner.add(this.values(Math.min(this.left - joiner.length, WINDOW_VALUES)));
    return { ...joiner.finish().store, isDictionary: true };
  }

  private hold(block: MemoryBlock): PageCursor {
    this.blocks.push(block);
    this.reading.held += block.length;
    return new PageCursor(block.at, block.end);
  }

  private load(codec: Codec, { kind, start, end, plainBytes, checksum, levelBytes, levelEncodings }: PageHeader): void {
    const outside = levelBytes ? levelBytes.repetition + levelBytes.definition : 0;
    if (outside > end - start) throw truncated('the levels of a page are longer than the page');
    checkLengths(codec, end - start - outside, plainBytes - outside);
    // The stored bytes are held here and in the codec's memory, and the plain ones there and in the decoders'.
    checkRoom(this.reading, 2 * (end - start + plainBytes));
    const stored = this.reading.bytes.lend(start, end - start);
    if (checksum !== undefined && zlib().crc32(stored) !== checksum >>> 0) throw truncated('a page fails its checksum');

    this.plain = this.hold(unpack(codec, stored.subarray(outside), plainBytes - outside));
    if (kind === 'dictionary') return;
    const levels = levelBytes ? this.hold(MemoryBlock.of(stored.subarray(0, outside))) : this.plain;
    const runsOf = (level: 'repetition' | 'definition') => {
      if (this.leaf[level] > 0 && levelEncodings && levelEncodings[level] !== RLE) throw unknownEncoding();
      const runs = this.leaf[level] > 0 || levelBytes ? levels.runs(this.leaf[level], levelBytes?.[level]) : undefined;
      return this.leaf[level] > 0 ? runs : undefined;
    };
    this.repetitions = runsOf('repetition');
    this.definitions = runsOf('definition');
  }

  private prepare(header: PageHeader): void {
    const encoding = header.kind === 'dictionary' ? PLAIN : header.encoding;
    if (usesDictionary(header)) {
      this.codes = this.plain.codes();
    } else if (this.leaf.type === 'Boolean') {
      if (encoding !== PLAIN && encoding !== RLE) throw unknownEncoding();
      const count = this.countValues();
      this.codes = encoding === PLAIN || count === 0 ? this.plain.bits() : this.plain.runs(1);
      this.dictionary = BOOLEANS;
    } else if (encoding !== PLAIN) {
      const count = this.countValues();
      if (count > 0) this.plain = this.hold(this.rewritten(encoding, count));
    }
  }

  private countValues(): number {
    return this.definitions?.countAhead(this.left, this.leaf.definition) ?? this.left;
  }

  /** The values in the plain encoding. */
  private rewritten(encoding: number, count: number): MemoryBlock {
    const { plain, reading } = this;
    const { type, size } = this.leaf;
    const check = (bytes: number) => checkRoom(reading, bytes);
    if (encoding === STREAM_SPLIT && size > 0) return plain.undoStreamSplit(count, size);
    if (encoding === DELTAS && /^(Int|Uint)/.test(type)) return plain.undoDeltas(count, size, check);
    if ((encoding === DELTA_LENGTHS || encoding === DELTA_TEXTS) && (type === 'Bytes' || type === 'Float16')) {
      return plain.undoTextDeltas(count, size, encoding === DELTA_TEXTS, check);
    }
    if (encoding !== ALP || !reading.rare || (type !== 'Float32' && type !== 'Float64')) throw unknownEncoding();
    check(count * size);
    return MemoryBlock.of(reading.rare.undoAlp(plain.bytes(), count, type));
  }
}
