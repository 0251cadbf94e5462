// From a slice's estimate of a metric to its spread, or to the reason why no interval would cover.

import { isAveraged } from '../metrics/class-table.js';
import type { Request } from '../metrics/metric.js';
import type { SliceSums } from '../metrics/totals.js';
import { weighedRows } from '../partial/tally.js';
import type { Note } from '../results.js';
import { differenceSpread, hasHeavyTail, type Sample, type Spread, valueSpread } from '../uncertainty/spread.js';
import { measureSupport, type Support } from '../uncertainty/support.js';
import { type Basis, type Estimates, getOutcome, getReplicates } from './estimates.js';
import { countsRows } from './specs.js';
import type { HeadView } from './view.js';

/** With fewer folds, the standard error says next to nothing. A caller who asks for fewer needs them all. */
const LEAST_FOLDS = 5;

/** A metric's value has a sample where it has enough evidence, and a spread where an interval would cover too. */
export interface Resampled {
  sample?: Sample;
  spread?: Spread;
  note?: Note;
}

function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** The rarer of the classes that a metric of two classes rests on, where the sums know them. */
function basisInSums({ metric }: Request, { reading }: HeadView, sums: SliceSums): Basis | undefined {
  if (!metric.restsOn || !reading.recipe.labels.positives) return undefined;
  const positives = { weights: sums.byFold('positive'), what: 'positive rows' };
  if (metric.restsOn !== 'bothClasses') return positives;
  const negatives = { weights: sums.byFold('negative'), what: 'negative rows' };
  return sum(negatives.weights) < sum(positives.weights) ? negatives : positives;
}

/** Resamples the metrics of one slice. */
export class Resampler {
  readonly #view: HeadView;
  readonly #slice: number;
  readonly #sums: SliceSums;
  readonly #weights: number[];
  /** Whether each row is a unit, and the weights count the rows. */
  readonly #isCounted: boolean;
  readonly #all: Support;

  constructor(view: HeadView, slice: number) {
    const { reading, head } = view;
    this.#view = view;
    this.#slice = slice;
    this.#sums = view.sums(slice);
    this.#weights = this.#sums.byFold('weight');
    this.#isCounted = reading.recipe.unit === 'rows' && countsRows(head);
    const rows = countsRows(head) ? sum(this.#weights) : weighedRows(reading.tally, slice);
    const support = measureSupport(this.#weights, rows);
    if (reading.recipe.unit === 'rows') support.rows = support.units = this.#isCounted ? rows : support.units;
    this.#all = support;
  }

  /** The folds that hold rows. */
  get folds(): number {
    return this.#all.folds;
  }

  #support({ weights, groups, classes }: Basis): Support {
    const [all, total] = [this.#all, sum(weights)];
    const { unit } = this.#view.reading.recipe;
    const own = measureSupport(weights, groups ?? (countsRows(this.#view.head) ? total : all.rows));
    // Rows or groups of equal weight that are the units are simply counted.
    if (groups === total && unit === 'groups') return { ...own, units: groups };
    if (this.#isCounted) Object.assign(own, { units: total, degrees: all.degrees });
    own.units = Math.min(own.units, all.units);
    if (unit === 'rows') own.rows = own.units;
    if (!classes) return own;
    // One class moves a mean over several by only its share. Wilson's interval adds four trials to each.
    const inMean = (count: number): number => (count + 4) * classes - 4;
    return { ...all, units: Math.min(all.units, inMean(own.units)), rows: Math.min(all.rows, inMean(own.rows)) };
  }

  resample(request: Request, estimates: Estimates): Resampled {
    const estimate = getOutcome(estimates, this.#slice);
    const { label, metric } = request;
    const { value, range = metric.range, mostRows = Infinity } = estimate;
    // An undefined value has its own note already.
    if (Number.isNaN(value)) return {};
    const lack = (reason: string): Resampled => ({
      note: { code: 'NO_INTERVAL', metric: label, message: `no interval: ${reason}` },
    });
    const basis = estimates.bases.get(this.#slice) ?? basisInSums(request, this.#view, this.#sums);
    const support = basis ? this.#support(basis) : this.#all;
    const least = Math.min(LEAST_FOLDS, this.#weights.length);
    if (support.folds < least) {
      const what = basis && this.#all.folds >= least ? basis.what : 'rows';
      const where = `${support.folds} ${support.folds === 1 ? 'fold' : 'folds'}`;
      return lack(`its ${what} come from too few units: they lie in ${where}, and an interval needs ${least}`);
    }

    const weights = basis?.groups === undefined ? this.#weights : basis.weights;
    const { inHalves } = estimates;
    const replicates = getReplicates(estimates, this.#slice, weights.length);
    const sample: Sample = {
      value,
      range,
      drift: metric.drift,
      missCost: metric.missCost?.(value, support.rows, request),
      isTotal: metric.isTotal,
      errorPower: metric.errorPower,
      inHalves,
      isOverClasses: request.className === undefined && isAveraged(request.options),
      replicates: inHalves ? replicates : replicates.map((own, fold) => (weights[fold] > 0 ? own : value)),
      weights,
      support: { ...support, units: Math.min(support.units, mostRows), rows: Math.min(support.rows, mostRows) },
    };
    const spread = valueSpread(sample);
    if (!spread) {
      const part = inHalves ? 'on some halves of the units' : 'without one of the folds';
      return lack(`${part} it has no finite value, so it needs the rows of more units`);
    }
    if (spread.method === 'jackknife' && spread.standardError === 0 && value === 0 && !metric.missCost)
      return { sample, ...lack('it is 0 for every unit, so nothing shows how large another unit could make it') };
    if (hasHeavyTail(sample, spread)) {
      const remedy = 'use more units, or a metric that large errors sway less, such as medianAbsoluteError or rmsle';
      return {
        sample,
        ...lack(`its errors have a heavy tail, so the largest are likely still unseen: ${remedy}`),
      };
    }
    return { sample, spread };
  }
}

/** Where there is none, one of the two sides has the note that says why. */
export function spreadOfDifference(baseline: Resampled, candidate: Resampled): Spread | undefined {
  const spread = baseline.sample && candidate.sample && differenceSpread(baseline.sample, candidate.sample);
  // What keeps each side from having an interval cancels where they agree.
  return (baseline.spread && candidate.spread) || spread?.standardError === 0 ? spread : undefined;
}
