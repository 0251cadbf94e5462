import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { check, compare, Evaluator, evaluate, evaluateFiles } from '../../dist/index.js';
import { interleave } from '../../dist/kernel/passes.js';
import { workspace } from '../cli/command.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { toArrow } from '../node/files/rows.js';
import { expectSameNumbers, noteCounts } from './tables.js';

const { path } = workspace();
const BASE = { label: 'label', metrics: ['rocAuc'] };

function file(name, content) {
  mkdirSync(dirname(path(name)), { recursive: true });
  writeFileSync(path(name), content);
  return path(name);
}

describe('where', () => {
  /** The rows that meet a condition on these values. Row r weighs 2^r, so the total weight names them. */
  async function meeting(x, condition) {
    const column = (make) => Array.from(x, (_, row) => make(row));
    const table = { x, label: column(() => 1), score: column(() => 0.5), w: column((row) => 2 ** row) };
    const options = { label: 'label', weight: 'w', where: [condition], metrics: ['totalWeight'] };
    const { totalWeight } = (await evaluate(table, options)).metrics;
    return column((row) => row).filter((row) => (totalWeight >> row) & 1);
  }

  const long = 2n ** 62n;
  test.each([
    [['9', '10', '10.0', null, 'NA'], 'x >= 10', [1, 2]],
    [['01', '1.0', true, 'True', 2, null], 'x=1', [0, 1, 2, 3]],
    [[3, 4, null, 'other', 'NA'], 'x!=3', [1, 3]],
    [['DE', 'FR', 'NA', null], 'x!=DE,FR', [2]],
    [['a,b', 'a', 'b'], 'x="a,b"', [0]],
    [['a', null], 'x!=null', [0]],
    [BigInt64Array.of(long, long + 1n, long + 2n), `x=${long + 1n}`, [1]],
    [[long, long + 1n, long + 2n].map(String), `x>${long + 1n}`, [2]],
    [['2024-01-09', '2024-01-10', '2024-02-01'], 'x>2024-01-09', [1, 2]],
    [Float32Array.of(0.1, 0.7, 0.8), 'x<=0.1', [0]],
    [Float32Array.of(0.1, 0.7, 0.8), 'x>=0.7', [1, 2]],
    [Float32Array.of(0.1, 0.7, 0.8), 'x=0.7', [1]],
    [Float32Array.of(0.1, 0.7, 0.8), 'x>0.1000000001', [1, 2]],
  ])('%s and %s', async (x, condition, rows) => expect(await meeting(x, condition)).toEqual(rows));

  test.each(['x', 'x=', 'x=>1', 'x>1,5', 'x>1 and y<2', 'x=null', 'x=a,'])(
    '%s is refused before a file is opened',
    async (text) => {
      const error = await expectRefusal(() => evaluateFiles('absent.csv', { where: [text] }), 'INVALID_OPTION');
      expect(error.option).toBe('where');
    },
  );

  test.each([
    ['label,score\n1,abc', 'csv'],
    ['label,score\n1,', 'csv'],
    ['label,score\n1,NA', 'csv'],
    ['label,score\n1,"1,234"', 'csv'],
    ['label,score\nNULL,.5', 'csv'],
    ['label,score\nyes,.5', 'csv'],
    [Buffer.from('label,score\n\xe9,.5', 'latin1'), 'csv'],
    ['{"label":[1],"score":0.5}', 'jsonl'],
    ['{"label":1,"score":[0.4,0.6]}', 'jsonl'],
  ])('a kept row %s gives the error that it gives with no filter', async (content, ending) => {
    const [bad, good] = ['k=1', 'k=0'].map((folder) => `${ending}/${folder}/rows.${ending}`);
    const { code, message } = await evaluateFiles(file(bad, content), BASE).catch((error) => error);
    expect((await expectRefusal(() => evaluateFiles(path(bad), { ...BASE, where: ['k=1'] }), code)).message).toBe(
      message,
    );
    const error = await expectRefusal(
      () => evaluateFiles(file(good, content), { ...BASE, where: ['k=1'] }),
      'EMPTY_INPUT',
    );
    expect(error.message).toMatch(/the filter left out 1 row/);
  });

  test('a null and a NaN of a columnar file are told apart at their rows', async () => {
    const rows = file('nulls.arrow', toArrow({ k: [0, 1, 2], label: [1, 0, 1], score: [0.5, null, NaN] }));
    const refusal = (k) => expectRefusal(() => evaluateFiles(rows, { ...BASE, where: [`k=${k}`] }), 'INVALID_SCORE', k);
    expect((await refusal(1)).reason).toBe('the score is missing');
    expect((await refusal(2)).reason).toBe('expected a number, found NaN');
    const withoutNulls = file('nan.arrow', toArrow({ label: [1, 0, 1], score: [0.5, 0.2, NaN] }));
    const { reason } = await expectRefusal(() => evaluateFiles(withoutNulls, BASE), 'INVALID_SCORE', 2);
    expect(reason).toBe('expected a number, found NaN');
  });

  test('folders that it excludes are not opened', async () => {
    file('days/day=01/a.csv', 'label,score\n1,.9\n0,.1\n');
    file('days/day=02/a.parquet', 'damaged');
    const report = await evaluateFiles(path('days'), { ...BASE, where: ['day<2'] });
    expect([report.rows, report.filteredRows, noteCounts(report)]).toEqual([2, 0, { SKIPPED_FILES: 1 }]);
    const error = await expectRefusal(() => evaluateFiles(path('days'), { where: ['day=3'] }), 'EMPTY_INPUT');
    expect(error.message).toMatch(/the filter left out the folders of 2 files/);
  });

  test('each target of a plan has its own rows', async () => {
    const table = {
      clicked: [1, 0, 1, null],
      p: [0.9, 0.2, 0.6, 0.7],
      seconds: [10, 'n/a', 20, null],
      t: [12, null, 20, 1],
    };
    const { targets } = await check(table, {
      targets: {
        click: { label: 'clicked', fill: { clicked: 0 }, metrics: ['rocAuc'], models: { live: 'p' } },
        watch: { task: 'regression', label: 'seconds', where: ['clicked=1'], metrics: ['mae'], models: { live: 't' } },
      },
    });
    expect(targets.click.live).toMatchObject({ rows: 4, metrics: { rocAuc: 0.75 } });
    expect(targets.watch.live).toMatchObject({ rows: 2, filteredRows: 2, metrics: { mae: 1 } });
  });
});

