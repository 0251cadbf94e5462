import { expect, test } from 'vitest';
import { compareFiles, compareRocAuc, evaluate } from '../../../dist/index.js';
import { nearly } from '../../cli/command.js';
import { fileOf, folderOf } from '../io/reading.js';
import { predictions, rowsOf, toArrow, toCsv } from './rows.js';

const MODELS = { baseline: 'old', candidate: 'score' };
const table = predictions(2000);
const small = fileOf(toCsv(table));

test('on the pool and with slices, the reports and the paired test are those of the rows in memory', async () => {
  const large = predictions(100_000);
  const { label: labels, old, score, place } = large;
  const comparison = await compareFiles([fileOf(toCsv(large))], { ...MODELS, by: ['place'], level: 0.9, threads: 2 });
  const [baseline, candidate] = await Promise.all(
    [old, score].map((scores) => evaluate({ labels, scores, by: { place } })),
  );
  const { z, ...rest } = compareRocAuc(labels, old, score, { level: 0.9 });
  expect(comparison).toMatchObject(nearly({ baseline, candidate, rocAucTest: rest }));
  expect(comparison.rocAucTest.z / z).toBeCloseTo(1, 11);
  expect(comparison.differences.logLoss).toBeCloseTo(candidate.metrics.logLoss - baseline.metrics.logLoss, 12);
});

test('rows stay paired where files differ in width', async () => {
  const narrow = { ...rowsOf(table, 0, 1000), score: Float32Array.from(table.score.slice(0, 1000)) };
  const folder = folderOf({ 'a.arrow': toArrow(narrow), 'b.csv': toCsv(rowsOf(table, 1000)) });
  const { rocAucTest } = await compareFiles([folder], { ...MODELS, metrics: ['logLoss'] });
  expect(rocAucTest).toEqual(
    nearly(compareRocAuc(table.label, table.old, [...narrow.score, ...table.score.slice(1000)])),
  );
});

test('a row that one model lacks is dropped for both', async () => {
  const file = fileOf(`${toCsv(table)}1,,0.5,1,1,DE\n0,0.5,,1,1,DE\n`);
  const { baseline, candidate, rocAucTest } = await compareFiles([file], { ...MODELS, missing: 'drop' });
  expect([baseline, candidate]).toMatchObject(new Array(2).fill({ rows: 2000, droppedRows: 2 }));
  expect(rocAucTest).toEqual(nearly(compareRocAuc(table.label, table.old, table.score)));
  await expect(compareFiles([file], MODELS)).rejects.toMatchObject({ code: 'INVALID_SCORE', file });
});

test('a model is not compared with itself', async () => {
  await expect(compareFiles([small], { baseline: 'old', candidate: 'old' })).rejects.toThrow(/both models/);
});

test.each([{ weight: 'weight' }, { mode: 'sketch' }, { maxFpr: 0.1 }, { task: 'regression' }])(
  'with %j there is no test, and a note says so',
  async (options) => {
    const comparison = await compareFiles([small], { ...MODELS, ...options });
    expect(comparison).toMatchObject({ rocAucTest: null, notes: [{ code: 'NO_TEST' }] });
  },
);

test('a paired test that does not fit leaves the comparison whole, and both models must be named', async () => {
  const { differences } = await compareFiles([small], MODELS);
  expect(await compareFiles([small], { ...MODELS, memoryLimit: 1e5 })).toMatchObject({
    differences: nearly(differences),
    rocAucTest: null,
    notes: [{ code: 'NO_TEST', message: expect.stringMatching(/raise memoryLimit/) }],
  });
  await expect(compareFiles([small], { baseline: 'old' })).rejects.toMatchObject({ code: 'INVALID_OPTION' });
});
