// The functions that are read from each class's hits and misses.
import type { SeenLabels } from '../../columns/labels.js';
import {
  type ClassTable,
  classNaming,
  decisionsOfCounts,
  tableAtThreshold,
  tableOfLabels,
} from '../../metrics/class-table.js';
import { finishDecisions, lacksCommonClass } from '../../metrics/decisions.js';
import type { DecisionMetric, Outcome, Request } from '../../metrics/metric.js';
import { lacksThreshold } from '../../metrics/probabilities.js';
import { pooledTotals } from '../../metrics/totals.js';
import { formsRead, type ModelFacts, metricDecisionSpecs } from '../../read/specs.js';
import { classCounts } from '../../state/class-counts.js';
import type { SumsSpec } from '../../state/sums.js';
import { checkOutcome, type Run } from './call.js';
import { BORROWED, rowReader } from './rows.js';
import { classReader, startSums } from './sums.js';

/** Gives a call's table of decisions, and how its labels were written. */
export function openTable(request: Request<DecisionMetric>, model: ModelFacts): Run<[ClassTable, SeenLabels]> {
  const { settings, schema } = model;
  const [state, ofRows] = metricDecisionSpecs(request, model);
  const reads = formsRead(state, model, [request]);
  const read = rowReader(request, model, {
    reads,
    findsNaN: state.kind !== 'classCounts',
    readKeys: classReader(reads),
  });
  if (state.kind === 'classCounts') {
    return (columns) => {
      const data = classCounts.empty(state);
      const seen = read(columns, (rows) => classCounts.update(data, rows, state, BORROWED));
      return [decisionsOfCounts(data, [...data.classes.keys()], 0, 1, classNaming(settings, seen)).table, seen];
    };
  }
  // A multilabel task also counts the rows in which every class is right.
  const specs = state.kind === 'classSums' ? [state, ofRows as SumsSpec] : [state];
  return (columns) => {
    const fillings = specs.map((spec) => startSums(spec));
    const seen = read(columns, (rows) => {
      for (const filling of fillings) filling.add(rows);
    });
    const [byClass, whole] = fillings.map((filling) => filling.read().map((sums) => sums.totals()));
    const lack = schema.scores[0] ? lacksThreshold(pooledTotals(byClass), settings) : undefined;
    if (lack) checkOutcome(lack, columns);
    const table = whole
      ? tableOfLabels(settings.classes ?? [], byClass, whole[0])
      : tableAtThreshold(byClass[0], classNaming(settings, seen));
    return [table, seen];
  };
}

export function openDecisions(request: Request<DecisionMetric>, model: ModelFacts): Run<Outcome> {
  const read = openTable(request, model);
  return (columns) => {
    const [table] = read(columns);
    const lack = model.schema.predicted[0] ? lacksCommonClass(table, model.settings) : undefined;
    return checkOutcome(lack ?? finishDecisions(table, request), columns);
  };
}
