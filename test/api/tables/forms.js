// The same rows in each form that a table may have.
import { Readable } from 'node:stream';
import { Table, vectorFromArray } from 'apache-arrow';

export const columnsOf = (rows, names = Object.keys(rows[0])) =>
  Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));

export const batchesOf = (rows, size) =>
  Array.from({ length: Math.ceil(rows.length / size) }, (_, index) => rows.slice(index * size, (index + 1) * size));

/** A vector in chunks of `size` rows, each a slice that starts in the middle of its buffers. */
export function chunked(values, type, size) {
  const [first, ...rest] = batchesOf(values, size).map((batch) =>
    vectorFromArray([...batch.slice(-1), ...batch], type).slice(1),
  );
  return first.concat(...rest);
}

async function* later(items) {
  yield* items;
}

function* inOneObject(rows) {
  const reused = {};
  for (const row of rows) yield Object.assign(reused, row);
}

/** `types` makes an Arrow type for each column. */
export function formsOf(rows, types, size) {
  const columns = columnsOf(rows, Object.keys(types));
  const batches = () => batchesOf(rows, size).map((batch) => columnsOf(batch, Object.keys(types)));
  const vectors = (extra) =>
    Object.fromEntries(
      Object.entries(types).map(([name, type], index) => [name, chunked(columns[name], type(), size + extra * index)]),
    );
  return {
    rows: () => rows,
    'one row object': () => inOneObject(rows),
    'a stream of rows': () => Readable.from(rows),
    'promises of rows': () => rows.map((row) => Promise.resolve(row)),
    columns: () => columns,
    batches,
    'later batches': () => later(batches()),
    'Arrow vectors': () => vectors(1),
    'an Arrow table': () => new Table(vectors(0)),
    'record batches': () => later(new Table(vectors(0)).batches),
  };
}
