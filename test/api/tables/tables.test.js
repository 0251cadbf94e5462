import { Readable } from 'node:stream';
import { tableFromArrays, tableFromJSON } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { check, compare, Evaluator, evaluate } from '../../../dist/index.js';
import { expectClose } from '../../naive/assertions.js';
import { batchesOf, columnsOf } from './forms.js';

const options = { label: 'y', score: 'p', metrics: ['rocAuc'] };
const rows = [
  { y: 1, p: 0.9 },
  { y: 0, p: 0.6 },
  { y: 1, p: 0.5 },
  { y: 0, p: 0.3 },
];
const many = Array.from({ length: 30_000 }, (_, row) => ({
  y: Number(row % 3 === 0),
  p: ((row * 7919) % 10007) / 10007,
}));
const aucOf = async (table, more) => (await evaluate(table, { ...options, ...more })).metrics.rocAuc;
const refusal = (table, more) => expect(evaluate(table, { ...options, ...more })).rejects;

describe('rows', () => {
  test('may be instances with getters, or the rows of an Arrow table', async () => {
    class Row {
      #row;
      constructor(row) {
        this.#row = row;
      }
      get y() {
        return this.#row.y;
      }
      get p() {
        return this.#row.p;
      }
    }
    expect(await aucOf(rows.map((row) => new Row(row)))).toBe(0.75);
    const nested = tableFromJSON(rows.map(({ y, p }) => ({ y, p: [1 - p, p] })));
    expect(await aucOf(nested.toArray(), { score: 'p[1]' })).toBe(0.75);
  });

  test('need not all have the same keys', async () => {
    const sparse = [rows[0], { ...rows[1], Country: 'DE' }, rows[2], rows[3], { y: 1, P: 0.1 }];
    const report = await evaluate(sparse, { ...options, by: 'country', missing: 'drop' });
    expect([report.metrics.rocAuc, report.droppedRows]).toEqual([0.75, 1]);
    expect(report.slices.map(({ rows: count }) => count).sort()).toEqual([1, 3]);
  });

  test('keep single precision, so that a score equal to the threshold is positive', async () => {
    const table = [{ y: 1, p: Float32Array.of(0.3, 0.7) }];
    const { metrics } = await evaluate(table, { label: 'y', score: 'p[1]', threshold: 0.7, metrics: ['recall'] });
    expect(metrics.recall).toBe(1);
  });

  test('whose values are all lists are not taken for columns', async () => {
    const table = rows.map(({ y, p }) => ({ y: [y, 1 - y], p: [p, 1 - p] }));
    const more = { label: 'y[0]', score: 'p[0]' };
    expect(await aucOf(table, more)).toBe(0.75);
    expect(
      await aucOf(
        batchesOf(table, 2).map((batch) => columnsOf(batch)),
        more,
      ),
    ).toBe(0.75);
    expect(
      await aucOf(
        batchesOf(table, 1).map((batch) => columnsOf(batch)),
        more,
      ),
    ).toBe(0.75);
  });

  test('are refused where they could as well be columns', async () => {
    const table = [{ y: ['[1]'], p: ['[0.5]'] }];
    await refusal(table, { label: 'y[0]', score: 'p[0]' }).toThrow(/rows or batches of columns/);
  });
});

test('a missing prediction is a miss where unknown ones are', async () => {
  const table = [{ y: 'a', said: 'a' }, { y: 'a' }, { y: 'b', said: 'b' }, { y: 'b', said: null }];
  const own = { label: 'y', predicted: 'said', classes: ['a', 'b'], metrics: ['accuracy'] };
  expect((await evaluate(table, { ...own, unknownPredictions: 'wrong' })).metrics.accuracy).toBe(0.5);
  await expect(evaluate(table, own)).rejects.toMatchObject({ column: 'said', row: 1 });
});

test('a path may lead through an object to a column', async () => {
  const { y, p } = columnsOf(rows);
  expect(await aucOf({ y, preds: { click: p } }, { score: 'preds.click' })).toBe(0.75);
});

test('an empty batch adds nothing, and an empty table is refused', async () => {
  expect(await aucOf([{ y: [], p: [] }, columnsOf(rows)])).toBe(0.75);
  await refusal([]).toMatchObject({ code: 'EMPTY_INPUT' });
});

