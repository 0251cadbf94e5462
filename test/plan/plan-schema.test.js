import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { check, checkFiles } from '../../dist/index.js';
import { fromRoot } from '../cli/command.js';

const schema = JSON.parse(readFileSync(fromRoot('dist/plan.schema.json'), 'utf8'));
const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(schema);
const { $schema, files, targets, ...options } = schema.properties;

const SAMPLES = [
  null,
  true,
  -1,
  0,
  0.5,
  1,
  3,
  2 ** 40,
  'UTC',
  '512MB',
  [],
  ['UTC'],
  [0.5],
  [2, 3],
  [['a']],
  { a: [1] },
];
const PLACES = {
  plan: (own) => ({ ...own, targets: { t: { models: { m: 'score' } } } }),
  target: (own) => ({ targets: { t: { ...own, models: { m: 'score' } } } }),
  model: (own) => ({ targets: { t: { models: { m: own } } } }),
};

/** A schema knows an option's form and place. It cannot know whether the option suits the others, or the files. */
async function refusesForm(plan, name) {
  const { message } = await checkFiles([], plan).catch((error) => error);
  return new RegExp(`\\b${name} must be|this belongs|is for files|cannot be given here`).test(message);
}

test.each(Object.keys(PLACES))('the schema and a plan agree on each option of a %s', async (place) => {
  const disagreements = [];
  for (const [name, own] of Object.entries(options)) {
    for (const value of [...SAMPLES, ...(own.enum ?? []), ...('default' in own ? [own.default] : [])]) {
      // Only the runtime knows the zones.
      if (name === 'timeZone' && value === '512MB') continue;
      const plan = PLACES[place]({ [name]: value });
      if (fitsSchema(plan) === (await refusesForm(plan, name))) disagreements.push([name, value]);
    }
  }
  expect(Object.keys(options)).toContain('memoryLimit');
  expect(disagreements).toEqual([]);
});

test('a size in a plan is the limit that its bytes are', async () => {
  const rows = Array.from({ length: 50_000 }, (_, row) => ({ label: row % 2, score: row / 50_000, key: row }));
  const outcome = (memoryLimit) => check(rows, PLACES.plan({ memoryLimit, by: 'key' })).catch((error) => error);
  const [asText, asBytes] = await Promise.all(['1 MB', 2 ** 20].map(outcome));
  expect(asText).toMatchObject({ code: 'LIMIT_EXCEEDED', message: asBytes.message });
});

test("the schema's descriptions do not speak of flags", () => {
  const descriptions = Object.values(options).map(({ description }) => description);
  expect(descriptions.filter((text) => /--|repeatable|\w,\w/.test(text))).toEqual([]);
});
