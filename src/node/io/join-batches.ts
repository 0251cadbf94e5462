import { concatenate } from '../../columns/cells/concatenate.js';
import type { FileBatch } from './types.js';

function join(batches: FileBatch[]): FileBatch {
  return {
    rows: batches.reduce((rows, batch) => rows + batch.rows, 0),
    columns: batches[0].columns.map((_, index) => concatenate(batches.map(({ columns }) => columns[index]))),
    halfPrecision: batches.find(({ halfPrecision }) => halfPrecision)?.halfPrecision,
    placeOf(row) {
      let [index, rest] = [0, row];
      while (rest >= batches[index].rows) rest -= batches[index++].rows;
      return batches[index].placeOf(rest);
    },
  };
}

/** The same rows, in batches of about this many values. The rows before a fault are given first: they may hold an earlier one. */
export async function* joinBatches(batches: AsyncIterable<FileBatch>, values: number): AsyncIterable<FileBatch> {
  const waiting: FileBatch[] = [];
  let held = 0;
  try {
    for await (const batch of batches) {
      waiting.push(batch);
      for (const column of batch.columns) held += column.length;
      if (held < values) continue;
      held = 0;
      yield join(waiting.splice(0));
    }
  } finally {
    if (waiting.length > 0) yield join(waiting);
  }
}