describe('fill', () => {
  const table = { label: [1, 'NA', null, 1], score: [0.9, 0.2, 0.4, null] };

  test('counts what it fills, and leaves other text an error', async () => {
    const report = await evaluate(table, { ...BASE, fill: { label: 0, score: 0.3 } });
    expect([report.metrics.rocAuc, report.notes.map(({ count }) => count)]).toEqual([0.75, [2, 1]]);
    const odd = { label: [1, 0], score: [0.5, 'high'] };
    await expectRefusal(() => evaluate(odd, { ...BASE, fill: { score: 0 } }), 'INVALID_SCORE', 1);
  });

  test.each([{ lable: 0 }, { score: 'high' }])('%o is refused', (fill) =>
    expectRefusal(() => evaluate(table, { ...BASE, fill }), 'INVALID_OPTION'),
  );
});

describe('cut', () => {
  test('plain columns, in single precision too, meet an edge as their decimals do', async () => {
    const columns = {
      labels: [1, 0, 1, 0],
      scores: [0.9, 0.1, 0.8, 0.3],
      by: { x: Float32Array.of(10, 0.7, NaN, 0.6) },
    };
    const options = { cut: { x: [0.7, 2] }, metrics: ['accuracy'] };
    for (const { slices } of [await evaluate(columns, options), new Evaluator(options).update(columns).compute()])
      expect(slices.map(({ by }) => by.x)).toEqual(['<0.7', '[0.7,2)', '>=2', null]);
  });

  test('text is refused at its row', async () => {
    const [labels, scores, x, cut] = [[1, 0], [0.9, 0.1], ['3', 'old'], { x: [1] }];
    await expectRefusal(() => evaluate({ labels, scores, by: { x } }, { cut }), 'INVALID_LABEL', 1);
    await expectRefusal(
      () => evaluate({ label: labels, score: scores, x }, { ...BASE, by: 'x', cut }),
      'INVALID_LABEL',
      1,
    );
  });
});

