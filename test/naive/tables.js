import { range } from './arithmetic.js';

/** Named columns as row objects. A column longer than `count` is a matrix, and gives each row a list. */
export function rowsOf(table, count) {
  const cellOf = (column, row) => {
    const width = column.length / count;
    return width === 1 ? column[row] : Array.from(column.slice(row * width, (row + 1) * width));
  };
  return range(count).map((row) =>
    Object.fromEntries(Object.entries(table).map(([name, column]) => [name, cellOf(column, row)])),
  );
}

const infinityAsText = (_, value) => (value === Infinity || value === -Infinity ? String(value) : value);

export const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row, infinityAsText)}\n`).join('');

/** The same, padded to a size that is read in several splits, and so by workers where there are threads. */
export function longJsonLines(rows) {
  const padding = ' '.repeat(Math.ceil((9 * 2 ** 20) / rows.length));
  return jsonLines(rows).replaceAll('}\n', `${padding}}\n`);
}

export const csvOf = (rows) => `${[Object.keys(rows[0]), ...rows.map(Object.values)].join('\n')}\n`;
