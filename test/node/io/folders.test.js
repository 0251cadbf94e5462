import { linkSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Evaluator, evaluateFiles } from '../../../dist/index.js';
import { partialsIn } from '../../../dist/node/store/partials.js';
import { writeWhole } from '../../../dist/node/store/write-whole.js';
import { columnsOf, errorOf, folderOf } from './reading.js';

const CSV = 'label,score\n1,0.5\n';
const rowsIn = async (paths) => (await columnsOf(paths))[0].length;

describe('tables', () => {
  test.each([
    ['_delta_log/0.json', /Delta Lake.*delta_scan/],
    ['.hoodie/hoodie.properties', /Hudi.*Spark read/],
    ['metadata/00001-a.metadata.json', /Iceberg.*iceberg_scan/],
    ['_spark_metadata/0', /streaming sink.*Spark read/],
  ])('every path at or below %s is refused, with the way to the live rows', async (mark, message) => {
    const folder = folderOf({ [`table/${mark}`]: '{}', 'table/data/day=1/a.csv': CSV });
    symlinkSync(join(folder, 'table/data'), join(folder, 'link'));
    for (const path of ['.', 'table', 'table/data', 'table/data/day=1/a.csv', 'link/day=1'])
      expect((await errorOf(join(folder, path))).reason).toMatch(message);
  });

  test('any other folder named metadata makes no table', async () => {
    expect(await rowsIn(join(folderOf({ 'metadata/run.json': '{}', 'data/a.csv': CSV }), 'data'))).toBe(1);
  });
});

describe('folders that are still being written', () => {
  test.each([
    '_temporary/0/task/part-2.csv',
    '.spark-staging-7/part-2.csv',
    '_started_7',
    'b.csv._COPYING_',
    'b.csv.tmp',
    '.part-0-1.inprogress.7',
  ])('%s shows it', async (sign) => {
    const error = await errorOf(folderOf({ 'out/part-0.csv': CSV, [`out/${sign}`]: CSV }));
    expect(error.reason).toContain(`out/${sign.split('/')[0]} shows: run again`);
  });

  test("so it does for a partition, and for a shell's list of the shards", async () => {
    const folder = folderOf({ '_temporary/0/x': '', 'day=1/part-0.csv': CSV, 'day=1/part-1.csv': CSV });
    const shards = ['day=1/part-0.csv', 'day=1/part-1.csv'].map((name) => join(folder, name));
    for (const paths of [join(folder, 'day=1'), shards]) expect((await errorOf(paths)).reason).toContain('_temporary');
    expect(await rowsIn(shards[0])).toBe(1);
  });

  test('a finished partition is read while another is added', async () => {
    const folder = folderOf({ _SUCCESS: '', '_temporary/0/t/day=10/a': '', 'day=1/a.csv': CSV, 'day=10/a.csv': CSV });
    expect(await rowsIn(join(folder, 'day=1'))).toBe(1);
    for (const path of ['.', 'day=10']) expect((await errorOf(join(folder, path))).reason).toContain('_temporary');
  });

  test('what a finished job leaves behind is no such sign', async () => {
    const folder = folderOf({ _SUCCESS: '', _started_7: '', _committed_7: '', 'a.csv': CSV, 'a.csv.0123abcd.tmp': '' });
    mkdirSync(join(folder, '_temporary/0'), { recursive: true });
    expect(await rowsIn(folder)).toBe(1);
  });

  test('partials are held to the same rules', async () => {
    const partial = new Evaluator().update({ labels: [1, 0], scores: [0.9, 0.1] }).serialize();
    const folder = folderOf({ 'a.part': partial, 'b.part.0123abcd.tmp': '' });
    await expect(partialsIn([folder])).rejects.toThrow(/still being written/);
  });
});

test.each([
  ['empty.csv', ''],
  ['blank.jsonl', '\n'],
  ['packed.jsonl.gz', gzipSync('')],
])('%s is refused in a folder, unless it is named as a shard', async (name, content) => {
  const folder = folderOf({ 'a.csv': CSV, [name]: content });
  expect(await errorOf(folder)).toMatchObject({ file: join(folder, name), reason: expect.stringMatching(/is empty/) });
  for (const shard of ['part-1-', 'out-00001-of-00002-'])
    expect(await rowsIn(folderOf({ 'a.csv': CSV, [shard + name]: content }))).toBe(1);
});

test('a hard link is the same file', async () => {
  const folder = folderOf({ 'a.csv': CSV });
  linkSync(join(folder, 'a.csv'), join(folder, 'b.csv'));
  expect((await errorOf(folder)).reason).toMatch(/given twice/);
});

test("a filter goes by a file's own column, not by its folder's name", async () => {
  const folder = folderOf({
    'day=1/a.csv': 'day,label,score\n1,1,.9\n2,0,.1\n',
    'day=2/a.csv': 'label,score\n1,.8\n',
    'day=3/a.csv': 'label,score\n1,.7\n',
  });
  expect(await evaluateFiles(folder, { where: ['day=2'] })).toMatchObject({ rows: 2, filteredRows: 1 });
});

test('a failed write names its file', async () => {
  const path = join(folderOf({}), 'absent', 'a.json');
  await expect(writeWhole(path, ['{}'])).rejects.toMatchObject({
    code: 'ENOENT',
    message: expect.stringContaining(`${path}: cannot be written`),
  });
});
