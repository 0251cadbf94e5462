import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { check, checkFiles, compare, evaluate } from '../../dist/index.js';
import { fromRoot, workspace } from '../cli/command.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { csvOf } from '../naive/tables.js';
import { clicks, MODELS, PLAN } from './clicks.js';

const { path } = workspace({ 'clicks.csv': csvOf(clicks) });
const jsonOf = (name) => JSON.parse(readFileSync(fromRoot(name), 'utf8'));
const fitsSchema = new Ajv({ allowUnionTypes: true }).compile(jsonOf('dist/plan.schema.json'));
const result = await check(clicks, PLAN);

/** The plan with a value at a path. */
function changed(where, value) {
  const plan = structuredClone(PLAN);
  const steps = where.split('.');
  steps.slice(0, -1).reduce((object, step) => object[step], plan)[steps.at(-1)] = value;
  return plan;
}

test('a plan gives what separate runs give', async () => {
  const { click, watch } = result.targets;
  expect([Object.keys(click), Object.keys(watch)]).toEqual([['next', 'corrected'], ['guess']]);
  const shared = { unit: 'user', by: 'country', metrics: PLAN.metrics };
  const numbers = ({ metrics, differences, intervals, slices }) => ({ metrics, differences, intervals, slices });
  const alone = (options) => evaluate(clicks, { label: 'clicked', ...shared, ...options }).then(numbers);
  expectClose(numbers(click.next), numbers(await compare(clicks, { ...MODELS, ...shared })));
  expectClose(numbers(click.corrected.baseline), await alone({ score: 'live' }));
  expectClose(numbers(click.corrected.candidate), await alone({ score: 'next', trainSampleRate: 0.1 }));
  const regression = { task: 'regression', label: 'seconds', score: 'guess', metrics: ['mae'], by: [] };
  expectClose(numbers(watch.guess), await alone(regression));
});

test('it passes only if every model does', async () => {
  const { next, corrected } = result.targets.click;
  expect([result.passed, next.passed, corrected.passed]).toEqual([false, true, false]);
  expect((await check(clicks, changed('targets.click.require', ['candidate.pcoc>0']))).passed).toBe(true);
});

test('files give the same, from the paths or from the plan', async () => {
  expectClose(await checkFiles(path('clicks.csv'), { ...PLAN, files: ['absent.csv'] }), result);
  expectClose(await checkFiles(undefined, { ...PLAN, files: [path('clicks.csv')] }), result);
});

test('the rows are read once', async () => {
  expectClose(await check(clicks.values(), PLAN), result);
});

test("a target's models lose the same rows, and another target none", async () => {
  const holes = clicks.map((row, index) => (index < 7 ? { ...row, next: null } : row));
  const { click, watch } = (await check(holes, { ...PLAN, missing: 'drop' })).targets;
  expect([click.next.baseline, click.next.candidate, watch.guess].map((own) => own.droppedRows)).toEqual([7, 7, 0]);
});

test("a target's correction of both models has a note, and a model's own has none", async () => {
  const codesOf = ({ targets }, model) => targets.click[model].notes.map(({ code }) => code);
  const shared = await check(clicks, changed('targets.click.trainSampleRate', 0.5));
  expect(codesOf(shared, 'next')).toContain('SHARED_CORRECTION');
  expect([...codesOf(shared, 'corrected'), ...codesOf(result, 'corrected')]).not.toContain('SHARED_CORRECTION');
});

test('a nearer option replaces its other spelling too', async () => {
  const models = { own: { score: 'next', scoreThreshold: 2 }, inherited: 'next' };
  const targets = { click: { label: 'clicked', by: 'user', models } };
  const plan = { metrics: ['recall'], threshold: 0, slices: [['country']], targets };
  const { own, inherited } = (await check(clicks, plan)).targets.click;
  expect([own.metrics.recall, inherited.metrics.recall, own.slices.length]).toEqual([0, 1, 300]);
});

describe('a mistake is found before any row is read, and named by its path', () => {
  const unread = { [Symbol.iterator]: () => expect.unreachable() };
  const OF_FORM = [
    ['unti', 'user'],
    ['folds', 1],
    ['files', 3],
    ['targets', {}],
    ['targets', undefined],
    ['targets.click', 'clicked'],
    ['targets.click.lable', 'clicked'],
    ['targets.click.threads', 2],
    ['targets.click.models', {}],
    ['targets.click.models', ['live']],
    ['targets.click.models.next', 5],
    ['targets.click.models.corrected.trainSampleRate', 2],
    ['targets.click.models.corrected.weight', 'seconds'],
    ['targets.click.require', 'rocAuc>0'],
    ['targets.watch.task', 'regress'],
  ];
  const OF_SENSE = [
    ['targets.click.baseline', 'old'],
    ['targets.watch.baseline', 'guess'],
    ['targets.click.require', ['rocAuc=1']],
    ['targets.click.requireEach', ['roc>0']],
    ['targets.click.require', ['groupAuc>0']],
    ['targets.watch.require', ['baseline.mae<1']],
    ['targets.watch.metrics', ['rocAuc']],
    ['targets.click.classes', 3, { task: 'binary' }],
    ['metrics', ['recallAtFpr@2']],
  ];

  test.each([...OF_FORM, ...OF_SENSE].map(([where, value, more]) => ({ where, value, more })))(
    '$where: $value',
    async ({ where, value, more }) => {
      const plan = { ...changed(where, value), ...more };
      for (const run of [() => check(unread, plan), () => checkFiles(path('absent.csv'), plan)]) {
        const error = await expectRefusal(run, 'INVALID_OPTION');
        expect([error.option, error.message.split(': ')[0]]).toEqual([where, where]);
      }
    },
  );

  test.each(['unit', 'targets.watch.label', 'targets.click.models.corrected.score'])(
    '%s names no column',
    async (where) => {
      for (const run of [(plan) => check(clicks, plan), (plan) => checkFiles(path('clicks.csv'), plan)])
        await expect(run(changed(where, 'nope'))).rejects.toMatchObject({ option: where, column: 'nope' });
    },
  );

  test.each(OF_FORM)('the schema refuses %s: %j too', (where, value) => {
    expect(fitsSchema(changed(where, value))).toBe(false);
  });
});

test('the schema accepts good plans', () => {
  const everyForm = { ...PLAN, $schema: './plan.schema.json', files: 'a.csv', zeroDivision: 1, positive: true };
  for (const plan of [PLAN, everyForm, jsonOf('examples/plan.json')]) expect(fitsSchema(plan)).toBe(true);
});
