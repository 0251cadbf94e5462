import { expect, test } from 'vitest';
import { check, compare } from '../../dist/index.js';
import { toCsv, toHtml, toMarkdown, toText } from '../../dist/report.js';
import { range } from './reports.js';

/** Day 1 has 120 rows, day 2 has 60, and day 3 has 20. On day 2, the scores of the web rise. */
const rows = range(200, (row) => {
  const [day, app] = [1 + (row >= 120) + (row >= 180), row % 2 ? 'web' : 'ios'];
  return { day, app, score: ((row >> 1) % 10) / 20 + (day === 2 && app === 'web' ? 0.25 : 0) };
});
const SIDES = { baselineWhere: ['day=1'], candidateWhere: ['day=2'], by: 'app', minRows: 1 };

test('two sides are named with their rows, and a distance between them has no value for each', async () => {
  const metrics = ['meanScore', 'populationStability'];
  const result = await compare(rows, {
    ...SIDES,
    metrics,
    requireEach: ['populationStability<0.1', 'difference.meanScore<0.1'],
  });
  expect(toText(result, { details: true })).toMatchInlineSnapshot(`
    "FAILED: 2 of 2 gates did not hold
      populationStability<0.1 failed for app=web (1 of 2 slices): the value is Infinity.
      difference.meanScore<0.1 failed for app=web (1 of 2 slices): candidate - baseline is 0.2500.

    binary task, 20 rows filtered out, exact; the baseline is day=1 (120 rows), and the candidate is day=2 (60 rows); a difference is candidate - baseline

    Gates
      gate                      verdict     value  slices
      populationStability<0.1   FAILED   Infinity  1 of 2 held
      difference.meanScore<0.1  FAILED    +0.2500  1 of 2 held
      A gate on slices shows the worst of them.

    Metrics
      metric                  day=1     day=2  difference
      meanScore            0.225000  0.350000   +0.125000
      populationStability                        0.486478

    populationStability by slice, worst first
      slice    rows  difference
      app=web    90    Infinity  FAILED
      app=ios    90    0.000000
      For populationStability, lower is better.

    meanScore by slice, lowest first
      slice    rows     day=1     day=2  difference
      app=web    90  0.225000  0.475000   +0.250000  FAILED
      app=ios    90  0.225000  0.225000           0
      For meanScore, neither direction is better.

    Slices
      slice    rows  side        meanScore  populationStability
      app=ios    60  day=1        0.225000
                 30  day=2        0.225000
                     difference          0             0.000000
      app=web    60  day=1        0.225000
                 30  day=2        0.475000
                     difference  +0.250000             Infinity
    "
  `);
  for (const write of [toMarkdown, toHtml, toCsv]) expect(write(result)).not.toMatch(/undefined|NaN/);
});

test('a plan of nothing but a distance shows it', async () => {
  const result = await check(rows, {
    ...SIDES,
    metrics: ['populationStability'],
    targets: { drift: { models: { live: 'score' } } },
  });
  expect(toText(result)).toMatch(/\n +drift +live +day=1 +populationStability +\d\.\d+\n/);
  expect(toHtml(result)).not.toMatch(/undefined|NaN/);
});
