import { availableParallelism, cpus } from 'node:os';

const threeDigits = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

export const figure = (value: number): string => threeDigits.format(value);
export const count = (value: number): string => value.toLocaleString('en-US');
export const ratio = (value: number): string => `${figure(value)}×`;

export function machine(): string {
  return `${cpus()[0]?.model.trim() ?? process.arch}, ${availableParallelism()} cores, Node ${process.versions.node}`;
}

/** The lines of a table that also reads well in a terminal. The first row's keys are its headings. */
export function table(rows: readonly Record<string, string>[]): string[] {
  const headings = Object.keys(rows[0]);
  const widths = headings.map((heading) => Math.max(3, heading.length, ...rows.map((row) => row[heading].length)));
  const line = (cells: string[]) =>
    `| ${cells.map((cell, i) => (i === 0 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]))).join(' | ')} |`;
  const rule = widths.map((width, i) => (i === 0 ? '' : ':').padStart(width, '-'));
  return [headings, rule, ...rows.map((row) => headings.map((heading) => row[heading]))].map(line);
}
