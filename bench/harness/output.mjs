import { figure, table } from '../../dist/bench/markdown.js';

export { count, figure, ratio } from '../../dist/bench/markdown.js';

export const megabytes = (bytes) => figure(bytes / 1e6);

export function printTable(caption, rows) {
  console.log([caption, '', ...table(rows), ''].join('\n'));
}
