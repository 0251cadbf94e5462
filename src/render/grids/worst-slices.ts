import { parseGate } from '../../plan/gate.js';
import type { SliceKey } from '../../results.js';
import { BEST, type Estimate, estimator, listMetrics, type Mark, metricDirection } from '../estimates.js';
import { formatCount, formatSlice, formatText } from '../format.js';
import { modelNames } from '../models.js';
import { isComparison, type ModelResult, testedReport } from '../result-kinds.js';
import { BOUNDS_COLUMN, estimateColumns, markColumn } from './estimate-columns.js';
import { type Forest, type Grid, type GridOptions, leftOut, tabulate } from './grid.js';

const MAX_METRICS = 4;
const MANY_SLICES = 10;

/** The metrics that a reader cares most about: those with a failed gate, with any gate, and then the rest. */
export function metricsByInterest(evaluation: ModelResult, gates = evaluation.gates ?? []): string[] {
  const metrics = listMetrics(evaluation);
  const gated = gates.toSorted((a, b) => Number(a.passed) - Number(b.passed)).map(({ gate }) => parseGate(gate).name);
  const directed = metrics.filter((metric) => metricDirection(metric) !== 'none');
  return [...new Set([...gated, ...directed, ...metrics])].filter((name) => metrics.includes(name));
}

/** The metrics whose slices are ranked: those with a gate on each slice or, without any, the one of most interest. */
export function rankedMetrics(evaluation: ModelResult): string[] {
  const ofSlices = (evaluation.gates ?? []).filter(({ failures }) => failures);
  const gated = new Set(ofSlices.map(({ gate }) => parseGate(gate).name));
  const metrics = metricsByInterest(evaluation, ofSlices).filter((metric) => gated.has(metric));
  return metrics.length > 0 ? metrics.slice(0, MAX_METRICS) : metricsByInterest(evaluation).slice(0, 1);
}

/** As `estimator`, and a slice that failed a gate on the metric, or that one could not judge, is marked so. */
export function judgedEstimator(evaluation: ModelResult, metric: string): (slice: number) => Estimate {
  const sliceId = ({ by }: { by: SliceKey }) => JSON.stringify(by);
  const gates = (evaluation.gates ?? []).filter(({ gate }) => parseGate(gate).name === metric);
  const marks = new Map<string, Mark>();
  for (const { unjudged = [] } of gates) for (const slice of unjudged) marks.set(sliceId(slice), 'unjudged');
  for (const { failures = [] } of gates) for (const slice of failures) marks.set(sliceId(slice), 'FAILED');
  const { slices } = testedReport(evaluation);
  const estimateAt = estimator(evaluation, metric);
  return (slice) => {
    const estimate = estimateAt(slice);
    if (marks.size > 0) estimate.mark = marks.get(sliceId(slices[slice])) ?? estimate.mark;
    return estimate;
  };
}

/**
 * Slices that are surely worse come first, so that the noise of tiny slices does not push them out of sight. But one
 * that a gate could not judge may be the worst of all, so where there is one, the values alone decide.
 */
function sortGroup({ mark, interval, harm }: Estimate, hasUnjudged: boolean): number {
  if (mark === 'FAILED') return 0;
  if (Number.isNaN(harm)) return 4;
  if (mark === 'worse' || hasUnjudged) return 1;
  return interval ? 2 : 3;
}

function worstFirst(count: number, estimateAt: (slice: number) => Estimate, hasUnjudged: boolean): number[] {
  const [tiers, harms] = [new Uint8Array(count), new Float64Array(count)];
  for (let slice = 0; slice < count; slice++) {
    const estimate = estimateAt(slice);
    [tiers[slice], harms[slice]] = [sortGroup(estimate, hasUnjudged), estimate.harm];
  }
  return [...tiers.keys()].sort((a, b) => tiers[a] - tiers[b] || harms[b] - harms[a] || a - b);
}

function referenceLine(evaluation: ModelResult, metric: string): Omit<Forest, 'estimates'> {
  if (isComparison(evaluation)) return { reference: 0 };
  const direction = metricDirection(metric);
  if (direction === 'one') return { reference: 1 };
  // A count over all rows would lie far from that of any slice, so there is no line.
  if (direction === 'none') return { reference: NaN };
  return { reference: evaluation.metrics[metric], legend: 'The dark line is the value on all rows.' };
}

/** What to rank: the difference, or one model's value if all the metric's gates on slices are on that model. */
function rankedPart(whole: ModelResult, metric: string): { evaluation: ModelResult; subject: string } {
  const ofSlices = (whole.gates ?? []).filter(({ failures }) => failures).map(({ gate }) => parseGate(gate));
  const [side, ...others] = new Set(ofSlices.filter(({ name }) => name === metric).map((gate) => gate.side));
  if (!isComparison(whole) || !side || others.length > 0) return { evaluation: whole, subject: formatText(metric) };
  const model = modelNames(whole)[Number(side === 'candidate')];
  return { evaluation: { ...whole[side], gates: whole.gates }, subject: `${formatText(metric)} of ${model}` };
}

export function worstSlicesGrid(whole: ModelResult, metric: string, options: GridOptions): Grid {
  const { evaluation, subject } = rankedPart(whole, metric);
  // A comparison's own slices count the rows of both sides.
  const { slices } = evaluation;
  const estimateAt = judgedEstimator(evaluation, metric);
  const hasUnjudged = (whole.gates ?? []).some(({ gate, notJudged }) => notJudged && parseGate(gate).name === metric);
  const shown = worstFirst(slices.length, estimateAt, hasUnjudged)
    .slice(0, options.worstSlices)
    .map((index) => ({ metric, slice: slices[index], ...estimateAt(index) }));
  const direction = metricDirection(metric);
  const mayBeChance = slices.length >= MANY_SLICES && shown.some(({ mark }) => mark === 'worse');
  const order = direction === 'none' ? 'lowest' : 'worst';
  return {
    title: `${subject} by slice, ${order} first`,
    ...tabulate(shown, [
      { name: 'slice', kind: 'name', cell: ({ slice }) => formatSlice(slice.by) },
      { name: 'rows', cell: ({ slice }) => formatCount(slice.rows) },
      ...estimateColumns(evaluation, options.digits),
      BOUNDS_COLUMN,
      markColumn(options),
    ]),
    footnotes: [
      `For ${formatText(metric)}, ${BEST[direction]}.`,
      ...(mayBeChance ? ['Among this many slices, a few may be marked worse by chance alone.'] : []),
      ...leftOut(shown.length, slices.length, 'slices'),
    ],
    forest: { estimates: shown, ...referenceLine(evaluation, metric) },
  };
}

export const hasFailedSlice = ({ forest }: Grid): boolean => forest?.estimates[0].mark === 'FAILED';
