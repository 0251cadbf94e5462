// A loss for each row that adds up, and that moves as the metric does. It only guides the search: every number in a
// result is the metric's own.

import type { FloatArray } from '../arrays.js';
import { option, quote } from '../errors.js';
import { findBins } from '../kernel/segments.js';
import type { Term } from '../kernel/sums/add-terms.js';
import type { RowWindow, Values } from '../kernel/sums/row-window.js';
import { WINDOW_ROWS } from '../kernel/sums/windows.js';
import type { Request } from '../metrics/metric.js';
import { STABILITY } from '../metrics/stability.js';
import { invalidOption } from '../options/rules.js';
import { hasTwoClasses } from '../options/settings.js';
import type { Recipe } from '../partial/recipe.js';
import type { Rows } from '../state/state.js';
import { openWindow, type SumsSpec } from '../state/sums.js';
import { TERMS, type TermName } from '../state/terms.js';
import type { Work } from '../work.js';
import { type Block, type Keep, type Selection, type Stored, select, take, takeWeights, toRows } from './blocks.js';
import type { Summands } from './cubes.js';
import { sketchAll, type Weighted } from './ranges.js';
import type { Losses } from './search.js';

/** `rank` is a score's place among all scores, and `wrong` is 1 for a wrong decision. Otherwise it is a sum of terms. */
type Loss = 'rank' | 'wrong' | Partial<Record<TermName, number>>;

/** Calibration is off where the residuals' mean is far from 0, on either side. */
const RESIDUAL: Loss = { probability: 1, positive: -1 };
const CALIBRATION = ['pcoc', 'expectedCalibrationError'];
/** The one class whose mistakes a rate counts. */
const CLASS_OF_RATE: Record<string, number | undefined> = { recall: 1, precision: 0, specificity: 0 };

export function checkSearchable({ label, metric, options }: Request): void {
  const lack =
    (options.task === 'multilabel' && 'is of several labels a row: search one label at a time, as a binary task') ||
    (metric.family === 'groups' && `is a mean over groups: set ${option('metric')} to one over rows, such as rocAuc`) ||
    (metric.name === STABILITY.name && `has no value on one set of rows: set ${option('metric')} to another`) ||
    (metric.direction === 'none' && `is better in neither direction: set ${option('metric')} to another`);
  if (lack) throw invalidOption(`no segment can be searched for ${quote(label)}, which ${lack}`, 'metric');
}

function chooseLoss({ metric, parameter = 0.5, options }: Request): Loss {
  if (CALIBRATION.includes(metric.name)) return RESIDUAL;
  if (metric.name === 'pinballLoss') return { tooLow: parameter, tooHigh: 1 - parameter };
  if (metric.name === 'topKAccuracy') return { topHits: -1 };
  if (metric.family === 'sums') return { [metric.terms[0]]: 1 };
  if (metric.family === 'decisions') return 'wrong';
  if (options.task === 'regression') return { absolute: 1 };
  return hasTwoClasses(options) ? 'rank' : { topHits: -1 };
}

function sumTerms(rows: Rows, spec: SumsSpec, factors: Exclude<Loss, string>, parameter = 1): Float64Array {
  const losses = new Float64Array(rows.count);
  const window: RowWindow = openWindow(rows, spec);
  const step = Math.ceil(WINDOW_ROWS / spec.width);
  for (let from = 0; from < rows.count; from += step) {
    window.moveTo(from, Math.min(rows.count, from + step));
    for (const [name, factor] of Object.entries(factors)) {
      window.startTerm();
      const values = window.view((TERMS[name as TermName] as Term).each(window, parameter) as Values);
      for (let row = 0; row < values.length; row++) losses[from + row] += factor * values[row];
    }
  }
  return losses;
}

/**
 * From scores to their ranks, with both classes weighted alike. Within a segment, the gap between the two classes' mean
 * ranks follows its own AUC, and hardly moves if all its scores shift together.
 */
