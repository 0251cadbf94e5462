import { expect, test } from 'vitest';
import { plainKeys } from '../../../dist/columns/cells/plain.js';
import { joinBatches } from '../../../dist/node/io/index.js';

const batchOf = (firstLine, ...columns) => ({
  rows: columns[0].length,
  columns,
  placeOf: (row) => ({ line: firstLine + row }),
});

async function* source(fault) {
  yield batchOf(2, Uint8Array.of(1, 0), Uint8Array.of(7, 8));
  yield batchOf(10, Uint8Array.of(1), ['x']);
  yield batchOf(20, Uint8Array.of(0), Int32Array.of(-1));
  if (fault) throw fault;
}

test('joined batches keep their values and their lines', async () => {
  const joined = [];
  for await (const batch of joinBatches(source(), 6)) joined.push(batch);
  expect(joined.map(({ columns }) => columns.map(plainKeys))).toEqual([
    [Uint8Array.of(1, 0, 1), [7, 8, 'x']],
    [Uint8Array.of(0), Int32Array.of(-1)],
  ]);
  expect([0, 1, 2].map((row) => joined[0].placeOf(row).line)).toEqual([2, 3, 10]);
});

test('the rows before a fault come first', async () => {
  const fault = new Error('cut short');
  const batches = joinBatches(source(fault), 100)[Symbol.asyncIterator]();
  expect((await batches.next()).value.rows).toBe(4);
  await expect(batches.next()).rejects.toBe(fault);
});
