import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { columnsOf, errorOf, fileOf, fixture, read } from './reading.js';

function npy(descr, shape, values, order = 'False') {
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': (${shape}), }`.padEnd(117);
  return Buffer.concat([Buffer.from(`\x93NUMPY\x01\x00\x76\x00${header}\n`, 'latin1'), Buffer.from(values.buffer)]);
}

test.each(readdirSync(fixture('numpy')))("NumPy's %s is read by column, from a file and a stream", async (name) => {
  const path = fixture(`numpy/${name}`);
  for (const file of [path, fileOf(gzipSync(readFileSync(path)), 'array.gz')])
    expect(await columnsOf(file, '3:target 1:target 2:label')).toEqual([
      [1, 1],
      [1, 0],
      ['0', '0'],
    ]);
});

test.each(['False', 'True'])('a long array with Fortran order %s keeps its rows in several splits', async (order) => {
  const [rows, width] = [2 ** 13 + 1, 128];
  const values = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) values[order === 'True' ? rows + row : row * width + 1] = row;
  const { columns, splits } = await read(fileOf(npy("'<f8'", `${rows}, ${width}`, values, order), 'a.npy'), '2:score');
  expect([splits, columns[0].length, columns[0].every((value, row) => value === row)]).toEqual([2, rows, true]);
});

test.each([
  ["'<c8'", '1,', /not the dtype "<c8"/],
  ["'|O'", '1,', /not the dtype/],
  ["[('a', '<f8')]", '1,', /not records/],
  ["'<f8'", '', /not the shape \(\)/],
  ["'<f8'", '1, 1, 1', /not the shape/],
  ["'<f8'", '2,', /truncated/],
  ["'<f4'", '1,', /more follows the array/],
])('the dtype %s with the shape (%s) is refused', async (descr, shape, reason) => {
  const file = fileOf(npy(descr, shape, Float64Array.of(1)), 'a.npy');
  expect((await errorOf(file, '1:score')).reason).toMatch(reason);
});
