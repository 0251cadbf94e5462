import { describe, expect, test } from 'vitest';
import { filled, range } from '../naive/arithmetic.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { dataset, fractionalWeights, mapColumns, take, where } from '../naive/datasets.js';
import { exported } from '../naive/exported.js';
import { seeded } from '../naive/random.js';
import { subjects, unregistered, variants } from './subjects.js';

const ROWS = 301;
const everyFunction = [...subjects, ...variants, ...unregistered];

/** A view into the middle of a larger shared buffer, off any vector boundary. */
function sharedView(column) {
  const size = column.BYTES_PER_ELEMENT;
  const buffer = new SharedArrayBuffer(column.byteLength + 2 * size);
  const view = new column.constructor(buffer).fill(99).subarray(1, -1);
  view.set(column);
  return view;
}

const keysAs = (convert) => (column, name) => (name === 'labels' || name === 'groups' ? convert(column) : column);
const integerTypes = [Int8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array];
const containers = [
  ['frozen plain arrays', (column) => Object.freeze([...column])],
  ['Float32Array', (column) => Float32Array.from(column)],
  ['Float64Array', (column) => Float64Array.from(column)],
  ['shared views', sharedView],
  ['Buffer', keysAs((column) => Buffer.from([...column]))],
  ['bigints', keysAs((column) => Array.from(column, BigInt))],
  ...integerTypes.map((Type) => [Type.name, keysAs((column) => Type.from(column))]),
  ...[BigInt64Array, BigUint64Array].map((Type) => [Type.name, keysAs((column) => Type.from(column, BigInt))]),
];

test('the laws cover every exported metric', () => {
  const others = [
    'evaluate',
    'evaluateFiles',
    'compare',
    'compareFiles',
    'check',
    'checkFiles',
    'explain',
    'explainFiles',
    'Evaluator',
    'RanksumError',
  ];
  const metrics = Object.keys(exported).filter((name) => !others.includes(name));
  expect(new Set(everyFunction.map(({ name }) => name))).toEqual(new Set(metrics));
});

describe.each(everyFunction)('$task $id', ({ id, name, task, weighted, call }) => {
  const { columns, options } = dataset(task, ROWS);
  const of = (changed) => call(changed, options);
  const withWeights = { ...columns, weights: fractionalWeights(ROWS) };
  const inputs = weighted ? [columns, withWeights] : [columns];

  test('is defined on the sample, so that no law holds by NaN', () => {
    for (const input of inputs)
      expect(JSON.stringify(of(input), (_, value) => (value === Infinity ? 0 : value))).not.toContain('null');
  });

  // A whole list holds every relevant row that was retrieved.
  if (id !== 'groupRecall' && id !== 'hitRate') {
    test('is not a constant', () => {
      const results = range(6).map((seed) => JSON.stringify(of(dataset(task, 60 + seed, seed).columns)));
      expect(new Set(results).size).toBeGreaterThan(1);
    });
  }

  test('does not depend on row order', () => {
    for (const order of [range(ROWS).reverse(), seeded(4).shuffled(range(ROWS))]) {
      for (const input of inputs) expectClose(of(take(input, order)), of(input));
    }
  });

  test('does not depend on the container', () => {
    for (const [title, convert] of containers) {
      const flat = (column, own) => convert(Array.isArray(column) ? Uint8Array.from(column.flat()) : column, own);
      for (const input of inputs) expectClose(of(mapColumns(input, flat)), of(input), title);
    }
  });

  test('leaves its inputs untouched', () => {
    const fresh = () => ({ ...dataset(task, ROWS).columns, weights: weighted ? fractionalWeights(ROWS) : undefined });
    const input = fresh();
    of(input);
    of({ ...input, weights: undefined });
    expect(input).toEqual(fresh());
  });

  test('names the row of a NaN score', () => {
    const scores = columns.scores.with((columns.scores.length / ROWS) * 123, NaN);
    return expectRefusal(() => of({ ...columns, scores }), 'INVALID_SCORE', 123);
  });

  test('refuses empty input', () => expectRefusal(() => of(take(columns, [])), 'EMPTY_INPUT'));

  if (!weighted) {
    test('refuses weights', () => expectRefusal(() => of(withWeights), 'INVALID_OPTION'));
    return;
  }

  test('takes weight n as n repeats', () => {
    const weights = filled(Uint8Array, ROWS, (row) => 1 + (row % 4));
    const repeats = range(ROWS).flatMap((row) => Array(weights[row]).fill(row));
    expectClose(of({ ...columns, weights }), of(take(columns, repeats)));
  });

  // These hold sums of weights.
  if (
    !['positives', 'totalWeight', 'calibrationCurve', 'confusionMatrix', 'classReport', 'thresholdTable'].includes(name)
  ) {
    test('does not change when all weights are scaled', () => {
      for (const weights of [new Float64Array(ROWS).fill(1), withWeights.weights]) {
        for (const factor of [0.1, 1 / 3, 1e-100, 7e100]) {
          const scaled = weights.map((weight) => weight * factor);
          expectClose(of({ ...columns, weights: scaled }), of({ ...columns, weights }), `times ${factor}`);
        }
      }
    });
  }

  test('takes weight 0 as removal', () => {
    const weights = withWeights.weights.map((weight, row) => (row % 3 === 0 ? 0 : weight));
    const zeroed = { ...columns, weights };
    expectClose(of(zeroed), of(where(zeroed, (row) => weights[row] > 0)));
  });
});
