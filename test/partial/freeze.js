// Writes today's frozen files of any sample or job that has none: `node test/partial/freeze.js`. It never replaces one.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { Evaluator, evaluate } from '../../dist/index.js';
import { VERSION } from '../../dist/partial/format/frames.js';
import { jobs, jobsOfVersion3, partialOfJob, resultOfJob } from './jobs.js';
import { frozenFile, samples } from './samples.js';

const spelled = (_, value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value);

function freeze(name, bytes, result) {
  if (existsSync(frozenFile(`${name}.part`, VERSION))) return;
  writeFileSync(frozenFile(`${name}.part`, VERSION), bytes);
  writeFileSync(frozenFile(`${name}.json`, VERSION), `${JSON.stringify(result, spelled)}\n`);
}

mkdirSync(frozenFile('', VERSION), { recursive: true });
for (const [name, [options, columns]] of Object.entries(samples))
  freeze(name, new Evaluator(options).update(columns).serialize(), await evaluate(columns, options));
for (const [name, job] of Object.entries({ ...jobs, ...jobsOfVersion3 }))
  freeze(name, await partialOfJob(job), await resultOfJob(job));
