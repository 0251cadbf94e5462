// The pages of one column, through the row groups of a split.

import type { FlatStore } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import { WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import { decodeOnce } from '../columnar/dictionaries.js';
import type { FileRows } from '../columnar/rows.js';
import type { Extent } from '../extent.js';
import type { ColumnChunk } from './footer.js';
import { type PageHeader, readHeader } from './header.js';
import { DataPage, type PageContext, usesDictionary } from './page.js';
import type { Leaf } from './schema.js';

/** Where a split begins inside a chunk: at the page at `at`, after `skipped` of the rows that begin in it. */
export interface ChunkCut {
  at: number;
  skipped: number;
}

export interface Stretch extends FileRows {
  /** The whole file. */
  data: Extent;
  chunks: ColumnChunk[];
  /** Where a row group of `rows` is shared by several splits: a cut for each chunk. */
  shared?: { id: number; rows: number; cuts: ChunkCut[] };
}

const MOST_EXPECTED_ENTRIES = 2 ** 22;

export abstract class ColumnPages {
  /** The rows of this stretch that have not been read. */
  protected rowsLeft = 0;
  protected page: DataPage | undefined;
  private stretch = -1;
  private at = 0;
  private dictionary: FlatStore | undefined;
  private dictionaryHeader: PageHeader | undefined;

  constructor(
    protected readonly reading: PageContext,
    protected readonly leaf: Leaf,
    private readonly stretches: Stretch[],
    /** The position of this column's chunk in each. */
    private readonly slot: number,
  ) {}

  close(): void {
    this.page?.close();
    this.page = undefined;
  }

  /** Decodes and discards some of the next `most` rows, and says how many. */
  protected abstract pass(most: number): number;

  /** How many of the next `most` rows are in one row group. */
  protected available(most: number): number {
    if (this.rowsLeft === 0) this.stretch++;
    const { file, data, rows, chunks, shared } = this.stretches[this.stretch];
    this.reading.file = file;
    this.reading.bytes.moveTo(data);
    if (this.rowsLeft > 0) return Math.min(most, this.rowsLeft);
    this.close();
    const { at, skipped } = shared?.cuts[this.slot] ?? { at: chunks[this.slot].start, skipped: 0 };
    this.at = at;
    this.dictionary = this.dictionaryHeader = undefined;
    this.begin(shared !== undefined);
    for (let left = skipped; left > 0; ) left -= this.pass(Math.min(left, WINDOW_VALUES));
    this.rowsLeft = rows;
    return Math.min(most, rows);
  }

  /** About how many entries some rows of this stretch have, within a bound in case its footer is damaged. */
  protected expectedEntries(rows: number): number {
    const { chunks, rows: all, shared } = this.stretches[this.stretch];
    const expected = Math.ceil((chunks[this.slot].entries * rows) / (shared?.rows ?? all));
    return Math.max(rows, Math.min(expected, MOST_EXPECTED_ENTRIES));
  }

  /** Called when a stretch begins. */
  protected begin(_isCut: boolean): void {}

  /** A page with entries left, unless the chunk has ended. */
  protected openPage(): DataPage | undefined {
    if (this.page && this.page.left > 0) return this.page;
    this.close();
    const chunk = this.stretches[this.stretch].chunks[this.slot];
    // Some writers count a stray byte at the end of a chunk.
    while (this.page === undefined && this.at < chunk.end - 1) {
      const header = readHeader(this.reading.bytes, this.at, chunk.end);
      this.at = header.end;
      if (header.kind === 'dictionary') [this.dictionaryHeader, this.dictionary] = [header, undefined];
      if (header.kind !== 'data' || header.entries === 0) continue;
      if (usesDictionary(header)) this.dictionary ??= this.loadDictionary(chunk);
      this.page = new DataPage(this.reading, this.leaf, chunk.codec, header, this.dictionary);
    }
    return this.page;
  }

  private loadDictionary({ start, end, codec }: ColumnChunk): FlatStore {
    const decode = () => {
      const header = this.dictionaryHeader ?? readHeader(this.reading.bytes, start, end);
      if (header.kind !== 'dictionary') throw truncated('a column lacks its dictionary');
      const page = new DataPage(this.reading, this.leaf, codec, header);
      try {
        return page.entries(header.plainBytes);
      } finally {
        page.close();
      }
    };
    const { shared } = this.stretches[this.stretch];
    return shared ? decodeOnce(`${shared.id} ${start}`, decode) : decode();
  }
}

export const tooFewValues = () => truncated('a column has fewer values than rows');
