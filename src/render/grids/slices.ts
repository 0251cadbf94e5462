import type { Findings, SliceReport } from '../../results.js';
import { chooseDigits, listMetrics } from '../estimates.js';
import { type Digits, formatBounds, formatCount, formatSlice, formatText, signed } from '../format.js';
import { listModels } from '../models.js';
import { hasTwoSides, isComparison, type ModelResult, testedReport } from '../result-kinds.js';
import { intervalName } from './estimate-columns.js';
import { type Grid, type GridColumn, type GridOptions, largest, leftOut, tabulate } from './grid.js';
import { thresholdScales } from './metrics.js';

interface Line {
  /** Only on the first line of a slice. */
  slice?: SliceReport;
  rows?: number;
  model?: string;
  /** On a line of differences: the candidate's slice. A metric that it lacks is a distance, and gets no sign. */
  candidate?: SliceReport;
  found: Pick<Findings, 'metrics' | 'intervals' | 'bounds' | 'thresholds' | 'probabilityThresholds'>;
}

function valueCell(metric: string, { found, candidate }: Line, fallback: Digits): string {
  if (!(metric in found.metrics)) return '';
  const [value, interval] = [found.metrics[metric], found.intervals?.[metric]];
  const digits = chooseDigits(metric, { interval }, fallback);
  const text = (candidate && metric in candidate.metrics ? signed(digits) : digits)(value);
  // An interval need not be symmetric, so the margin is its longer side.
  return interval ? `${text} ±${digits(Math.max(interval.high - value, value - interval.low))}` : text;
}

function metricColumns(metric: string, scales: ReturnType<typeof thresholdScales>, digits: Digits): GridColumn<Line>[] {
  const title = formatText(metric);
  return [
    { name: title, cell: (line) => valueCell(metric, line, digits) },
    { name: `${title} bounds`, cell: ({ found }) => formatBounds(found.bounds?.[metric]) },
    ...scales.map(({ name, field }) => ({
      name: `${title} ${name}`,
      cell: ({ found }: Line) => String(found[field]?.[metric] ?? ''),
    })),
  ];
}

/** Every metric of the slices, in their own order. */
export function slicesGrid(evaluation: ModelResult, options: GridOptions): Grid {
  const { slices, intervalMethod } = testedReport(evaluation);
  const models = listModels(evaluation);
  const sliceLines = (index: number): Line[] => {
    const slice = slices[index];
    if (!isComparison(evaluation)) return [{ slice, rows: slice.rows, found: slice }];
    const { differences, intervals, bounds } = evaluation.slices[index];
    const baseline = evaluation.baseline.slices[index];
    return [
      { slice, rows: baseline.rows, model: models[0].name, found: baseline },
      { rows: evaluation.twoSides && slice.rows, model: models[1].name, found: slice },
      { model: 'difference', candidate: slice, found: { metrics: differences, intervals, bounds } },
    ];
  };
  const sizes = evaluation.slices.map(({ rows }) => rows);
  const shown = largest(sizes, options.slices);
  const scales = thresholdScales((models.find(({ report }) => report.probabilityThresholds) ?? models[0]).report);
  return {
    title: 'Slices',
    ...tabulate(shown.flatMap(sliceLines), [
      { name: 'slice', kind: 'name', cell: ({ slice }) => (slice ? formatSlice(slice.by) : '') },
      { name: 'rows', cell: ({ rows }) => (rows === undefined ? '' : formatCount(rows)) },
      { name: hasTwoSides(evaluation) ? 'side' : 'model', kind: 'name', cell: ({ model }) => model ?? '' },
      ...listMetrics(evaluation).flatMap((metric) => metricColumns(metric, scales, options.digits)),
    ]),
    footnotes: [
      ...(intervalMethod ? [`± gives the ${intervalName(evaluation)}.`] : []),
      ...leftOut(shown.length, slices.length, 'slices, the largest'),
    ],
  };
}
