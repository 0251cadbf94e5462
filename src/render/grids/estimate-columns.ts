import { chooseDigits, type Estimate } from '../estimates.js';
import { type Digits, formatBounds, formatInterval, formatShare, signed } from '../format.js';
import { listModels } from '../models.js';
import { isComparison, type ModelResult, testedReport } from '../result-kinds.js';
import type { GridColumn, GridOptions } from './grid.js';

export interface MetricEstimate extends Estimate {
  metric: string;
}

export function intervalName(evaluation: ModelResult): string {
  const method = testedReport(evaluation).intervalMethod;
  return method ? `${formatShare(method.level)} interval` : 'interval';
}

/** The value, or both models' values and their difference, and then how sure that is. */
export function estimateColumns(evaluation: ModelResult, fallback: Digits): GridColumn<MetricEstimate>[] {
  const digits = (estimate: MetricEstimate) => chooseDigits(estimate.metric, estimate, fallback);
  const isCompared = isComparison(evaluation);
  const ofValue = (estimate: MetricEstimate) =>
    estimate.values.length > 1 ? signed(digits(estimate)) : digits(estimate);
  const ofModels = (isCompared ? listModels(evaluation) : []).map(
    ({ name }, index): GridColumn<MetricEstimate> => ({
      name,
      cell: (each) => (index < each.values.length ? digits(each)(each.values[index]) : ''),
    }),
  );
  return [
    ...ofModels,
    { name: isCompared ? 'difference' : 'value', cell: (each) => ofValue(each)(each.value) },
    { name: intervalName(evaluation), cell: (each) => formatInterval(each.interval, ofValue(each)) },
  ];
}

export const BOUNDS_COLUMN: GridColumn<Estimate> = { name: 'bounds', cell: ({ bounds }) => formatBounds(bounds) };

export function markColumn({ looks }: GridOptions): GridColumn<Estimate> {
  return { name: '', kind: 'mark', cell: ({ mark, look }) => mark ?? (looks ? look : undefined) ?? '' };
}
