// The sections that are tables of the sorted scores of two classes, and the thresholds of operating points.

import { option, RanksumError } from '../../errors.js';
import { changesScores } from '../../kernel/sums/scale.js';
import type { OrderMetric } from '../../metrics/metric.js';
import { checkProbabilities, NO_POSITIVES } from '../../metrics/outcome.js';
import {
  calibrationQuery,
  gainsQuery,
  gainsRows,
  probabilityThreshold,
  roundThresholds,
  thresholdRows,
  thresholdsQuery,
} from '../../metrics/score-tables.js';
import type { Settings } from '../../options/settings.js';
import type { StateSpec } from '../../state/kinds.js';
import { allBands, type bandReaders } from '../../sweep/bands.js';
import type { Query } from '../../sweep/sweep.js';
import { getFinding } from '../../sweep/sweep.js';
import type { ModelFacts } from '../specs.js';
import { orderSpec } from '../specs.js';
import type { ModelView, Section } from '../view.js';
import { listColumns } from '../view.js';
import { explainTable } from './shared.js';

/** Over all slices. */
const MOST_CALIBRATION_ROWS = 2 ** 22;

function needs(model: ModelFacts): StateSpec[] | string {
  const { task, mode } = model.settings;
  if (task !== 'binary' && task !== 'ranking') return `is for binary labels, not the ${task} task`;
  if (!model.schema.scores[model.index]) return 'needs scores';
  return mode === 'sketch' ? `cannot be read from a sketch: use ${option('mode', 'exact')}` : [orderSpec(model)];
}

export const thresholds: Section = {
  soft: true,
  needs: () => [],
  open(view) {
    const { settings } = view.model;
    const points = listColumns<OrderMetric>(view, 'order').filter(({ request }) => request.metric.isOperatingPoint);
    const list = (slice: number, convert = (threshold: number, _scale: Settings) => threshold) =>
      Object.fromEntries(
        points.map(({ request, details }) => [
          request.label,
          convert(details[slice]?.threshold ?? Number.NaN, settings),
        ]),
      );
    if (!changesScores(settings) || points.length === 0) return (slice) => ({ thresholds: list(slice) });
    return (slice) => ({ thresholds: list(slice), probabilityThresholds: list(slice, probabilityThreshold) });
  },
};

function findCutoffs({ model: { settings, index }, tally }: ModelView): number[] {
  return roundThresholds(settings, tally.scoreBytes[index] ?? (settings.scoreType === 'f32' ? 4 : 8));
}

export const thresholdTable: Section = {
  needs,
  queries: (view) => [thresholdsQuery(findCutoffs(view))],
  open: (view) => (slice) => {
    const rows = thresholdRows(view.sweeps[slice][0], findCutoffs(view), view.model.settings);
    return Array.isArray(rows) ? { thresholdTable: rows } : explainTable('threshold', rows);
  },
};

export const gains: Section = {
  needs,
  queries: ({ model }) => [gainsQuery(model.settings)],
  open: (view) => (slice) => {
    const [swept] = view.sweeps[slice];
    return {
      gains: gainsRows(swept, view.model.settings),
      ...(swept.positive === 0 && explainTable('gains', NO_POSITIVES)),
    };
  },
};

const isByQuantile = ({ settings }: ModelFacts): boolean => !settings.binEdges && settings.binning !== 'uniform';

/**
 * The edges between the bins, without 0 and 1. Those of quantiles are the ones of all rows. They are scores as given,
 * since two of those can have one probability.
 */
function findEdges({ model, sweeps }: ModelView): number[] {
  const { binEdges, bins } = model.settings;
  if (isByQuantile(model))
    return getFinding(sweeps[0][0], calibrationQuery(model.settings))
      .bands.map(({ lowest }) => lowest)
      .reverse()
      .slice(1);
  return (binEdges ?? Array.from({ length: bins }, (_, bin) => bin / bins)).filter((edge) => edge > 0 && edge < 1);
}

function askBands(view: ModelView, ofSlices: boolean): Query<keyof typeof bandReaders> {
  if (view.model.settings.binEdges) return { reader: 'probabilityBands', edges: findEdges(view) };
  return ofSlices && isByQuantile(view.model)
    ? { reader: 'scoreBands', edges: findEdges(view) }
    : calibrationQuery(view.model.settings);
}

export const calibration: Section = {
  needs,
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
