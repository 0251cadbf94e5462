// The metric itself on some of the rows: they go through the engine again, as a comparison of their own.

import { rowsWhere } from '../columns/vector.js';
import { addSoundRows } from '../partial/fill.js';
import { planJob } from '../plan/compile.js';
import { type Job, replaceOptions } from '../plan/job.js';
import type { Plan } from '../plan/plan.js';
import type { Workers } from '../read/platform.js';
import type { Comparison } from '../results.js';
import { Evaluation } from '../run/evaluation.js';
import { keepRows } from '../state/rows.js';
import type { Rows } from '../state/state.js';
import type { Work } from '../work.js';
import { type Block, type Selected, type Selection, select, takeWeights, toRows } from './blocks.js';

/** The baseline's value and the candidate's, on some rows. */
export interface Measured {
  /** By side. Two models share theirs. */
  rows: number[];
  baseline: number;
  candidate: number;
  difference: number;
  low: number;
  high: number;
  /** How far each one's own interval reaches. */
  margins: number[];
}

const NOTHING = { baseline: NaN, candidate: NaN, difference: NaN, low: NaN, high: NaN, margins: [] };

export function readComparison(
  { baseline, candidate, differences, intervals, twoSides }: Comparison,
  metric: string,
): Measured {
  const { low = NaN, high = NaN } = intervals?.[metric] ?? {};
  const reports = [baseline, candidate];
  return {
    rows: (twoSides ? reports : [candidate]).map(({ rows }) => rows),
    baseline: baseline.metrics[metric],
    candidate: candidate.metrics[metric],
    difference: differences[metric],
    low,
    high,
    margins: reports.map(({ intervals: own }) => ((own?.[metric]?.high ?? NaN) - (own?.[metric]?.low ?? NaN)) / 2),
  };
}

/** A lone model's segment is compared with the other rows, as two sides are. */
function asComparison({ form, shared, targets }: Job): Job {
  if (form === 'comparison') return { form, shared, targets };
  const side = (role: 'baseline' | 'candidate') => ({ ...targets[0], side: { role, baseline: [], candidate: [] } });
  return { form: 'comparison', shared, targets: [side('baseline'), side('candidate')] };
}

function takeRows(selected: Selected, selection: Selection): Rows {
  const rows = toRows(selected.block, selected.rows);
  // A half has every other fold.
  rows.folds = selection.half === undefined ? undefined : rows.folds?.map((fold) => fold >> 1);
  if (!selection.reweightings?.length) return rows;
  const weights = takeWeights(selected, selection);
  return keepRows(
    { ...rows, weights },
    rowsWhere(rows.count, (row) => weights[row] > 0),
  );
}

/** With `others`, those rows are the baseline. With a `level`, the selection must be of one half, and it gets intervals. */
export type Measure = (selection: Selection, others?: Selection, level?: number) => Work<Measured>;

/** `whole` is the evaluation of all rows, which may be disposed of once this has returned. */
export function prepareMeasure(whole: Evaluation, memoryLimit: number, workers: Workers | undefined) {
  const { run, platform } = whole;
  const job = asComparison(whole.plan as Plan);
  const [{ schema, recipe }] = (whole.plan as Plan).targets;
  const [{ labels }] = whole.tallies;

  function planFor({ reweightings }: Selection, level: number | undefined): Plan {
    const options = { intervals: level !== undefined, level, folds: Math.ceil(recipe.folds / 2), cut: {} };
    // With a unit, no rows are kept for DeLong's test.
    const units = schema.units || level === undefined;
    const own = { ...schema, search: undefined, units, weights: schema.weights || Boolean(reweightings?.length) };
    return planJob(
      replaceOptions(job, options),
      job.targets.map(() => ({ schema: own })),
    );
  }

  return function* measure(
    blocks: readonly Block[],
    ...[selection, others, level]: Parameters<Measure>
  ): Work<Measured> {
    const plan = planFor(selection, level);
    const evaluation = new Evaluation(plan, { ...run, memoryLimit }, platform);
    try {
      const tallies = evaluation.open(plan);
      for (const tally of tallies) tally.labels = labels;
      for (const [side, own] of (others ? [others, selection] : [selection]).entries()) {
        for (const selected of select(blocks, own)) {
          const target = side + selected.block.side;
          addSoundRows(tallies[target], takeRows(selected, own), plan.targets[target].recipe);
          yield* evaluation.enforce(plan);
          yield 0;
        }
      }
      const rows = tallies.map(({ counts }) => counts.rows[0]);
      if (rows.includes(0)) return { ...NOTHING, rows };
      const comparison = (yield* evaluation.result({ workers })) as Comparison;
      return readComparison(comparison, plan.targets[0].models[0].requests[0].label);
    } finally {
      evaluation.dispose();
    }
  };
}
