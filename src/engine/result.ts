// Puts a job's result together from its targets, once they have been read.
import type { Spelling } from '../errors.js';
import { readClassRows } from '../partial/class-rows.js';
import type { CheckResult, Comparison, Report, SliceComparison } from '../results.js';
import type { Work } from '../work.js';
import { differenceOf, testOf } from './differences.js';
import { eachWithPauses } from './platform.js';
import type { ReadTarget } from './reading.js';
import { measure, reportOf, spellNotes } from './report.js';
import { type Judged, judgeGates } from './verdict.js';

export type Result = Report | Comparison | CheckResult;

/** By model: its report or, where there is a baseline, its comparison. The baseline itself has neither. */
function* resultsOf(target: ReadTarget, spelling?: Spelling): Work<Map<number, Report | Comparison>> {
  const { agenda, slices } = target;
  const { heads, gates } = agenda;
  const { baseline } = agenda.target;
  const hasGates = gates.overall.length + gates.each.length > 0;
  const named = agenda.form !== 'report' || hasGates || agenda.intervals;
  const reports: Report[] = [];
  const differences: SliceComparison[][] = heads.map(() => []);
  const judged: Judged[][] = heads.map(() => []);

  yield* eachWithPauses([{ slice: 0, by: {} }, ...slices], ({ slice, by }) => {
    const measurements = heads.map((head) => measure(target, head, slice));
    for (let model = 0; model < heads.length; model++) {
      const own = measurements[model];
      const { rows, notes } = own.findings;
      if (slice === 0) {
        reports.push(reportOf(target, own, named));
      } else {
        // `Object.assign` takes a fraction of the time of a spread that has fields beside it.
        const findings = Object.assign({ by: { ...by } }, own.findings);
        if (notes.length > 0) findings.notes = spellNotes(notes, spelling);
        reports[model].slices.push(findings);
      }
      if (model === baseline) continue;
      const other = baseline === undefined ? undefined : measurements[baseline];
      const difference = other && differenceOf(other, own);
      if (difference) differences[model].push(Object.assign({ by: { ...by }, rows }, difference.fields));
      const { measured } = difference ?? own;
      if (slice === 0 || gates.each.length > 0)
        judged[model].push({ by: { ...by }, rows, own: measured, baseline: other?.measured, candidate: own.measured });
    }
  });

  for (const report of reports) report.notes = spellNotes(report.notes, spelling);
  const results = new Map<number, Report | Comparison>();
  for (const [model, report] of reports.entries()) {
    if (model === baseline) continue;
    const dropped = { rows: report.droppedRows, classes: readClassRows(target.reading.tally.facts) };
    const verdict = judgeGates(gates, judged[model], heads[model].settings, dropped, spelling);
    if (baseline === undefined) {
      results.set(model, { ...verdict, ...report });
      continue;
    }
    const [{ by: _by, rows: _rows, ...overall }, ...bySlice] = differences[model];
    const { rocAucTest, notes } = testOf(target, baseline, model);
    const both = { baseline: reports[baseline], candidate: report };
    results.set(model, {
      ...verdict,
      ...both,
      ...overall,
      rocAucTest,
      slices: bySlice,
      notes: spellNotes(notes, spelling),
    });
  }
  return results;
}

/** `spelling` is how notes name an option. */
export function* resultOf(targets: readonly ReadTarget[], spelling?: Spelling): Work<Result> {
  const entries: [string, Record<string, Report | Comparison>][] = [];
  for (const target of targets) {
    const { form, target: own } = target.agenda;
    const results = yield* resultsOf(target, spelling);
    if (form !== 'plan') return [...results.values()][0];
    const byName = Array.from(results, ([model, result]) => [own.heads[model].name, result]);
    entries.push([own.name as string, Object.fromEntries(byName)]);
  }
  const verdicts = entries.flatMap(([, results]) => Object.values(results).flatMap(({ passed }) => passed ?? []));
  return { ...(verdicts.length > 0 && { passed: verdicts.every(Boolean) }), targets: Object.fromEntries(entries) };
}
