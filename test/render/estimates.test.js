import { expect, test } from 'vitest';
import { estimator } from '../../dist/render/estimates.js';
import { digitsToFit, formatBriefly } from '../../dist/render/format.js';
import { listScorecards, readScorecard } from '../../dist/render/scorecard.js';
import { describeVerdict } from '../../dist/render/verdict.js';
import { around, comparison, gated, report, withIntervals } from './reports.js';

const model = (metric, value) => withIntervals(report({ metrics: { [metric]: value } }), 0.03);
const compared = (metric, before, after) => comparison(model(metric, before), model(metric, after));

test.each([
  ['rocAuc', 0.7, 0.8, 0.01, 'better'],
  ['rocAuc', 0.8, 0.7, 0.01, 'worse'],
  ['rocAuc', 0.7, 0.8, 0.2, 'unclear'],
  ['rocAuc', 0.7, 0.7, 0, 'same'],
  ['logLoss', 0.7, 0.8, 0.01, 'worse'],
  ['logLoss', 0.8, 0.7, 0.01, 'better'],
  ['pcoc', 0.8, 0.9, 0.01, 'better'],
  ['pcoc', 1.1, 1.2, 0.01, 'worse'],
  ['pcoc', 1.2, 1.1, 0.01, 'better'],
  ['pcoc', 0.95, 1.98, 0.01, 'worse'],
  // The rise is certain, but the models' own intervals leave open which is nearer to 1.
  ['pcoc', 0.95, 1.04, 0.01, 'unclear'],
])('%s from %d to %d, give or take %d, is %s', (metric, before, after, margin, mark) => {
  expect(estimator(readScorecard(withIntervals(compared(metric, before, after), margin)), metric)().mark).toBe(mark);
});

test("a sketch's bounds widen the interval that a mark goes by", () => {
  const sketch = { ...withIntervals(compared('rocAuc', 0.7, 0.8), 0.06), bounds: { rocAuc: [0.05, 0.15] } };
  expect(estimator(readScorecard(sketch), 'rocAuc')().mark).toBe('unclear');
});

test('without an interval, a difference only looks better or worse', () => {
  const { mark, look } = estimator(readScorecard(compared('logLoss', 0.7, 0.8)), 'logLoss')();
  expect([mark, look]).toEqual([undefined, 'looks worse']);
});

test.each([
  [0.7812345, 0.012, '0.781'],
  [0.7812345, 0.0009, '0.78123'],
  [12345.678, 250, '12,346'],
  [0.7812345, 0, '0.7812'],
  [NaN, 0.01, 'undefined'],
])('%d give or take %d is written %s', (value, margin, text) => {
  expect(digitsToFit(around(0, margin), formatBriefly)(value)).toBe(text);
});

test.each([
  ['rocAuc>=0.8', 0.71234567, '0.7123'],
  ['rocAuc>=0.8', 0.7999996, '0.79999960'],
  ['pcoc<=1.05', 1.0500000000000003, '1.0500000000000003'],
])('a value that fails %s is never rounded onto the limit', (gate, value, text) => {
  const { reasons } = describeVerdict(listScorecards(gated(report(), { gate, passed: false, value })));
  expect(reasons).toEqual([`${gate} failed: the value is ${text}.`]);
});

test('a verdict that passes still names the slices that were not judged', () => {
  const unjudged = [...'abcde'].map((app) => ({ by: { app }, reason: `why ${app}` }));
  const gate = { gate: 'rocAuc>0.5', passed: true, value: 0.6, failures: [], judged: 1, notJudged: 5, unjudged };
  expect(describeVerdict(listScorecards(gated(report(), gate)))).toEqual({
    passed: true,
    headline: 'PASSED: the gate held',
    reasons: ['rocAuc>0.5 could not judge app=a (why a); app=b (why b); app=c (why c); and 2 more.'],
  });
});
