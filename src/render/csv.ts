import { printable } from '../errors.js';
import type { Findings, SliceComparison } from '../results.js';
import { formatSlice } from './format.js';
import { type Evaluation, entriesOf, isComparison, isPlan, type Result, testedReport } from './result-kinds.js';

const HEADER = 'target,model,slice,rows,metric,value,low,high,baseline,difference,difference_low,difference_high';

/** A spreadsheet runs a cell that starts like this, unless an apostrophe comes first (OWASP, "CSV Injection"). */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

function textField(text: string): string {
  const field = `${FORMULA.test(text) ? "'" : ''}${printable(text)}`;
  return /[",;]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

const numberField = (value: number | undefined) => (value === undefined || Number.isNaN(value) ? '' : String(value));

type Change = Pick<SliceComparison, 'differences' | 'intervals'>;

function linesOf(evaluation: Evaluation, target: string, model: string): string {
  const tested = testedReport(evaluation);
  const comparison = isComparison(evaluation) ? evaluation : undefined;
  const valueLines = (slice: string, own: Findings, baseline?: Findings, change?: Change) => {
    const start = `${[target, model, slice].map(textField).join(',')},${own.rows}`;
    const lines = Object.entries(own.metrics).map(([metric, value]) => {
      const [interval, ofDifference] = [own.intervals?.[metric], change?.intervals?.[metric]];
      const compared = [baseline?.metrics[metric], change?.differences[metric], ofDifference?.low, ofDifference?.high];
      const numbers = [value, interval?.low, interval?.high, ...compared].map(numberField);
      return `${start},${textField(metric)},${numbers.join(',')}\n`;
    });
    return lines.join('');
  };
  const ofSlices = tested.slices.map((slice, index) =>
    valueLines(formatSlice(slice.by, String), slice, comparison?.baseline.slices[index], comparison?.slices[index]),
  );
  return valueLines('', tested, comparison?.baseline, comparison) + ofSlices.join('');
}

/** A line for each metric of all rows and of each slice, with every digit. */
export function toCsv(result: Result): string {
  const parts = isPlan(result)
    ? entriesOf(result).map(({ evaluation, target, model }) => linesOf(evaluation, target, model))
    : [linesOf(result, '', testedReport(result).model ?? '')];
  return `${HEADER}\n${parts.join('')}`;
}