test('the classes come from the first list, however late it is', async () => {
  const table = [...Array(3000).fill({ y: 0, p: null }), { y: 2, p: [0.1, 0.2, 0.7] }];
  const report = await evaluate(table, { ...options, task: 'multiclass', missing: 'drop', metrics: ['accuracy'] });
  expect([report.metrics.accuracy, report.droppedRows]).toEqual([1, 3000]);
});

describe('an error', () => {
  const forms = (table) => [table, columnsOf(table), batchesOf(table, 7000).map((batch) => columnsOf(batch))];

  test('lists the columns where one is missing', async () => {
    for (const table of [...forms(rows), tableFromArrays(columnsOf(rows))]) {
      for (const more of [
        { score: 'q' },
        { score: 'q', missing: 'drop' },
        { by: 'q' },
        { where: ['q=1'] },
        { score: 'q', where: ['y=1'] },
        { score: 'q', task: 'multiclass' },
      ])
        await refusal(table, more).toThrow('no such column; found "y", "p" (column "q")');
      await refusal(table, { by: 'p.q' }).toThrow(/no such column/);
    }
  });

  test.each([
    [
      { y: 1, p: 'high' },
      { code: 'INVALID_SCORE', column: 'p' },
    ],
    [
      { y: 1, p: null },
      { code: 'INVALID_SCORE', column: 'p' },
    ],
    [
      { y: 2, p: 0.5 },
      { code: 'INVALID_LABEL', column: 'y' },
    ],
  ])('names the row over the whole input: %o', async (bad, expected) => {
    for (const table of forms(many.with(20_001, bad)))
      await refusal(table, { memoryLimit: 2 ** 20 }).toMatchObject({ ...expected, row: 20_001 });
  });

  test('names what is no table', async () => {
    await refusal('day.csv').toThrow(/expected a table/);
    await refusal([[1, 0.5]]).toThrow(/found a list \(row 0\)/);
    await refusal([rows[0], null]).toThrow(/found null \(row 1\)/);
    await refusal({ y: [1, 0], p: [0.5] }).toMatchObject({ code: 'LENGTH_MISMATCH', column: 'p', row: 1 });
    await refusal({ y: [1], p: 0.5 }).toThrow(/expected an array/);
    await expect(evaluate(tableFromArrays(columnsOf(rows)))).rejects.toThrow(/with other names, set label/);
  });

  test('says what to do in place of the options for files', async () => {
    await refusal(rows, { join: { truth: 'a.csv' }, on: 'id' }).toThrow(/join is for files: .*evaluateFiles/);
    await expect(compare(rows, { judgments: 'a.csv' })).rejects.toMatchObject({ option: 'judgments' });
    await expect(check(rows, { join: { truth: 'a.csv' }, targets: {} })).rejects.toThrow(/checkFiles/);
  });

  test('closes the source', async () => {
    const stream = Readable.from(many.with(5, { y: 1, p: 'high' }));
    await refusal(stream, { memoryLimit: 2 ** 20 }).toMatchObject({ row: 5 });
    expect(stream.destroyed).toBe(true);
    const source = (function* () {
      yield* [5, ...rows];
    })();
    await refusal(source).toMatchObject({ row: 0 });
    expect(source.next().done).toBe(true);
  });
});

describe('a long table', () => {
  test('is taken in steps, within a memory limit', async () => {
    const expected = await aucOf(many);
    for (const table of [many, columnsOf(many), tableFromArrays(columnsOf(many))]) {
      const seen = [];
      expect(await aucOf(table, { memoryLimit: 2 ** 20, onProgress: (step) => seen.push(step) })).toBe(expected);
      expect(new Set(seen.map(({ rows: count }) => count)).size).toBeGreaterThan(3);
      expect(seen[0].fraction).toBeGreaterThan(0);
    }
  });

  test('stops at an abort, even if it has no end or gives nothing', async () => {
    function* endless() {
      for (;;) yield* rows;
    }
    async function* stuck() {
      yield await new Promise(() => {});
    }
    for (const source of [endless, stuck])
      await refusal(source(), { signal: AbortSignal.timeout(20) }).toMatchObject({ name: 'TimeoutError' });
  });
});

