import { PROBABILITIES } from '../../columns/numbers.js';
import { option, RanksumError } from '../../errors.js';
import { strays } from '../../metrics/metric.js';
import type { Settings } from '../../options/settings.js';
import { allBands, type Bands, edgesBetween, sumWeights } from '../../sweep/bands.js';
import { areProbabilities, calibrationQuery } from '../../sweep/calibration.js';
import type { Query, Swept } from '../../sweep/sweep.js';
import { orderSpec } from '../specs.js';
import { notesAbout, type Section, whyNoScoreTable } from './section.js';
import { probabilityThreshold } from './thresholds.js';

/** Over all slices. */
const MOST_ROWS = 2 ** 22;

function isByQuantile({ binEdges, binning }: Settings): boolean {
  return !binEdges && binning !== 'uniform';
}

/** The edges between the bins, where the options decide them. The first bin starts at 0, and the last ends at 1. */
function givenEdges({ binEdges, bins }: Settings): number[] {
  return (binEdges ?? Array.from({ length: bins }, (_, bin) => bin / bins)).filter((edge) => edge > 0 && edge < 1);
}

/** Quantile edges are scores as given, since two of those can have one probability. `overall` is unset for all rows. */
function queryOf(
  settings: Settings,
  overall?: Swept,
): Query<`${'quantile' | 'uniform' | 'score' | 'probability'}Bands`> {
  if (settings.binEdges) return { reader: 'probabilityBands', parameter: 0, edges: givenEdges(settings) };
  const query = calibrationQuery(settings);
  if (!overall || !isByQuantile(settings)) return query;
  return { reader: 'scoreBands', parameter: 0, edges: edgesBetween(overall.find(query)) };
}

function edgesOf(settings: Settings, all: Bands): number[] {
  const inner = isByQuantile(settings)
    ? edgesBetween(all).map((score) => (score === Infinity ? 1 : probabilityThreshold(score, settings)))
    : givenEdges(settings);
  return [0, ...inner, 1];
}

export const calibration: Section = {
  readsClasses: true,
  needs: (model) => whyNoScoreTable(model) ?? [orderSpec(model)],
  followsAllRows: ({ settings }) => isByQuantile(settings),
  queries: ({ settings }, { overall }) => [queryOf(settings, overall)],

  fields(view, slice) {
    const { model, reading } = view;
    const { settings } = model;
    const [overall] = view.swept(0);
    const all = overall.find(queryOf(settings));
    const stray = !areProbabilities(all, settings) && strays(all, PROBABILITIES);
    if (stray) return slice === 0 ? { notes: notesAbout('calibration', stray) } : {};
    const edges = edgesOf(settings, all);
    if (edges.length * reading.slices.length > MOST_ROWS) {
      const reason = `${reading.slices.length} calibration tables of ${edges.length - 1} bins are too many`;
      throw new RanksumError('LIMIT_EXCEEDED', `${reason}: lower ${option('bins')}, or use fewer slices`);
    }
    // Ties can leave a quantile bin of all rows empty, and the table has no such bin.
    const bands =
      slice === 0 && isByQuantile(settings)
        ? all.bands.toReversed()
        : allBands(view.swept(slice)[0].find(queryOf(settings, overall)), edges.length - 1);
    return {
      calibration: bands.map((band, bin) => ({
        low: edges[bin],
        high: edges[bin + 1],
        weight: sumWeights(band),
        positives: band.positive,
        predicted: band.predicted / sumWeights(band),
        observed: band.positive / sumWeights(band),
        pcoc: band.positive > 0 ? band.predicted / band.positive : Number.NaN,
      })),
    };
  },
};
