import type { Findings, SliceKey } from '../../results.js';
import { chooseDigits, nameInterval } from '../estimates.js';
import { keepLargest } from '../fit.js';
import { type Digits, formatBounds, formatCount, formatExactly, formatSlice, formatText, signed } from '../format.js';
import type { Scorecard } from '../scorecard.js';
import { type Grid, type GridColumn, type GridOptions, tabulate } from './grid.js';
import { thresholdScales } from './metrics.js';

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
