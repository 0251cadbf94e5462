import { describe, expect, test } from 'vitest';
import { calibrationCurve, precisionRecallCurve, rocCurve } from '../../dist/index.js';
import { shapedRows } from '../naive/shapes.js';

const { labels, scores } = shapedRows('uniform', 5000, Float32Array, false);
const pointsOf = (curve) =>
  Array.from(curve.thresholds, (_, at) =>
    Object.values(curve)
      .map((axis) => axis[at])
      .join(),
  );

test.each([rocCurve, precisionRecallCurve, calibrationCurve])('%o gives Float64Arrays of its own', (curveOf) => {
  const curve = curveOf(labels, scores);
  const copy = structuredClone(curve);
  curveOf([1, 0], [0.25, 0.5]);
  expect(curve).toEqual(copy);
  expect(Object.values(curve).map((axis) => axis.constructor)).toEqual(Array(3).fill(Float64Array));
});

describe.each([rocCurve, precisionRecallCurve])('maxPoints of %o', (curveOf) => {
  const all = pointsOf(curveOf(labels, scores));

  test.each([2, 3, 50, 1000, all.length - 1])('%i keeps true points in order, and both ends', (maxPoints) => {
    const kept = pointsOf(curveOf(labels, scores, { maxPoints }));
    const chosen = new Set(kept);
    expect(kept.length).toBeLessThanOrEqual(maxPoints);
    expect(kept.length).toBeGreaterThanOrEqual(maxPoints / 4);
    expect(all.filter((point) => chosen.has(point))).toEqual(kept);
    expect([kept[0], kept.at(-1)]).toEqual([all[0], all.at(-1)]);
  });

  test('keeps a curve that fits whole', () => {
    expect(pointsOf(curveOf(labels, scores, { maxPoints: all.length }))).toEqual(all);
  });
});
