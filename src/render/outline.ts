import { confusionGrid } from './confusion-grid.js';
import { counted, formatText } from './format.js';
import type { Grid, Room } from './grid.js';
import { includedGrids } from './included-grids.js';
import { aucTestGrid, metricsGrid } from './metrics-grid.js';
import { modelsOf, namesOf, titleFor } from './models.js';
import { notesGrid } from './notes-grid.js';
import { type Evaluation, isComparison, testedReport } from './result-kinds.js';
import { slicesGrid } from './slices-grid.js';
import { gatesGrid } from './verdict.js';
import { rankedMetrics, worstSlicesGrid } from './worst-slices.js';

export function summaryOf(evaluation: Evaluation): string {
  const { task, rows, droppedRows, filteredRows, exact, columns } = testedReport(evaluation);
  const facts = [
    `${task} task`,
    columns?.label !== undefined && columns.label !== 'label' && `label ${formatText(columns.label)}`,
    counted(rows, 'row'),
    droppedRows > 0 && `${counted(droppedRows, 'row')} dropped for a missing value`,
    filteredRows !== undefined && `${counted(filteredRows, 'row')} filtered out`,
    exact ? 'exact' : 'sketch',
  ];
  const [first, second] = namesOf(evaluation);
  const models = second ? `a difference is ${second} - ${first}` : first && `model ${first}`;
  return [facts.filter(Boolean).join(', '), models].filter(Boolean).join('; ');
}

/** Everything that an evaluation says in tables. Each output puts these parts in its own order. */
export function outlineOf(evaluation: Evaluation, room: Room) {
  const models = modelsOf(evaluation);
  const test = isComparison(evaluation) && evaluation.rocAucTest;
  const filled = (...grids: Grid[]) => grids.filter(({ rows }) => rows.length > 0);
  const ofModels = models.map((model) => {
    const { confusion } = model.report;
    const grids = [...includedGrids(model.report, room), confusionGrid(confusion, room)];
    return grids.map((grid) => ({ ...grid, title: titleFor(grid.title, model, models) }));
  });
  const ranked = room.worstSlices > 0 ? rankedMetrics(evaluation) : [];
  return {
    gates: filled(gatesGrid(evaluation)),
    metrics: filled(metricsGrid(evaluation, room)),
    worstSlices: filled(...ranked.map((metric) => worstSlicesGrid(evaluation, metric, room))),
    test: test ? [aucTestGrid(test, room.digits)] : [],
    /** Two models' tables of one kind are neighbours. */
    tables: filled(...ofModels[0].flatMap((_, kind) => ofModels.map((grids) => grids[kind]))),
    notes: filled(notesGrid(evaluation)),
    slices: filled(slicesGrid(evaluation, room)),
  };
}
