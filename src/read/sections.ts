// The tables and curves that `include` adds to a report.

import { checkClassCount, MAX_CONFUSION_CLASSES } from '../columns/classes.js';
import { writeLabel } from '../columns/labels.js';
import { option, RanksumError } from '../errors.js';
import { changesScores } from '../kernel/sums/scale.js';
import { buildClassReport, buildConfusion } from '../metrics/class-table.js';
import type { OrderMetric, Request } from '../metrics/metric.js';
import { checkProbabilities, NO_POSITIVES, type Outcome } from '../metrics/outcome.js';
import { checkFinite } from '../metrics/regression.js';
import {
  calibrationPoints,
  calibrationQuery,
  gainsRows,
  precisionRecallPoints,
  probabilityThreshold,
  rocPoints,
  type ScoreTable,
  thresholdRows,
} from '../metrics/score-tables.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import type { ClassReportRow, Curves, ThresholdRow } from '../results.js';
import type { StateSpec } from '../state/kinds.js';
import { allBands, type bandReaders } from '../sweep/bands.js';
import { getFinding, type Query, type Swept } from '../sweep/sweep.js';
import { openTables } from './families/decisions.js';
import { classWidth, decisionSpecs, type ModelFacts, orderSpec } from './specs.js';
import { listColumns, type ModelView, type Section, type SectionFields } from './view.js';

/** A page shows no slice's confusion matrix, so it only gets those that cost next to nothing. */
const FEW_CLASSES = 16;
/** A count in the report, and its text in the JSON. */
const COUNT_BYTES = 24;
/** Over all slices. */
const MOST_CALIBRATION_ROWS = 2 ** 22;
const CURVE_POINTS = 500;
/** With more classes than this leaves room for, each curve has fewer points. */
const ALL_CLASSES_POINTS = 500_000;

const hasScores = ({ schema, index }: ModelFacts): boolean => schema.scores[index];
const hasDecisions = (model: ModelFacts): boolean => hasScores(model) || model.schema.predicted[model.index];

/** Grades have no curves and no confusion matrix, unless a metric reads them as two classes. */
function hasOnlyGrades({ meaning, settings }: ModelFacts, requests: readonly Request[]): boolean {
  const readsGrades = ({ metric }: Request): boolean => metric.family === 'groups' && !metric.binary;
  return meaning === 'grade' && settings.relevantFrom === undefined && requests.every(readsGrades);
}

/** The notes of an undefined outcome, as the reason why a table is missing or has no rates. */
function explainTable(table: string, { notes = [] }: Outcome): SectionFields {
  return { notes: notes.map(({ code, message }) => ({ code, message: `the ${table} table is ${message}` })) };
}

function checkRoom({ slices, model, resources }: ModelView, classes: number): void {
  checkClassCount(classes, true);
  const matrices = slices.length * model.schema.scores.length;
  if (matrices === 1 || matrices * classes ** 2 * COUNT_BYTES <= Math.max(resources.limit, 2 ** 26)) return;
  const reason = `${matrices} confusion matrices of ${classes} classes are too many`;
  throw new RanksumError('LIMIT_EXCEEDED', `${reason}: raise ${option('memoryLimit')}, or use fewer slices`);
}

const confusion: Section = {
  needs(model, requests, isOptional) {
    const isOfClasses =
      model.settings.task !== 'regression' && !model.schema.labelMatrix && !hasOnlyGrades(model, requests);
    const isTooWide = isOptional && classWidth(model) > MAX_CONFUSION_CLASSES;
    return isOfClasses && hasDecisions(model) && !isTooWide ? decisionSpecs(model, true) : undefined;
  },

  open(view, isOptional) {
    const tables = openTables(view);
    return (slice) => {
      const table = tables(slice);
      if (table.lack) return explainTable('confusion', table.lack);
      if (isOptional && table.classes.length > (slice === 0 ? MAX_CONFUSION_CLASSES / 4 : FEW_CLASSES)) return {};
      if (!isOptional && slice === 0) checkRoom(view, table.classes.length);
      return { confusion: buildConfusion(table, view.labels) };
    };
  },
};

const OF_POSITIVES: Query<'precisionSum'> = { reader: 'precisionSum' };
const OF_NEGATIVES: Query<'negativePrecisionSum'> = { reader: 'negativePrecisionSum' };

/** A sketch gives bounds, which the table has no place for. */
const mayBeRanked = (model: ModelFacts): boolean => hasScores(model) && model.settings.mode === 'exact';

/** How well the scores put a class first. The negative one of two classes is ranked from the lowest score up. */
function rankClass(swept: Swept, isNegative: boolean): Pick<ClassReportRow, 'rocAuc' | 'averagePrecision'> {
  const [query, own] = isNegative ? [OF_NEGATIVES, swept.negative] : [OF_POSITIVES, swept.positive];
  const rocAuc = swept.negative > 0 && swept.positive > 0 ? swept.auc : Number.NaN;
  return { rocAuc, averagePrecision: own > 0 ? Math.min(1, getFinding(swept, query) / own) : Number.NaN };
}

