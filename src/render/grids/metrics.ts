import type { AucTest, Findings } from '../../results.js';
import { estimator, listMetrics } from '../estimates.js';
import { type Digits, formatInterval, formatText, signed } from '../format.js';
import { listModels } from '../models.js';
import { type ModelResult, testedReport } from '../result-kinds.js';
import { BOUNDS_COLUMN, estimateColumns, type MetricEstimate, markColumn } from './estimate-columns.js';
import { type Grid, type GridColumn, type GridOptions, tabulate } from './grid.js';

export function overallEstimates(evaluation: ModelResult): MetricEstimate[] {
  return listMetrics(evaluation).map((metric) => ({ metric, ...estimator(evaluation, metric)() }));
}

/** An operating point's thresholds. Where there are two scales, each is named for the flag that takes it. */
export function thresholdScales({ probabilityThresholds }: Findings) {
  if (!probabilityThresholds) return [{ name: 'threshold', field: 'thresholds' }] as const;
  return [
    { name: '--score-threshold', field: 'thresholds' },
    { name: '--threshold', field: 'probabilityThresholds' },
  ] as const;
}

// Thresholds get copied into serving code, so they keep every digit.
function thresholdColumns(evaluation: ModelResult): GridColumn<MetricEstimate>[] {
  const models = listModels(evaluation);
  return models.flatMap((model) =>
    thresholdScales(model.report).map(({ name, field }) => ({
      name: models.length > 1 ? `${model.name} ${name}` : name,
      cell: ({ metric }: MetricEstimate) => String(model.report[field]?.[metric] ?? ''),
    })),
  );
}

function metricFootnotes(evaluation: ModelResult, estimates: MetricEstimate[], { looks }: GridOptions): string[] {
  const footnotes = [];
  const method = testedReport(evaluation).intervalMethod;
  if (method) {
    const units = method.unit === null ? 'the rows' : `the values of ${formatText(method.unit)}`;
    footnotes.push(`The intervals take ${units} as independent.`);
  }
  if (looks && estimates.some(({ look }) => look)) {
    footnotes.push('To tell a real difference from noise, add --unit or --intervals.');
  }
  if (estimates.some((estimate) => BOUNDS_COLUMN.cell(estimate) !== '')) {
    footnotes.push('The exact value is certain to lie within its bounds.');
  }
  if (listModels(evaluation).some(({ report }) => Object.keys(report.probabilityThresholds ?? {}).length > 0)) {
    footnotes.push('--score-threshold is on the scores as given, and --threshold on the probabilities made from them.');
  }
  return footnotes;
}

export function metricsGrid(evaluation: ModelResult, options: GridOptions): Grid {
  const estimates = overallEstimates(evaluation);
  return {
    title: 'Metrics',
    ...tabulate(estimates, [
      { name: 'metric', kind: 'name', cell: ({ metric }) => formatText(metric) },
      ...estimateColumns(evaluation, options.digits),
      markColumn(options),
      ...thresholdColumns(evaluation),
      BOUNDS_COLUMN,
    ]),
    footnotes: metricFootnotes(evaluation, estimates, options),
    forest: estimates.some(({ mark }) => mark)
      ? { estimates, legend: 'Each metric is drawn to its own scale.' }
      : undefined,
  };
}

export function aucTestGrid(test: AucTest, digits: Digits): Grid {
  return {
    title: 'Paired DeLong test of rocAuc',
    kinds: ['words', 'number'],
    rows: [
      ['difference', signed(digits)(test.difference)],
      ['confidence interval', formatInterval(test, signed(digits))],
      ['z', digits(test.z)],
      ['p-value', test.pValue === 0 ? '< 1e-300' : digits(test.pValue)],
    ],
  };
}
