import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { example, nearly, workspace } from './command.js';

const whole = example(3000);
const [header, ...rows] = whole.trimEnd().split('\n');
const shard = (from, to) => `${[header, ...rows.slice(from, to)].join('\n')}\n`;
const { path, run, json, refuses } = workspace({
  'whole.csv': whole,
  'a.csv': shard(0, 1000),
  'empty.csv': shard(0, 0),
});
const FLAGS = '--group user --by country';

beforeAll(async () => {
  for (const name of ['a', 'empty']) {
    expect(await run(`partial ${name}.csv ${FLAGS} --output ${name}.part`)).toMatchObject({ status: 0, stdout: '' });
  }
  writeFileSync(path('b.part'), (await run(`partial - ${FLAGS} --output -`, shard(1000))).bytes);
});

test('shards merged in a tree give the report of the whole', async () => {
  expect(await run('merge b.part empty.part --output branch.part')).toMatchObject({ status: 0, stdout: '' });
  const [merged, expected] = [await json('merge branch.part a.part'), await json(`eval whole.csv ${FLAGS}`)];
  expect(merged).toEqual(nearly(expected));
  expect(merged.metrics.rocAuc).toBe(expected.metrics.rocAuc);
});

test('merge takes gates and writes the page', async () => {
  expect((await run('merge a.part b.part --require rocAuc>0.99 --html merged.html')).status).toBe(3);
  expect(readFileSync(path('merged.html'), 'utf8')).toContain('<h2>ROC curve</h2><svg');
  await refuses('merge a.part --require brierScore<1', /lack "brierScore".*rocAuc/);
});

test('merge refuses a partial that is cut, named twice or made with other options, and writes nothing', async () => {
  writeFileSync(path('cut.part'), readFileSync(path('b.part')).subarray(0, -1));
  await run(`partial a.csv ${FLAGS} --threshold 0.1 --output other.part`);
  await refuses('merge a.part cut.part --output out.part', /cut\.part/);
  await refuses('merge a.part ./a.part --output out.part', /twice/);
  await refuses('merge a.part other.part --output out.part', /threshold/);
  expect(existsSync(path('out.part'))).toBe(false);
});
