import type { CheckResult } from '../../results.js';
import { chooseDigits, estimator } from '../estimates.js';
import { formatInterval, formatText, signed } from '../format.js';
import { listModels } from '../models.js';
import { isComparison, type PlanEntry, planEntries } from '../result-kinds.js';
import { passMark } from '../verdict.js';
import { markColumn } from './estimate-columns.js';
import { type Grid, type GridOptions, leftOut, tabulate } from './grid.js';
import { metricsByInterest } from './worst-slices.js';

/** Where only some of a plan's models fit, those that failed must be among them. */
export function failedFirst(plan: CheckResult): PlanEntry[] {
  const hasFailed = ({ evaluation }: PlanEntry) => Number(evaluation.passed === false);
  return planEntries(plan).sort((a, b) => hasFailed(b) - hasFailed(a));
}

/** A line for each model of each target. A target's models show the same metric: that of its first gate. */
export function planGrid(plan: CheckResult, options: GridOptions): Grid {
  const all = planEntries(plan);
  const shown = all.length > options.rows ? failedFirst(plan).slice(0, options.rows) : all;
  const lines = shown.map(({ target, model, evaluation }) => {
    const asWritten = evaluation.gates?.map((gate) => ({ ...gate, passed: true }));
    const [metric] = metricsByInterest(evaluation, asWritten);
    const estimate = estimator(evaluation, metric)();
    const digits = chooseDigits(metric, estimate, options.digits);
    const isCompared = isComparison(evaluation);
    return {
      ...estimate,
      cells: {
        target: formatText(target),
        model: formatText(model),
        baseline: isCompared ? listModels(evaluation)[0].name : '',
        metric: formatText(metric),
        value: digits(estimate.values.at(-1) ?? estimate.value),
        difference: estimate.values.length > 1 ? signed(digits)(estimate.value) : '',
        interval: formatInterval(estimate.interval, isCompared ? signed(digits) : digits),
        gates: evaluation.passed === undefined ? '' : passMark(evaluation.passed),
      },
    };
  });
  type Line = (typeof lines)[number];
  const column = (name: keyof Line['cells'], kind: Grid['kinds'][number] = 'number') => ({
    name,
    kind,
    cell: ({ cells }: Line) => cells[name],
  });
  return {
    title: 'Models',
    ...tabulate<Line>(lines, [
      column('target', 'name'),
      column('model', 'name'),
      column('gates', 'mark'),
      column('baseline', 'name'),
      column('metric', 'name'),
      column('value'),
      column('difference'),
      column('interval'),
      markColumn(options),
    ]),
    footnotes: [
      ...(lines.some(({ cells }) => cells.baseline && cells.interval)
        ? ['Against a baseline, the interval is of the difference.']
        : []),
      ...leftOut(shown.length, all.length, 'models, those that failed first'),
    ],
  };
}
