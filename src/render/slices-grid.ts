import type { Comparison, Report, SliceReport } from '../results.js';
import { formatBounds, formatCount, formatDifference, formatNumber, formatSlice, formatText } from './format.js';
import { type Column, type Grid, largest, leftOut, tabulate } from './grid.js';

interface Line extends Pick<SliceReport, 'metrics' | 'bounds' | 'thresholds'> {
  /** Only on the first line of a slice. */
  slice?: SliceReport;
  model?: 'baseline' | 'candidate' | 'difference';
}

function metricColumns(name: string): Column<Line>[] {
  const title = formatText(name);
  return [
    {
      name: title,
      cell: ({ metrics, model }) => (model === 'difference' ? formatDifference : formatNumber)(metrics[name] ?? NaN),
    },
    { name: `${title} bounds`, cell: ({ bounds }) => formatBounds(bounds?.[name]) },
    { name: `${title} threshold`, cell: ({ thresholds }) => String(thresholds?.[name] ?? '') },
  ];
}

function gridOf({ slices, metrics }: Report, limit: number, linesOf: (slice: SliceReport) => Line[]): Grid {
  const sizes = slices.map(({ rows }) => rows);
  const shown = largest(sizes, limit).map((index) => slices[index]);
  return {
    title: 'Slices',
    ...tabulate(shown.flatMap(linesOf), [
      { name: 'slice', cell: ({ slice }) => (slice ? formatSlice(slice.by) : '') },
      { name: 'rows', cell: ({ slice }) => (slice ? formatCount(slice.rows) : '') },
      { name: 'model', cell: ({ model }) => model ?? '' },
      ...Object.keys(metrics).flatMap(metricColumns),
    ]),
    footnotes: leftOut(shown.length, slices.length, 'slices, the largest'),
  };
}

export function slicesGrid(report: Report, limit: number): Grid {
  return gridOf(report, limit, (slice) => [{ ...slice, slice }]);
}

export function comparedSlicesGrid({ baseline, candidate }: Comparison, limit: number): Grid {
  const candidates = new Map(candidate.slices.map((slice) => [JSON.stringify(slice.by), slice]));
  return gridOf(baseline, limit, (slice) => {
    const other = candidates.get(JSON.stringify(slice.by));
    const differences = Object.entries(other?.metrics ?? {}).map(([name, value]) => [
      name,
      value - slice.metrics[name],
    ]);
    return [
      { ...slice, slice, model: 'baseline' },
      { metrics: {}, ...other, model: 'candidate' },
      { metrics: Object.fromEntries(differences), model: 'difference' },
    ];
  });
}
