// Cohen's kappa (1960), and its weighted form (1968): 1 − the disagreement found / the disagreement of chance.
import { isNumeric } from '../columns/keys.js';
import { option, quote } from '../errors.js';
import { scaleFor } from '../kernel/scale.js';
import type { Settings } from '../options/settings.js';
import type { ClassTable } from './class-table.js';
import { type Outcome, refusedBy, undefinedBy } from './outcome.js';

/** What it costs to be so many classes apart is that distance to this power. */
const POWERS = { none: 0, linear: 1, quadratic: 2 };

/** Σ first[i] × second[j] × (i − j)^power over j < i, in one pass that only adds. */
function pairsBelow(first: readonly number[], second: readonly number[], power: number): number {
  const moments = [0, 0, 0];
  let sum = 0;
  for (const [index, weight] of first.entries()) {
    sum += weight * moments[power];
    moments[0] += second[index];
    moments[2] += 2 * moments[1] + moments[0];
    moments[1] += moments[0];
  }
  return sum;
}

export function cohenKappa({ classes, unknown, total, mistakes }: ClassTable, options: Settings): Outcome {
  const power = POWERS[options.kappaWeights ?? 'none'];
  if (unknown && power > 0) {
    const remedy = `leave out ${option('kappaWeights')}, or give those rows a class`;
    return undefinedBy('UNKNOWN_PREDICTIONS', `a prediction outside the classes has no distance: ${remedy}`);
  }
  // Two classes are one step apart in either order.
  const word = power > 0 && !options.classes && classes.length > 2 && classes.find(({ name }) => !isNumeric(name));
  if (word) {
    const reason = `a weighted kappa needs the order of classes such as ${quote(word.name)}: list them in ${option('classes')}, from the lowest up`;
    return refusedBy('NO_ORDER', reason, { code: 'INVALID_OPTION', option: 'classes' });
  }
  const rows = unknown ? [...classes, unknown] : classes;
  const order = (power > 0 && options.classes) || rows.map(({ name }) => name);
  const places = new Map(order.map((name, place) => [name, place]));
  const findPlace = (name: string): number => places.get(name) as number;
  const scale = scaleFor(total);
  const [truths, predictions] = [order.map(() => 0), order.map(() => 0)];
  let found = 0;
  for (const { name, tp, fp, fn } of rows) {
    truths[findPlace(name)] = (tp + fn) * scale;
    predictions[findPlace(name)] = (tp + fp) * scale;
    if (power === 0) found += fn * scale;
  }
  for (const [truth, predicted, weight] of power > 0 ? mistakes() : [])
    if (weight > 0) found += weight * scale * Math.abs(findPlace(truth) - findPlace(predicted)) ** power;
  const expected = pairsBelow(truths, predictions, power) + pairsBelow(predictions, truths, power);
  if (expected === 0)
    return undefinedBy('ONE_CLASS', 'the labels and the predictions are all of one class, so use accuracy');
  return { value: Math.max(-1, 1 - (found * (total * scale)) / expected) };
}
