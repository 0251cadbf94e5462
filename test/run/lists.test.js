import { writeFileSync } from 'node:fs';
import { Field, Float64, Int32, List, Table, tableToIPC, Utf8, vectorFromArray } from 'apache-arrow';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, compare, Evaluator, evaluate, evaluateFiles } from '../../dist/index.js';
import { workspace } from '../cli/command.js';
import { expectClose } from '../naive/assertions.js';
import { expectSameNumbers, noteCounts } from './tables.js';

const { path } = workspace({});
const RUNS = { seed: 23, numRuns: 15 };

function file(name, lines) {
  writeFileSync(path(name), `${lines.join('\n')}\n`);
  return path(name);
}

const jsonLines = (name, rows) =>
  file(
    name,
    rows.map((row) => JSON.stringify(row)),
  );
const quoted = (cell) => `"${(Array.isArray(cell) ? JSON.stringify(cell) : String(cell)).replaceAll('"', '""')}"`;
const csv = (name, rows) => file(name, [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map(quoted))]);
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Each row through an evaluator of its own, which is stored and merged. */
function merged(rows, options) {
  const total = new Evaluator(options);
  for (const row of rows) total.merge(Evaluator.deserialize(new Evaluator(options).update([row]).serialize()));
  return total.compute();
}

describe('retrieved and relevant', () => {
  const IDS = { retrieved: 'got', relevant: 'gold' };
  const discount = (place) => 1 / Math.log2(place + 2);
  const NAIVE = {
    'recall@3': (places, relevant) => places.filter((place) => place < 3).length / relevant,
    'precision@3': (places) => places.filter((place) => place < 3).length / 3,
    'hitRate@2': (places) => Number(places[0] < 2),
    mrr: (places) => (places.length > 0 ? 1 / (places[0] + 1) : 0),
    meanAveragePrecision: (places, relevant) => sum(places.map((place, at) => (at + 1) / (place + 1))) / relevant,
    'ndcg@4': (places, relevant) =>
      sum(places.filter((place) => place < 4).map(discount)) / sum([0, 1, 2, 3].slice(0, relevant).map(discount)),
  };
  const metrics = Object.keys(NAIVE);

  function naive(rows, column) {
    const judged = rows.filter(({ gold }) => gold.length > 0);
    const value = (name, row) => {
      const gold = new Set(row.gold.map(String));
      return NAIVE[name](
        row[column].flatMap((id, place) => (gold.has(String(id)) ? place : [])),
        gold.size,
      );
    };
    return Object.fromEntries(
      metrics.map((name) => [name, sum(judged.map((row) => value(name, row))) / judged.length]),
    );
  }

  const id = fc.constantFrom(1, '1', 2, '2', 3, 7, '007', 'a', 'b c', 'd,e');
  const ranking = fc.uniqueArray(id, { selector: String });
  const query = fc.record({ got: ranking, next: ranking, gold: fc.array(id, { maxLength: 4 }), kind: fc.nat(1) });

  test('give the values of a naive implementation on every route', () =>
    fc.assert(
      fc.asyncProperty(fc.array(query, { minLength: 1, maxLength: 12 }), async (rows) => {
        const options = { ...IDS, metrics, by: 'kind' };
        const report = await evaluate(rows, options);
        expect(report.rows).toBe(rows.length);
        expectClose(report.metrics, naive(rows, 'got'));
        for (const slice of report.slices)
          expectClose(
            slice.metrics,
            naive(
              rows.filter(({ kind }) => String(kind) === slice.by.kind),
              'got',
            ),
          );
        expectSameNumbers(await evaluateFiles(jsonLines('queries.jsonl', rows), options), report);
        expectSameNumbers(await evaluateFiles(csv('queries.csv', rows), options), report);
        expectSameNumbers(merged(rows, options), report);
        const both = await compare(rows, { baseline: 'got', candidate: 'next', relevant: 'gold', metrics });
        expectClose([both.baseline.metrics, both.candidate.metrics], [naive(rows, 'got'), naive(rows, 'next')]);
      }),
      RUNS,
    ));

  const rows = [
    { got: ['a', 'b'], gold: ['b'], kind: 'x' },
    { got: [], gold: ['c'], kind: 'x' },
    { got: [], gold: [], kind: 'x' },
    { got: null, gold: ['c'], kind: 'y' },
    { got: ['a', 'a'], gold: ['a'], kind: 'z' },
  ];

  test('count every query, and gate the name that was asked', async () => {
    const options = { ...IDS, where: ['kind!=z'], missing: 'drop', metrics: ['mrr'], require: ['recall@2>=0.5'] };
    const report = await evaluate(rows, options);
    expect(report).toMatchObject({ rows: 3, droppedRows: 1, filteredRows: 1, metrics: { 'recall@2': 0.5 } });
    expect(report.gates[0].passed).toBe(true);
    expect(noteCounts(report).GROUPS_SKIPPED).toBe(1);
  });

  test('serve the models of a plan', async () => {
    const targets = { search: { relevant: 'gold', models: { plain: 'got', named: { retrieved: 'got' } } } };
    const { search } = (await check(rows.slice(0, 2), { metrics: ['mrr'], targets })).targets;
    expect([search.plain.metrics.mrr, search.named.metrics.mrr]).toEqual([0.25, 0.25]);
  });

  test.each([
    [{}, /missing/, { row: 3, column: 'got' }],
    [{ missing: 'drop' }, /"a" is twice/, { row: 4, column: 'got' }],
    [{ metrics: ['rocAuc'] }, /no mean over queries/, { option: 'metrics' }],
    [{ group: 'kind' }, /unit/, { option: 'group' }],
  ])('refuse %j', (options, message, place) =>
    expect(evaluate(rows, { ...IDS, ...options })).rejects.toMatchObject({
      message: expect.stringMatching(message),
      ...place,
    }),
  );

  test.each(["['a' 'b']", "['a', 'b']", '[a, b]', '{a,b}'])('read the text %s', async (got) => {
    expect((await evaluate([{ got, gold: 'b' }], { ...IDS, metrics: ['mrr'] })).metrics.mrr).toBe(0.5);
  });

  test.each(['a b', 'a|b', '[a,,b]', '[1 2 ... 9]', '{"b": 1}'])('refuse the text %s', (got) =>
    expect(evaluate([{ got, gold: 'b' }], IDS)).rejects.toThrow(/is no list/),
  );
});

