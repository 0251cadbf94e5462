import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluateFiles } from '../../dist/index.js';
import { example, nearly, SMALL, workspace } from './command.js';

const { path, run, json, refuses } = workspace({
  'small.csv': SMALL,
  'clicks.csv': example(3000),
  'pets.csv': 'label,p_cat,"p,dog",p_fox\ncat,0.7,0.2,0.1\ndog,0.2,0.5,0.3\nfox,0.5,0.1,0.4\n',
});

test('prints a table, and nothing on standard error', async () => {
  const { status, stdout, stderr } = await run('eval small.csv --by country');
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/^binary task, 4 rows, exact; model score\n/);
  expect(stdout).toMatch(/rocAuc +0\.750000\n/);
  expect(stdout).toMatch(/country=US +2 +1\.000000/);
});

test("flags become the library's options", async () => {
  const fromFlags = await json(
    'eval clicks.csv --score old_score --group user --by country,device --by device --metrics default,fBeta@2 ' +
      '--metrics expectedCalibrationError --threshold 0.05 --train-sample-rate 0.5 --eval-sample-rate 0.25 --bins 4 ' +
      '--binning uniform --group-weight equal --max-fpr 0.5 --base-rate 0.1 --zero-division 1 --score-type f32 ' +
      '--include confusion --threads 1 --memory-limit 512MB',
  );
  const fromOptions = await evaluateFiles([path('clicks.csv')], {
    score: 'old_score',
    group: 'user',
    by: ['country', 'device'],
    slices: [['country', 'device'], ['device']],
    metrics: ['default', 'fBeta@2', 'expectedCalibrationError'],
    threshold: 0.05,
    trainSampleRate: 0.5,
    evalSampleRate: 0.25,
    bins: 4,
    binning: 'uniform',
    groupWeight: 'equal',
    maxFpr: 0.5,
    baseRate: 0.1,
    zeroDivision: 1,
    scoreType: 'f32',
    include: ['confusion'],
  });
  expect(fromFlags.slices).toHaveLength(10);
  expect(fromFlags).toEqual(nearly(JSON.parse(JSON.stringify(fromOptions))));
});

test('reads standard input without a header, and counts dropped rows', async () => {
  const flags = '--no-header --delimiter tab --label 2 --score 1 --positive -1 --missing drop --logits --threshold 0.2';
  const report = await json(`eval - ${flags}`, '3\t-1\n\t-1\n-1\t7\n-3\t7\n');
  expect(report).toMatchObject({ rows: 3, droppedRows: 1, metrics: { rocAuc: 1, precision: 0.5 } });
});

test('takes a column per class, and draws each class', async () => {
  const report = await json(
    'eval pets.csv --task multiclass --score p_cat,p\\,dog,p_fox --classes cat,dog,fox --html pets.html',
  );
  expect(report.metrics.logLoss).toBeCloseTo(-Math.log(0.7 * 0.5 * 0.4) / 3, 12);
  expect(readFileSync(path('pets.html'), 'utf8')).toMatch(/ROC curve.*<\/i>fox<\/li>/s);
});

test('writes the page even when a gate fails', async () => {
  expect((await run('eval clicks.csv --html clicks.html --require rocAuc>0.99')).status).toBe(3);
  const page = readFileSync(path('clicks.html'), 'utf8');
  for (const part of ['FAILED', 'Confusion matrix', 'ROC curve', 'Calibration', 'score (log scale)', '</html>']) {
    expect(page).toContain(part);
  }
});

test('draws the residuals of a regression', async () => {
  const report = await json('eval - --task regression --html residuals.html', 'label,score\n1,2\n5,2\n');
  expect(report.metrics.mae).toBe(2);
  expect(readFileSync(path('residuals.html'), 'utf8')).toContain('<h2>Residuals</h2><svg');
});

test('an error names flags, and leaves what the user wrote alone', async () => {
  await refuses(
    'eval -',
    /stdin:2: the label "maxFpr" .* with --positive or, .* --task multiclass \(/,
    'label,score\nmaxFpr,0.5\n',
  );
  await refuses('eval small.csv --max-fpr 2', /^ranksum: --max-fpr must be/);
});

test('bad input is named by file, line and column', async () => {
  await refuses('eval -', /stdin:3: .*"score"/, 'label,score\n1,0.5\n0,oops\n');
  await refuses('eval small.csv --score p', /found .*"country" \(column "p"\)/);
  await refuses(['eval', 'no\x1b[2Jsuch.csv'], /no\\u001b\[2Jsuch\.csv/);
});
