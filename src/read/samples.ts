// From a slice's estimate of a metric to its spread, or to the reason why no interval would cover.

import { isAveraged } from '../metrics/class-table.js';
import type { Request } from '../metrics/metric.js';
import type { SliceSums } from '../metrics/totals.js';
import { weighedRows } from '../partial/tally.js';
import type { Note } from '../results.js';
import { agree, differenceSpread, hasHeavyTail, type Sample, type Spread, valueSpread } from '../uncertainty/spread.js';
import { measureSupport, type Support } from '../uncertainty/support.js';
import { type Basis, type Estimates, getOutcome, getReplicates } from './estimates.js';
import { countsRows } from './specs.js';
import type { ModelView } from './view.js';

/** With fewer folds, the standard error says next to nothing. A caller who asks for fewer needs them all. */
const LEAST_FOLDS = 5;
/** A threshold that is set by the very last row of a class is biased, and no half-sample shows by how much. */
const LEAST_ROWS_PAST_LIMIT = 2;

/** A defined value has a sample. It also has either a spread, or a note that says why there is none. */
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
function basisInSums({ metric }: Request, { reading }: ModelView, sums: SliceSums): Basis | undefined {
  if (!metric.restsOn || !reading.recipe.labels.positives) return undefined;
  const positives = { weights: sums.byFold('positive'), what: 'positive rows' };
  if (metric.restsOn !== 'bothClasses') return positives;
  const negatives = { weights: sums.byFold('negative'), what: 'negative rows' };
  return sum(negatives.weights) < sum(positives.weights) ? negatives : positives;
}

/** Why the replicates give no interval that would cover, if they do not. */
function findFlaw(sample: Sample, spread: Spread | undefined): string | undefined {
  if (!spread) {
    const part = sample.inHalves ? 'on some halves of the units' : 'without one of the folds';
    return `${part} it has no finite value, so it needs the rows of more units`;
  }
  if (spread.standardError === 0 && spread.step.every((step) => step === 0))
    return 'it is 0 for every unit, so nothing shows how large another unit could make it';
  if (!hasHeavyTail(sample, spread)) return undefined;
  const remedy = 'use more units, or a metric that large errors sway less, such as medianAbsoluteError or rmsle';
  return `its errors have a heavy tail, so the largest are likely still unseen: ${remedy}`;
}

/** Resamples the metrics of one slice. */
export class Resampler {
  readonly #view: ModelView;
  readonly #slice: number;
  readonly #sums: SliceSums;
  readonly #weights: number[];
  /** Whether each row is a unit, and the weights count the rows. */
  readonly #isCounted: boolean;
  readonly #all: Support;

  constructor(view: ModelView, slice: number) {
    const { reading, model } = view;
    this.#view = view;
    this.#slice = slice;
    this.#sums = view.sums(slice);
    this.#weights = this.#sums.byFold('weight');
    this.#isCounted = reading.recipe.unit === 'rows' && countsRows(model);
    const rows = countsRows(model) ? sum(this.#weights) : weighedRows(reading.tally, slice);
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
    const own = measureSupport(weights, groups ?? (countsRows(this.#view.model) ? total : all.rows));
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

  /** Why the rows are too few for an interval, if they are. */
  #findShortage({ metric, parameter = 0 }: Request, basis: Basis | undefined, { folds }: Support): string | undefined {
    const least = Math.min(LEAST_FOLDS, this.#weights.length);
    if (folds < least) {
      const what = basis && this.#all.folds >= least ? basis.what : 'rows';
      const where = `${folds} ${folds === 1 ? 'fold' : 'folds'}`;
      return `its ${what} come from too few units: they lie in ${where}, and an interval needs ${least}`;
    }
    if (!metric.limitedBy) return undefined;
    const what = `${metric.limitedBy} rows`;
    const { rows } = this.#support({ weights: this.#sums.byFold(metric.limitedBy), what });
    if (rows * Math.min(parameter, 1 - parameter) >= LEAST_ROWS_PAST_LIMIT) return undefined;
    return `fewer than ${LEAST_ROWS_PAST_LIMIT} ${what} lie past its threshold: it needs more of them, or a less extreme limit`;
  }

  resample(request: Request, estimates: Estimates): Resampled {
    const { label, metric } = request;
    const { value, range = metric.range, mostRows = Infinity } = getOutcome(estimates, this.#slice);
    // An undefined value has its own note already.
    if (Number.isNaN(value)) return {};
    const basis = estimates.bases.get(this.#slice) ?? basisInSums(request, this.#view, this.#sums);
    const support = basis ? this.#support(basis) : this.#all;
    const limited = (count: number): number => Math.max(1, Math.min(count, mostRows));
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
      support: { ...support, units: limited(support.units), rows: limited(support.rows) },
    };
    const spread = valueSpread(sample);
    const reason = this.#findShortage(request, basis, support) ?? findFlaw(sample, spread);
    if (!reason) return { sample, spread };
    return { sample, note: { code: 'NO_INTERVAL', metric: label, message: `no interval: ${reason}` } };
  }
}

/** The spread of a difference. If there is none, one of the two sides has the note that says why. */
export function spreadOfDifference(baseline: Resampled, candidate: Resampled): Spread | undefined {
  if (!baseline.sample || !candidate.sample) return undefined;
  // Where they agree, the interval goes by the number of units alone, so nothing that either side lacks matters.
  const isSound = (baseline.spread && candidate.spread) || agree(baseline.sample, candidate.sample);
  return isSound ? differenceSpread(baseline.sample, candidate.sample) : undefined;
}
