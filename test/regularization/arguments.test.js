import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import * as regularization from '../../dist/regularization/index.js';
import { firstDifference, WIDTHS, wave } from './arrays.js';

const { RanksumError, ...functions } = regularization;
const VALID = { amount: 0.5, learningRate: 0.1, rate: 0.5, seed: 1, maxNorm: 1, limit: 1 };
const TRANSFORMS = ['softThreshold', 'weightDecay', 'dropout', 'clipByNorm', 'clipByValue'];

function expectError(call, fields, words = '') {
  expect(call).toThrow(RanksumError);
  expect(call).toThrow(expect.objectContaining({ ...fields, message: expect.stringContaining(words) }));
}

describe.each(Object.entries(functions))('%s', (_, run) => {
  test.each(WIDTHS)('names the row of a NaN in a %o, and works afterwards', (Width) => {
    const before = run(Width.of(1), VALID);
    for (const row of [0, 1, 2, 3, 4095, 4096, 9000]) {
      const values = wave(Width, 9001).fill(NaN, row, row + 1);
      expectError(() => run(values, VALID), { code: 'INVALID_SCORE', row }, 'NaN');
      expect(run(Width.of(1), VALID)).toEqual(before);
    }
  });

  test('takes float arrays only, from any realm', () => {
    for (const values of [[1], Int32Array.of(1), null, undefined]) {
      expectError(() => run(values, VALID), { code: 'INVALID_SCORE' }, 'Float32Array');
    }
    expect(run(runInNewContext('Float32Array.of(1, 2)'), VALID)).toEqual(run(Float32Array.of(1, 2), VALID));
  });

  test('refuses a misspelt option, and a bare number for the options', () => {
    expectError(() => run(Float64Array.of(1), { ...VALID, strenght: 1 }), { code: 'INVALID_OPTION' }, 'strenght');
    expectError(() => run(Float64Array.of(1), 0.5), { code: 'INVALID_OPTION' }, 'object');
  });
});

test.each([
  ['l1Penalty', 'strength', [-1, Infinity]],
  ['l2Penalty', 'strength', [-1, Infinity]],
  ['sparsity', 'tolerance', [-1]],
  ['softThreshold', 'amount', [-1, Infinity, undefined]],
  ['weightDecay', 'strength', [-1]],
  ['weightDecay', 'learningRate', [-1, 1e308, undefined]],
  ['laplaceLogPrior', 'scale', [0, -1, Infinity]],
  ['gaussianLogPrior', 'sigma', [0, -1, Infinity]],
  ['dropout', 'rate', [-0.1, 1, 2, undefined]],
  ['dropout', 'seed', [0.5, 2 ** 53]],
  ['dropout', 'training', [0]],
  ['clipByNorm', 'maxNorm', [-1, undefined]],
  ['clipByValue', 'limit', [-1, undefined]],
])('%s refuses a bad %s', (name, option, values) => {
  for (const value of [...values, NaN, '0.5', null]) {
    const call = () => functions[name](Float64Array.of(1), { ...VALID, [option]: value });
    expectError(call, { code: 'INVALID_OPTION' }, option);
  }
});

test('sparsity needs a weight, and clipByNorm a finite gradient', () => {
  expectError(() => functions.sparsity(new Float32Array(0)), { code: 'EMPTY_INPUT' });
  expectError(() => functions.clipByNorm(Float32Array.of(1, -Infinity), VALID), { code: 'INVALID_SCORE', row: 1 });
});

describe.each(TRANSFORMS.flatMap((name) => WIDTHS.map((Width) => [name, Width])))('%s on %o', (name, Width) => {
  const run = (values, out) => functions[name](values, { ...VALID, out });

  test('returns a new array of the same type, and leaves its input alone', () => {
    const values = wave(Width, 9001);
    expect(run(values)).toBeInstanceOf(Width);
    expect(firstDifference(values, wave(Width, 9001))).toBe(-1);
    expect(run(new Width(0))).toEqual(new Width(0));
    expectError(() => functions[name](values), { code: 'INVALID_OPTION' }, 'missing');
  });

  test.each([0, 1, -1, 5000, -5000, 9001])('writes into an out that lies %d values from its input', (shift) => {
    const memory = wave(Width, 30_000);
    const [values, out] = [6000, 6000 + shift].map((start) => memory.subarray(start, start + 9001));
    const expected = memory.slice();
    expected.set(run(values), 6000 + shift);
    expect(run(values, out)).toBe(out);
    expect(firstDifference(memory, expected)).toBe(-1);
  });

  test('leaves out unchanged after an error', () => {
    const values = wave(Width, 9001).fill(NaN, 9000);
    expectError(() => run(values, values), { row: 9000 });
    expect(firstDifference(values.subarray(0, 9000), wave(Width, 9000))).toBe(-1);
  });

  test('refuses an out of another type or length', () => {
    const Other = WIDTHS.find((other) => other !== Width);
    for (const out of [new Other(2), [0, 0], null])
      expectError(() => run(new Width(2), out), { code: 'INVALID_OPTION' });
    expectError(() => run(new Width(2), new Width(3)), { code: 'LENGTH_MISMATCH' });
  });
});
