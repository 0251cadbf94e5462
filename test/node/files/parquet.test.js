import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { checkFiles, evaluate, evaluateFiles } from '../../../dist/index.js';
import { dataPage, parquetFile, plain } from '../io/columnar/parquet-writer.js';
import { fileOf, fixture, folderOf, read } from '../io/reading.js';

describe('row groups whose statistics fail the filter', () => {
  const FILE = fixture('row-groups.parquet');
  const rows = Array.from({ length: 1200 }, (_, n) => ({ n, label: (n % 3) >> 1, score: ((n * 7919) % 1009) / 1009 }));
  const metrics = ['rocAuc'];
  // Only a job that skips the first row group can read this.
  const damaged = () => fileOf(readFileSync(FILE).fill(0xff, 4, 400), 'day.parquet');

  test.each([
    ['time>=2026-09-22T05:00', (n) => n >= 300],
    ['time>2026-09-22T09:58', (n) => n > 598],
    ['step>=-1', (n) => n >= 599 && n % 100 !== 0],
    ['step=-2,-1,301', (n) => [598, 599, 901].includes(n)],
    ['unsigned>=2147483647', (n) => n >= 449],
    ['price>=0.599', (n) => n >= 599 && n % 300 !== 0],
  ])('are skipped and counted for %s', async (where, meets) => {
    const kept = rows.filter(({ n }) => meets(n));
    const expected = await evaluate(kept, { label: 'label', score: 'score', metrics });
    const report = await evaluateFiles(damaged(), { where: [where], metrics });
    expect(report).toMatchObject({ rows: kept.length, filteredRows: 1200 - kept.length, metrics: expected.metrics });
  });

  test('are read where a filled value or another target may want them', async () => {
    const filled = await evaluateFiles(FILE, { where: ['step>=500'], fill: { step: 1000 }, metrics });
    expect(filled.rows).toBe(99 + 12);
    const target = { label: 'label', models: { live: 'score' } };
    const targets = { early: { ...target, where: ['step<-500'] }, late: { ...target, where: ['step>500'] } };
    const result = await checkFiles(FILE, { metrics, targets });
    for (const name in targets) expect(result.targets[name].live).toMatchObject({ rows: 99, filteredRows: 1101 });
  });

  test('are read where their rows count as trials', async () => {
    const options = { where: ['step>500'], trials: 'unsigned', metrics };
    const trials = ({ n }) => 2 ** 31 - 450 + n;
    const left = rows.filter(({ n }) => n <= 1100).reduce((sum, row) => sum + trials(row), 0);
    expect((await evaluateFiles(FILE, options)).filteredRows).toBe(left);
  });

  test('leave the others their numbers, and may be all', async () => {
    const late = { where: ['unsigned>=2147484098'], weight: 'price', metrics };
    await expect(evaluateFiles(FILE, late)).rejects.toMatchObject({ code: 'INVALID_WEIGHT', row: 900 });
    await expect(evaluateFiles(FILE, { where: ['step>600'] })).rejects.toThrow('the filter left out 1200 rows');
  });
});

describe('small files', () => {
  function written(scores, name = 'score') {
    const chunks = [scores.map((_, row) => row % 2), scores].map((values) => ({
      pages: [dataPage({ entries: values.length, values: plain('double', values) })],
    }));
    const columns = ['label', name].map((name) => ({ name, type: 'double' }));
    return parquetFile(columns, [{ rows: scores.length, chunks }]);
  }
  const many = (changed = {}) => {
    const names = Array.from({ length: 100 }, (_, file) => `day=${file >> 6}/${String(file).padStart(2, '0')}.parquet`);
    return folderOf(
      Object.fromEntries(names.map((name, file) => [name, changed[file] ?? written([file, file + 0.5])])),
    );
  };

  test('are read together, unless their columns differ', async () => {
    const folder = many({ 70: written([70, 70.5], 'Score') });
    const { columns, splits } = await read(folder, 'score day:slice');
    expect(columns[0]).toEqual(Array.from({ length: 200 }, (_, row) => row / 2));
    expect([columns[1].indexOf('1'), splits]).toEqual([128, 4]);
  });

  test('keep their names in errors, and the first fault is the one reported', async () => {
    const failure = (changed) => evaluateFiles(many(changed), { metrics: ['rocAuc'] }).catch((error) => error);
    const unsound = Buffer.from(written([0.25, 0.75])).fill(0xff, 4, 12);
    const at = (name) => expect.stringMatching(`${name}.parquet$`);
    expect(await failure({ 9: written([1, NaN]), 11: Buffer.from('PAR1\0') })).toMatchObject({
      file: at('09'),
      row: 1,
    });
    expect(await failure({ 12: unsound })).toMatchObject({ code: 'INVALID_FILE', file: at('12') });
  });
});
