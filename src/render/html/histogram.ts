// A report keeps a distribution as a thinned curve: descending values, each with the share at or above it.
import type { Curves } from '../../results.js';
import { formatShare } from '../format.js';
import { linearAxis, logAxis } from './axis.js';
import { COLORS, type Figure, type Point } from './figure.js';

const BINS = 40;
/** The usual share between two neighbours of a thinned curve. Any more than this is a tie at the lower value. */
const THINNED_STEP = 1 / 400;
/** The axis ignores this share at each end, so that one outlier does not squeeze the rest into a bar. */
const TAIL = 0.001;

/** An infinite or huge value would overflow the length of an axis. */
const fitsAxis = (value: number) => Math.abs(value) < 1e300;

function chooseAxis(values: number[], atLeast: number[]) {
  const finite = values.filter(fitsAxis);
  const central = values.filter(
    (value, index) => fitsAxis(value) && atLeast[index] > TAIL && (atLeast[index - 1] ?? 0) < 1 - 3 * TAIL,
  );
  const shown = central.length > 1 ? central : finite;
  const [high = 0, low = 0] = [shown[0], shown.at(-1)];
  if (low === high) {
    const margin = Math.abs(low) / 2 || 1;
    return { low: low - margin, high: high + margin, isLog: false };
  }
  const median = values[atLeast.findIndex((share) => share >= 0.5)];
  const lowestPositive = shown.findLast((value) => value > 0) ?? high;
  const isLog = low >= 0 && median < high / 5 && lowestPositive < high / 10;
  return { low: isLog ? lowestPositive : low, high, isLog };
}

/**
 * Each series' share in each bin, and the bins' edges. The end bins also hold what lies beyond them. The axis is
 * logarithmic where positive values crowd near zero, as click probabilities do.
 */
export function buildHistogram(values: number[], series: number[][]) {
  const pooled = values.map((_, index) => series.reduce((sum, atLeast) => sum + atLeast[index], 0) / series.length);
  const { low, high, isLog } = chooseAxis(values, pooled);
  const [scaled, unscaled] = isLog ? [Math.log, Math.exp] : [Number, Number];
  const span = scaled(high) - scaled(low);
  const binPosition = (value: number) => {
    if (value <= low || value >= high) return value <= low ? 0 : BINS;
    return ((scaled(value) - scaled(low)) / span) * BINS;
  };

  const shares = series.map(() => new Array<number>(BINS).fill(0));
  values.forEach((value, index) => {
    const from = binPosition(value);
    const to = binPosition(values[index - 1] ?? value);
    const spread = to > from ? Math.min(1, THINNED_STEP / (pooled[index] - pooled[index - 1])) : 0;
    const first = Math.min(Math.floor(from), BINS - 1);
    series.forEach((atLeast, which) => {
      const step = atLeast[index] - (atLeast[index - 1] ?? 0);
      shares[which][first] += step * (1 - spread);
      for (let bin = first; spread > 0 && bin < to; bin++) {
        shares[which][bin] += step * spread * ((Math.min(bin + 1, to) - Math.max(bin, from)) / (to - from));
      }
    });
  });
  const edges = Array.from({ length: BINS + 1 }, (_, edge) => unscaled(scaled(low) + span * (edge / BINS)));
  return { isLog, edges, shares };
}

/** `atLeast` has each series' shares. They are NaN for a series without rows. */
function drawHistogram(title: string, quantity: string, values: number[], atLeast: Record<string, number[]>): Figure[] {
  const names = Object.keys(atLeast).filter((name) => atLeast[name].length > 0 && atLeast[name].every(Number.isFinite));
  if (names.length === 0) return [];
  const series = names.map((name) => atLeast[name]);
  const { isLog, edges, shares } = buildHistogram(values, series);
  const outline = (heights: number[]) =>
    edges.flatMap((edge, bin) => [bin - 1, bin].map((side): Point => [edge, heights[side] ?? 0]));
  const whole = names.length > 1 ? 'class' : 'rows';
  const figure: Figure = {
    title,
    x: (isLog ? logAxis : linearAxis)([edges[0], edges[BINS]], quantity),
    y: linearAxis([0, 1.05 * Math.max(...shares.flat())], `share of the ${whole}`, 5, formatShare),
    shapes: shares.map((heights, index) => ({ kind: 'area', color: COLORS[index], points: outline(heights) })),
    legend: names.map((name, index) => ({ name, color: COLORS[index] })),
    footnotes: ['Approximate. The end bars also hold what lies beyond them.'],
  };
  return [figure];
}

export function distributionFigures({ roc, residuals }: Curves = {}): Figure[] {
  if (roc) return drawHistogram('Scores by class', 'score', roc.thresholds, { negative: roc.fpr, positive: roc.tpr });
  if (!residuals) return [];
  return drawHistogram('Residuals', 'prediction − target', residuals.residuals, { rows: residuals.share });
}
