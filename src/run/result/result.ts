// Puts a job's result together from its targets, once they have been read.
import type { Spelling } from '../../errors.js';
import { STABILITY } from '../../metrics/stability.js';
import { readClassRows } from '../../partial/class-rows.js';
import type { ModelPlan } from '../../plan/plan.js';
import { eachWithPauses } from '../../read/platform.js';
import { measureStability } from '../../read/stability.js';
import type { CheckResult, Comparison, Report, SliceComparison } from '../../results.js';
import type { Work } from '../../work.js';
import { measureAbsent, measureDifference, testOf } from './differences.js';
import type { ReadTarget } from './reading.js';
import { buildReport, type Measurement, measure, spellNotes } from './report.js';
import { alignSlices, describeSide, type SharedSlice } from './sides.js';
import { type Dropped, type Judged, judgeGates } from './verdict.js';

export type JobResult = Report | Comparison | CheckResult;

/** One model on one set of rows, with what is gathered for it slice by slice. */
interface Entry {
  target: ReadTarget;
  /** Which of a slice's `numbers` is its own. */
  side: number;
  model: ModelPlan;
  baseline?: Entry;
  /** A baseline has no result of its own. */
  isBaseline: boolean;
  /** Of the slice at hand. */
  measurement: Measurement;
  report: Report;
  /** These have all rows first, and then each slice. */
  stability?: number[];
  differences: SliceComparison[];
  judged: Judged[];
}

function startEntries(targets: readonly ReadTarget[], spelling?: Spelling): Entry[] {
  const first = targets[0].plan;
  const { models } = first;
  const entries = targets.flatMap((target, side) =>
    target.plan.models.map((model): Entry => {
      const measurement = measure(target, model, 0);
      const report = buildReport(target, measurement);
      report.notes = spellNotes(report.notes, spelling);
      const own = target.plan.side;
      if (own) report.model = describeSide(own);
      const isBaseline = own ? own.role === 'baseline' : model.index === first.baseline;
      return { target, side, model, isBaseline, measurement, report, differences: [], judged: [] };
    }),
  );
  for (const entry of entries.slice(first.side ? models.length : 0))
    if (!entry.isBaseline) entry.baseline = entries[first.side ? entry.model.index : (first.baseline ?? -1)];
  return entries;
}

function addSlice(entry: Entry, { by, numbers }: SharedSlice, isFirst: boolean, spelling?: Spelling): void {
  const { target, model } = entry;
  const slice = numbers[entry.side];
  entry.measurement = slice === undefined ? measureAbsent(target, model) : measure(target, model, slice);
  const own = entry.measurement.findings;
  // No two reports share an object. A literal is much faster than a copy, and most slices have no other fields.
  const findings = { by: isFirst ? by : { ...by }, rows: own.rows, metrics: own.metrics, notes: own.notes };
  if (Object.keys(own).length > 3) Object.assign(findings, own);
  if (own.notes.length > 0) findings.notes = spellNotes(own.notes, spelling);
  entry.report.slices.push(findings);
}

/** Sets the slice at hand against the baseline's, and keeps what the gates need. `at` is 0 for all rows. */
function compareSlice(entry: Entry, { by }: SharedSlice, at: number): void {
  const { measurement: own, baseline, target } = entry;
  if (at > 0 && !baseline && target.plan.gates.each.length === 0) return;
  const other = baseline?.measurement;
  const sides = other && entry.side > 0 ? { baseline: other.findings.rows, candidate: own.findings.rows } : undefined;
  const rows = own.findings.rows + (sides?.baseline ?? 0);
  const difference = other && measureDifference(other, own);
  if (difference && entry.stability) difference.measured.values[STABILITY.name] = entry.stability[at];
  if (difference) entry.differences.push(Object.assign({ by: { ...by }, rows }, difference.fields));
  if (at > 0 && target.plan.gates.each.length === 0) return;
  const { measured } = difference ?? own;
  entry.judged.push({ by: { ...by }, rows, sides, own: measured, baseline: other?.measured, candidate: own.measured });
}

function countDropped({ report, target }: Entry): Dropped {
  return { kept: report.rows, rows: report.droppedRows, classes: readClassRows(target.reading.tally.facts) };
}

function finishEntry(entry: Entry, spelling?: Spelling): Report | Comparison {
  const { target, model, baseline, report } = entry;
  const dropped = (baseline && entry.side > 0 ? [baseline, entry] : [entry]).map(countDropped);
  const verdict = judgeGates(target.plan.gates, entry.judged, model.settings, dropped, spelling);
  if (!baseline) return { ...verdict, ...report };
  const [{ by: _by, rows: _rows, ...overall }, ...slices] = entry.differences;
  const { rocAucTest, notes } = testOf(target, model.index);
  const both = { baseline: baseline.report, candidate: report, ...(entry.side > 0 && { twoSides: true as const }) };
  return { ...verdict, ...both, ...overall, rocAucTest, slices, notes: spellNotes(notes, spelling) };
}

/** For a lone target or two sides: each model's name, with its report or, where it has a baseline, its comparison. */
function* resultsOf(targets: readonly ReadTarget[], spelling?: Spelling): Work<[string, Report | Comparison][]> {
  const slices = [{ by: {}, numbers: [0, 0] }, ...alignSlices(targets)];
  const entries = startEntries(targets, spelling);
  const tested = entries.filter(({ isBaseline }) => !isBaseline);
  for (const entry of tested) {
    if (!entry.baseline || !entry.target.plan.asksStability) continue;
    const pairs = slices.map(({ numbers }) => [numbers[0], numbers[entry.side]]);
    entry.stability = yield* measureStability(entry.baseline.measurement.view, entry.measurement.view, pairs);
  }
  let at = 0;
  yield* eachWithPauses(slices, (slice) => {
    if (at > 0) for (const entry of entries) addSlice(entry, slice, entry === entries[0], spelling);
    for (const entry of tested) compareSlice(entry, slice, at);
    at++;
  });
  return tested.map((entry) => [entry.model.name as string, finishEntry(entry, spelling)]);
}

/** `spelling` is how notes name an option. */
export function* buildResult(targets: readonly ReadTarget[], spelling?: Spelling): Work<JobResult> {
  const entries: [string, Record<string, Report | Comparison>][] = [];
  for (const [index, target] of targets.entries()) {
    const own = target.plan;
    if (own.side?.role === 'baseline') continue;
    const results = yield* resultsOf(own.side ? [targets[index - 1], target] : [target], spelling);
    if (own.form !== 'plan') return results[0][1];
    entries.push([own.name as string, Object.fromEntries(results)]);
  }
  const verdicts = entries.flatMap(([, results]) => Object.values(results).flatMap(({ passed }) => passed ?? []));
  return { ...(verdicts.length > 0 && { passed: verdicts.every(Boolean) }), targets: Object.fromEntries(entries) };
}
