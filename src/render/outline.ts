import { counted, formatText } from './format.js';
import { confusionGrid } from './grids/confusion.js';
import { gatesGrid } from './grids/gates.js';
import type { Grid, GridOptions } from './grids/grid.js';
import { includedGrids } from './grids/included.js';
import { aucTestGrid, metricsGrid } from './grids/metrics.js';
import { notesGrid } from './grids/notes.js';
import { slicesGrid } from './grids/slices.js';
import { rankedMetrics, worstSlicesGrid } from './grids/worst-slices.js';
import { listModels, modelNames, titleFor } from './models.js';
import { type Evaluation, isComparison, testedReport } from './result-kinds.js';

export function summarize(evaluation: Evaluation): string {
  const { task, rows, droppedRows, filteredRows, exact, columns } = testedReport(evaluation);
  const facts = [
    `${task} task`,
    columns?.label !== undefined && columns.label !== 'label' && `label ${formatText(columns.label)}`,
    counted(rows, 'row'),
    droppedRows > 0 && `${counted(droppedRows, 'row')} dropped for a missing value`,
    filteredRows !== undefined && `${counted(filteredRows, 'row')} filtered out`,
    exact ? 'exact' : 'sketch',
  ];
  const [first, second] = modelNames(evaluation);
  const models = second ? `a difference is ${second} - ${first}` : first && `model ${first}`;
  return [facts.filter(Boolean).join(', '), models].filter(Boolean).join('; ');
}

/** Everything that an evaluation says in tables. Each output puts these parts in its own order. */
export function buildOutline(evaluation: Evaluation, options: GridOptions) {
  const models = listModels(evaluation);
  const test = isComparison(evaluation) && evaluation.rocAucTest;
  const filled = (...grids: Grid[]) => grids.filter(({ rows }) => rows.length > 0);
  const ofModels = models.map((model) => {
    const { confusion } = model.report;
    const grids = [...includedGrids(model.report, options), confusionGrid(confusion, options)];
    return grids.map((grid) => ({ ...grid, title: titleFor(grid.title, model, models) }));
  });
  const ranked = options.worstSlices > 0 ? rankedMetrics(evaluation) : [];
  return {
    gates: filled(gatesGrid(evaluation)),
    metrics: filled(metricsGrid(evaluation, options)),
    worstSlices: filled(...ranked.map((metric) => worstSlicesGrid(evaluation, metric, options))),
    test: test ? [aucTestGrid(test, options.digits)] : [],
    /** Two models' tables of one kind are neighbours. */
    tables: filled(...ofModels[0].flatMap((_, kind) => ofModels.map((grids) => grids[kind]))),
    notes: filled(notesGrid(evaluation)),
    slices: filled(slicesGrid(evaluation, options)),
  };
}
