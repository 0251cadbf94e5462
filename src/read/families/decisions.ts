// The metrics that are read from each class's hits and misses.

import { UNKNOWN_CLASS } from '../../columns/classes.js';
import { keyOrder } from '../../columns/keys.js';
import { admitLabel, type SeenLabels, writeLabel } from '../../columns/labels.js';
import { type Domain, PROBABILITIES } from '../../columns/numbers.js';
import { option, quote } from '../../errors.js';
import {
  buildTable,
  type ClassRow,
  type ClassTable,
  findClass,
  hasRows,
  type Mistake,
  splitOff,
} from '../../metrics/class-table.js';
import { findOwnClass } from '../../metrics/decisions.js';
import type { DecisionMetric, Request } from '../../metrics/metric.js';
import { type Outcome, refusedBy, strays, undefinedBy } from '../../metrics/outcome.js';
import type { SumsCursor, Totals } from '../../metrics/totals.js';
import { type ClassCounts, FP, SliceCounts, splitKey, TP } from '../../state/class-counts.js';
import type { ClassSumsSpec } from '../../state/class-sums.js';
import type { Work } from '../../work.js';
import { decisionSpecs, findDecider, isOfPositive, type ModelFacts } from '../specs.js';
import { getState, listColumns, type ModelStates, type ModelView } from '../view.js';
import { fillColumns, type SliceReader, type Weighing } from './folds.js';
import { openClassSums, openCursor } from './sums.js';

/** Ascending as they are written. The unknown class comes last, whether or not it is among the names. */
function sortClasses(names: string[], labels: SeenLabels): string[] {
  const known = names.filter((name) => name !== UNKNOWN_CLASS);
  const order = keyOrder(known.map((name) => writeLabel(name, labels)));
  return [...known.sort((a, b) => order(writeLabel(a, labels), writeLabel(b, labels))), UNKNOWN_CLASS];
}

/** The tables of predicted classes. */
function openCounts({ labels, model }: ModelStates, data: ClassCounts): SliceReader<ClassTable> {
  const names = [...data.classes.keys()];
  const places = new Map(sortClasses(names, labels).map((name, place) => [name, place]));
  const ranks = names.map((name) => places.get(name) as number);
  const counts = new SliceCounts(data, model.folds);
  return (slice, without) => {
    const byRank: Record<number, ClassRow> = {};
    counts.forEach(slice, without, false, (key, weight) => {
      const [outcome, own] = splitKey(key);
      byRank[ranks[own]] ??= { name: names[own], tp: 0, fp: 0, fn: 0, tn: 0 };
      const row = byRank[ranks[own]];
      if (outcome === TP) row.tp = weight;
      else if (outcome === FP) row.fp = weight;
      else row.fn = weight;
    });
    return buildTable(Object.values(byRank), () => {
      const mistakes = new Map<number, Mistake>();
      counts.forEach(slice, without, true, (key, weight) => {
        const [, own, predicted] = splitKey(key);
        mistakes.set(key, [names[own], names[predicted], weight]);
      });
      return [...mistakes.values()];
    });
  };
}

const readRow = (totals: Totals, name: string): ClassRow => {
  return { name, tp: totals.sum('tp'), fp: totals.sum('fp'), fn: totals.sum('fn'), tn: totals.sum('tn') };
};

/** The tables of two classes at a threshold. */
function openThreshold({ labels, model }: ModelStates, sums: SumsCursor): SliceReader<ClassTable> {
  const positive = model.settings.positive ?? '1';
  const negative =
    labels.binary.findLast((label) => label !== positive) ?? (positive === '1' ? '0' : `not ${positive}`);
  const isPositiveFirst = sortClasses([positive, negative], labels)[0] === positive;
  return (slice, without) => {
    const table = splitOff(readRow(sums.moveTo(slice, without), positive), negative);
    table.classes = (isPositiveFirst ? table.classes.reverse() : table.classes).filter(hasRows);
    return table;
  };
}

/** The tables of a multilabel task, where each class is decided on its own. */
function openMultilabel(states: ModelStates, sums: SumsCursor, wanted: ClassSumsSpec): SliceReader<ClassTable> {
  const [byClass, names] = [openClassSums(states, wanted), states.model.settings.classes ?? []];
  return (slice, without) => ({
    classes: byClass(slice, without).classes.map((totals, own) => readRow(totals, names[own])),
    total: sums.moveTo(slice, without).sum('weight'),
    rightRows: sums.sum('rightRows'),
    mistakes: () => [],
  });
}

/** What the default threshold suits. A score that rounding took just past 0 or 1 is still on its side of it. */
const NEAR_PROBABILITIES: Domain = {
  ...PROBABILITIES,
  expected: 'a probability for the default threshold',
  accepts: (value) => value > -0.01 && value < 1.01,
  advise: () => `set ${option('threshold')} or, for logits, ${option('logits')}`,
};

