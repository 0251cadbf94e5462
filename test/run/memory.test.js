// What a memory limit decides. The peaks themselves are measured by the benchmark's `limits` suite.
import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { jsonPieces } from '../../dist/cli/json.js';
import { check, checkFiles, compare, Evaluator, evaluate, rocAuc } from '../../dist/index.js';
import { threadCount } from '../../dist/node/pool/threads.js';
import { Storage } from '../../dist/partial/storage.js';
import { emptyTally } from '../../dist/partial/tally.js';
import { workspace } from '../cli/command.js';
import { filled, range } from '../naive/arithmetic.js';
import { expectRefusal } from '../naive/assertions.js';
import { modelScores } from '../naive/datasets.js';

const MB = 2 ** 20;
const { labels, scores } = modelScores(4000, 0, 1.5, Float32Array);
const shop = filled(Int32Array, 4000, (row) => row % 500);
const sliced = { labels, scores, by: { shop } };

describe("the slices' result", () => {
  test('counts once, however many batches hold the same slices', async () => {
    const { slices } = await evaluate([sliced, sliced, sliced], { memoryLimit: 1.7 * MB });
    expect(slices.map(({ rows }) => rows)).toEqual(Array(500).fill(24));
  });

  test('is refused with the first rows, and fits with fewer metrics', async () => {
    const memoryLimit = 0.9 * MB;
    const error = await expectRefusal(() => new Evaluator({ memoryLimit }).update(sliced), 'LIMIT_EXCEEDED');
    expect(error).toMatchObject({ option: 'memoryLimit', message: expect.stringMatching(/use fewer slices$/) });
    expect((await evaluate(sliced, { memoryLimit, metrics: ['rocAuc'] })).slices).toHaveLength(500);
  });

  test('is refused where new questions make it too large, and the rows stay', async () => {
    const evaluator = new Evaluator({ memoryLimit: MB, metrics: ['rocAuc'] }).update(sliced);
    const metrics = range(30).map((k) => `precisionAtK@${k + 1}`);
    await expectRefusal(() => evaluator.compute({ metrics }), 'LIMIT_EXCEEDED');
    expect(evaluator.compute().slices).toHaveLength(500);
  });

  test('is written as JSON in short pieces', async () => {
    const report = await evaluate(sliced, { include: ['confusion'] });
    const pieces = [...jsonPieces(report)];
    expect(pieces.join('')).toBe(`${JSON.stringify(report, null, 2)}\n`);
    expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(70_000);
  });
});

test('the sums of many folds of many slices are refused, and fit with fewer folds', async () => {
  const options = { memoryLimit: 8 * MB, intervals: true, metrics: ['logLoss'] };
  const { message } = await expectRefusal(() => evaluate(sliced, { ...options, folds: 256 }), 'LIMIT_EXCEEDED');
  expect(message).toMatch(/^500 slices of 256 folds.*lower folds/);
  expect((await evaluate(sliced, { ...options, folds: 10 })).intervalMethod.folds).toBe(10);
});

describe('a batch that its slices would multiply is taken in steps', () => {
  const rows = 450_000;
  const by = range(20).map((at) => `by${at}`);
  const half = filled(Uint8Array, rows, (row) => Number(row >= rows / 2));
  const { labels: label, scores: score } = modelScores(rows, 0, 1.5, Float32Array);
  const table = { label, score, ...Object.fromEntries(by.map((name) => [name, half])) };
  const options = { label: 'label', by, metrics: ['rocAuc'], threads: 1 };

  test('with the same values', async () => {
    const { metrics, slices } = await evaluate(table, options);
    expect(metrics.rocAuc).toBe(rocAuc(label, score));
    expect(slices.at(-1).metrics.rocAuc).toBe(rocAuc(label.subarray(rows / 2), score.subarray(rows / 2)));
  });

  test('and a fault keeps its row', () =>
    expectRefusal(() => evaluate({ ...table, label: label.with(rows - 1, 7) }, options), 'INVALID_LABEL', rows - 1));
});

