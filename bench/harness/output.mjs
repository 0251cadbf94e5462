import { figure, table } from '../../dist/bench/markdown.js';

export { count, figure, ratio } from '../../dist/bench/markdown.js';

export const megabytes = (bytes) => figure(bytes / 1e6);

export const seconds = (ms) => figure(ms / 1000);

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

export function printTable(caption, rows) {
  if (rows.length > 0) console.log([caption, '', ...table(rows), ''].join('\n'));
}