/** Why a slice's scores give no decisions, if so: the default threshold and the sampling correction need probabilities. */
function checkThreshold(model: ModelFacts, sums: SumsCursor): (slice: number) => Outcome | undefined {
  const { scoreThreshold, threshold, trainSampleRate, logits } = model.settings;
  if (findDecider(model) !== 'threshold' || scoreThreshold !== undefined || logits) return () => undefined;
  // A slice whose scores are probabilities can be corrected for sampling, whatever the others hold.
  if (trainSampleRate !== undefined) return (slice) => strays(sums.moveTo(slice).range('scores'), PROBABILITIES);
  const lack = threshold === undefined ? strays(sums.moveTo(0).range('scores'), NEAR_PROBABILITIES) : undefined;
  return () => lack;
}

export function openTables(states: ModelStates): SliceReader<ClassTable> {
  const [wanted] = decisionSpecs(states.model, false);
  if (wanted.kind === 'classCounts') return openCounts(states, getState(states, wanted).data);
  const sums = openCursor(states);
  const tabulate = wanted.kind === 'sums' ? openThreshold(states, sums) : openMultilabel(states, sums, wanted);
  const findLack = checkThreshold(states.model, sums);
  return (slice, without) => {
    const table = tabulate(slice, without);
    table.lack = findLack(slice);
    return table;
  };
}

/** Labels of several classes, none of which is ever predicted, are written in another way than the predictions. */
export function checkCommonClass({ classes }: ClassTable, model: ModelFacts): Outcome | undefined {
  if (findDecider(model) !== 'given' || model.settings.classes) return undefined;
  const [labels, predicted] = [classes.filter(({ fn }) => fn > 0), classes.find(({ fp }) => fp > 0)];
  if (labels.length < 2 || classes.some(({ tp, fp, fn }) => tp + fn > 0 && tp + fp > 0)) return undefined;
  const found = `the labels, such as ${quote(labels[0].name)}, and the predictions, such as ${quote(predicted?.name)}`;
  const remedy = `write the classes in one way or, if all are wrong, list the ${option('classes')} and set ${option('unknownPredictions', 'wrong')}`;
  const reason = `${found}, have no class in common: ${remedy}`;
  return refusedBy('NO_COMMON_CLASS', reason, { code: 'INVALID_LABEL', column: 'predicted' });
}

export function finishDecisions(table: ClassTable, request: Request<DecisionMetric>): Outcome {
  const { metric, className } = request;
  if (table.lack || className === undefined) return table.lack ?? metric.finish(table, request);
  const row = table.classes.find(({ name }) => name === className);
  if (row) return metric.finish(splitOff(row), request);
  return undefinedBy('NO_POSITIVES', `no row has the class ${quote(className)} as its label or prediction`);
}

/** By what a metric rests on: the weight of those rows of a class, and their name. */
const BASES = {
  positives: [({ tp, fn }) => tp + fn, 'positive rows'],
  negatives: [({ fp, tn }) => fp + tn, 'negative rows'],
  flagged: [({ tp, fp }) => tp + fp, 'flagged rows'],
  bothClasses: [({ tp, fp, fn, tn }) => Math.min(tp + fn, fp + tn), 'rows of the rarer class'],
} satisfies Record<string, [(row: ClassRow) => number, string]>;

/** The rows of the metric's class or, for a macro mean, of the rarest one. */
function findBasis({ classes }: ClassTable, request: Request<DecisionMetric>): Weighing<ClassTable> | undefined {
  const [{ restsOn }, own] = [request.metric, findOwnClass(request)];
  if (!restsOn || (own === undefined && (request.options.average ?? 'macro') !== 'macro')) return undefined;
  const [weigh, what] = BASES[restsOn];
  const name = own ?? classes.reduce((least, row) => (weigh(row) < weigh(least) ? row : least)).name;
  const inMean = own === undefined ? classes.length : undefined;
  return { what, classes: inMean, weigh: (table) => weigh(findClass(table, name)) };
}

export function* readDecisions(view: ModelView): Work {
  const [{ model }, columns] = [view, listColumns<DecisionMetric>(view, 'decisions')];
  if (columns.length === 0) return;
  const source = openTables(view);
  const all = source(0);
  // Rows that were stored for another metric may have more than two classes.
  if (findDecider(model) === 'given' && columns.some(({ request }) => isOfPositive(request))) {
    const seen = { binary: [], booleans: false };
    for (const { name } of all.classes) admitLabel(name, seen, model.settings.positive);
  }
  const unmatched = checkCommonClass(all, model);
  yield* fillColumns(view, columns, { source, finish: unmatched ? () => unmatched : finishDecisions, findBasis });
}
