import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { fromRoot } from './command.js';

test('the example finds the planted slice behind a model that is better overall, and ends well', async () => {
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [fromRoot('examples/decision.mjs')]);
  expect(stdout).toMatch(/^FAILED: 1 of 5 gates.*\n +click +new +FAILED +live +rocAuc [^\n]* better\n/s);
  expect(stderr).toMatch(/rocAuc\.high>=0 failed for country=JP \(1 of 4 slices\)/);
});
