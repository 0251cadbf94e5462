import { existsSync, mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { fixRounds } from '../../dist/bench/race.js';
import { cachePath } from './cache.mjs';
import { runPython } from './python.mjs';

/**
 * A suite's `run` gets the command's options and two functions: `wanted(name)` says whether to run a case, and
 * `input(name)` gives the path of a file of bench/python/inputs.py, which it writes on first use.
 */
export async function runSuite({ suite, only = '', data, ...options }) {
  const folder = data ?? cachePath(`${options.rows}-rows`);
  const input = (name) => {
    if (!existsSync(resolve(folder, name))) {
      mkdirSync(folder, { recursive: true });
      runPython('inputs.py', [folder, options.rows, name]);
    }
    return resolve(folder, name);
  };
  const pattern = new RegExp(only, 'i');
  fixRounds(options.rounds);
  const { run } = await import(`../suites/${suite}.mjs`);
  await run({ ...options, wanted: (name) => pattern.test(name), input });
}
