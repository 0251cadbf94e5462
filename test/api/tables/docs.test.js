import { readFileSync } from 'node:fs';
import * as arrow from 'apache-arrow';
import { expect, test } from 'vitest';
import * as ranksum from '../../../dist/index.js';

const page = readFileSync(new URL('../../../docs/tables.md', import.meta.url), 'utf8');
const examples = Array.from(page.matchAll(/```js\n(.*?)```/gs), ([, code]) => code);
const AsyncFunction = (async () => {}).constructor;

/** Gives the page's rows as a PostgreSQL driver does: numeric and bigint columns as text, and dates as Dates. */
class Client {
  async connect() {}
  async end() {}
  async *query() {
    for (const [index, score] of ['0.90', '0.60', '0.50', '0.30'].entries())
      yield { clicked: index % 2 === 0, score, user_id: '9007199254740993', day: new Date('2024-05-01') };
  }
}
const modules = { ranksum, 'apache-arrow': arrow, pg: { Client }, 'pg-query-stream': class {} };

test.each(examples)('each value after an arrow is right, in example %#', async (code) => {
  expect.assertions(Math.max(1, code.split('→').length - 1));
  const body = code
    .replace(/^import (.*) from ('.*');$/gm, 'const $1 = modules[$2];')
    .replace(/^(.*);\s+\/\/ → (.*)$/gm, 'expect($1).toEqual($2);');
  await new AsyncFunction('modules', 'expect', body)(modules, expect);
});