describe('workers', () => {
  test('get half of a limit', () => {
    const counts = [256, 767, 768, 8192].map((limit) => threadCount({ threads: 16, memoryLimit: limit * MB }));
    expect(counts).toEqual([1, 1, 2, 16]);
  });

  test('are dismissed once state that cannot spill takes the other half', () => {
    let dismissed = 0;
    const storage = new Storage({ memoryLimit: MB }, { heap: Infinity, dismissWorkers: () => dismissed++ });
    const recipe = { states: [], crosses: [] };
    const after = (resultBytes) => {
      Array.from(storage.enforce([[emptyTally(recipe), recipe]], resultBytes));
      return [storage.isCrowded, dismissed];
    };
    expect([0.4 * MB, 0.6 * MB].map(after)).toEqual([
      [false, 0],
      [true, 1],
    ]);
  });
});

/** What a script prints, as JSON, when Node runs it with a flag. */
function printedWith(flag, script) {
  const opening = `import * as ranksum from '${new URL('../../dist/index.js', import.meta.url)}';`;
  const args = [flag, '--input-type=module', '--eval', opening + script];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' }));
}

test('a result that would fill the heap is refused, whatever the limit', () => {
  const error = printedWith(
    '--max-old-space-size=100',
    `const shop = Int32Array.from({ length: 100_000 }, (_, row) => row);
    const rows = { labels: shop.map((row) => row % 2), scores: Float32Array.from(shop), by: { shop } };
    await ranksum.evaluate(rows).catch(({ code, message }) => console.log(JSON.stringify({ code, message })));`,
  );
  expect(error).toEqual({ code: 'LIMIT_EXCEEDED', message: expect.stringMatching(/raise --max-old-space-size/) });
});

describe('a paired test that does not fit leaves the comparison whole', () => {
  test('under the limit, and the limit that its note names is enough', async () => {
    const rows = modelScores(20_000, 0, 1.5, Float32Array);
    const table = { label: rows.labels, old: rows.scores.toReversed(), new: rows.scores };
    const run = (memoryLimit) => compare(table, { label: 'label', baseline: 'old', candidate: 'new', memoryLimit });
    const [tight, roomy] = [await run(MB), await run(2 * MB)];
    expect(tight).toMatchObject({ rocAucTest: null, notes: [{ code: 'NO_TEST' }] });
    expect(tight.notes[0].message).toMatch(/raise memoryLimit to 2 MB/);
    expect(roomy.rocAucTest.difference).toBe(tight.differences.rocAuc);
  });

  test.each([1, 2])("in WebAssembly's memory, on %i threads", (threads) => {
    // 24 MB stand for the 4 GiB that a hundred million rows would pass.
    const { rocAucTest, notes, differences } = printedWith(
      '--wasm-max-mem-pages=384',
      `const old = Float32Array.from({ length: 1_400_000 }, (_, row) => row);
      const table = { label: Uint8Array.from(old, (row) => row >= 700_000), old, new: old.toReversed() };
      const options = { label: 'label', baseline: 'old', candidate: 'new', metrics: ['rocAuc'], threads: ${threads} };
      console.log(JSON.stringify(await ranksum.compare(table, options)));`,
    );
    expect({ rocAucTest, differences }).toEqual({ rocAucTest: null, differences: { rocAuc: -1 } });
    expect(notes).toMatchObject([{ code: 'NO_TEST', message: expect.stringMatching(/WebAssembly.*set intervals/) }]);
  });
});

describe('a plan of many targets', () => {
  const { path } = workspace({ 'rows.csv': 'label,score,shop\n1,0.9,1\n0,0.2,2\n' });
  const many = (count, own) =>
    Object.fromEntries(range(count).map((at) => [at, { models: { m: 'score' }, ...own(at) }]));
  const table = { label: labels, score: scores, shop };

  test('gives each the result that it has alone', async () => {
    const { targets } = await check(table, { metrics: ['rocAuc'], targets: many(40, () => ({})) });
    expect(Object.values(targets).map(({ m }) => m.metrics.rocAuc)).toEqual(Array(40).fill(rocAuc(labels, scores)));
  });

  test('is refused where its conditions outgrow the limit, which the message says how to raise', async () => {
    const plan = { metrics: ['logLoss'], targets: many(201, (at) => ({ where: [`shop<${at + 2}`] })) };
    const run = (limit) => checkFiles(path('rows.csv'), { ...plan, memoryLimit: limit * MB });
    expect((await expectRefusal(() => run(400), 'LIMIT_EXCEEDED')).message).toMatch(/201 different .* 402 MB/);
    expect((await run(402)).targets[200].m.rows).toBe(2);
  });
});
