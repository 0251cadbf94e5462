// docs/recipes.md, run as it is written. The notebook is in python/tests, and the drop in test/explain.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as ranksum from '../dist/index.js';
import * as report from '../dist/report.js';
import { fromRoot, workspace } from './cli/command.js';

const readPage = (name) => readFileSync(fromRoot(`docs/${name}`), 'utf8');
const [evalRecipe, retrievalRecipe] = Array.from(
  readPage('recipes.md').matchAll(/```js\n(.*?)```/gs),
  ([, code]) => code,
);
const { path, run } = workspace({
  'predictions.csv': execFileSync(process.execPath, [fromRoot('examples/predictions.mjs')], { maxBuffer: Infinity }),
});
const AsyncFunction = (async () => {}).constructor;

/** Runs an example with `modules` for its imports, and checks each value after an arrow, to four decimals. */
function runExample(code, modules) {
  const body = code
    .replace(/^import (.*) from ('.*');$/gm, 'const $1 = modules[$2];')
    .replace(/^(.*); \/\/ → (.*)$/gm, 'check($1, $2);');
  const round = (_, value) => (typeof value === 'number' ? Number(value.toFixed(4)) : value);
  const check = (found, shown) => expect(JSON.parse(JSON.stringify(found, round))).toEqual(shown);
  return new AsyncFunction('modules', 'check', body)({ ranksum, 'ranksum/report': report, ...modules }, check);
}

/** Runs each command that a page follows with its output, checks those lines, and gives the exit statuses. */
async function runCommands(name) {
  const statuses = [];
  for (const [, line, shown] of readPage(name).matchAll(/```sh\n[^`]*?ranksum ([^`]*)```\n\n```\n([^`]*)```/g)) {
    const { status, stdout } = await run(line.replaceAll(/[\\']/g, '').trim().split(/\s+/));
    expect(stdout).toContain(shown);
    statuses.push(status);
  }
  return statuses;
}

test('the nightly gate blocks the model, and writes its verdict', async () => {
  expect(await runCommands('recipes.md')).toEqual([3]);
  for (const file of ['verdict.md', 'verdict.html']) expect(readFileSync(path(file), 'utf8')).toContain('FAILED');
});

test('the page on decisions, which the gate points to, shows real output', async () => {
  expect(await runCommands('decisions.md')).toEqual([0, 0]);
});

test("the README's answer of explain is the manual's, which is run", () => {
  const [answer] = readPage('../README.md').match(/^AUC fell[^`]*/m);
  expect(readPage('explain.md')).toContain(answer);
});

/** Runs the eval on so many cases, with a model that refuses some and is right on the others. */
async function runEval(count, refuses) {
  const intentAt = (index) => ['refund', 'delivery', 'other'][index % 3];
  const lines = Array.from({ length: count }, (_, index) => ({ text: `${index}`, intent: intentAt(index) }));
  const tests = [];
  await runExample(evalRecipe, {
    'node:fs': { readFileSync: () => lines.map((line) => `${JSON.stringify(line)}\n`).join('') },
    './classify.js': { classify: async (text) => (refuses(Number(text)) ? 'I cannot help' : intentAt(Number(text))) },
    vitest: { test: (_, body) => tests.push(body) },
  });
  expect(tests).toHaveLength(1);
  await tests[0]();
}

test("the language model's eval passes only on evidence", async () => {
  await runEval(200, (index) => index % 50 === 0);
  await expect(runEval(10, () => false)).rejects.toThrow('accuracy.low>=0.85 failed');
  await expect(runEval(200, (index) => index % 15 === 0)).rejects.toThrow('recall[refund]>=0.9 failed');
});

test('retrieval gives the values shown', async () => {
  expect.assertions(1);
  await runExample(retrievalRecipe);
});
