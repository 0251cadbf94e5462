import type { DictionaryBatch, RecordBatch } from 'apache-arrow/ipc/metadata/message';
import type { DataType } from 'apache-arrow/type';
import { Vector } from 'apache-arrow/vector';
import { fieldsOf } from '../bindings.js';
import { readRows } from '../rows.js';
import type { FileBatch, ReadOptions } from '../types.js';
import { cellsOf } from './cells.js';
import { type LoadContext, loadColumns } from './load.js';
import { decodeSchema } from './messages.js';
import { decodeMessage } from './metadata.js';
import type { ArrowPart } from './plan.js';

export async function* readArrow(file: string, part: ArrowPart, options: ReadOptions): AsyncIterable<FileBatch> {
  const schema = decodeSchema(part.schema);
  const context: LoadContext = { dictionaries: new Map(), version: schema.metadataVersion };
  for (const { metadata, body } of part.dictionaries) {
    const { id, data: header } = decodeMessage(metadata).header() as DictionaryBatch;
    const entries = await loadColumns({ header, body }, [schema.dictionaries.get(id) as DataType], [0], context);
    context.dictionaries.set(id, new Vector([...(context.dictionaries.get(id)?.data ?? []), ...entries]));
  }

  const types = schema.fields.map(({ type }) => type);
  const wanted = fieldsOf(part.bindings);
  let { firstRow } = part;
  for (const { metadata, body } of part.batches) {
    const header = decodeMessage(metadata).header() as RecordBatch;
    const count = header.length;
    const columns = await loadColumns({ header, body }, types, wanted, context);
    const pages = new Map(wanted.map((field) => [field, [cellsOf(columns[field])].values()]));
    yield* readRows({ file, firstRow, count, pages }, part.bindings, options);
    firstRow += count;
  }
}
