// Puts a job's result together from its targets, once they have been read.

import { option, type Spelling, spell } from '../../errors.js';
import { measureStability, STABILITY, type SweepSample } from '../../metrics/stability.js';
import { noTest, type PairedResult } from '../../read/paired.js';
import { eachWithPauses } from '../../read/platform.js';
import { resampleDifference } from '../../read/samples.js';
import { orderSpec } from '../../read/specs.js';
import { getState } from '../../read/view.js';
import type { CheckResult, Comparison, Note, Report, SliceComparison } from '../../results.js';
import { type Histogram, HistogramIndex } from '../../state/histogram.js';
import { sweepScores } from '../../sweep/scores.js';
import type { Work } from '../../work.js';
import type { ReadTarget } from './reading.js';
import { buildIntervals, Reporter } from './report.js';
import { type OrderedSlices, orderSlices } from './slices.js';
import { type Judged, judgeGates, type Measured } from './verdict.js';

export type JobResult = Report | Comparison | CheckResult;

/** A model that has a result of its own, with what is gathered for it: first for all rows, and then for each slice. */
interface Entry {
  own: Reporter;
  baseline?: Reporter;
  stability?: number[];
  differences: SliceComparison[];
  judged: Judged[];
}

function readMeasured({ findings, spreads }: Reporter, at: number): Measured {
  const { rows, metrics, bounds, notes } = findings[at];
  return { rows, metrics, bounds, notes, spreads };
}

/** Candidate − baseline. Both lose the same fold at once, so what the two share cancels from the interval. */
function subtract(baseline: Reporter, candidate: Reporter, at: number): Measured {
  const [before, after] = [baseline.findings[at], candidate.findings[at]];
  // Two sides have different rows, and two models the same.
  const rows = after.rows + (candidate.plan.side ? before.rows : 0);
  const difference: Measured = { rows, metrics: {}, bounds: after.bounds && {}, notes: [], spreads: {} };
  for (const [index, { label }] of candidate.view.model.requests.entries()) {
    difference.metrics[label] = after.metrics[label] - before.metrics[label];
    difference.spreads[label] = resampleDifference(baseline.resampled[index], candidate.resampled[index]);
    const [own, other] = [after.bounds?.[label], before.bounds?.[label]];
    if (difference.bounds && own && other) difference.bounds[label] = [own[0] - other[1], own[1] - other[0]];
  }
  return difference;
}

/** Sets the reporters' latest findings against each other, and keeps what the gates need. */
function compareSlice({ own, baseline, stability, differences, judged }: Entry, at: number): void {
  const { by } = own.findings[at];
  const difference = baseline && subtract(baseline, own, at);
  if (difference) {
    const { rows, metrics, bounds, spreads } = difference;
    if (stability) metrics[STABILITY.name] = stability[at];
    const intervals = own.view.intervals && { intervals: buildIntervals(spreads, own.view.model.settings.level) };
    differences.push({ by: { ...by }, rows, differences: metrics, ...(bounds && { bounds }), ...intervals });
  }
  if (at > 0 && own.plan.gates.each.length === 0) return;
  const candidate = readMeasured(own, at);
  const models = { own: difference ?? candidate, baseline: baseline && readMeasured(baseline, at), candidate };
  judged.push({ by: { ...by }, twoSides: own.plan.side !== undefined, ...models });
}

/** The paired test of two models, and the notes on their comparison. */
function findTest({ plan, view: { model } }: Reporter, baseline: Reporter, tests: PairedResult[]): PairedResult {
  // Two sets of rows have no pairs to test.
  if (plan.side) return { rocAucTest: null, notes: [] };
  const test = plan.untestable ? noTest(plan.untestable) : tests[model.index];
  const rate = model.settings.trainSampleRate;
  const message = `${option('trainSampleRate')} corrects both models: in a plan, each can have its own`;
  if (rate !== undefined && rate === baseline.view.model.settings.trainSampleRate)
    test.notes.push({ code: 'SHARED_CORRECTION', message });
  return test;
}

