// Turns a call's columns into rows, and either keeps those or fills states with them.

import type { SeenLabels } from '../../columns/labels.js';
import { checkFloats, checkTotalWeight, HARD_LABELS, WEIGHTS } from '../../columns/numbers.js';
import { rowRange } from '../../columns/schema.js';
import { readTruth } from '../../columns/truth.js';
import type { TargetColumns } from '../../columns/types.js';
import { rowsWhere } from '../../columns/vector.js';
import { inRows, RanksumError } from '../../errors.js';
import { findRange } from '../../kernel/passes.js';
import type { Request, RowColumns, RowsMetric } from '../../metrics/metric.js';
import type { Outcome } from '../../metrics/outcome.js';
import { checkValues, type readClasses, readNumbers } from '../../partial/read-rows.js';
import {
  classWidth,
  formsRead,
  labelForms,
  labelRules,
  type ModelFacts,
  metricSpecs,
  type RowForm,
} from '../../read/specs.js';
import type { ModelStates } from '../../read/view.js';
import type { KINDS, StateSpec } from '../../state/kinds.js';
import { keepRows } from '../../state/rows.js';
import type { Rows, StateKind } from '../../state/state.js';
import { termOf } from '../../state/terms.js';
import { runNow } from '../../work.js';
import { checkOutcome, type Filler } from './call.js';

/** Values are taken this many at a time, so that temporary arrays stay small. */
const STEP_VALUES = 2 ** 22;

/** A function's arrays outlive its state, and no other thread reads them. */
const BORROWED = { borrow: true, shared: false };

/** Adds the classes or the groups to the rows. Each takes code that a function without them should not carry. */
export type ReadKeys = typeof readClasses;

interface RowNeeds {
  forms: RowForm[];
  /** Whether the state is sure to find a NaN, so that no pass of its own has to. */
  findsNaN: boolean;
  /** Set where all rows must come in one step. */
  atOnce?: boolean;
  readKeys?: ReadKeys;
}

/** The reader gives `visit` the rows that have weight, a step at a time, and returns the labels that they had. */
function rowReader({ metric }: Request, model: ModelFacts, { forms, findsNaN, atOnce, readKeys }: RowNeeds) {
  const { settings, meaning } = model;
  const predicted = [(['given', 'highest'] as const).find((source) => forms.includes(source))];
  const recipe = { labels: labelRules(model, forms), truth: forms.includes('truth'), predicted };

  /** Returns a bound on the rows' weight, which is their sum where that may overflow. */
  function readStep(columns: TargetColumns, seen: SeenLabels, visit: (rows: Rows) => void): number {
    const truth = readTruth(columns.labels, recipe.labels, seen);
    const rows = readNumbers(columns, truth, settings);
    readKeys?.(rows, columns, recipe, seen);
    const { weights } = rows;
    const { lowest, highest } = weights ? findRange(weights) : { lowest: 1, highest: 1 };
    if (columns.weights && !(lowest >= 0 && highest < Infinity)) checkFloats(columns.weights, WEIGHTS);
    const hasZeroWeights = lowest === 0;
    if (hasZeroWeights || !findsNaN) checkValues(columns, meaning === 'value');
    if (meaning === 'soft' && !metric.soft && truth.otherLabels?.some((isSoft, row) => isSoft && weights?.[row] !== 0))
      checkOutcome({ value: Number.NaN, outside: HARD_LABELS }, columns);
    const kept = hasZeroWeights ? rowsWhere(rows.count, (row) => weights?.[row] !== 0) : undefined;
    if (kept?.length === 0) return 0;
    visit(kept ? keepRows(rows, kept) : rows);
    return highest < 1e290 ? highest * rows.count : (weights as Float64Array).reduce((sum, weight) => sum + weight);
  }

  return (columns: TargetColumns, visit: (rows: Rows) => void): SeenLabels => {
    const { count } = columns;
    const seen = { binary: [], booleans: false };
    const step = atOnce ? count : Math.ceil(STEP_VALUES / Math.max(4, classWidth(model)));
    let weight = 0;
    for (let from = 0; from < count; from += step) {
      const own = rowRange(columns, from, Math.min(count, from + step));
      const place = (row: number) => ({ row: from + row });
      weight += inRows(place, () => readStep(own, seen, visit));
    }
    if (weight === 0) throw new RanksumError('EMPTY_INPUT', 'every row has a weight of zero');
    checkTotalWeight(weight);
    return seen;
  };
}

/** Fills the metric's states. The caller names the `kinds` that it may need, so that a bundle holds no others. */
export function fillStates(kinds: Partial<typeof KINDS>, readKeys?: ReadKeys): Filler<ModelStates> {
  return (request, model) => {
    const specs = metricSpecs(request, model);
    const findsNaN = 'terms' in specs[0] && specs[0].terms.some((name) => termOf(name).term.reads === undefined);
    const read = rowReader(request, model, { forms: formsRead(specs[0], model, [request]), findsNaN, readKeys });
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
  };
}

/** Keeps the rows themselves, for a metric that sorts them. Whole rows come in one step. */
export function keepSteps(readKeys?: ReadKeys, areWhole = false): Filler<Rows[]> {
  return (request, model) => {
    const atOnce = areWhole || request.metric.family === 'rows';
    // A class without positives is not sorted, so only the sort of two classes is sure to find a NaN.
    const findsNaN = !atOnce && classWidth(model) === 1;
    const read = rowReader(request, model, { forms: labelForms(model), findsNaN, atOnce, readKeys });
    return (columns) => {
      const steps: Rows[] = [];
      read(columns, (rows) => steps.push(rows));
      return steps;
    };
  };
}

export function finishWholeRows([rows]: Rows[], request: Request<RowsMetric>): Outcome {
  const { count, scores, targets, truth, weights } = rows;
  const all = { scores: scores[0], targets, truth, weights } as RowColumns;
  const lack = request.metric.checkScores?.(findRange(all.scores));
  return lack ?? runNow(request.metric.finish({ count, pieces: () => [all], all: () => all }, request));
}
