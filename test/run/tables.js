import { expectClose } from '../naive/assertions.js';

const fieldOf = (value) => (value === null || value === undefined ? '' : String(value));

/** Row objects as CSV. */
export function csvOf(rows, names = Object.keys(rows[0])) {
  return `${[names, ...rows.map((row) => names.map((name) => fieldOf(row[name])))].join('\n')}\n`;
}

export const noteCounts = ({ notes }) => Object.fromEntries(notes.map(({ code, count }) => [code, count]));

/** The numbers of a report, without what it says about its input. */
export function numbersOf({ rows, metrics, intervals, slices = [], by }) {
  return { by, rows, metrics, intervals, slices: slices.map(numbersOf) };
}

export function expectSameNumbers(actual, expected) {
  expectClose(numbersOf(actual), numbersOf(expected), 'report', 1e-10);
}
