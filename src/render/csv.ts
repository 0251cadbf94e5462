import { printable } from '../errors.js';
import type { Explanation, Findings, SliceComparison, SliceKey } from '../results.js';
import { formatSlice } from './format.js';
import { joinInPieces } from './pieces.js';
import {
  isComparison,
  isExplanation,
  isPlan,
  type PlanEntry,
  planEntries,
  type Result,
  testedReport,
} from './result-kinds.js';

const HEADER = 'target,model,slice,rows,metric,value,low,high,baseline,difference,difference_low,difference_high';

/** A spreadsheet runs a cell that starts like this, unless an apostrophe comes first (OWASP, "CSV Injection"). */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/;

function textField(text: string): string {
  const field = `${FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? "'" : ''}${printable(text)}`;
  return /[",;]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

const numberField = (value: number | undefined) => (value === undefined || Number.isNaN(value) ? '' : String(value));

/** The `by` columns of all slices, in the order in which they first appear. */
function findByColumns(entries: PlanEntry[]): string[] {
  const columns = new Set<string>();
  for (const { evaluation } of entries) {
    for (const { by } of testedReport(evaluation).slices) for (const column of Object.keys(by)) columns.add(column);
  }
  return [...columns];
}

/** A warehouse refuses two columns of one name in any letter case, so a `by` column named `model` is `by_model`. */
function headerLine(byColumns: string[]): string {
  const names = HEADER.split(',');
  for (let name of byColumns) {
    while (names.some((taken) => taken.toLowerCase() === name.toLowerCase())) name = `by_${name}`;
    names.push(name);
  }
  return `${names.map(textField).join(',')}\n`;
}

function byFields(by: SliceKey, byColumns: string[]): string {
  return byColumns.map((column) => `,${textField((Object.hasOwn(by, column) && by[column]) || '')}`).join('');
}

type Change = Pick<SliceComparison, 'differences' | 'intervals'>;

/** The lines of all rows, and then those of each slice. */
function* entryLines({ target, model, evaluation }: PlanEntry, byColumns: string[]): Generator<string> {
  const sliceLines = (by: SliceKey, own: Findings, baseline?: Findings, change?: Change) => {
    const start = `${[target, model, formatSlice(by, true)].map(textField).join(',')},${own.rows}`;
    const end = byFields(by, byColumns);
    const lines = Object.keys(change?.differences ?? own.metrics).map((metric) => {
      const [interval, ofDifference] = [own.intervals?.[metric], change?.intervals?.[metric]];
      const compared = [baseline?.metrics[metric], change?.differences[metric], ofDifference?.low, ofDifference?.high];
      const numbers = [own.metrics[metric], interval?.low, interval?.high, ...compared].map(numberField);
      return `${start},${textField(metric)},${numbers.join(',')}${end}\n`;
    });
    return lines.join('');
  };
  const tested = testedReport(evaluation);
  const comparison = isComparison(evaluation) ? evaluation : undefined;
  yield sliceLines({}, tested, comparison?.baseline, comparison);
  for (const [index, slice] of tested.slices.entries()) {
    yield sliceLines(slice.by, slice, comparison?.baseline.slices[index], comparison?.slices[index]);
  }
}

/** The line of all rows, and then that of each segment. */
function* explanationLines(explanation: Explanation): Generator<string> {
  const { metric, names, segments, value } = explanation;
  const byColumns = [...new Set(segments.flatMap(({ by }) => Object.keys(by)))];
  yield headerLine(byColumns);
  for (const { by, rows, baseline, candidate = value, difference, low, high } of [
    { ...explanation, by: {} },
    ...segments,
  ]) {
    const texts = ['', names?.candidate ?? '', formatSlice(by, true)].map(textField);
    const numbers = [candidate, undefined, undefined, baseline, difference, low, high].map(numberField);
    yield `${[...texts, rows, textField(metric), ...numbers].join(',')}${byFields(by, byColumns)}\n`;
  }
}

function* csvLines(result: Result): Generator<string> {
  if (isExplanation(result)) return yield* explanationLines(result);
  const entries = isPlan(result)
    ? planEntries(result)
    : [{ evaluation: result, target: '', model: testedReport(result).model ?? '' }];
  const byColumns = findByColumns(entries);
  yield headerLine(byColumns);
  for (const entry of entries) yield* entryLines(entry, byColumns);
}

export const csvPieces = (result: Result): Generator<string> => joinInPieces(csvLines(result));