const classes: Section = {
  needs(model, _requests, isOptional) {
    const { settings, schema, meaning } = model;
    if (settings.task === 'regression') return 'is for classes, not the regression task';
    if (isOptional && hasTwoClasses(settings)) return undefined;
    if (schema.labelMatrix && meaning === 'soft') return 'needs labels of 0 or 1, not soft ones';
    if (!hasDecisions(model)) return 'needs scores or predicted labels';
    if (hasScores(model) && !hasTwoClasses(settings) && !settings.classes)
      return `needs ${option('classes')} to read the scores`;
    return decisionSpecs(model, false);
  },

  wishes: (model) => (mayBeRanked(model) ? [orderSpec(model)] : []),

  queries({ model, find }, ofSlices, isOptional) {
    if (!mayBeRanked(model) || !find(orderSpec(model)) || (isOptional && ofSlices)) return [];
    return hasTwoClasses(model.settings) ? [OF_POSITIVES, OF_NEGATIVES] : [OF_POSITIVES];
  },

  open(view, isOptional) {
    const [tables, { settings }] = [openTables(view), view.model];
    const [isRanked, isBinary] = [classes.queries?.(view, false, isOptional).length !== 0, hasTwoClasses(settings)];
    const positive = writeLabel(settings.positive ?? '1', view.labels);
    return (slice) => {
      // A page shows no slice's classes.
      if (isOptional && slice > 0) return {};
      const table = tables(slice);
      if (table.lack) return explainTable('class', table.lack);
      const rows = buildClassReport(table, settings, view.labels);
      for (const [own, row] of isRanked ? rows.entries() : [])
        Object.assign(row, rankClass(view.sweeps[slice][isBinary ? 0 : own], isBinary && row.class !== positive));
      return { classes: rows };
    };
  },
};

/** The thresholds of the operating points. */
const thresholds: Section = {
  soft: true,
  needs: () => [],
  open(view) {
    const { settings } = view.model;
    const points = listColumns<OrderMetric>(view, 'order').filter(({ request }) => request.metric.isOperatingPoint);
    return (slice) => {
      const found = points.map(
        ({ request, details }) => [request.label, details[slice]?.threshold ?? Number.NaN] as const,
      );
      const thresholds = Object.fromEntries(found);
      if (!changesScores(settings) || points.length === 0) return { thresholds };
      const converted = found.map(([label, threshold]) => [label, probabilityThreshold(threshold, settings)]);
      return { thresholds, probabilityThresholds: Object.fromEntries(converted) };
    };
  },
};

/** What a table of the sorted scores of two classes needs. */
function needsOrder(model: ModelFacts): StateSpec[] | string {
  const { task, mode } = model.settings;
  if (!hasTwoClasses(model.settings)) return `is for binary labels, not the ${task} task`;
  if (!hasScores(model)) return 'needs scores';
  return mode === 'sketch' ? `cannot be read from a sketch: use ${option('mode', 'exact')}` : [orderSpec(model)];
}

function askThresholds({ model: { settings, index }, tally }: ModelView): ScoreTable<ThresholdRow[]> {
  return thresholdRows(settings, tally.scoreBytes[index] ?? (settings.scoreType === 'f32' ? 4 : 8));
}

const thresholdTable: Section = {
  needs: needsOrder,
  queries: (view) => [askThresholds(view).query],
  open(view) {
    const table = askThresholds(view);
    return (slice) => {
      const [swept] = view.sweeps[slice];
      const lack = table.check(swept);
      return lack ? explainTable('threshold', lack) : { thresholdTable: table.read(swept) };
    };
  },
};

const gains: Section = {
  needs: needsOrder,
  queries: ({ model }) => [gainsRows(model.settings).query],
  open: (view) => (slice) => {
    const [swept] = view.sweeps[slice];
    const gains = gainsRows(view.model.settings).read(swept);
    return swept.positive > 0 ? { gains } : { gains, ...explainTable('gains', NO_POSITIVES) };
  },
};

const isByQuantile = ({ settings }: ModelFacts): boolean => !settings.binEdges && settings.binning !== 'uniform';

/**
 * The edges between the calibration bins, without 0 and 1. Those of quantiles are the ones of all rows. They are scores
 * as given, since two of those can have one probability.
 */
function findEdges({ model, sweeps }: ModelView): number[] {
  const { binEdges, bins } = model.settings;
  if (!isByQuantile(model))
    return (binEdges ?? Array.from({ length: bins }, (_, bin) => bin / bins)).filter((edge) => edge > 0 && edge < 1);
  const { bands } = getFinding(sweeps[0][0], calibrationQuery(model.settings));
  return bands
    .slice(0, -1)
    .map(({ lowest }) => lowest)
    .reverse();
}

