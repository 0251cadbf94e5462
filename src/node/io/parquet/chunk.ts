// Reads one leaf of a stretch, page after page.
import { type FlatStore, nulls, pick, type Vector } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import { entriesOfRows, type Levels } from '../../../kernel/parquet/levels.js';
import { WINDOW_VALUES } from '../../../kernel/parquet/memory.js';
import { decodeOnce } from '../columnar/dictionaries.js';
import { Joiner } from '../columnar/join.js';
import type { FieldReader } from '../columnar/rows.js';
import type { ReadRoom } from '../columnar/sizes.js';
import { GrowingArray } from '../scratch.js';
import type { ReadOptions } from '../types.js';
import type { ColumnChunk } from './footer.js';
import { type PageHeader, readHeaders } from './header.js';
import { OpenPage, usesDictionary } from './page.js';

/** The entries of whole rows of one leaf. */
export interface Entries extends Levels {
  /** Those that are not null. */
  values: Vector;
}

/** A bound in case the footer is damaged. */
const MOST_EXPECTED_ENTRIES = 2 ** 22;

export const tooFewValues = () => truncated('a column has fewer values than rows');

/** A leaf that is in no list is read by `read`, since each entry is a row. Any leaf can be read by `readEntries`. */
export class ChunkReader implements FieldReader {
  readonly lends = true;
  private readonly headers: Iterator<PageHeader, undefined>;
  private page: OpenPage | undefined;
  private dictionary: FlatStore | undefined;
  private dictionaryHeader: PageHeader | undefined;
  /** The rows that belong to the split before, until they have been passed. */
  private skipped: number | undefined;

  constructor(
    private readonly chunk: ColumnChunk,
    private readonly room: ReadRoom,
  ) {
    this.headers = readHeaders(chunk.data, chunk.cut?.at);
    this.skipped = chunk.cut?.skipped;
  }

  close(): void {
    this.page?.close();
    this.page = undefined;
  }

  read(most: number): Vector<FlatStore> {
    while (this.skipped) this.skipped -= this.takeWindow(this.skipped).length;
    return this.takeWindow(most);
  }

  readEntries(rows: number, options: ReadOptions): Entries {
    // The first page of a cut may begin inside a row, whose end is passed even where no whole row is.
    if (this.skipped !== undefined) this.takeEntries(0, options);
    for (let left = this.skipped ?? 0; left > 0; left -= WINDOW_VALUES)
      this.takeEntries(Math.min(left, WINDOW_VALUES), options);
    this.skipped = undefined;
    return this.takeEntries(rows, options);
  }

  private takeWindow(most: number): Vector<FlatStore> {
    const page = this.openPage();
    if (page === undefined) throw tooFewValues();
    const count = Math.min(most, page.left, WINDOW_VALUES);
    page.left -= count;
    const { picks, full = count } = page.definitions?.picks(count, this.chunk.leaf.definition) ?? {};
    return picks ? pick(page.values(full), picks, true) : page.values(count);
  }

  private takeEntries(rows: number, { scratch, lendsNumbers }: ReadOptions): Entries {
    const { definition, repetition, size } = this.chunk.leaf;
    const expected = Math.max(rows, Math.min(Math.ceil(rows * this.chunk.entriesPerRow), MOST_EXPECTED_ENTRIES));
    const [repetitions, definitions] = [0, 1].map(() => new GrowingArray(Uint8Array, expected, scratch));
    let joiner: Joiner | undefined;
    let rowsLeft = rows;
    // A row of a list ends only where the next one begins.
    while (rowsLeft > 0 || repetition > 0) {
      const page = this.openPage();
      if (page === undefined) break;
      const ahead = page.peekRepetitions();
      const [count, begun] = entriesOfRows(ahead, rowsLeft);
      const length = repetitions.length + count;
      this.room.check(length * (2 + size));
      repetitions.extend(count, length).set(ahead.subarray(0, count));
      const added = definitions.extend(count, length);
      const values = page.values(page.definitions?.levels(added, definition) ?? added.fill(0).length);
      joiner ??= new Joiner(values.store, expected, lendsNumbers ? { scratch, lendsNumbers } : {});
      joiner.add(values);
      page.left -= count;
      rowsLeft -= begun;
      if (count < ahead.length) break;
    }
    if (rowsLeft > 0 || (rows > 0 && repetitions.view()[0] !== 0)) throw tooFewValues();
    return { repetitions: repetitions.view(), definitions: definitions.view(), values: joiner?.finish() ?? nulls(0) };
  }

  /** A page with entries left, unless the chunk has ended. */
  private openPage(): OpenPage | undefined {
    if (this.page?.left === 0) this.close();
    while (this.page === undefined) {
      const header = this.headers.next().value;
      if (header === undefined) break;
      if (header.dictionary) [this.dictionaryHeader, this.dictionary] = [header, undefined];
      if (header.dictionary || header.entries === 0) continue;
      if (usesDictionary(header)) this.dictionary ??= this.loadDictionary();
      this.page = new OpenPage(this.chunk, header, this.room, this.dictionary);
    }
    return this.page;
  }

  private loadDictionary(): FlatStore {
    const { chunk, room } = this;
    const decode = (): FlatStore => {
      const header = this.dictionaryHeader ?? readHeaders(chunk.data).next().value;
      if (!header?.dictionary) throw truncated('a column lacks its dictionary');
      return new OpenPage(chunk, header, room).use((page) => page.entries(header.plainBytes));
    };
    return chunk.cut ? decodeOnce(`${chunk.cut.id}`, decode) : decode();
  }
}
