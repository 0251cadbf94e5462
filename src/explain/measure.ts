// The metric itself on some of the rows: they go through the engine again, as a comparison of their own.
import { rowsWhere } from '../columns/vector.js';
import { addSoundRows } from '../partial/fill.js';
import { planJob } from '../plan/compile.js';
import { type Job, replaceOptions } from '../plan/job.js';
import type { Plan } from '../plan/plan.js';
import type { Comparison } from '../results.js';
import { keepRows } from '../state/rows.js';
import type { Rows } from '../state/state.js';
import type { Work } from '../work.js';
import { type Block, loadWeights, type Selection, select, toRows } from './blocks.js';
import type { Subject } from './subject.js';

const NOTHING = { baseline: NaN, candidate: NaN, difference: NaN, low: NaN, high: NaN };

/** The baseline's value and the candidate's on some rows. `margins` has how far each one's own interval reaches. */
export type Contrast = typeof NOTHING & { rows: number; margins: number[] };

export function readComparison(comparison: Comparison, metric: string): Omit<Contrast, 'rows'> {
  const { baseline, candidate, differences, intervals } = comparison;
  const { low = NaN, high = NaN } = intervals?.[metric] ?? {};
  const ends = [baseline, candidate].map((report) => report.intervals?.[metric] ?? NOTHING);
  return {
    baseline: baseline.metrics[metric],
    candidate: candidate.metrics[metric],
    difference: differences[metric],
    low,
    high,
    margins: ends.map((own) => (own.high - own.low) / 2),
  };
}

/** A lone model's segment is compared with the other rows, as two sides are. */
function asComparison({ form, shared, targets }: Job): Job {
  if (form === 'comparison') return { form, shared, targets };
  const side = (role: 'baseline' | 'candidate') => ({ ...targets[0], side: { role, baseline: [], candidate: [] } });
  return { form: 'comparison', shared, targets: [side('baseline'), side('candidate')] };
}

function planSelection(whole: Plan, { reweightings = [] }: Selection, level: number | undefined): Plan {
  const [{ schema, recipe }] = whole.targets;
  const options = { intervals: level !== undefined, level, folds: Math.ceil(recipe.folds / 2), cut: {} };
  const job = replaceOptions(asComparison(whole), options);
  // With a unit, no rows are kept for DeLong's test.
  const units = schema.units || level === undefined;
  const weights = schema.weights || reweightings.length > 0;
  const schemas = job.targets.map(() => ({ schema: { ...schema, search: undefined, units, weights } }));
  return planJob(job, schemas);
}

function takeRows(block: Block, selected: Uint32Array, { half, reweightings }: Selection): Rows {
  const rows = toRows(block, selected);
  // A half has every other fold.
  rows.folds = half === undefined ? undefined : rows.folds?.map((fold) => fold >> 1);
  if (!reweightings?.length) return rows;
  const weights = loadWeights(block, selected, reweightings);
  const weighed = rowsWhere(rows.count, (row) => weights[row] > 0);
  return keepRows({ ...rows, weights }, weighed);
}

/**
 * A lone model's baseline is the rows that only the selection's segment leaves out. With a `level`, the selection must be
 * of one half, and it gets intervals.
 */
export function* measure(subject: Subject, selection: Selection, level?: number): Work<Contrast> {
  const { blocks, labels, request, isComparison, workers } = subject;
  const { half, within = [], outside = [] } = selection;
  const selections = isComparison ? [selection] : [{ half, outside: [within, ...outside] }, selection];
  const plan = planSelection(subject.plan, selection, level);
  const evaluation = subject.evaluate(plan);
  try {
    const tallies = evaluation.open(plan);
    for (const tally of tallies) tally.labels = labels;
    for (const [side, own] of selections.entries()) {
      for (const [block, rows] of select(blocks, own)) {
        const target = side + block.side;
        addSoundRows(tallies[target], takeRows(block, rows, own), plan.targets[target].recipe);
        yield* evaluation.enforce(plan);
        yield 0;
      }
    }
    const counts = tallies.map((tally) => tally.counts.rows[0]);
    const rows = isComparison ? counts[0] + (counts[1] ?? 0) : counts[1];
    if (counts.includes(0)) return { ...NOTHING, rows, margins: [] };
    return { ...readComparison((yield* evaluation.result({ workers })) as Comparison, request.label), rows };
  } finally {
    evaluation.dispose();
  }
}
