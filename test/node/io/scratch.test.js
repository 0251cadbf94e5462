// Batches share memory as they are read. No row of an earlier one may change.
import { Table, tableFromArrays, tableToIPC, Utf8, vectorFromArray } from 'apache-arrow';
import { expect, test } from 'vitest';
import { evaluate, evaluateFiles } from '../../../dist/index.js';
import { Scratch } from '../../../dist/node/io/scratch.js';
import { filled, range } from '../../naive/arithmetic.js';
import { expectClose } from '../../naive/assertions.js';
import { seeded } from '../../naive/random.js';
import { folderOf } from './reading.js';

test('the parts that are lent do not overlap, and the second batch has the memory of the first', () => {
  const scratch = new Scratch();
  const lengths = [5, 16, 2 ** 20, 9, 3 * 2 ** 20, 2 ** 18 + 1];
  const [first, second] = range(2).map(() => {
    scratch.reset();
    const parts = lengths.map((length, at) => scratch.lend(length).fill(at));
    expect(parts.map(({ length }) => length)).toEqual(lengths);
    expect(parts.every((part, at) => part.byteOffset % 8 === 0 && part.every((byte) => byte === at))).toBe(true);
    return parts.map(({ buffer }) => buffer);
  });
  expect(second.every((buffer) => first.includes(buffer))).toBe(true);
});

test('files with text keys and a column for each of 300 classes give the report of their rows', async () => {
  const [rows, classes, random] = [400, 300, seeded(1)];
  const labels = filled(Int32Array, rows, () => random.below(classes));
  const scores = filled(Float32Array, rows * classes, () => random.uniform() / classes);
  const units = range(rows).map(() => `user ${random.below(90)}`);
  const names = range(classes).map((own) => `p${own}`);
  const batchOf = (from) => {
    const ofClass = (own) => filled(Float32Array, 50, (row) => scores[(from + row) * classes + own]);
    const numbers = Object.fromEntries(names.map((name, own) => [name, ofClass(own)]));
    const user = new Table({ user: vectorFromArray(units.slice(from, from + 50), new Utf8()) });
    return tableFromArrays({ label: labels.slice(from, from + 50), ...numbers }).assign(user);
  };
  const fileOf = (from) => [`${from}.arrow`, tableToIPC(batchOf(from).concat(batchOf(from + 50)), 'file')];
  const folder = folderOf(Object.fromEntries([0, 100, 200, 300].map(fileOf)));

  const options = { classes, metrics: ['rocAuc', 'logLoss'], average: 'micro', folds: 8 };
  const read = await evaluateFiles(folder, { ...options, score: names, unit: 'user' });
  const held = await evaluate({ labels, scores, units }, options);
  expectClose([read.metrics, read.intervals], [held.metrics, held.intervals], 'the report', 1e-10);
});
