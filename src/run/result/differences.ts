// What a comparison says beyond its two reports.
import { option } from '../../errors.js';
import type { ModelPlan } from '../../plan/plan.js';
import { rowsOfRarerClass } from '../../read/paired.js';
import { spreadOfDifference } from '../../read/samples.js';
import type { AucTest, Note, SliceComparison } from '../../results.js';
import type { ReadTarget } from './reading.js';
import { buildIntervals, type Measured, type Measurement } from './report.js';

export interface Difference {
  fields: Omit<SliceComparison, 'by' | 'rows'>;
  measured: Measured;
}

/** What a side has for a slice that only the other side has rows in. */
export function measureAbsent({ plan, reading }: ReadTarget, model: ModelPlan): Measurement {
  const values = Object.fromEntries(model.requests.map(({ label }) => [label, Number.NaN]));
  const notes = [{ code: 'NO_ROWS', message: `undefined: the ${plan.side?.role} has no rows in this slice` }];
  const findings = { rows: 0, metrics: values, notes, ...(reading.intervals && { intervals: {} }) };
  return { findings, measured: { values, spreads: {}, notes }, resampled: [], view: reading.views[model.index] };
}

/** Candidate − baseline. Both lose the same fold at once, so what the models share cancels from the interval. */
export function measureDifference(baseline: Measurement, candidate: Measurement): Difference {
  const { requests, settings } = candidate.view.model;
  const [before, after] = [baseline.measured, candidate.measured];
  const values = Object.fromEntries(requests.map(({ label }) => [label, after.values[label] - before.values[label]]));
  const measured: Measured = { values, spreads: {}, notes: [] };
  const fields: Difference['fields'] = { differences: values };
  if (after.bounds) {
    const bounds = Object.entries(after.bounds).flatMap(([label, [low, high]]) => {
      const other = before.bounds?.[label];
      return other ? [[label, [low - other[1], high - other[0]]]] : [];
    });
    fields.bounds = measured.bounds = Object.fromEntries(bounds);
  }
  for (const [index, own] of candidate.resampled.entries())
    measured.spreads[requests[index].label] = spreadOfDifference(baseline.resampled[index] ?? {}, own);
  if (candidate.view.reading.intervals) fields.intervals = buildIntervals(measured, settings.level);
  return { fields, measured };
}

function testNotes({ reading }: ReadTarget, test: AucTest | string): Note[] {
  if (typeof test === 'string') return [{ code: 'NO_TEST', message: `there is no paired DeLong test: ${test}` }];
  if (!Number.isNaN(test.low)) return [];
  if (rowsOfRarerClass(reading) < 2)
    return [{ code: 'ONE_CLASS', message: 'the paired DeLong test is undefined: it needs two rows of each class' }];
  const cause = "every row's place changes alike, so the difference has no variance";
  return [{ code: 'NO_VARIANCE', message: `the paired DeLong test has no interval: ${cause}` }];
}

function modelNotes({ plan: { models } }: ReadTarget, baseline: number, candidate: number): Note[] {
  const [before, after] = [baseline, candidate].map((modelIndex) => models[modelIndex].settings.trainSampleRate);
  if (before === undefined || before !== after) return [];
  const message = `${option('trainSampleRate')} corrects both models: in a plan, each can have its own`;
  return [{ code: 'SHARED_CORRECTION', message }];
}

export function testOf(target: ReadTarget, candidate: number): { rocAucTest: AucTest | null; notes: Note[] } {
  const { baseline } = target.plan;
  // Two sets of rows have no pairs to test.
  if (baseline === undefined) return { rocAucTest: null, notes: [] };
  const test = target.plan.untestable ?? (target.tests.get(candidate) as AucTest | string);
  return {
    rocAucTest: typeof test === 'string' ? null : test,
    notes: [...testNotes(target, test), ...modelNotes(target, baseline, candidate)],
  };
}