function* rankScores(
  blocks: readonly Block[],
  model: number,
  selection: Selection,
): Work<(rows: Rows) => Float64Array> {
  function* pieces(): Iterable<Weighted> {
    for (const selected of select(blocks, selection)) {
      const { block, rows } = selected;
      const isWeighted = block.columns.weights ?? selection.reweightings?.length;
      yield {
        scores: take(block.columns[`scores${model}`] as Stored<FloatArray>, rows),
        positives: take(block.columns.positives as Stored<Uint8Array>, rows),
        // The sort takes no weight of 0.
        weights: isWeighted ? takeWeights(selected, selection).map((weight) => weight || 1e-300) : undefined,
      };
    }
  }
  const { scores, negatives, positives } = yield* sketchAll(pieces());
  const totals = [negatives, positives].map((weights) => weights.reduce((sum, weight) => sum + weight, 0));
  let below = 0;
  const ranks = Array.from(scores.keys(), (index) => {
    const bin = scores.length - 1 - index;
    const share = negatives[bin] / totals[0] + positives[bin] / totals[1];
    below += share;
    return below - share / 2;
  });
  const edges = [...scores].reverse().slice(1);
  return (rows) => {
    const bins = findBins(rows.scores[model], edges, 0);
    const [losses, labels] = [new Float64Array(rows.count), rows.positives as Uint8Array];
    for (let row = 0; row < losses.length; row++) losses[row] = (1 - 2 * labels[row]) * ranks[bins[row]];
    return losses;
  };
}

function countWrong({ count, truth, predicted }: Rows, model: number): Float64Array {
  return new Float64Array(count).map((_, row) => Number(predicted[model][row] !== truth?.[row]));
}

export interface Subject {
  request: Request;
  recipe: Recipe;
  models: number;
  sides: number;
}

/** One model's loss on one side. `selection` has the weights that its ranks go by. */
function* lossFunction(
  { request, recipe }: Subject,
  blocks: readonly Block[],
  model: number,
  selection: Selection,
): Work<(rows: Rows) => Float64Array> {
  const loss = chooseLoss(request);
  if (loss === 'rank') return yield* rankScores(blocks, model, selection);
  if (loss === 'wrong' && recipe.predicted[model]) return (rows) => countWrong(rows, model);
  const spec = recipe.states.find((state) => state.kind === 'sums' && state.model === model) as SumsSpec;
  return (rows) => sumTerms(rows, spec, loss === 'wrong' ? { fp: 1, fn: 1 } : loss, request.parameter);
}

/** Works out each row's loss. `reweightings` then apply to all that is summed. */
export function* measureLosses(
  subject: Subject,
  blocks: readonly Block[],
  { reweightings }: Selection,
  keep: Keep,
): Work<Losses> {
  const { request, recipe, models, sides } = subject;
  const loss = chooseLoss(request);
  const isAbsolute = loss === RESIDUAL;
  const byClass =
    loss === 'rank' || (loss === 'wrong' && recipe.labels.positives && request.metric.name !== 'accuracy');
  const classes = byClass ? 2 : 1;
  // Two models' losses are taken from each other row by row, unless each one's mean has to be seen.
  const isPaired = models === 2 && !isAbsolute;

  const stored = new Map<Block, Stored<Float64Array>[]>();
  for (let side = 0; side < sides; side++) {
    const own = blocks.filter((block) => block.side === side);
    const functions = [];
    for (let model = 0; model < models; model++)
      functions.push(yield* lossFunction(subject, own, model, { reweightings }));
    for (const block of own) {
      const rows = toRows(block);
      const losses = functions.map((measure) => measure(rows));
      if (isPaired) for (let row = 0; row < block.count; row++) losses[1][row] -= losses[0][row];
      stored.set(block, losses.slice(Number(isPaired)).map(keep));
      yield 0;
    }
  }

  function* summands(given: Selection): Iterable<Summands> {
    const selection = { ...given, reweightings };
    for (const selected of select(blocks, selection)) {
      const { block, rows } = selected;
      const weights = takeWeights(selected, selection);
      const counted = (recipe.weightsCount ? block.columns.weights : block.columns.repeats) as Stored<Float64Array>;
      const counts = counted && take(counted, rows);
      for (const [model, losses] of (stored.get(block) as Stored<Float64Array>[]).entries()) {
        const values = take(losses, rows);
        const strata = new Uint16Array(rows.length);
        if (byClass) strata.set(take(block.columns.positives as Stored<Uint8Array>, rows));
        const pairs = new Float64Array(2 * rows.length);
        for (let row = 0; row < rows.length; row++) {
          strata[row] += classes * (block.side + model);
          pairs[2 * row] = weights[row];
          pairs[2 * row + 1] = weights[row] * values[row];
        }
        yield { block, rows, strata, pairs, counts };
      }
    }
  }

  const only = byClass && request.options.average === undefined ? CLASS_OF_RATE[request.metric.name] : undefined;
  const classSigns = Array.from({ length: classes }, (_, own) => Number(own === (only ?? own)));
  const signs = (isPaired || models * sides === 1 ? [1] : [-1, 1]).flatMap((sign) =>
    classSigns.map((own) => sign * own),
  );
  // In a comparison, a segment must be worse than before, and not only less improved than the rest.
  return { signs, isAbsolute, floor: models * sides === 1 ? -Infinity : 0, summands };
}
