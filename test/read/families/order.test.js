import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluateFiles } from '../../../dist/index.js';
import { areSlicesShared } from '../../../dist/read/families/order.js';
import { chunkOfPart } from '../../../dist/state/chunks.js';
import { PartIndex } from '../../../dist/state/part-index.js';
import { workspace } from '../../cli/command.js';

const { path } = workspace();

function chunkOf(part, rows, Memory) {
  return chunkOfPart(part, rows, { scores: new Float32Array(new Memory(4 * rows)) });
}

test('slices stay where they are only if nearly all their rows are in shared memory', () => {
  const all = chunkOf(0, 5000, ArrayBuffer);
  const shared = chunkOf(1, 5000, SharedArrayBuffer);
  const [short, long] = [chunkOf(2, 10, ArrayBuffer), chunkOf(2, 1000, ArrayBuffer)];
  expect(areSlicesShared([all, shared, short])).toBe(true);
  expect(areSlicesShared([all, shared, long])).toBe(false);
  expect(areSlicesShared([all])).toBe(false);
});

test("a range of an index finds its parts' rows, and takes no other chunk along", () => {
  const chunk = (part, ...scores) => chunkOfPart(part, scores.length, { scores: Float32Array.from(scores) });
  const whole = new PartIndex([chunk(0, 1, 2), chunk(3, 3), chunk(1, 4), chunk(3, 5, 6), chunk(4, 7)]);
  const table = structuredClone(whole.range(1, 4));
  expect(Object.keys(table.chunks)).toEqual(['1', '2', '3']);
  const index = new PartIndex(table);
  const scores = [1, 2, 3, 4].map((part) => index.gather([part]).columns.scores);
  expect(scores.map((own) => [...own])).toEqual([[4], [], [3, 5, 6], []]);
});

test.each([false, true])('workers sweep shared slices as one thread does, with intervals %s', async (intervals) => {
  const file = path('slices.csv');
  const lineOf = (row) =>
    `${Number((row * 7919) % 13 < 4 + (row % 3))},0.${(row * 104729) % 99991},${row % 3},${row % 41}\n`;
  writeFileSync(file, `label,score,few,many\n${Array.from({ length: 500_000 }, (_, row) => lineOf(row)).join('')}`);
  const options = { metrics: ['rocAuc', 'averagePrecision'], by: ['few', 'many'], intervals };
  const [one, two] = [
    await evaluateFiles(file, { ...options, threads: 1 }),
    await evaluateFiles(file, { ...options, threads: 2 }),
  ];
  expect(one.slices).toHaveLength(44);
  expect(two).toEqual(one);
});
