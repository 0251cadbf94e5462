// The tables of slices: every metric of each, and the worst by one metric.
import type { Findings, SliceKey } from '../../results.js';
import {
  chooseDigits,
  describeDirection,
  type Estimate,
  estimator,
  findDirection,
  measureHarm,
  metricsByInterest,
  nameInterval,
} from '../estimates.js';
import { keepFirst, keepLargest } from '../fit.js';
import { type Digits, formatBounds, formatCount, formatExactly, formatSlice, formatText, signed } from '../format.js';
import { ROLES, readScorecard, type Scorecard } from '../scorecard.js';
import { type Forest, type Grid, type GridColumn, type GridOptions, tabulate } from './grid.js';
import { BOUNDS_COLUMN, estimateColumns, markColumn, thresholdScales } from './metrics.js';

const MAX_METRICS = 4;
const MANY_SLICES = 10;

/** One model's findings for a slice, or the differences. Only a slice's first line has `by`. */
interface Line extends Partial<Findings> {
  metrics: Findings['metrics'];
  by?: SliceKey;
  model?: string;
  /** On a line of differences: the candidate's own values. A metric that is not among them is a distance, and gets no sign. */
  compared?: object;
}

function listLines({ comparison, tested, models }: Scorecard, slice: number): Line[] {
  const own = tested.slices[slice];
  if (!comparison) return [own];
  const { differences, intervals, bounds } = comparison.slices[slice];
  return [
    { ...comparison.baseline.slices[slice], by: own.by, model: models[0].name },
    { ...own, by: undefined, rows: comparison.twoSides && own.rows, model: models[1].name },
    { metrics: differences, intervals, bounds, compared: own.metrics, model: 'difference' },
  ];
}

function writeValue(metric: string, { metrics, intervals, compared = {} }: Line, fallback: Digits): string {
  if (!(metric in metrics)) return '';
  const [value, interval] = [metrics[metric], intervals?.[metric]];
  const digits = chooseDigits(metric, interval, fallback);
  const text = (metric in compared ? signed(digits) : digits)(value);
  // An interval need not be symmetric, so the margin is its longer side.
  return interval ? `${text} ±${digits(Math.max(interval.high - value, value - interval.low))}` : text;
}

/** Every metric of the slices, in their own order. */
export function slicesGrid(card: Scorecard, options: GridOptions): Grid {
  const { comparison, tested, models, metrics } = card;
  const { slices } = card.evaluation;
  const scales = thresholdScales(models.find(({ report }) => report.probabilityThresholds)?.report ?? tested);
  const metricColumns = (metric: string): GridColumn<Line>[] => [
    { name: formatText(metric), cell: (line) => writeValue(metric, line, options.digits) },
    { name: `${formatText(metric)} bounds`, cell: ({ bounds }) => formatBounds(bounds?.[metric]) },
    ...scales.map(({ name, field }) => ({
      name: `${formatText(metric)} ${name}`,
      cell: (line: Line) => formatExactly(line[field]?.[metric]),
    })),
  ];
  const columns: GridColumn<Line>[] = [
    { name: 'slice', kind: 'name', cell: ({ by }) => by && formatSlice(by) },
    { name: 'rows', cell: ({ rows }) => rows !== undefined && formatCount(rows) },
    { name: comparison?.twoSides ? 'side' : 'model', kind: 'name', cell: ({ model }) => model },
    ...metrics.flatMap(metricColumns),
  ];
  const [shown, more] = keepLargest(options.slices, [...slices.keys()], (slice) => slices[slice].rows, 'slices');
  const lines = shown.flatMap((slice) => listLines(card, slice));
  return tabulate('Slices', lines, columns, [tested.intervalMethod && `± gives the ${nameInterval(card)}.`, more]);
}

