import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { runBench } from '../../dist/bench/run.js';

// No time is asserted: each suite checks its own results, and fails where they disagree.
const bench = (...args) => promisify(execFile)(process.execPath, ['bench/main.mjs', ...args]);

test('the default suite prints times and ratios for every data set', async () => {
  const { stdout } = await bench('--rows', '10000', '--rounds', '1');
  for (const data of ['balanced', 'CTR', 'tied'].flatMap((name) => [`${name} f32`, `${name} f64`])) {
    expect(stdout).toMatch(new RegExp(`^\\| ${data} +(\\| +[\\d.,]+ ){4}\\|$`, 'm'));
    expect(stdout).toMatch(new RegExp(`^\\| ${data} +(\\| +[\\d.,]+× ){3}\\|$`, 'm'));
  }
});

test('a pattern chooses the cases to run', async () => {
  const { stdout } = await bench('regularization', '--rows', '10000', '--rounds', '1', '--only', 'L1.*32|dropout');
  expect(stdout.match(/(?<=^\| )\w+, f\d+/gm)).toEqual(['l1Penalty, f32', 'dropout, f32', 'dropout, f64']);
});

test('a bad size or suite is refused before any work', async () => {
  for (const rows of [0, -1, 1.5, NaN]) {
    await expect(runBench({ rows }, () => {})).rejects.toMatchObject({ code: 'INVALID_OPTION' });
  }
  await expect(runBench({ rows: 1e9 }, () => {})).rejects.toMatchObject({ code: 'LIMIT_EXCEEDED' });
  await expect(bench('nothing')).rejects.toThrow('cliffs');
});
