// Batches share memory as they are read. No row of an earlier one may change.
import { Table, tableFromArrays, tableToIPC, Utf8, vectorFromArray } from 'apache-arrow';
import { expect, test } from 'vitest';
import { evaluate, evaluateFiles } from '../../../dist/index.js';
import { Scratch } from '../../../dist/node/io/scratch.js';
import { filled, range } from '../../naive/arithmetic.js';
import { expectClose } from '../../naive/assertions.js';
import { seeded } from '../../naive/random.js';
import { folderOf } from './reading.js';

test('the parts that are lent do not overlap, and the second batch has them all from one buffer', () => {
  const scratch = new Scratch();
  for (const buffers of [3, 1]) {
    scratch.reset();
    const parts = [5, 16, 9].map((length) => scratch.lend(length).fill(length));
    expect(parts.map((part) => [...part])).toEqual([5, 16, 9].map((length) => Array(length).fill(length)));
    expect(new Set(parts.map(({ buffer }) => buffer)).size).toBe(buffers);
  }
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
