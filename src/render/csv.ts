import { escapeCiCommands, printable } from '../errors.js';
import type { Findings, SliceComparison } from '../results.js';
import { formatSlice } from './format.js';
import { type Evaluation, isComparison, isPlan, planEntries, type Result, testedReport } from './result-kinds.js';

const HEADER = 'target,model,slice,rows,metric,value,low,high,baseline,difference,difference_low,difference_high';
const PIECE_LENGTH = 65_536;

/** A spreadsheet runs a cell that starts like this, unless an apostrophe comes first (OWASP, "CSV Injection"). */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

function textField(text: string): string {
  const field = `${FORMULA.test(text) ? "'" : ''}${printable(text)}`;
  return /[",;]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

const numberField = (value: number | undefined) => (value === undefined || Number.isNaN(value) ? '' : String(value));

type Change = Pick<SliceComparison, 'differences' | 'intervals'>;

function* csvLines(evaluation: Evaluation, target: string, model: string): Generator<string> {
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
    return escapeCiCommands(lines.join(''));
  };
  yield valueLines('', tested, comparison?.baseline, comparison);
  for (const [index, slice] of tested.slices.entries()) {
    yield valueLines(formatSlice(slice.by, true), slice, comparison?.baseline.slices[index], comparison?.slices[index]);
  }
}

/** The CSV in pieces, so that one of very many slices need not be held whole. */
export function* csvPieces(result: Result): Generator<string> {
  const entries = isPlan(result)
    ? planEntries(result)
    : [{ evaluation: result, target: '', model: testedReport(result).model ?? '' }];
  let piece = `${HEADER}\n`;
  for (const { evaluation, target, model } of entries) {
    for (const lines of csvLines(evaluation, target, model)) {
      piece += lines;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = '';
    }
  }
  yield piece;
}