describe('trials', () => {
  const options = { ...BASE, trials: 'n' };

  test.each([
    [3, 2, 'label'],
    [1, 0, 'label'],
    [0.5, 2, 'label'],
    [1, 2.5, 'n'],
    [0, -1, 'n'],
    [0, null, 'n'],
  ])('%s of %s is refused', async (label, n, column) => {
    const table = { label: [1, label], n: [2, n], score: [0.5, 0.5] };
    expect((await expectRefusal(() => evaluate(table, options), 'INVALID_LABEL', 1)).column).toBe(column);
  });

  test('a bad count is found at its row, however far in', async () => {
    const table = { label: new Int32Array(40_000), n: new Int32Array(40_000).fill(2), score: new Float64Array(40_000) };
    expect((await evaluate(table, options)).rows).toBe(80_000);
    table.label[33_000] = 3;
    await expectRefusal(() => evaluate(table, options), 'INVALID_LABEL', 33_000);
  });

  test('more trials than can be counted exactly are refused', async () => {
    const table = { label: [1, 1], n: [2 ** 52 + 2, 2 ** 52], score: [0.5, 0.5] };
    await expectRefusal(() => evaluate(table, options), 'LIMIT_EXCEEDED');
  });

  test('rows that are left out count as their trials, and a trillion take no room', async () => {
    const table = {
      label: [1e11, 0, 1, 2, 0],
      n: [1e12, 0, 7, 30, null],
      score: [0.5, null, null, 0.1, 0.2],
      k: [1, 1, 1, 0, 1],
    };
    const report = await evaluate(table, { ...options, where: ['k=1'], missing: 'drop' });
    expect(report).toMatchObject({ rows: 1e12, droppedRows: 8, filteredRows: 30 });
    expect(noteCounts(report)).toEqual({ ZERO_TRIALS: 1 });
  });

  test('intervals by row are those of the expanded rows', async () => {
    const counts = Array.from({ length: 40 }, (_, at) => ({ label: at, n: 50 + at, score: (at + 1) / 50 }));
    const rows = counts.flatMap(({ label, n, score }) =>
      Array.from({ length: n }, (_, at) => ({ label: Number(at < label), score })),
    );
    const asked = { metrics: ['rocAuc', 'logLoss'], intervals: true };
    expectSameNumbers(await evaluate(counts, { ...options, ...asked }), await evaluate(rows, { ...BASE, ...asked }));
  });

  test('a comparison and its paired test are those of the expanded rows', async () => {
    const counts = Array.from({ length: 12 }, (_, at) => ({ label: at, n: 15, a: at % 5, b: at >> 1 }));
    const rows = counts.flatMap((row) =>
      Array.from({ length: row.n }, (_, at) => ({ ...row, label: Number(at < row.label) })),
    );
    const models = { ...BASE, baseline: 'a', candidate: 'b' };
    const [actual, expected] = [await compare(counts, { ...models, trials: 'n' }), await compare(rows, models)];
    expectClose([actual.differences, actual.rocAucTest], [expected.differences, expected.rocAucTest]);
  });

  test('large counts give the standard error of a proportion', async () => {
    const asked = { ...options, metrics: ['meanLabel'], intervals: true, folds: 2048 };
    const { intervals } = await evaluate({ label: [2e9], n: [1e10], score: [0.2] }, asked);
    expect(intervals.meanLabel.standardError / Math.sqrt((0.2 * 0.8) / 1e10)).toBeCloseTo(1, 1);
  });
});

test.each([
  [2, 40_000],
  [17, 1],
  [300, 600],
])('%i columns of %i rows become a row-major matrix', (width, length) => {
  for (const Last of [Float32Array, Float64Array]) {
    const columnAt = (_, at) =>
      (at === width - 1 ? Last : Float32Array).from({ length }, (__, row) => row * width + at);
    const matrix = interleave(Array.from({ length: width }, columnAt));
    expect([matrix.constructor, matrix.length, matrix.every((value, at) => value === at)]).toEqual([
      Last,
      width * length,
      true,
    ]);
  }
});