/** The stability index of all rows, and then of each slice. It is NaN where one side has no rows. */
function* listStability(reporters: Reporter[], { keys, numbers }: OrderedSlices): Work<number[]> {
  const [before, after] = reporters.map(({ view }, side) => {
    const index = new HistogramIndex(getState(view, orderSpec(view.model)).data as Histogram);
    return (at: number): SweepSample | undefined => {
      const slice = (numbers[side] ?? numbers[0])[at];
      return slice === undefined ? undefined : (questions) => sweepScores(index.findScores([slice]), questions);
    };
  });
  const values: number[] = [];
  for (const at of keys.keys()) {
    const [old, own] = [before(at), after(at)];
    values.push(old && own ? yield* measureStability(old, own, reporters[0].view.model.settings.bins) : Number.NaN);
  }
  return values;
}

/** Changes the notes, which must be the result's own. */
function spellNotes({ notes }: { notes: Note[] }, spelling: Spelling | undefined): void {
  for (let at = 0; at < notes.length; at++) notes[at].message = spell(notes[at].message, spelling);
}

/** For a lone target or two sides: by each model's name, its report or, where it has a baseline, its comparison. */
function* buildTarget(sides: readonly ReadTarget[], spelling?: Spelling): Work<[string, Report | Comparison][]> {
  const { plan, tests } = sides[sides.length - 1];
  const tallies = sides.map(({ views }) => views[0].tally);
  const slices = orderSlices(tallies, plan);
  const reporters = sides.flatMap((side) => side.views.map((view) => new Reporter(side.plan, view)));
  const entries: Entry[] = [];
  for (const [index, own] of reporters.slice(-plan.models.length).entries()) {
    const baseline = reporters[plan.side ? index : (plan.baseline ?? -1)];
    if (baseline === own) continue;
    const stability = baseline && plan.asksStability ? yield* listStability([baseline, own], slices) : undefined;
    entries.push({ own, baseline, stability, differences: [], judged: [] });
  }

  const { keys, numbers } = slices;
  const comparesSlices = entries[0].baseline !== undefined || plan.gates.each.length > 0;
  yield* eachWithPauses(keys.length, (at) => {
    // No two reports share an object.
    for (let own = 0; own < reporters.length; own++)
      reporters[own].add(numbers[own < plan.models.length ? 0 : 1][at], own === 0 ? keys[at] : { ...keys[at] });
    if (at === 0 || comparesSlices) for (const entry of entries) compareSlice(entry, at);
  });

  const reports = reporters.map((reporter) => reporter.finish());
  for (const report of reports) {
    spellNotes(report, spelling);
    for (const slice of report.slices) spellNotes(slice, spelling);
  }
  return entries.map(({ own, baseline, differences, judged }) => {
    const { index, settings } = own.view.model;
    const [name, candidate] = [plan.models[index].name as string, reports[reporters.indexOf(own)]];
    const verdict = judgeGates(plan.gates, judged, settings, tallies, spelling);
    if (!baseline) return [name, { ...verdict, ...candidate }];
    const { by: _by, rows: _rows, ...overall } = differences[0];
    const { rocAucTest, notes } = findTest(own, baseline, tests);
    spellNotes({ notes }, spelling);
    const both = { baseline: reports[reporters.indexOf(baseline)], candidate, ...(plan.side && { twoSides: true }) };
    return [name, { ...verdict, ...both, ...overall, rocAucTest, slices: differences.slice(1), notes } as Comparison];
  });
}

/** `spelling` is how notes name an option. */
export function* buildResult(targets: readonly ReadTarget[], spelling?: Spelling): Work<JobResult> {
  const entries: [string, Record<string, Report | Comparison>][] = [];
  for (const [index, { plan }] of targets.entries()) {
    if (plan.side?.role === 'baseline') continue;
    const results = yield* buildTarget(targets.slice(plan.side ? index - 1 : index, index + 1), spelling);
    if (plan.name === undefined) return results[0][1];
    entries.push([plan.name, Object.fromEntries(results)]);
  }
  const verdicts = entries.flatMap(([, results]) => Object.values(results).flatMap(({ passed }) => passed ?? []));
  return { ...(verdicts.length > 0 && { passed: verdicts.every(Boolean) }), targets: Object.fromEntries(entries) };
}
