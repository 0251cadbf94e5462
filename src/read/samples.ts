// From a slice's outcome of a metric to its spread, or to the reason why no interval would cover.

import { findOwnClass } from '../metrics/decisions.js';
import type { Definition, Request } from '../metrics/metric.js';
import type { Basis } from '../metrics/outcome.js';
import { weighedRows } from '../partial/tally.js';
import { agree, differenceSpread, type Sample, type Spread, valueSpread } from '../uncertainty/spread.js';
import { measureSupport, type Support } from '../uncertainty/support.js';
import { countsRows } from './specs.js';
import type { MetricColumn, ModelView } from './view.js';

/** With fewer folds, the standard error says next to nothing. A caller who asks for fewer needs them all. */
const LEAST_FOLDS = 5;
/** A threshold that is set by the very last row of a class is biased, and no half-sample shows by how much. */
const LEAST_ROWS_PAST_LIMIT = 2;

/** A defined value's sample, with either its spread or the reason why it has none. */
export interface Resampled {
  sample: Sample;
  spread?: Spread;
  lack?: string;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Resamples the metrics of one slice. */
export class Resampler {
  readonly #weights: number[];
  readonly #all: Support;

  constructor(
    private readonly view: ModelView,
    private readonly slice: number,
  ) {
    this.#weights = this.#weighFolds('weight');
    const isCounted = countsRows(view.model);
    const all = measureSupport(this.#weights, isCounted ? sum(this.#weights) : weighedRows(view.tally, slice));
    if (view.recipe.unit === 'rows') all.rows = all.units = isCounted ? all.rows : all.units;
    this.#all = all;
  }

  #weighFolds(term: string): number[] {
    return this.view.sums.moveTo(this.slice).byFold(term);
  }

  /** The positives or the rarer class, where a metric rests on them and the sums know them. */
  #findBasis({ restsOn }: Definition): Basis | undefined {
    if (!restsOn || !this.view.recipe.labels.positives) return undefined;
    const [positives, negatives] = ['positive', 'negative'].map((name) => ({
      weights: this.#weighFolds(name),
      what: `${name} rows`,
    }));
    return restsOn === 'bothClasses' && sum(negatives.weights) < sum(positives.weights) ? negatives : positives;
  }

  #measure({ weights, groups, classes }: Omit<Basis, 'what'>): Support {
    const [all, total] = [this.#all, sum(weights)];
    const [{ unit }, isCounted] = [this.view.recipe, countsRows(this.view.model)];
    const own = measureSupport(weights, groups ?? (isCounted ? total : all.rows));
    // Rows or groups of equal weight that are the units are simply counted.
    if (groups === total && unit === 'groups') return { ...own, units: groups };
    if (isCounted && unit === 'rows') Object.assign(own, { units: total, degrees: all.degrees });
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
    const { rows } = this.#measure({ weights: this.#weighFolds(metric.limitedBy) });
    if (rows * Math.min(parameter, 1 - parameter) >= LEAST_ROWS_PAST_LIMIT) return undefined;
    return `fewer than ${LEAST_ROWS_PAST_LIMIT} ${metric.limitedBy} rows lie past its threshold: it needs more of them, or a less extreme limit`;
  }

  /** Undefined where the value is. */
  resample({ request, details }: MetricColumn): Resampled | undefined {
    const [{ metric }, outcome] = [request, details[this.slice]];
    if (!outcome || Number.isNaN(outcome.value)) return undefined;
    const { value, replicates = [], inHalves = false, range = metric.range, mostRows = Infinity } = outcome;
    const basis = outcome.basis ?? this.#findBasis(metric);
    const support = basis ? this.#measure(basis) : this.#all;
    const limit = (count: number): number => Math.max(1, Math.min(count, mostRows));
    const weights = basis?.groups === undefined ? this.#weights : basis.weights;
    const sample: Sample = {
      value,
      range,
      drift: metric.drift,
      missCost: metric.missCost?.(value, support.rows, request),
      isTotal: metric.isTotal,
      errorPower: metric.errorPower,
      inHalves,
      isOverClasses: findOwnClass(request) === undefined,
      replicates: inHalves ? replicates : weights.map((weight, fold) => (weight > 0 ? replicates[fold] : value)),
      weights,
      support: { ...support, units: limit(support.units), rows: limit(support.rows) },
    };
    const found = this.#findShortage(request, basis, support) ?? valueSpread(sample);
    return typeof found === 'string' ? { sample, lack: found } : { sample, spread: found };
  }
}

/** The spread of a difference. If there is none, one of the two sides has the note that says why. */
export function resampleDifference(baseline?: Resampled, candidate?: Resampled): Spread | undefined {
  if (!baseline || !candidate) return undefined;
  // Where they agree, the interval goes by the number of units alone, so nothing that either side lacks matters.
  const isSound = (baseline.spread && candidate.spread) || agree(baseline.sample, candidate.sample);
  return isSound ? differenceSpread(baseline.sample, candidate.sample) : undefined;
}
