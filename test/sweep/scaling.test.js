import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  bestFBeta,
  expectedCalibrationError,
  precisionRecallCurve,
  recallAtFpr,
  recallAtPrecision,
  rocCurve,
} from '../../dist/index.js';
import { filled } from '../naive/arithmetic.js';
import { expectClose } from '../naive/assertions.js';

// Small whole weights and round limits put many rates exactly on a limit, on an edge or on each other.
const row = fc.tuple(fc.nat(1), fc.nat(30), fc.integer({ min: 1, max: 2 }));
const share = fc.constantFrom(0.1, 0.2, 0.25, 1 / 3, 0.5, 0.6, 0.75, 1);
const scale = fc.constantFrom(0.1, 0.3, 1 / 3, 0.7, 1e-7, 1.1e9);

test.each([
  [recallAtFpr, (fpr) => ({ fpr })],
  [recallAtPrecision, (precision) => ({ precision })],
  [bestFBeta, () => ({})],
  [expectedCalibrationError, (part) => ({ bins: Math.round(2 / part) })],
  [rocCurve, (part) => ({ maxPoints: 2 + Math.round(2 / part) })],
  [precisionRecallCurve, (part) => ({ maxPoints: 1 + Math.round(2 / part) })],
])('scaling every weight leaves %o as it is', (metric, optionsOf) => {
  const holds = (rows, limit, factor) => {
    const labels = rows.map(([label]) => label);
    const scores = rows.map(([, score]) => score / 30);
    const [plain, scaled] = [1, factor].map((by) =>
      metric(labels, scores, { ...optionsOf(limit), weights: rows.map(([, , weight]) => weight * by) }),
    );
    expectClose(scaled, plain);
  };
  fc.assert(fc.property(fc.array(row, { minLength: 4, maxLength: 24 }), share, scale, holds), {
    seed: 1,
    numRuns: 300,
  });
});

test('many equal weights stay on a limit, and a rate just past it is past it', () => {
  const labels = filled(Uint8Array, 200_001, (at) => Number(at === 20_000));
  const scores = filled(Float32Array, 200_001, (at) => -at);
  const weights = new Float64Array(200_001).fill(0.1);
  expect(recallAtFpr(labels, scores, { weights, fpr: 0.1 }).value).toBe(1);
  expect(recallAtFpr(labels, scores, { weights, fpr: 0.1 - 1e-11 }).value).toBe(0);
});