function askBands(view: ModelView, ofSlices: boolean): Query<keyof typeof bandReaders> {
  if (view.model.settings.binEdges) return { reader: 'probabilityBands', edges: findEdges(view) };
  if (ofSlices && isByQuantile(view.model)) return { reader: 'scoreBands', edges: findEdges(view) };
  return calibrationQuery(view.model.settings);
}

const calibration: Section = {
  needs: needsOrder,
  followsAllRows: isByQuantile,
  queries: (view, ofSlices) => [askBands(view, ofSlices)],
  open(view) {
    const { model, slices, sweeps } = view;
    const [all, query] = [getFinding(sweeps[0][0], askBands(view, false)), askBands(view, true)];
    const stray = checkProbabilities(all, model.settings);
    if (stray) return (slice) => (slice === 0 ? explainTable('calibration', stray) : {});
    const toProbability = (score: number): number =>
      score === Infinity ? 1 : probabilityThreshold(score, model.settings);
    const edges = [0, ...(isByQuantile(model) ? findEdges(view).map(toProbability) : findEdges(view)), 1];
    if (edges.length * slices.length > MOST_CALIBRATION_ROWS) {
      const reason = `${slices.length} calibration tables of ${edges.length - 1} bins are too many`;
      throw new RanksumError('LIMIT_EXCEEDED', `${reason}: lower ${option('bins')}, or use fewer slices`);
    }
    return (slice) => {
      // Ties can leave a quantile bin of all rows empty, and the table has no such bin.
      const bands =
        slice === 0 && isByQuantile(model)
          ? all.bands.toReversed()
          : allBands(getFinding(sweeps[slice][0], query), edges.length - 1);
      const calibration = bands.map(({ negative, positive, predicted }, bin) => ({
        low: edges[bin],
        high: edges[bin + 1],
        weight: negative + positive,
        positives: positive,
        predicted: predicted / (negative + positive),
        observed: positive / (negative + positive),
        pcoc: positive > 0 ? predicted / positive : Number.NaN,
      }));
      return { calibration };
    };
  },
};

/** The curves of one class, by their names in a report. */
function askCurves(model: ModelFacts): [name: string, curve: ScoreTable<object>][] {
  const { maxPoints, mode, task, logits, includeIfPossible } = model.settings;
  const points = maxPoints ?? Math.min(CURVE_POINTS, Math.ceil(ALL_CLASSES_POINTS / classWidth(model)));
  // A page shows each class's calibration, unless a softmax makes its probability depend on the others.
  const isShown = task !== 'multiclass' || (!logits && includeIfPossible?.includes('curves'));
  // A sketch's bins have no exact mean probability.
  const hasCalibration = isShown && model.meaning !== 'value' && mode === 'exact';
  const asked = { roc: rocPoints(points), precisionRecall: precisionRecallPoints(points) };
  return Object.entries(hasCalibration ? { ...asked, calibration: calibrationPoints(model.settings) } : asked);
}

function toLists(curve: object): Record<string, number[]> {
  return Object.fromEntries(Object.entries(curve).map(([name, values]) => [name, [...values]]));
}

function buildCurves({ model, sweeps, labels, sums }: ModelView): Curves {
  const byClass = sweeps[0].map((swept): Curves => {
    const possible = askCurves(model).filter(([, curve]) => !curve.check(swept));
    return Object.fromEntries(possible.map(([name, curve]) => [name, toLists(curve.read(swept))]));
  });
  const { classes } = model.settings;
  if (classes)
    return { byClass: classes.map((name, own) => ({ class: writeLabel(name, labels), ...byClass[own] })) } as Curves;
  if (model.meaning !== 'value') return byClass[0];
  if (checkFinite(sums.moveTo(0).range('scores'))) return {};
  // Residuals are kept as negative rows.
  const { thresholds, fpr } = byClass[0].roc as Required<Curves>['roc'];
  return { residuals: { residuals: thresholds.slice(1), share: fpr.slice(1) } };
}

/** Only all rows have curves. */
const curves: Section = {
  needs(model, requests) {
    const { schema, meaning } = model;
    if (!hasScores(model) || (schema.labelMatrix && meaning === 'soft') || hasOnlyGrades(model, requests))
      return undefined;
    return [orderSpec(model, meaning === 'value' ? 'residuals' : 'scores')];
  },
  queries: ({ model }, ofSlices) => (ofSlices ? [] : askCurves(model).map(([, { query }]) => query)),
  open: (view) => (slice) => (slice === 0 ? { curves: buildCurves(view) } : {}),
};

/** In the order of a report's fields. */
export const SECTIONS = { confusion, thresholds, classes, thresholdTable, gains, calibration, curves };

export type SectionName = keyof typeof SECTIONS;

/** The option that asks for a section, if one does. */
export function askedBy(name: SectionName, settings: Settings) {
  if (name === 'thresholdTable') return settings.thresholds && ('thresholds' as const);
  return (['include', 'includeIfPossible'] as const).find((list) => settings[list]?.includes(name));
}
