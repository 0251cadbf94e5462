// Puts a job's result together from its targets, once they have been read.

import type { Spelling } from '../../errors.js';
import { option } from '../../errors.js';
import type { SweepSample } from '../../metrics/stability.js';
import { measureStability, STABILITY } from '../../metrics/stability.js';
import { noTest } from '../../read/paired.js';
import { eachWithPauses } from '../../read/platform.js';
import { resampleDifference } from '../../read/samples.js';
import { orderSpec } from '../../read/specs.js';
import { getState } from '../../read/view.js';
import type { CheckResult, Comparison, Report, SliceComparison } from '../../results.js';
import type { Histogram } from '../../state/histogram.js';
import { HistogramIndex } from '../../state/histogram.js';
import { sweepScores } from '../../sweep/scores.js';
import type { Work } from '../../work.js';
import type { ReadTarget } from './reading.js';
import type { Measured } from './report.js';
import { buildIntervals, Reporter, spellNotes } from './report.js';
import { alignSlices } from './slices.js';
import type { Judged } from './verdict.js';
import { judgeGates } from './verdict.js';

export type JobResult = Report | Comparison | CheckResult;

/** A model that has a result of its own, with what is gathered for it: first for all rows, and then for each slice. */
interface Entry {
  target: ReadTarget;
  own: Reporter;
  baseline?: Reporter;
  stability: number[];
  differences: SliceComparison[];
  judged: Judged[];
}

/** Candidate − baseline. Both lose the same fold at once, so what the two share cancels from the interval. */
function subtract(baseline: Reporter, candidate: Reporter): Measured {
  const [before, after] = [baseline.findings, candidate.findings];
  // Two sides have different rows, and two models the same.
  const rows = after.rows + (baseline.view.tally === candidate.view.tally ? 0 : before.rows);
  const difference: Measured = { rows, metrics: {}, bounds: after.bounds && {}, notes: [], spreads: {} };
  for (const [at, { label }] of candidate.view.model.requests.entries()) {
    difference.metrics[label] = after.metrics[label] - before.metrics[label];
    difference.spreads[label] = resampleDifference(baseline.resampled[at], candidate.resampled[at]);
    const [own, other] = [after.bounds?.[label], before.bounds?.[label]];
    if (difference.bounds && own && other) difference.bounds[label] = [own[0] - other[1], own[1] - other[0]];
  }
  return difference;
}

/** Sets the reporters' latest slice against each other, and keeps what the gates need. `at` is 0 for all rows. */
function compareSlice({ target, own, baseline, stability, differences, judged }: Entry, at: number): void {
  const { by } = own.findings;
  const difference = baseline && subtract(baseline, own);
  if (difference) {
    const { rows, metrics, bounds, spreads } = difference;
    if (target.plan.asksStability) metrics[STABILITY.name] = stability[at];
    const intervals = own.view.intervals && { intervals: buildIntervals(spreads, own.view.model.settings.level) };
    differences.push({ by: { ...by }, rows, differences: metrics, ...(bounds && { bounds }), ...intervals });
  }
  if (at > 0 && target.plan.gates.each.length === 0) return;
  const [candidate, twoSides] = [own.measured, target.plan.side !== undefined];
  judged.push({ by: { ...by }, twoSides, own: difference ?? candidate, baseline: baseline?.measured, candidate });
}

function finishEntry({ target, own, baseline, differences, judged }: Entry, spelling?: Spelling): Report | Comparison {
  const [{ gates, side, untestable }, { index, settings }] = [target.plan, own.view.model];
  const verdict = judgeGates(
    gates,
    judged,
    settings,
    (baseline && side ? [baseline, own] : [own]).map(({ view }) => view.tally),
    spelling,
  );
  if (!baseline) return { ...verdict, ...own.report };
  const [{ by: _by, rows: _rows, ...overall }, ...slices] = differences;
  // Two sets of rows have no pairs to test.
  const { rocAucTest, notes } = side
    ? { rocAucTest: null, notes: [] }
    : untestable
      ? noTest(untestable)
      : target.tests[index];
  if (
    !side &&
    settings.trainSampleRate !== undefined &&
    settings.trainSampleRate === baseline.view.model.settings.trainSampleRate
  )
    notes.push({
      code: 'SHARED_CORRECTION',
      message: `${option('trainSampleRate')} corrects both models: in a plan, each can have its own`,
    });
  const both = { baseline: baseline.report, candidate: own.report, ...(side && { twoSides: true as const }) };
  return { ...verdict, ...both, ...overall, rocAucTest, slices, notes: spellNotes(notes, spelling) };
}

