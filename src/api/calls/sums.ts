// The functions that are read from sums or counts. They fill their metric's states, and read them as a report does.

import type { SeenLabels } from '../../columns/labels.js';
import type { ClassTable } from '../../metrics/class-table.js';
import type { DecisionMetric, Request, SumMetric } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import { readClasses } from '../../partial/read-rows.js';
import { checkCommonClass, checkThreshold, finishDecisions, openTables } from '../../read/families/decisions.js';
import { finishSums, openTotals } from '../../read/families/sums.js';
import { formsRead, type ModelFacts, metricSpecs, type RowForm } from '../../read/specs.js';
import type { ModelStates } from '../../read/view.js';
import { classCounts } from '../../state/class-counts.js';
import { classSums } from '../../state/class-sums.js';
import type { StateSpec } from '../../state/kinds.js';
import { moments } from '../../state/moments.js';
import type { StateKind } from '../../state/state.js';
import { sums } from '../../state/sums.js';
import { termOf } from '../../state/terms.js';
import { checkOutcome, type Run } from './call.js';
import { BORROWED, type RowNeeds, rowReader } from './rows.js';

type Kinds = Partial<Record<StateSpec['kind'], unknown>>;

/** Reads the true and predicted classes that a state takes. */
function classReader(reads: RowForm[]): RowNeeds['readKeys'] {
  const predicted = [(['given', 'highest'] as const).find((source) => reads.includes(source))];
  const truth = reads.includes('truth');
  return (rows, columns, labels, seen) => readClasses(rows, columns, { labels, truth, predicted }, seen);
}

/** The caller passes the `kinds` of state and the reader of classes that it may need, so that a bundle holds no others. */
function openStates(
  request: Request,
  model: ModelFacts,
  kinds: Kinds,
  readKeys?: typeof classReader,
): Run<ModelStates> {
  const specs = metricSpecs(request, model);
  const reads = formsRead(specs[0], model, [request]);
  const findsNaN = 'terms' in specs[0] && specs[0].terms.some((name) => termOf(name).term.reads === undefined);
  const read = rowReader(request, model, { reads, findsNaN, readKeys: readKeys?.(reads) });
  return (columns) => {
    const held = specs.map((spec) => {
      const kind = kinds[spec.kind] as StateKind<StateSpec, unknown>;
      return { spec, kind, data: kind.empty(spec) };
    });
    const labels = read(columns, (rows) => {
      for (const { spec, kind, data } of held) kind.update(data, rows, spec, BORROWED);
    });
    const find = ({ kind }: StateSpec) => held.find(({ spec }) => spec.kind === kind);
    return { model, labels, find: find as ModelStates['find'] };
  };
}

/** Without `readKeys`, it serves only labels that are numbers or of two classes. */
export function openPlainSums(
  request: Request<SumMetric>,
  model: ModelFacts,
  readKeys?: typeof classReader,
): Run<Outcome> {
  const fill = openStates(request, model, { sums, classSums, moments }, readKeys);
  return (columns) => checkOutcome(finishSums(openTotals(fill(columns), request)(0), request), columns);
}

export function openSums(request: Request<SumMetric>, model: ModelFacts): Run<Outcome> {
  return openPlainSums(request, model, classReader);
}

/** Gives a call's table of decisions, and how its labels were written. */
export function openTable(request: Request<DecisionMetric>, model: ModelFacts): Run<[ClassTable, SeenLabels]> {
  const fill = openStates(request, model, { sums, classSums, classCounts }, classReader);
  return (columns) => {
    const states = fill(columns);
    checkOutcome(checkThreshold(states)(0), columns);
    return [openTables(states)(0), states.labels];
  };
}

export function openDecisions(asked: Request<DecisionMetric | SumMetric>, model: ModelFacts): Run<Outcome> {
  if (asked.metric.family === 'sums') return openSums(asked as Request<SumMetric>, model);
  const request = asked as Request<DecisionMetric>;
  const read = openTable(request, model);
  return (columns) => {
    const [table] = read(columns);
    return checkOutcome(checkCommonClass(table, model) ?? finishDecisions(table, request), columns);
  };
}
