import { quote, RanksumError, truncated } from '../../../errors.js';
import { bindFields } from '../columnar/fields.js';
import type { FileRows } from '../columnar/rows.js';
import { chooseSplitRows, SPLIT_BYTES, SPLIT_ROWS } from '../columnar/sizes.js';
import type { Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import type { PlannedPart, ReadOptions } from '../types.js';
import { type BatchMessage, readMessages } from './messages.js';
import { type ArrowField, partsOf } from './schema.js';
import { buffersOf, keep, metadataOf, type StoredBatch, unpacked } from './stored.js';

/** Rows of one record batch. */
export interface Stretch {
  batch: StoredBatch;
  start: number;
  rows: number;
}

/** The batch of a dictionary that is in force, and those that add to it. The name changes when they do. */
export interface StoredDictionary {
  name: string;
  batches: StoredBatch[];
}

/** Record batches that follow one another, or a stretch of a long one. */
export interface ArrowPart extends FileRows {
  format: 'arrow';
  fields: ArrowField[];
  /** By their ids. */
  dictionaries: Map<number, StoredDictionary>;
  stretches: Stretch[];
}

/** A compressed buffer can only be unpacked whole. Up to this many rows one worker does so, and past it the planner. */
const MAX_PACKED_ROWS = 2 ** 22;
/** The bodies of a stream travel with their split, and several splits wait at a time. */
const MAX_CARRIED_BYTES = 2 ** 23;
/** From this length on, a stream's dictionary is put in shared memory. */
const SHARED_DICTIONARY_BYTES = 2 ** 16;

/** The parts of the fields, and by its id those of each dictionary that they use. */
function partsIn(
  fields: ArrowField[],
  dictionaries = new Map<number, ArrowField[]>(),
): [ArrowField[], typeof dictionaries] {
  const parts = fields.flatMap(partsOf);
  for (const { name, layout } of parts) {
    if (layout.as === 'unreadable')
      throw new RanksumError('INVALID_FILE', `${quote(name)} ${layout.reason}`, { column: name });
    if (layout.as === 'dictionary') dictionaries.set(layout.id, partsIn([layout.entries], dictionaries)[0]);
  }
  return [parts, dictionaries];
}

function decodedBytesOf(batch: StoredBatch, parts: ArrowField[]): number {
  let bytes = 0;
  for (const part of parts) {
    const { layout, node } = part;
    bytes +=
      (batch.nodes[2 * node] ?? 0) * ('size' in layout && layout.as !== 'fixed list' ? Math.max(4, layout.size) : 4);
    if (layout.as !== 'strings' && layout.as !== 'views') continue;
    // The plain length of compressed text is not in the metadata, so it is guessed.
    for (const buffer of buffersOf(batch, part).slice(2))
      bytes += Math.abs(batch.ranges[2 * buffer + 1]) * (batch.codec ? 3 : 1);
  }
  return bytes;
}

/** Plans the batches that follow one schema. */
class TablePlanner {
  private readonly columns: Pick<ArrowPart, 'fields' | 'bindings'>;
  private readonly parts: ArrowField[];
  private readonly dictionaryParts: Map<number, ArrowField[]>;
  private readonly dictionaries = new Map<number, StoredDictionary>();
  private pending = { stretches: [] as Stretch[], rows: 0, decodedBytes: 0 };
  private carriedBytes = 0;
  private dictionaryCount = 0;
  private progress: number;

  constructor(
    schema: ArrowField[],
    input: Input,
    private readonly options: ReadOptions,
    private readonly source: ByteStream,
    public firstRow: number,
  ) {
    this.progress = firstRow > 0 ? source.progress() : 0;
    this.columns = bindFields(options.columns, schema, input);
    [this.parts, this.dictionaryParts] = partsIn(this.columns.fields);
  }

  *flush(progress = this.progress): Iterable<PlannedPart<ArrowPart>> {
    const { pending, firstRow } = this;
    if (pending.rows === 0) return;
    const dictionaries = new Map(
      [...this.dictionaries].map(([id, { name, batches }]) => [id, { name, batches: [...batches] }]),
    );
    yield { part: { format: 'arrow', ...this.columns, ...pending, dictionaries, firstRow }, progress };
    this.firstRow += pending.rows;
    this.pending = { stretches: [], rows: 0, decodedBytes: 0 };
    this.carriedBytes = 0;
  }

  async *addDictionary(message: BatchMessage, id: number, isDelta: boolean): AsyncIterable<PlannedPart<ArrowPart>> {
    const parts = this.dictionaryParts.get(id);
    const [batch] = await this.store(message, parts ?? [], () => message.body.length >= SHARED_DICTIONARY_BYTES);
    if (parts === undefined) return;
    if (!isDelta) yield* this.flush();
    const batches = (isDelta && this.dictionaries.get(id)?.batches) || [];
    batches.push(batch);
    this.dictionaries.set(id, { name: `${this.firstRow}:${this.dictionaryCount++}`, batches });
  }

  async *addBatch(message: BatchMessage): AsyncIterable<PlannedPart<ArrowPart>> {
    const before = this.progress;
    let [batch, buffers] = await this.store(message, this.parts, (rows) => chooseSplitRows(rows) < rows);
    const after = Math.round(this.source.progress() * message.share);
    const { rows } = batch;
    if (batch.codec && rows > MAX_PACKED_ROWS) batch = unpacked(batch, buffers, this.options.memoryLimit);
    const step = batch.codec ? rows : chooseSplitRows(rows);
    const decodedBytes = decodedBytesOf(batch, this.parts);
    for (let start = 0; start < rows; start += step) {
      const { pending } = this;
      const isFull =
        pending.rows >= SPLIT_ROWS || pending.decodedBytes >= SPLIT_BYTES || this.carriedBytes >= MAX_CARRIED_BYTES;
      if (isFull || rows >= 2 * SPLIT_ROWS) yield* this.flush();
      const length = Math.min(step, rows - start);
      this.pending.stretches.push({ batch, start, rows: length });
      this.pending.rows += length;
      this.pending.decodedBytes += (decodedBytes * length) / rows;
      this.carriedBytes += batch.ranges.byteLength + (batch.body instanceof Uint8Array ? batch.body.length : 0);
      this.progress = Math.round(before + ((after - before) * (start + length)) / rows);
    }
  }

  private async store(
    message: BatchMessage,
    parts: ArrowField[],
    isShared: (rows: number) => boolean,
  ): Promise<[StoredBatch, buffers: number[]]> {
    const metadata = metadataOf(message);
    const buffers = [...new Set(parts.flatMap((part) => buffersOf(metadata, part)))];
    return [await keep(metadata, message, buffers, isShared(metadata.rows), this.options.memoryLimit), buffers];
  }
}

export async function* planArrow(
  source: ByteStream,
  input: Input,
  options: ReadOptions,
): AsyncIterable<PlannedPart<ArrowPart>> {
  let table: TablePlanner | undefined;
  for await (const message of readMessages(source)) {
    if ('schema' in message) {
      if (table) yield* table.flush();
      table = new TablePlanner(message.schema, input, options, source, table?.firstRow ?? 0);
    } else if (table === undefined) {
      throw truncated('the Arrow stream does not begin with a schema');
    } else if (message.dictionary) {
      yield* table.addDictionary(message, message.dictionary.id, message.dictionary.isDelta);
    } else {
      yield* table.addBatch(message);
    }
  }
  if (table) yield* table.flush(source.progress());
}
