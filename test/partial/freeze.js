// Writes the frozen files of any sample that has none: `node test/partial/freeze.js`. It never replaces one.
import { existsSync, writeFileSync } from 'node:fs';
import { Evaluator, evaluate } from '../../dist/index.js';
import { frozenFile, samples } from './samples.js';

const spelled = (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value);

for (const [name, [options, columns]] of Object.entries(samples)) {
  if (existsSync(frozenFile(`${name}.part`))) continue;
  writeFileSync(frozenFile(`${name}.part`), new Evaluator(options).update(columns).serialize());
  writeFileSync(frozenFile(`${name}.json`), `${JSON.stringify(await evaluate(columns, options), spelled)}\n`);
}
