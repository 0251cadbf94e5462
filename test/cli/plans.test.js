import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { check } from '../../dist/index.js';
import { csvOf } from '../naive/tables.js';
import { clicks, PLAN } from '../run/clicks.js';
import { nearly, workspace } from './command.js';

const { path, run, refuses } = workspace({ 'all.csv': csvOf(clicks) });
mkdirSync(path('job/days'), { recursive: true });
// Some users have rows in both.
writeFileSync(path('job/days/1.csv'), csvOf(clicks.filter((_, row) => row % 7 < 3 && row < 2000)));
writeFileSync(path('job/days/2.csv'), csvOf(clicks.filter((_, row) => row % 7 >= 3 || row >= 2000)));
const comments = '{ // the "nightly" plan, }\r\n"files": ["days/", /* only, ] */ // these\r\n], "$schema": "a//b",';
writeFileSync(path('job/plan.json'), `\ufeff${comments}${JSON.stringify(PLAN).slice(1)}`);

async function outcome(line) {
  const { status, stdout } = await run(`${line} --json`);
  return { status, result: JSON.parse(stdout) };
}

/** Makes a partial of each day in a new folder, beside the marker that Spark leaves. */
async function shard(folder, flags) {
  mkdirSync(path(`${folder}/deeper`), { recursive: true });
  writeFileSync(path(`${folder}/_SUCCESS`), '');
  const lines = [`1.csv --output ${folder}/a.part`, `2.csv --output ${folder}/deeper/b.part`];
  const runs = lines.map((line, day) => run(`partial job/days/${line} ${[flags].flat().at(-day)}`));
  for (const ended of await Promise.all(runs)) expect(ended).toMatchObject({ status: 0, stderr: '' });
}

describe('check', async () => {
  const expected = { status: 3, result: nearly(JSON.parse(JSON.stringify(await check(clicks, PLAN)))) };

  test("reads a plan with comments, and the plan's files from its own folder", async () => {
    expect(await outcome('check job/plan.json')).toEqual(expected);
  });

  test('gives the same as partial and merge', async () => {
    await shard('planned', '--plan job/plan.json');
    expect(await outcome('merge planned')).toEqual(expected);
  });

  test("takes other files and flags, and adds a gate to each target's own", async () => {
    const { result } = await outcome('check job/plan.json job/days/1.csv --folds 8 --require rows>=1000');
    const { click, watch } = result.targets;
    expect(watch.guess).toMatchObject({ rows: 858, intervalMethod: { folds: 8 }, passed: false });
    expect(click.next.gates.map(({ gate }) => gate)).toEqual(['candidate.pcoc>=0.5', 'rows>=1000']);
  });

  test.each([
    ['{\n"targets": {}\n"by": []}', /bad\.json:3: the plan is not JSON/],
    ['[]', /must be a JSON object/],
    ['{"targets": {"a": {"models": {"m": "live",\n"m": "next"}}}}', /:2: targets\.a\.models\.m: it is given twice/],
    ['{"targets": {"a": {"models": {"m": {"trainSampleRate": 0}}}}}', /targets\.a\.models\.m\.trainSampleRate: /],
    ['{"targets": {"a": {"models": {"m": "live"}}}}', /there are no files/],
  ])('refuses %j', async (text, message) => {
    writeFileSync(path('bad.json'), text);
    await refuses('check bad.json', message);
  });

  test('never writes over its plan', () => refuses('check job/plan.json --markdown job/plan.json', /overwrite/));
});

describe('a comparison in shards', () => {
  const MODELS = '--label clicked --baseline live --candidate next';
  const flags = `${MODELS} --unit user --group user --by country --require-each rocAuc.high>=0`;

  test('gives the verdict of one pass, and answers new questions', async () => {
    await shard('compared', flags);
    const asked = '--metrics ks,ndcg@3 --level 0.8 --include curves';
    const lines = ['merge compared', `compare all.csv ${flags}`, `merge compared ${asked}`];
    const [merged, whole, again, wholeAgain] = await Promise.all(
      [...lines, `compare all.csv ${flags} ${asked}`].map(outcome),
    );
    expect(merged).toEqual({ status: 3, result: nearly(whole.result) });
    expect(merged.result.gates[0].failures).toMatchObject([{ by: { country: 'JP' } }]);
    expect(again).toEqual(nearly(wholeAgain));
    await refuses('merge compared --metrics brierScore', /lack "brierScore".*--metrics when making them/);
  });

  test('does not merge with a report', async () => {
    await shard('mixed', [MODELS, '--label clicked --score live']);
    await refuses('merge mixed', /b\.part: .*a report, not a comparison/);
  });
});

test('a merge refuses other columns unless they are meant, and a part that its partials cannot serve', async () => {
  await shard(
    'two',
    ['live', 'next'].map((score) => `--label clicked --score ${score} --metrics rocAuc`),
  );
  expect(await run('merge two')).toMatchObject({ status: 2, stderr: expect.stringMatching(/--ignore-column-names/) });
  const merge = (parts) => run(`merge two --ignore-column-names --json --include ${parts} --html two.html`);
  expect(await merge('confusion,curves')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/lack "confusion"/),
  });
  const { stdout } = await merge('curves');
  const { notes, curves } = JSON.parse(stdout);
  expect(notes).toEqual([{ code: 'DIFFERENT_COLUMNS', message: expect.stringMatching(/"live".*"next"/) }]);
  expect(curves).toHaveProperty('roc');
  expect(readFileSync(path('two.html'), 'utf8')).toContain('namings of the columns');
});
