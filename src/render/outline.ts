import type { AucTest, Comparison, Report } from '../results.js';
import { confusionGrid } from './confusion-grid.js';
import { counted, formatBounds, formatDifference, formatNumber, formatText } from './format.js';
import { type Column, type Grid, tabulate } from './grid.js';
import { notesGrid, remarksOf } from './notes-grid.js';
import { comparedSlicesGrid, slicesGrid } from './slices-grid.js';

/** How a `--require` gate came out. */
export interface Verdict {
  gate: string;
  passed: boolean;
  value: number;
  bounds?: [number, number];
}

export interface Outline {
  summary: string;
  /** What a reader needs first: the verdicts, the metrics and what qualifies them. */
  headline: Grid[];
  details: Grid[];
}

export const isComparison = (result: Report | Comparison): result is Comparison => 'differences' in result;

function summaryOf({ task, rows, droppedRows, exact }: Report): string {
  const dropped = droppedRows > 0 ? [`${counted(droppedRows, 'row')} dropped for a missing value`] : [];
  return [`${task} task`, counted(rows, 'row'), ...dropped, exact ? 'exact' : 'sketch'].join(', ');
}

function verdictsGrid(verdicts: readonly Verdict[], valueName: string, format = formatNumber): Grid {
  return {
    title: 'Requirements',
    ...tabulate(verdicts, [
      { name: 'gate', cell: ({ gate }) => formatText(gate) },
      { name: valueName, cell: ({ value }) => format(value) },
      { name: 'bounds', cell: ({ bounds }) => formatBounds(bounds) },
      { name: 'verdict', cell: ({ passed }) => (passed ? 'passed' : 'FAILED') },
    ]),
  };
}

function metricsGrid(names: string[], columns: Column<string>[], bounds: Report['bounds']): Grid {
  const isBounded = names.some((name) => formatBounds(bounds?.[name]) !== '');
  return {
    title: 'Metrics',
    ...tabulate(names, [
      { name: 'metric', cell: (name) => formatText(name) },
      ...columns,
      { name: 'bounds', cell: (name) => formatBounds(bounds?.[name]) },
    ]),
    footnotes: isBounded ? ['The exact value is certain to lie within its bounds.'] : [],
  };
}

function valueColumn(name: string, { metrics }: Report): Column<string> {
  return { name, cell: (metric) => formatNumber(metrics[metric] ?? NaN) };
}

// Thresholds get copied into serving code, so they keep every digit.
function thresholdColumn(name: string, { thresholds }: Report): Column<string> {
  return { name, cell: (metric) => String(thresholds?.[metric] ?? '') };
}

function testGrid({ difference, low, high, z, pValue }: AucTest): Grid {
  return {
    title: 'Paired DeLong test of rocAuc',
    rows: [
      ['difference', formatDifference(difference)],
      ['confidence interval', `[${formatDifference(low)}, ${formatDifference(high)}]`],
      ['z', formatNumber(z)],
      ['p-value', pValue === 0 ? '< 1e-300' : formatNumber(pValue)],
    ],
  };
}

function reportOutline(report: Report, verdicts: readonly Verdict[], maxSlices: number): Outline {
  const { metrics, bounds, confusion } = report;
  const columns = [valueColumn('value', report), thresholdColumn('threshold', report)];
  return {
    summary: summaryOf(report),
    headline: [
      metricsGrid(Object.keys(metrics), columns, bounds),
      verdictsGrid(verdicts, 'value'),
      ...(confusion ? [confusionGrid('Confusion matrix', confusion)] : []),
      notesGrid(remarksOf(report)),
    ],
    details: [slicesGrid(report, maxSlices)],
  };
}

function comparisonOutline(comparison: Comparison, verdicts: readonly Verdict[], maxSlices: number): Outline {
  const { baseline, candidate, differences, bounds, rocAucTest, notes } = comparison;
  const models = Object.entries({ baseline, candidate });
  const columns = [
    ...models.map(([model, report]) => valueColumn(model, report)),
    { name: 'difference', cell: (name: string) => formatDifference(differences[name]) },
    ...models.map(([model, report]) => thresholdColumn(`${model} threshold`, report)),
  ];
  return {
    summary: `${summaryOf(baseline)}; a difference is candidate - baseline`,
    headline: [
      metricsGrid(Object.keys(differences), columns, bounds),
      ...(rocAucTest ? [testGrid(rocAucTest)] : []),
      verdictsGrid(verdicts, 'difference', formatDifference),
      ...models.flatMap(([model, { confusion }]) =>
        confusion ? [confusionGrid(`Confusion matrix, ${model}`, confusion)] : [],
      ),
      notesGrid([
        ...notes.map((note) => ({ where: [], note })),
        ...models.flatMap(([model, report]) => remarksOf(report, model)),
      ]),
    ],
    details: [comparedSlicesGrid(comparison, maxSlices)],
  };
}

/** Everything that a report says in words and numbers. */
export function outlineOf(result: Report | Comparison, verdicts: readonly Verdict[], maxSlices = Infinity): Outline {
  const { summary, headline, details } = isComparison(result)
    ? comparisonOutline(result, verdicts, maxSlices)
    : reportOutline(result, verdicts, maxSlices);
  const hasRows = ({ rows }: Grid) => rows.length > 0;
  return { summary, headline: headline.filter(hasRows), details: details.filter(hasRows) };
}
