// Writes dist/plan.schema.json from the option table, so that an editor can check and complete a plan.
import { writeFileSync } from 'node:fs';
import { NAMES, SIZE } from '../dist/options/rules.js';
import { OPTION_ROWS } from '../dist/options/table.js';

function valueSchema({ syntax, rule }) {
  return syntax === 'size' ? { anyOf: [rule.schema, { type: 'string', pattern: SIZE.source }] } : rule.schema;
}

function objectOf(wanted, own = {}, required = []) {
  const rows = [...OPTION_ROWS].filter(([, row]) => row.help && row.effect !== 'search' && wanted(row));
  const properties = rows.map(([name, row]) => [
    name,
    { description: row.help, default: row.default, ...valueSchema(row) },
  ]);
  return {
    type: 'object',
    properties: { ...own, ...Object.fromEntries(properties) },
    required,
    additionalProperties: false,
  };
}

const byName = (description, value) => ({ description, type: 'object', minProperties: 1, additionalProperties: value });

const model = { anyOf: [...NAMES.schema.anyOf, objectOf((row) => row.ofModel)] };
const target = objectOf(
  ({ effect }) => effect !== 'reading' && effect !== 'run',
  {
    models: byName("each model's column of scores, or its options", model),
    baseline: { description: 'the model that the others are compared with', type: 'string' },
  },
  ['models'],
);
const plan = objectOf(
  () => true,
  {
    $schema: { type: 'string' },
    files: { description: "the files to read, from the plan's folder", ...NAMES.schema },
    targets: byName('each thing that is predicted', target),
  },
  ['targets'],
);

const schema = { $schema: 'http://json-schema.org/draft-07/schema#', title: 'A ranksum plan', ...plan };
writeFileSync('dist/plan.schema.json', `${JSON.stringify(schema, null, 2)}\n`);
