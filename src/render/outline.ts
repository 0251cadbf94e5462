// What a result says, apart from how it looks. A new kind of result needs an outline here, and its lines in csv.ts.

import type { CheckResult, Comparison, Explanation, Report } from '../results.js';
import { describeAnswer, explanationGrids, summarizeSearch } from './explanation.js';
import { counted, formatText } from './format.js';
import { confusionGrid } from './grids/confusion.js';
import { gatesGrid } from './grids/gates.js';
import type { Grid, GridOptions } from './grids/grid.js';
import { includedGrids } from './grids/included.js';
import { aucTestGrid, metricsGrid } from './grids/metrics.js';
import { notesGrid } from './grids/notes.js';
import { failedFirst, planGrid } from './grids/plan.js';
import { slicesGrid } from './grids/slices.js';
import { rankedMetrics, worstSlicesGrid } from './grids/worst-slices.js';
import { listModels, modelNames, titleFor } from './models.js';
import {
  hasTwoSides,
  isComparison,
  isExplanation,
  isPlan,
  type ModelResult,
  type PlanEntry,
  type Result,
  testedReport,
} from './result-kinds.js';
import { describeVerdict, type VerdictSummary } from './verdict.js';

/** The terminal, Markdown and the page each lay out these parts in their own way. No grid is empty. */
export interface Outline {
  verdict?: VerdictSummary;
  /** One line on what was evaluated. */
  summary: string;
  gates: Grid[];
  /** The answer, which is never folded away: the metrics, or a plan's models. */
  main: Grid[];
  /** The worst slices, with a grid for each metric. */
  rankings: Grid[];
  /** The tables that `include` and `thresholds` ask for. */
  tables: Grid[];
  notes: Grid[];
  /** Every metric of every slice. */
  slices: Grid[];
  /** A plan's models, those that failed first. Each has an outline of its own. */
  entries: PlanEntry[];
}

const EMPTY = { gates: [], main: [], rankings: [], tables: [], notes: [], slices: [], entries: [] };

const nonEmpty = (...grids: Grid[]) => grids.filter(({ rows }) => rows.length > 0);

const CONDITIONS_LENGTH = 200;

function describeRows({ rows, droppedRows }: Report): string {
  const dropped = droppedRows > 0 ? `, ${counted(droppedRows, 'row')} dropped for a missing value` : '';
  return `${counted(rows, 'row')}${dropped}`;
}

function describeSides({ baseline, candidate }: Comparison): string {
  const sides = Object.entries({ baseline, candidate }).map(
    ([role, report]) => `the ${role} is ${formatText(report.model ?? '', CONDITIONS_LENGTH)} (${describeRows(report)})`,
  );
  return `${sides.join(', and ')}; a difference is candidate - baseline`;
}

function summarize(evaluation: ModelResult): string {
  const report = testedReport(evaluation);
  const { task, filteredRows, exact, columns } = report;
  const isSided = hasTwoSides(evaluation);
  // Each side counts the other's rows among those that were filtered out.
  const filtered = isSided
    ? (filteredRows ?? 0) - evaluation.baseline.rows - evaluation.baseline.droppedRows
    : filteredRows;
  const facts = [
    `${task} task`,
    columns?.label !== undefined && columns.label !== 'label' && `label ${formatText(columns.label)}`,
    !isSided && describeRows(report),
    filtered !== undefined && (filtered > 0 || !isSided) && `${counted(filtered, 'row')} filtered out`,
    exact ? 'exact' : 'sketch',
  ];
  const [first, second] = modelNames(evaluation);
  const models = second ? `a difference is ${second} - ${first}` : first && `model ${first}`;
  return [facts.filter(Boolean).join(', '), isSided ? describeSides(evaluation) : models].filter(Boolean).join('; ');
}

/** Two models' tables of one kind stand next to each other. */
function modelTables(evaluation: ModelResult, options: GridOptions): Grid[] {
  const models = listModels(evaluation);
  const byModel = models.map((model) =>
    [...includedGrids(model.report, options), confusionGrid(model.report.confusion, options)].map((grid) => ({
      ...grid,
      title: titleFor(grid.title, model, models),
    })),
  );
  return byModel[0].flatMap((_, kind) => byModel.map((grids) => grids[kind]));
}

function outlineEvaluation(evaluation: ModelResult, options: GridOptions): Outline {
  // Next to the metrics' own intervals, DeLong's test would be a second answer to the same question.
  const test = isComparison(evaluation) && !evaluation.intervals && evaluation.rocAucTest;
  const ranked = options.worstSlices > 0 ? rankedMetrics(evaluation) : [];
  return {
    ...EMPTY,
    verdict: describeVerdict(evaluation),
    summary: summarize(evaluation),
    gates: nonEmpty(gatesGrid(evaluation)),
    main: nonEmpty(metricsGrid(evaluation, options), ...(test ? [aucTestGrid(test, options.digits)] : [])),
    rankings: nonEmpty(...ranked.map((metric) => worstSlicesGrid(evaluation, metric, options))),
    tables: nonEmpty(...modelTables(evaluation, options)),
    notes: nonEmpty(notesGrid(evaluation)),
    slices: options.slices > 0 ? nonEmpty(slicesGrid(evaluation, options)) : [],
  };
}

function outlinePlan(plan: CheckResult, options: GridOptions): Outline {
  const entries = failedFirst(plan);
  return {
    ...EMPTY,
    verdict: describeVerdict(plan),
    summary: `${counted(Object.keys(plan.targets).length, 'target')}, ${counted(entries.length, 'model')} checked`,
    main: [planGrid(plan, options)],
    entries,
  };
}

function outlineExplanation(explanation: Explanation): Outline {
  const { main, notes } = explanationGrids(explanation);
  return {
    ...EMPTY,
    verdict: describeAnswer(explanation),
    summary: summarizeSearch(explanation),
    main: nonEmpty(...main),
    notes: nonEmpty(...notes),
  };
}

export function buildOutline(result: Result, options: GridOptions): Outline {
  if (isExplanation(result)) return outlineExplanation(result);
  return isPlan(result) ? outlinePlan(result, options) : outlineEvaluation(result, options);
}