/** The stability index of all rows, and then of each slice. It is NaN where one side has no rows. */
function* listStability(reporters: Reporter[], numbers: (number | undefined)[][]): Work<number[]> {
  const indexes = reporters.map(
    ({ view }) => new HistogramIndex(getState(view, orderSpec(view.model)).data as Histogram),
  );
  const sweepSide =
    (side: number, slice: number): SweepSample =>
    (questions) =>
      sweepScores(indexes[side].findScores([slice]), questions);
  const [before, after] = [numbers[0], numbers[numbers.length - 1]].map((own) => [0, ...own]);
  const values: number[] = [];
  for (const [at, slice] of before.entries()) {
    const [other, { bins }] = [after[at], reporters[0].view.model.settings];
    values.push(
      slice === undefined || other === undefined
        ? Number.NaN
        : yield* measureStability(sweepSide(0, slice), sweepSide(1, other), bins),
    );
  }
  return values;
}

/** For a lone target or two sides: by each model's name, its report or, where it has a baseline, its comparison. */
function* buildTarget(targets: readonly ReadTarget[], spelling?: Spelling): Work<Record<string, Report | Comparison>> {
  const { keys, numbers } = alignSlices(targets);
  const sides = targets.map(({ plan, views }) => views.map((view) => new Reporter(plan, view, spelling)));
  const target = targets[targets.length - 1];
  const entries: Entry[] = [];
  for (const [index, own] of sides[sides.length - 1].entries()) {
    const baseline = sides[0][target.plan.side ? index : (target.plan.baseline ?? -1)];
    const stability =
      baseline && baseline !== own && target.plan.asksStability ? yield* listStability([baseline, own], numbers) : [];
    if (baseline !== own) entries.push({ target, own, baseline, stability, differences: [], judged: [] });
  }
  for (const entry of entries) compareSlice(entry, 0);
  const compared = entries.filter(({ baseline }) => baseline || target.plan.gates.each.length > 0);
  const reporters = sides.flat();
  yield* eachWithPauses(keys.length, (at) => {
    // No two reports share an object.
    for (let own = 0; own < reporters.length; own++)
      reporters[own].addSlice(numbers[own < sides[0].length ? 0 : 1][at], own === 0 ? keys[at] : { ...keys[at] });
    for (let own = 0; own < compared.length; own++) compareSlice(compared[own], at + 1);
  });
  return Object.fromEntries(
    entries.map((entry) => [target.plan.models[entry.own.view.model.index].name, finishEntry(entry, spelling)]),
  );
}

/** `spelling` is how notes name an option. */
export function* buildResult(targets: readonly ReadTarget[], spelling?: Spelling): Work<JobResult> {
  const entries: [string, Record<string, Report | Comparison>][] = [];
  for (const [index, { plan }] of targets.entries()) {
    if (plan.side?.role === 'baseline') continue;
    const results = yield* buildTarget(targets.slice(plan.side ? index - 1 : index, index + 1), spelling);
    if (plan.form !== 'plan') return Object.values(results)[0];
    entries.push([plan.name as string, results]);
  }
  const verdicts = entries.flatMap(([, results]) => Object.values(results).flatMap(({ passed }) => passed ?? []));
  return { ...(verdicts.length > 0 && { passed: verdicts.every(Boolean) }), targets: Object.fromEntries(entries) };
}
