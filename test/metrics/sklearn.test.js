import { readFileSync } from 'node:fs';
import { test } from 'vitest';
import { expectClose } from '../naive/assertions.js';
import { exported } from '../naive/exported.js';

const text = readFileSync(new URL('../fixtures/sklearn/answers.json', import.meta.url), 'utf8');
const { columns, cases } = JSON.parse(text, (_, value) => (value === 'NaN' || value === 'Infinity' ? +value : value));

for (const { metric, inputs, options, expected } of cases) {
  test(`${metric}(${inputs.join(', ')}, ${JSON.stringify(options)}) equals the stored answer`, () => {
    const withColumns = { ...options, weights: columns[options.weights], groups: columns[options.groups] };
    expectClose(exported[metric](...inputs.map((name) => columns[name]), withColumns), expected);
  });
}