test('a source may reuse its arrays and the lists in its rows, and keeps them as they were', async () => {
  const batch = { y: Buffer.alloc(2), p: new Float64Array(2) };
  function* batches() {
    for (const { y, p } of batchesOf(rows, 2).map((pair) => columnsOf(pair))) {
      batch.y.set(y);
      batch.p.set(p);
      yield batch;
    }
  }
  expect(await aucOf(batches())).toBe(0.75);
  expect([...batch.p]).toEqual([0.5, 0.3]);
  function* reused() {
    const row = { p: [0, 0] };
    for (const { y, p } of rows) {
      row.p.splice(0, 2, 1 - p, p);
      yield Object.assign(row, { y });
    }
  }
  expect(await aucOf(reused(), { classes: 2 })).toBe(0.75);
});

describe('a source is closed', () => {
  const row = { label: 1, score: 0.5 };
  const cursorOf = (next) => {
    const cursor = {
      closes: 0,
      next,
      return: async () => ({ done: ++cursor.closes > 0 }),
      [Symbol.asyncIterator]: () => cursor,
    };
    return cursor;
  };

  test.each([
    ['a bad gate', (source) => evaluate(source, { require: ['rocAuc>>1'] })],
    ['options that are none', (source) => evaluate(source, null)],
    ['a comparison with one model', (source) => compare(source, { baseline: 'score' })],
    ['a plan with no targets', (source) => check(source, {})],
    ['a signal that has aborted', (source) => evaluate(source, { signal: AbortSignal.abort() })],
    ['a column that is not there', (source) => evaluate(source, { score: 'p' })],
  ])('after %s', async (_, run) => {
    const cursor = cursorOf(async () => ({ value: row }));
    const stream = new Readable({ objectMode: true, read: () => stream.push(row) });
    for (const source of [cursor, stream]) await expect(run(source)).rejects.toThrow();
    expect([cursor.closes, stream.destroyed]).toEqual([1, true]);
  });
});

describe('an evaluator', () => {
  const table = [1, 0, 1, 0, 1, 0].map((y, row) => ({
    y,
    p: row / 7,
    q: (row * 3) % 5,
    kind: row === 2 ? null : 'a',
    list: [row % 3, 1, 0.5],
  }));
  const plan = { targets: { all: { label: 'y', models: { p: 'p', q: 'q' }, baseline: 'p', metrics: ['rocAuc'] } } };

  test.each([
    [evaluate, { label: 'y', score: 'p', where: ['q>0'], by: 'kind', fill: { kind: 'b' } }],
    [evaluate, { label: 'y', score: 'list', task: 'multiclass', metrics: ['accuracy'] }],
    [compare, { label: 'y', baseline: 'p', candidate: 'q', metrics: ['rocAuc'] }],
    [check, plan],
  ])('gives what its function gives, also when merged and stored on the way, %#', async (run, options) => {
    const merged = new Evaluator(options).merge(new Evaluator(options).update(table.slice(0, 2)));
    expectClose(Evaluator.deserialize(merged.serialize()).update(table.slice(2)).compute(), await run(table, options));
  });

  test('keeps no row of a table that it refuses', () => {
    const evaluator = new Evaluator({ label: 'y', score: 'p' });
    expect(() => evaluator.update([...table, null])).toThrow('row 6');
    expect(() => evaluator.update([...table, { y: 2, p: 0 }])).toThrow('row 6');
    expect(evaluator.update(table).compute().rows).toBe(6);
  });

  test('is as new after its first table is refused', () => {
    const options = { label: 'y', score: 'list', task: 'multiclass', metrics: ['accuracy'] };
    const evaluator = new Evaluator(options);
    expect(() => evaluator.update([{ list: [0, 1] }])).toThrow('no such column');
    expect(() => evaluator.compute()).toThrow('there are no rows');
    expect(evaluator.update(table).compute()).toEqual(new Evaluator(options).update(table).compute());
  });

  test('filters plain columns by their own names, and by those under by', () => {
    const columns = { labels: [1, 0, 1, 0], scores: [0.9, 0.1, 0.5, 0.4], by: { labels: ['a', 'a', 'b', 'a'] } };
    const report = new Evaluator({ where: ['scores>0.2', 'labels=a'] }).update(columns).compute();
    expect([report.rows, report.filteredRows, report.metrics.rocAuc]).toEqual([2, 2, 1]);
  });
});
