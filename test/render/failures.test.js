import { expect, test } from 'vitest';
import { listScorecards } from '../../dist/render/scorecard.js';
import { describeFailures } from '../../dist/render/verdict.js';
import { comparison, decision, gated, plan, range, report } from './reports.js';

const failureLines = (result) => describeFailures(listScorecards(result));
const one = report();
const two = comparison(one, one);
const failures = range(5, (day) => ({ by: { day: String(day) }, value: day - 5 }));

test.each([
  [one, 'rocAuc>=0.8', { value: 0.7999999999 }, ': the value is 0.7999999999'],
  [one, 'rocAuc>=0.8', { value: NaN }, ': the value is undefined'],
  [one, 'rocAuc>=0.8', { value: 0.8, bounds: [0.7, 0.9] }, ': the value lies between 0.7 and 0.9'],
  [one, 'recallAtFpr@0.01.low>0.5', { value: 0.4 }, ': the low end of the interval is 0.4'],
  [two, 'rocAuc>=0', { value: -0.5 }, ': candidate - baseline is -0.5'],
  [two, 'logLoss.high<0', { value: 1 }, ': the high end of the interval of candidate - baseline is 1'],
  [two, 'logLoss<=-0.1%', { value: 2 }, ": candidate - baseline is 2% of the baseline's value"],
  [two, 'candidate.pcoc<=1.05', { value: 1.98 }, ": the candidate's value is 1.98"],
  [two, 'baseline.pcoc.high<1', { value: 2 }, ": the high end of the baseline's interval is 2"],
  [two, 'rows>=1000000', { value: 10 }, ': the value is 10'],
  [two, 'droppedShare<=1%', { value: 99 }, ': the value is 99%'],
  [
    report({ bounds: { rocAuc: [0.7, 0.8] } }),
    'rocAuc>0.7',
    { value: 0.71, failures: [{ by: { app: 'web' }, value: 0.71 }], judged: 2 },
    ' for app=web (1 of 2 slices): the value is 0.71, and both of its bounds must pass',
  ],
  [two, 'droppedShare<=0.01', { value: 0.99 }, ': the value is 0.99'],
  [
    one,
    'r2>0',
    { value: -5, failures, judged: 40 },
    ' for day=0; day=1; day=2; and 2 more (5 of 40 slices): at worst, the value is -5',
  ],
  [one, 'r2>0', { value: NaN, failures: [], reason: 'no slice could be judged' }, ': no slice could be judged'],
  [one, 'r2>0', { value: NaN, reason: 'undefined: all are equal' }, ': the value is undefined (all are equal)'],
])('case %#: a failed gate says what was set against its limit', (result, gate, fields, reason) => {
  expect(failureLines(gated(result, { gate, passed: false, ...fields }))).toEqual([`${gate} failed${reason}`]);
});

test("a plan's failure names its target and model, and what passed has no line", () => {
  expect(failureLines(plan({ click: { wide: decision() }, watch: { live: one } }))).toEqual([
    'target click, model wide: rocAuc.high>=0 failed for country=JP (1 of 3 slices): ' +
      'the high end of the interval of candidate - baseline is -0.0301',
  ]);
});