describe('explode', () => {
  const explode = ['item', 'score', 'label'];
  const flatten = (rows) =>
    rows.flatMap((row, id) =>
      row.item.map((item, at) => ({ id, kind: row.kind, item, score: row.score[at], label: row.label[at] })),
    );
  const request = fc
    .tuple(fc.nat(2), fc.array(fc.tuple(fc.nat(4), fc.nat(1)), { maxLength: 5 }))
    .map(([kind, shown]) => ({
      kind,
      item: shown.map((_, at) => `i${at}`),
      score: shown.map(([score]) => score / 4),
      label: shown.map(([, label]) => label),
    }));
  const first = { kind: 0, item: ['i0', 'i2'], score: [0.5, 0.25], label: [1, 0] };

  test('gives the values of the flat rows on every route, and counts each row', () =>
    fc.assert(
      fc.asyncProperty(fc.array(request, { maxLength: 12 }), async (more) => {
        const rows = [first, ...more];
        const metrics = ['rocAuc', 'groupAuc', 'ndcg@2', 'meanScore'];
        const shared = { item: 'item', metrics, by: ['kind', 'item'], where: ['kind!=2', 'item!=i1'] };
        const flat = await evaluate(flatten(rows), { ...shared, group: 'id' });
        const options = { ...shared, explode };
        for (const report of [
          await evaluate(rows, options),
          await evaluateFiles(jsonLines('requests.jsonl', rows), options),
          await evaluateFiles(csv('requests.csv', rows), options),
          merged(rows, options),
        ]) {
          expectSameNumbers(report, flat);
          const counted = report.rows + report.droppedRows + report.filteredRows;
          expect(counted).toBe(sum(rows.map(({ item }) => Math.max(1, item.length))));
        }
      }),
      RUNS,
    ));

  test('keeps equal requests apart in their folds, in any order and in shards', async () => {
    const rows = Array.from({ length: 1200 }, (_, row) => ({ score: [0.9, 0.1], label: row % 3 ? [1, 0] : [0, 1] }));
    const table = (part) => ({ score: part.map(({ score }) => score), label: part.map(({ label }) => label) });
    const options = { explode: ['score', 'label'], metrics: ['hitRate@1', 'accuracy'], intervals: true };
    const report = await evaluate(table(rows), options);
    expectSameNumbers(await evaluate(table(rows.toSorted((a, b) => a.label[0] - b.label[0])), options), report);
    const total = new Evaluator(options);
    for (let from = 0; from < 1200; from += 30) total.merge(new Evaluator(options).update(table(rows.slice(0, 30))));
    for (const { intervals } of [report, total.compute()])
      for (const { standardError } of Object.values(intervals))
        expect(Math.abs(standardError / Math.sqrt(2 / 9 / 1200) - 1)).toBeLessThan(0.3);
  });

  test('reads Arrow lists, in memory and in a file', async () => {
    const rows = [first, { item: [], score: [], label: [] }, { item: ['x', 'y'], score: [0.1, 0.7], label: [1, 0] }];
    const lists = (name, type) =>
      vectorFromArray(
        rows.map((row) => row[name]),
        new List(new Field('item', type, true)),
      );
    const table = new Table({
      item: lists('item', new Utf8()),
      score: lists('score', new Float64()),
      label: lists('label', new Int32()),
    });
    writeFileSync(path('requests.arrow'), tableToIPC(table, 'file'));
    const options = { explode, item: 'item', metrics: ['mrr'] };
    for (const report of [await evaluate(table, options), await evaluateFiles(path('requests.arrow'), options)])
      expect(report).toMatchObject({ rows: 4, droppedRows: 1, metrics: { mrr: 0.75 } });
  });

  test('counts an update of only empty lists, and ranks by exploded places', () => {
    const evaluator = new Evaluator({ explode: ['place', 'label'], rank: 'place' });
    evaluator.update([{ place: [], label: [] }]).update([{ place: [1, 2], label: [0, 1] }]);
    expect(evaluator.compute()).toMatchObject({ rows: 2, droppedRows: 1, metrics: { mrr: 0.5 } });
  });

  test('takes a group of several rows', async () => {
    const rows = [first, { ...first, score: [0.6, 0.7] }];
    const options = { explode, metrics: ['groupAuc'] };
    expect((await evaluate(rows, options)).metrics.groupAuc).toBe(0.5);
    expect((await evaluate(rows, { ...options, metrics: ['mrr'] })).metrics.mrr).toBe(0.75);
    expect((await evaluate(rows, { ...options, group: 'kind', metrics: ['mrr'] })).metrics.mrr).toBe(0.5);
  });

  test('fills or drops each position of a missing list', async () => {
    const rows = [first, { ...first, label: null }, { ...first, score: [0.5, null] }];
    expect(await evaluate(rows, { explode, missing: 'drop' })).toMatchObject({ rows: 3, droppedRows: 3 });
    const filled = await evaluate(rows, { explode, fill: { label: 0, score: 0 } });
    expect(filled.rows).toBe(6);
    expect(filled.notes.filter(({ code }) => code === 'FILLED').map(({ count }) => count)).toEqual([2, 1]);
  });

  test.each([
    [{ label: [1] }, {}, /one length.*1 in "label"/],
    [{ item: [] }, {}, /one length.*0 in "item"/],
    [{ label: [1] }, { missing: 'drop' }, /one length/],
    [{ label: null }, {}, /missing/],
    [{ item: ['a', 'a'] }, { item: 'item' }, /"a" is twice/],
  ])('refuses %j at its line', async (change, options, message) => {
    const bad = jsonLines('bad.jsonl', [first, { ...first, ...change, kind: 1 }]);
    await expect(evaluateFiles(bad, { explode, ...options })).rejects.toMatchObject({
      line: 2,
      message: expect.stringMatching(message),
    });
    expect((await evaluateFiles(bad, { explode, ...options, where: ['kind=0'] })).rows).toBe(2);
  });
});

test("two sides may go by an exploded column that only the other side's condition reads", async () => {
  const rows = [0, 1].map((day) => ({ label: [1, 0, 1, 0], score: [0.9, 0.1, day / 2, 0.3], arm: [0, 0, 1, 1] }));
  const sides = { baselineWhere: ['arm=0'], candidateWhere: ['arm=1'], fill: { arm: 0 } };
  const options = { label: 'label', explode: ['label', 'score', 'arm'], metrics: ['rocAuc'], ...sides };
  expect((await compare(rows, options)).differences.rocAuc).toBe(-0.5);
});
