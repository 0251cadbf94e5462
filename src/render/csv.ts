import { escapeCiCommands, printable } from '../errors.js';
import type { Explanation, SliceKey } from '../results.js';
import { findingsAt } from './estimates.js';
import { formatSlice } from './format.js';
import { joinInPieces } from './pieces.js';
import { listScorecards, type Result, type Scorecard } from './scorecard.js';

const HEADER = 'target,model,slice,rows,metric,value,low,high,baseline,difference,difference_low,difference_high';

/** A spreadsheet runs a cell that starts like this, unless an apostrophe comes first (OWASP, "CSV Injection"). */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;
const NEGATIVE_NUMBER = /^-\d+(\.\d+)?(e[+-]?\d+)?$/;
const PLAIN = /^\w[\w =.@-]*$/;

function text(value: string): string {
  if (PLAIN.test(value)) return value;
  const field = `${FORMULA.test(value) && !NEGATIVE_NUMBER.test(value) ? "'" : ''}${printable(value)}`;
  return /[",;]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field;
}

// A stored result may have anything in a number's place.
const number = (value?: number) => (typeof value === 'number' && !Number.isNaN(value) ? `${value}` : '');

/** A warehouse refuses two columns of one name in any letter case, so a `by` column named `model` is `by_model`. */
function headerLine(byColumns: string[]): string {
  const names = HEADER.split(',');
  for (let name of byColumns) {
    while (names.some((taken) => taken.toLowerCase() === name.toLowerCase())) name = `by_${name}`;
    names.push(name);
  }
  return `${names.map(text).join(',')}\n`;
}

function byFields(by: SliceKey, byColumns: string[]): string {
  return byColumns.reduce((fields, column) => `${fields},${text((Object.hasOwn(by, column) && by[column]) || '')}`, '');
}

/** The lines of all rows, and then those of each slice. */
function* scorecardLines({ entry, comparison, tested }: Scorecard, byColumns: string[]): Generator<string> {
  const names = `${text(entry?.target ?? '')},${text(entry?.model ?? tested.model ?? '')}`;
  const sliceLines = (by: SliceKey, slice?: number) => {
    const own = findingsAt(tested, slice);
    const change = comparison && findingsAt(comparison, slice);
    const baseline = comparison && findingsAt(comparison.baseline, slice);
    const [start, end] = [`${names},${text(formatSlice(by, true))},${number(own.rows)}`, byFields(by, byColumns)];
    return Object.keys(change?.differences ?? own.metrics).reduce((lines, metric) => {
      const [interval, ofChange] = [own.intervals?.[metric], change?.intervals?.[metric]];
      const value = `${number(own.metrics[metric])},${number(interval?.low)},${number(interval?.high)}`;
      const difference = `${number(change?.differences[metric])},${number(ofChange?.low)},${number(ofChange?.high)}`;
      return `${lines}${start},${text(metric)},${value},${number(baseline?.metrics[metric])},${difference}${end}\n`;
    }, '');
  };
  yield sliceLines({});
  for (const [slice, { by }] of tested.slices.entries()) yield sliceLines(by, slice);
}

/** The line of all rows, and then that of each segment. */
function explanationLines(explanation: Explanation, byColumns: string[]): string[] {
  const { metric, names, segments, value } = explanation;
  return [{ ...explanation, by: {} }, ...segments].map(({ by, rows, baseline, candidate, difference, low, high }) => {
    const texts = ['', names?.candidate ?? '', formatSlice(by, true)].map(text);
    const numbers = [candidate ?? value, NaN, NaN, baseline, difference, low, high].map(number);
    return `${[...texts, number(rows), text(metric), ...numbers].join(',')}${byFields(by, byColumns)}\n`;
  });
}

function* csvLines(result: Result): Generator<string> {
  const cards = listScorecards(result);
  const columns = new Set<string>();
  for (const slices of 'segments' in result ? [result.segments] : cards.map(({ tested }) => tested.slices))
    for (const { by } of slices) for (const column in by) columns.add(column);
  yield headerLine([...columns]);
  if ('segments' in result) yield* explanationLines(result, [...columns]);
  for (const card of cards) yield* scorecardLines(card, [...columns]);
}

export function* csvPieces(result: Result): Generator<string> {
  for (const piece of joinInPieces(csvLines(result))) yield escapeCiCommands(piece);
}
