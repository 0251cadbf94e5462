import { readFileSync } from 'node:fs';
import { checkResult } from '../../dist/bench/race.js';

/** Holds a report to the values that bench/python/inputs.py stored beside its file. */
export function checkExpected(path, { metrics }) {
  for (const [metric, value] of Object.entries(JSON.parse(readFileSync(`${path}.json`, 'utf8')))) {
    checkResult(`${metric} of ${path}`, metrics[metric], value, 1e-10);
  }
}