/** The metrics whose slices are ranked: those with a gate on each slice or, without any, the one of most interest. */
export function rankedMetrics(card: Scorecard): string[] {
  const gates = card.gates.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  const gated = new Set(gates.flatMap(({ name, failures }) => (failures && card.metrics.includes(name) ? name : [])));
  return gated.size > 0 ? [...gated].slice(0, MAX_METRICS) : metricsByInterest(card, gates).slice(0, 1);
}

/**
 * Slices that are surely worse come first, so that the noise of tiny slices does not push them out of sight. But one
 * that a gate could not judge may be the worst of all, so where there is one, the values alone decide.
 */
function chooseTier({ mark, interval }: Estimate, harm: number, hasUnjudged: boolean): number {
  if (mark === 'FAILED') return 0;
  if (Number.isNaN(harm)) return 4;
  if (mark === 'worse' || hasUnjudged) return 1;
  return interval ? 2 : 3;
}

function worstFirst({ tested, gates }: Scorecard, metric: string, estimateAt: (slice: number) => Estimate): number[] {
  const direction = findDirection(metric);
  const hasUnjudged = gates.some(({ name, notJudged }) => notJudged && name === metric);
  const [tiers, harms] = [new Uint8Array(tested.slices.length), new Float64Array(tested.slices.length)];
  for (let slice = 0; slice < tiers.length; slice++) {
    const estimate = estimateAt(slice);
    harms[slice] = measureHarm(estimate, direction);
    tiers[slice] = chooseTier(estimate, harms[slice], hasUnjudged);
  }
  return [...tiers.keys()].sort((a, b) => tiers[a] - tiers[b] || harms[b] - harms[a] || a - b);
}

function referenceLine({ comparison, tested }: Scorecard, metric: string): Omit<Forest, 'estimates'> {
  if (comparison) return { reference: 0 };
  if (findDirection(metric) === 'one') return { reference: 1 };
  // A count over all rows would lie far from that of any slice, so there is no line.
  if (findDirection(metric) === 'none') return { reference: NaN };
  return { reference: tested.metrics[metric], legend: 'The dark line is the value on all rows.' };
}

/** It ranks the difference, or one model's value if all the metric's gates on slices are on that model. */
export function worstSlicesGrid(whole: Scorecard, metric: string, options: GridOptions): Grid {
  const { gates, comparison, models } = whole;
  const [side, ...others] = new Set(
    gates.filter(({ name, failures }) => failures && name === metric).map((gate) => gate.side),
  );
  const model = comparison && side && others.length === 0 ? models[ROLES.indexOf(side)] : undefined;
  const card = model ? { ...readScorecard(model.report), gates } : whole;
  // A comparison's own slices count the rows of both sides.
  const { slices } = card.evaluation;
  const estimateAt = estimator(card, metric);
  const [shown, more] = keepFirst(options.worstSlices, worstFirst(card, metric, estimateAt), 'slices');
  const estimates = shown.map((index) => ({ slice: slices[index], ...estimateAt(index) }));
  const columns: GridColumn<(typeof estimates)[number]>[] = [
    { name: 'slice', kind: 'name', cell: ({ slice }) => formatSlice(slice.by) },
    { name: 'rows', cell: ({ slice }) => formatCount(slice.rows) },
    ...estimateColumns(card.models, nameInterval(card), options.digits),
    BOUNDS_COLUMN,
    markColumn(options),
  ];
  const order = findDirection(metric) === 'none' ? 'lowest' : 'worst';
  const title = `${formatText(metric)}${model ? ` of ${model.name}` : ''} by slice, ${order} first`;
  const mayBeChance = slices.length >= MANY_SLICES && estimates.some(({ mark }) => mark === 'worse');
  const chance = mayBeChance && 'Among this many slices, a few may be marked worse by chance alone.';
  const forest = { estimates, ...referenceLine(card, metric) };
  return { ...tabulate(title, estimates, columns, [describeDirection(metric), chance, more]), forest };
}

export const hasFailedSlice = ({ forest }: Grid): boolean => forest?.estimates[0].mark === 'FAILED';
