// A report keeps a distribution as a thinned curve: descending values, each with the share at or above it.

const BINS = 40;
/** The usual share between two neighbours of a thinned curve. Any more than this is a tie at the lower value. */
const THINNED_STEP = 1 / 400;
/** The axis ignores this share at each end, so that one outlier does not squeeze the rest into a bar. */
const TAIL = 0.001;

export interface HistogramFigure {
  isLog: boolean;
  /** Ascending; one more than the bins. */
  edges: number[];
  /** For each series, its share in each bin. The end bins also hold what lies beyond them. */
  shares: number[][];
}

/** An infinite or huge value would overflow the length of an axis. */
const fitsAxis = (value: number) => Math.abs(value) < 1e300;

function chooseAxis(
  values: readonly number[],
  atLeast: readonly number[],
): { low: number; high: number; isLog: boolean } {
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

/** Series share one axis. It is logarithmic where positive values crowd near zero, as click probabilities do. */
export function buildHistogram(values: readonly number[], series: readonly (readonly number[])[]): HistogramFigure {
  const pooled = values.map((_, index) => series.reduce((sum, atLeast) => sum + atLeast[index], 0) / series.length);
  const { low, high, isLog } = chooseAxis(values, pooled);
  const scaled = (value: number) => (isLog ? Math.log(value) : value);
  const unscaled = (place: number) => (isLog ? Math.exp(place) : place);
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
