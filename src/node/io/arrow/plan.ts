import type { Message } from 'apache-arrow/ipc/metadata/message';
import type { Field } from 'apache-arrow/schema';
import { DataType } from 'apache-arrow/type';
import { bindColumns, fieldsOf } from '../bindings.js';
import { truncated } from '../file-error.js';
import type { Input } from '../inputs.js';
import type { Source } from '../source.js';
import type { Binding, PlannedPart, ReadOptions } from '../types.js';
import { type BatchBytes, decodeSchema, messagesOf, type SchemaBytes } from './messages.js';
import { decodeMessage } from './metadata.js';

const PART_BYTES = 4 * 2 ** 20;

/** Record batches that follow one another, with what is needed to decode them. */
export interface ArrowPart {
  format: 'arrow';
  schema: SchemaBytes;
  /** Shared with other parts. */
  dictionaries: BatchBytes[];
  batches: BatchBytes[];
  firstRow: number;
  bindings: Binding[];
}

function dictionaryIdsOf({ type }: Field): number[] {
  return [...(DataType.isDictionary(type) ? [type.id] : []), ...(type.children ?? []).flatMap(dictionaryIdsOf)];
}

export async function* planArrow(source: Source, input: Input, options: ReadOptions): AsyncIterable<PlannedPart> {
  let table: Pick<ArrowPart, 'schema' | 'bindings'> | undefined;
  /** For each dictionary of the columns asked for, the batch in force and its additions. */
  let dictionaries = new Map<number, BatchBytes[]>();
  let pending = { batches: [] as BatchBytes[], bytes: 0, rows: 0, progress: 0 };
  let firstRow = 0;

  function* flush(progress = pending.progress): Iterable<PlannedPart> {
    const { batches, rows } = pending;
    if (table === undefined || rows === 0) return;
    const inForce = [...dictionaries.values()].flat();
    yield { part: { format: 'arrow', ...table, dictionaries: inForce, batches, firstRow }, progress };
    firstRow += rows;
    pending = { batches: [], bytes: 0, rows: 0, progress };
  }

  for await (const { progress, ...framed } of messagesOf(source)) {
    if ('bytes' in framed) {
      yield* flush();
      const { fields } = decodeSchema(framed);
      const names = fields.map(({ name }) => name);
      table = { schema: framed, bindings: bindColumns(options.columns, names, input) };
      const ids = fieldsOf(table.bindings).flatMap((field) => dictionaryIdsOf(fields[field]));
      dictionaries = new Map(ids.map((id) => [id, []]));
      continue;
    }
    if (table === undefined) throw truncated('the Arrow stream does not begin with a schema');
    const message: Message = decodeMessage(framed.metadata);
    if (message.isDictionaryBatch()) {
      const { id, isDelta } = message.header();
      const earlier = dictionaries.get(id);
      if (earlier === undefined) continue;
      if (!isDelta) yield* flush();
      dictionaries.set(id, isDelta ? [...earlier, framed] : [framed]);
    } else if (message.isRecordBatch()) {
      const { length, nodes } = message.header();
      if (nodes[0]?.length !== length) throw truncated('its row counts disagree');
      if (length === 0) continue;
      if (pending.bytes >= PART_BYTES) yield* flush();
      pending.batches.push(framed);
      pending.bytes += framed.metadata.length + framed.body.length;
      pending.rows += length;
      pending.progress = progress;
    } else {
      throw truncated('an Arrow message is not a batch of rows');
    }
  }
  yield* flush(source.progress());
}
