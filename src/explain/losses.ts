// A loss for each row that adds up, and that moves as the metric does. It only guides the search: every number in a
// result is the metric's own.

import { WINDOW_ROWS } from '../kernel/kernel.js';
import { findBins } from '../kernel/segments.js';
import type { ScoreRows } from '../kernel/sort/layout.js';
import type { Term } from '../kernel/sums/add-terms.js';
import type { Values } from '../kernel/sums/row-window.js';
import type { Request } from '../metrics/metric.js';
import { hasTwoClasses } from '../options/settings.js';
import type { Rows } from '../state/state.js';
import { openWindow, type SumsSpec } from '../state/sums.js';
import { TERMS, type TermName } from '../state/terms.js';
import type { Work } from '../work.js';
import type { Block, Reweighting, Selection, Stored } from './blocks.js';
import { load, loadWeights, select, toRows } from './blocks.js';
import type { Summands } from './cubes.js';
import { sketchAll, total } from './ranges.js';
import type { Subject } from './subject.js';

/** `rank` is a score's place among all scores, and `wrong` is 1 for a wrong decision. Otherwise it is a sum of terms. */
type Loss = 'rank' | 'wrong' | Partial<Record<TermName, number>>;
type LossFunction = (rows: Rows) => Float64Array;

export interface Losses {
  /** By stratum: whether a higher mean loss is harm (1), the opposite (−1) or neither (0). */
  signs: readonly number[];
  /** Whether a mean loss counts by its distance from 0. */
  isAbsolute: boolean;
  summands(selection: Selection): Iterable<Summands>;
}

/** Calibration is off where the residuals' mean is far from 0, on either side. */
const RESIDUAL: Loss = { probability: 1, positive: -1 };
const CALIBRATION = ['pcoc', 'expectedCalibrationError'];
/** The one class whose mistakes a rate counts. */
const CLASS_OF_RATE: Record<string, number | undefined> = { recall: 1, precision: 0, specificity: 0 };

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
  const window = openWindow(rows, spec);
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

/** The loss of one model, where that is not a rank. */
function prepareLoss({ plan, request }: Subject, loss: Exclude<Loss, 'rank'>, model: number): LossFunction {
  const [{ recipe }] = plan.targets;
  if (loss === 'wrong' && recipe.predicted[model])
    return ({ count, truth, predicted }) =>
      new Float64Array(count).map((_, row) => Number(predicted[model][row] !== truth?.[row]));
  const spec = recipe.states.find((state) => state.kind === 'sums' && state.model === model) as SumsSpec;
  return (rows) => sumTerms(rows, spec, loss === 'wrong' ? { fp: 1, fn: 1 } : loss, request.parameter);
}

/**
 * From scores to their ranks, with both classes weighted alike. Within a segment, the gap between the two classes' mean
 * ranks follows its own AUC, and hardly moves if all its scores shift together.
 */
function* prepareRanks(blocks: readonly Block[], model: number, reweightings: Reweighting[]): Work<LossFunction> {
  function* pieces(): Iterable<ScoreRows> {
    for (const [block, rows] of select(blocks, {})) {
      const { columns } = block;
      const isWeighted = columns.weights ?? reweightings.length > 0;
      // The sort takes no weight of 0.
      const weights = isWeighted ? loadWeights(block, rows, reweightings).map((own) => own || 1e-300) : undefined;
      yield { scores: load(columns[`scores${model}`]), positives: load(columns.positives), weights };
    }
  }
  const sketch = yield* sketchAll(pieces());
  const [scores, negatives, positives] = [sketch.scores, sketch.negatives, sketch.positives].map((descending) =>
    [...descending].reverse(),
  );
  const [negative, positive] = [total(negatives), total(positives)];
  let below = 0;
  const ranks = scores.map((_, bin) => {
    const share = negatives[bin] / negative + positives[bin] / positive;
    below += share;
    return below - share / 2;
  });
  return (rows) => {
    const bins = findBins(rows.scores[model], scores.slice(1), 0);
    const [losses, labels] = [new Float64Array(rows.count), rows.positives as Uint8Array];
    for (let row = 0; row < losses.length; row++) losses[row] = (1 - 2 * labels[row]) * ranks[bins[row]];
    return losses;
  };
}

/** Works out each row's loss. `reweightings` apply to the ranks, and to all that is summed. */
export function* measureLosses(subject: Subject, reweightings: Reweighting[]): Work<Losses> {
  const { plan, request, blocks, isComparison, keep } = subject;
  const [{ recipe, models }] = plan.targets;
  const loss = chooseLoss(request);
  const isAbsolute = loss === RESIDUAL;
  const byClass =
    loss === 'rank' || (loss === 'wrong' && recipe.labels.positives && request.metric.name !== 'accuracy');
  // Two models' losses are taken from each other row by row, unless each one's mean has to be seen.
  const isPaired = models.length === 2 && !isAbsolute;

  const stored = new Map<Block, Stored[]>();
  for (const side of plan.targets.keys()) {
    const own = blocks.filter((block) => block.side === side);
    const functions: LossFunction[] = [];
    for (const model of models.keys())
      functions.push(
        loss === 'rank' ? yield* prepareRanks(own, model, reweightings) : prepareLoss(subject, loss, model),
      );
    for (const block of own) {
      const rows = toRows(block);
      const losses = functions.map((measure) => measure(rows));
      if (isPaired) for (let row = 0; row < block.count; row++) losses[1][row] -= losses[0][row];
      stored.set(block, losses.slice(Number(isPaired)).map(keep));
      yield 0;
    }
  }

  // The baseline and the candidate each have a stratum for each class, unless they are paired.
  const classes = byClass ? [0, 1] : [0];
  const only = byClass && request.options.average === undefined ? CLASS_OF_RATE[request.metric.name] : undefined;
  const classSigns = classes.map((own) => Number(own === (only ?? own)));
  const signs = isComparison && !isPaired ? [...classSigns.map((sign) => -sign), ...classSigns] : classSigns;

  function* summands(selection: Selection): Iterable<Summands> {
    for (const [block, rows] of select(blocks, selection)) {
      const weights = loadWeights(block, rows, reweightings);
      const counted = recipe.weightsCount ? block.columns.weights : block.columns.repeats;
      const counts = counted && load<Float64Array>(counted, rows);
      for (const [model, losses] of (stored.get(block) as Stored[]).entries()) {
        const values = load<Float64Array>(losses, rows);
        const strata = new Uint16Array(rows.length);
        if (byClass) strata.set(load<Uint8Array>(block.columns.positives, rows));
        const pairs = new Float64Array(2 * rows.length);
        for (let row = 0; row < rows.length; row++) {
          strata[row] += classes.length * (block.side + model);
          pairs[2 * row] = weights[row];
          pairs[2 * row + 1] = weights[row] * values[row];
        }
        yield { block, rows, strata, pairs, counts };
      }
    }
  }
  return { signs, isAbsolute, summands };
}
