// Turns a call's columns into the rows that a state takes.

import type { SeenLabels } from '../../columns/labels.js';
import { checkFloats, checkTotalWeight, HARD_LABELS, WEIGHTS } from '../../columns/numbers.js';
import { rowRange } from '../../columns/schema.js';
import { type LabelRules, readTruth } from '../../columns/truth.js';
import type { TargetColumns } from '../../columns/types.js';
import { rowsWhere } from '../../columns/vector.js';
import { inRows, RanksumError } from '../../errors.js';
import { findRange } from '../../kernel/passes.js';
import type { Request, RowColumns, RowsMetric } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import { locate } from '../../partial/fill.js';
import { checkValues, readNumbers } from '../../partial/read-rows.js';
import { labelForms, labelRules, type ModelFacts, type RowForm } from '../../read/specs.js';
import { keepRows } from '../../state/rows.js';
import type { Rows } from '../../state/state.js';
import { runNow } from '../../work.js';
import { checkOutcome, type Run } from './call.js';

/** Values are taken this many at a time, so that temporary arrays stay small. */
const STEP_VALUES = 2 ** 22;

/** A function's arrays outlive its state, and no other thread reads them. */
export const BORROWED = { borrow: true, shared: false };

export interface RowNeeds {
  /** By default, the labels as scores are compared with them. */
  reads?: RowForm[];
  /** Whether the state is sure to find a NaN, so that no pass of its own has to. */
  findsNaN?: boolean;
  /** Set where all rows must come in one step. */
  atOnce?: boolean;
  /** Adds the classes or the groups. Each takes code that a function without them should not carry. */
  readKeys?(rows: Rows, columns: TargetColumns, rules: LabelRules, seen: SeenLabels): void;
}

/** Gives `visit` the rows that have weight, a step at a time, and returns the labels that they had. */
export type RowReader = (columns: TargetColumns, visit: (rows: Rows) => void) => SeenLabels;

export function rowReader({ metric }: Request, model: ModelFacts, reading: RowNeeds): RowReader {
  const { settings, meaning } = model;
  const rules = labelRules(model, reading.reads ?? labelForms(model));
  const isRegression = meaning === 'value';

  /** Returns a bound on the rows' weight, which is their sum where that may overflow. */
  function readStep(columns: TargetColumns, seen: SeenLabels, visit: (rows: Rows) => void): number {
    const truth = readTruth(columns.labels, rules, seen);
    const rows = readNumbers(columns, truth, settings);
    reading.readKeys?.(rows, columns, rules, seen);
    const { weights } = rows;
    const { lowest, highest } = weights ? findRange(weights) : { lowest: 1, highest: 1 };
    if (columns.weights && !(lowest >= 0 && highest < Infinity)) checkFloats(columns.weights, WEIGHTS);
    const hasZeroWeights = lowest === 0;
    if (hasZeroWeights || !reading.findsNaN) checkValues(columns, isRegression);
    if (meaning === 'soft' && !metric.soft && truth.otherLabels?.some((isSoft, row) => isSoft && weights?.[row] !== 0))
      checkOutcome({ value: Number.NaN, outside: HARD_LABELS }, columns);
    const kept = hasZeroWeights ? rowsWhere(rows.count, (row) => weights?.[row] !== 0) : undefined;
    if (kept?.length === 0) return 0;
    visit(kept ? keepRows(rows, kept) : rows);
    return highest < 1e290 ? highest * rows.count : (weights as Float64Array).reduce((sum, weight) => sum + weight);
  }

  return (columns, visit) => {
    const { count } = columns;
    const seen = { binary: [], booleans: false };
    const step = reading.atOnce ? count : Math.ceil(STEP_VALUES / Math.max(4, settings.classes?.length ?? 1));
    let weight = 0;
    try {
      for (let from = 0; from < count; from += step) {
        const own = rowRange(columns, from, Math.min(count, from + step));
        const place = (row: number) => ({ row: from + row });
        weight += inRows(place, () => readStep(own, seen, visit));
      }
    } catch (error) {
      throw locate(error, columns, isRegression);
    }
    if (weight === 0) throw new RanksumError('EMPTY_INPUT', 'every row has a weight of zero');
    checkTotalWeight(weight);
    return seen;
  };
}

/** Gives all of a call's rows that have weight. */
export function openAllRows(request: Request, model: ModelFacts, readKeys?: RowNeeds['readKeys']): Run<Rows> {
  const read = rowReader(request, model, { atOnce: true, readKeys });
  return (columns) => {
    const steps: Rows[] = [];
    read(columns, (rows) => steps.push(rows));
    return steps[0];
  };
}

export function openWholeRows(
  request: Request<RowsMetric>,
  model: ModelFacts,
  readKeys?: RowNeeds['readKeys'],
): Run<Outcome> {
  const { metric } = request;
  const read = openAllRows(request, model, readKeys);
  return (columns) => {
    const { count, scores, targets, truth, weights } = read(columns);
    const all = { scores: scores[0], targets, truth, weights } as RowColumns;
    const rows = { count, pieces: () => [all], all: () => all };
    return checkOutcome(metric.checkScores?.(findRange(all.scores)) ?? runNow(metric.finish(rows, request)), columns);
  };
}
