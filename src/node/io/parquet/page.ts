// One open page, whose levels and values are read a window at a time.
import { bytesIn } from '../../../arrays.js';
import { evenOffsets } from '../../../columns/arrow/decode.js';
import { numbersIn } from '../../../columns/arrow/layout.js';
import { BOOLEANS, type FlatStore, numberStore, stringStore, toVector, type Vector } from '../../../columns/vector.js';
import { RanksumError, truncated } from '../../../errors.js';
import { PageCursor } from '../../../kernel/parquet/cursor.js';
import { MemoryBlock, WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import type { Runs } from '../../../kernel/parquet/runs.js';
import { lendBytes } from '../columnar/bytes.js';
import { type Codec, checkLengths, unpack, zlib } from '../columnar/codecs.js';
import { Joiner, owned } from '../columnar/join.js';
import type { ReadRoom } from '../columnar/sizes.js';
import { ALP, type ColumnChunk } from './footer.js';
import type { PageHeader } from './header.js';
import type { Leaf } from './schema.js';

const [PLAIN, , PLAIN_DICTIONARY, RLE, , DELTAS, DELTA_LENGTHS, DELTA_TEXTS, RLE_DICTIONARY, STREAM_SPLIT] =
  Array(10).keys();
const NO_LEVELS = new Uint8Array(0);

let alp: typeof import('hyparquet/src/alp.js') | undefined;

/** The ALP encoding, which few files have, is left to hyparquet. */
export async function loadAlp(chunks: ColumnChunk[]): Promise<void> {
  if (chunks.some(({ usesAlp }) => usesAlp)) alp = await import('hyparquet/src/alp.js');
}

export function usesDictionary({ dictionary, encoding }: PageHeader): boolean {
  return !dictionary && (encoding === RLE_DICTIONARY || encoding === PLAIN_DICTIONARY);
}

const unknownEncoding = () =>
  new RanksumError('INVALID_FILE', 'a page is damaged, or has an encoding that cannot be read');

export class OpenPage {
  /** The entries that have not been read. */
  left: number;
  repetitions: Runs | undefined;
  definitions: Runs | undefined;
  private readonly leaf: Leaf;
  private readonly blocks: MemoryBlock[] = [];
  private plain!: PageCursor;
  /** Where the values are codes into `dictionary`. */
  private codes: Runs | undefined;
  /** The repetition levels that were last read ahead, and the entries that are left after them. */
  private ahead = { levels: NO_LEVELS, left: Infinity };

  constructor(
    { leaf, codec }: ColumnChunk,
    header: PageHeader,
    private readonly room: ReadRoom,
    private dictionary?: FlatStore,
  ) {
    this.leaf = leaf;
    this.left = header.entries;
    try {
      this.load(header.version2?.isCompressed === 0 ? 'UNCOMPRESSED' : codec, header);
      this.prepare(header);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  close(): void {
    for (const block of this.blocks.splice(0)) {
      this.room.held -= block.length;
      block.free();
    }
  }

  /** Reads from the page, and closes it. */
  use<Result>(read: (page: OpenPage) => Result): Result {
    try {
      return read(this);
    } finally {
      this.close();
    }
  }

  /** The repetition levels of some of the entries that are left. They are read ahead to see where a row ends. */
  peekRepetitions(): Uint8Array {
    if (this.left <= this.ahead.left) {
      const levels = new Uint8Array(Math.min(this.left, WINDOW_VALUES));
      this.repetitions?.levels(levels, this.leaf.repetition);
      this.ahead = { levels, left: this.left - levels.length };
    }
    return this.ahead.levels.subarray(this.ahead.left - this.left);
  }

  /** Lends the next values that are not null, a window at most. */
  values(count: number): Vector<FlatStore> {
    const { plain, codes, dictionary } = this;
    if (codes && dictionary) return { length: count, store: dictionary, picks: codes.codes(count, dictionary.length) };
    const { type, size, meaning } = this.leaf;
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
    const first = this.values(Math.min(this.left, WINDOW_VALUES));
    if (first.length === this.left) return { ...owned(first).store, isDictionary: true };
    const joiner = new Joiner(first.store, this.left).add(first);
    while (joiner.length < this.left) joiner.add(this.values(Math.min(this.left - joiner.length, WINDOW_VALUES)));
    return { ...joiner.finish().store, isDictionary: true };
  }

  private hold(block: MemoryBlock): PageCursor {
    this.blocks.push(block);
    this.room.held += block.length;
    return new PageCursor(block.at, block.end);
  }

  private load(codec: Codec, { body, plainBytes, checksum, version1, version2 }: PageHeader): void {
    const outside = version2 ? version2.repetition + version2.definition : 0;
    if (outside > body.length) throw truncated('the levels of a page are longer than the page');
    checkLengths(codec, body.length - outside, plainBytes - outside);
    // The stored bytes are held here and in the codec's memory, and the plain ones there and in the decoders'.
    this.room.check(2 * (body.length + plainBytes));
    const stored = lendBytes(body);
    if (checksum !== undefined && zlib().crc32(stored) !== checksum >>> 0) throw truncated('a page fails its checksum');

    this.plain = this.hold(unpack(codec, stored.subarray(outside), plainBytes - outside));
    if (!version1 && !version2) return;
    const levels = version2 ? this.hold(MemoryBlock.of(stored.subarray(0, outside))) : this.plain;
    const readRuns = (level: 'repetition' | 'definition'): Runs | undefined => {
      if (this.leaf[level] === 0) return void levels.bytes(version2?.[level] ?? 0);
      if (version1 && version1[level] !== RLE) throw unknownEncoding();
      return levels.runs(this.leaf[level], version2?.[level]);
    };
    this.repetitions = readRuns('repetition');
    this.definitions = readRuns('definition');
  }

  private prepare(header: PageHeader): void {
    const encoding = header.dictionary ? PLAIN : header.encoding;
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
    const { plain, room } = this;
    const { type, size } = this.leaf;
    const check = (bytes: number) => room.check(bytes);
    if (encoding === STREAM_SPLIT && size > 0) return plain.undoStreamSplit(count, size);
    if (encoding === DELTAS && /^(Int|Uint)/.test(type)) return plain.undoDeltas(count, size, check);
    if ((encoding === DELTA_LENGTHS || encoding === DELTA_TEXTS) && (type === 'Bytes' || type === 'Float16')) {
      return plain.undoTextDeltas(count, size, encoding === DELTA_TEXTS, check);
    }
    if (encoding !== ALP || !alp || (type !== 'Float32' && type !== 'Float64')) throw unknownEncoding();
    check(count * size);
    const { buffer, byteOffset, length } = plain.bytes();
    const reader = { view: new DataView(buffer, byteOffset, length), offset: 0 };
    return MemoryBlock.of(bytesIn(alp.alpDecode(reader, count, size === 4 ? 'FLOAT' : 'DOUBLE') as Float64Array));
  }
}
