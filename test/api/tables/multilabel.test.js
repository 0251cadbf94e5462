import { execFileSync } from 'node:child_process';
import { Field, List, Table, tableToIPC, Utf8, vectorFromArray } from 'apache-arrow';
import { expect, test } from 'vitest';
import { evaluate, evaluateFiles, f1 } from '../../../dist/index.js';
import { MAIN } from '../../cli/command.js';
import { fileOf } from '../../node/io/reading.js';
import { columnsOf } from './forms.js';

const classes = ['a', 'b'];
const options = { task: 'multilabel', classes, metrics: ['f1', 'accuracy'] };
const lists = { labels: [['a'], ['b', 'a'], [], ['b']], predicted: [['a'], ['b'], ['a'], ['b']] };
// Class a has one hit, one miss and one false alarm, and class b only hits.
const EXPECTED = { f1: 0.75, accuracy: 0.5 };

const flagsOf = (list) => classes.map((name) => Number(list.includes(name)));
const rows = lists.labels.map((tags, id) => ({ id, tags, said: lists.predicted[id] }));
const named = { ...options, label: 'tags', predicted: 'said' };
const csvOf = (header, line) => fileOf([header, ...rows.map(line)].join('\n'));
const perClass = () => csvOf('a,b,pa,pb', ({ tags, said }) => [flagsOf(tags), flagsOf(said)].join());
const quoted = (list) => `"${JSON.stringify(list).replaceAll('"', '""')}"`;
const vectorOf = (values) => vectorFromArray(values, new List(new Field('item', new Utf8())));
const arrow = new Table({ tags: vectorOf(lists.labels), said: vectorOf(lists.predicted) });
const ofFile = (path, more) => evaluateFiles(path, { ...named, threads: 1, ...more });

test.each([
  ['plain lists', () => evaluate(lists, options)],
  ['rows', () => evaluate(rows, named)],
  [
    'rows without an id',
    () =>
      evaluate(
        rows.map(({ tags, said }) => ({ tags, said })),
        named,
      ),
  ],
  [
    'batches of one row',
    () =>
      evaluate(
        rows.map((row) => columnsOf([row], ['tags', 'said'])),
        named,
      ),
  ],
  ['an Arrow table', () => evaluate(arrow, named)],
  ['an Arrow file', () => ofFile(fileOf(tableToIPC(arrow), 'tags.arrows'))],
  ['JSON', () => ofFile(fileOf(JSON.stringify(rows), 'tags.json'))],
  ['JSON in a CSV file', () => ofFile(csvOf('tags,said', ({ tags, said }) => [tags, said].map(quoted).join()))],
  [
    'bars',
    () =>
      ofFile(
        csvOf('tags,said', ({ tags, said }) => `${tags.join('|')},${said}`),
        { fill: { tags: '[]' } },
      ),
  ],
  ['a column per class', () => ofFile(perClass(), { classes: undefined, label: classes, predicted: ['pa', 'pb'] })],
])('labels may be given as %s', async (_, report) => {
  expect((await report()).metrics).toEqual(EXPECTED);
});

test('a function takes lists, matrices, and scores', () => {
  const own = { task: 'multilabel', classes };
  const matrix = lists.predicted.map(flagsOf);
  const scores = matrix.map((flags) => flags.map((flag) => 0.2 + 0.6 * flag));
  for (const predicted of [lists.predicted, matrix, matrix.flat()]) expect(f1(lists.labels, predicted, own)).toBe(0.75);
  expect(f1(lists.labels, scores, { ...own, threshold: 0.5 })).toBe(0.75);
});

test('an unknown class is named with its line', async () => {
  const path = fileOf('tags,said\na,a\na|c,b\n');
  await expect(ofFile(path)).rejects.toMatchObject({ code: 'INVALID_LABEL', column: 'tags', line: 3 });
  await expect(ofFile(path, { where: ['said=b'] })).rejects.toThrow(/:3: the label "c" is not one of the classes/);
  expect(await ofFile(path, { where: ['said=a'] })).toMatchObject({ rows: 1, filteredRows: 1 });
});

test('a comma in --label parts columns only in a multilabel task', () => {
  const metricsOf = (path, flags) =>
    JSON.parse(execFileSync(process.execPath, [MAIN, 'eval', path, '--json', ...flags.split(' ')])).metrics;
  expect(metricsOf(perClass(), '--task multilabel --label a,b --predicted pa,pb --metrics f1,accuracy')).toEqual(
    EXPECTED,
  );
  expect(metricsOf(fileOf('"a,b",score\n1,0.9\n0,0.1\n'), '--label a,b --metrics rocAuc')).toEqual({ rocAuc: 1 });
});
