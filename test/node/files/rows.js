import { tableFromArrays, tableToIPC } from 'apache-arrow';

/** Seeded columns. `place` has a separator, a quote and a line end in it, and the users would collide as doubles. */
export function predictions(rows) {
  let state = 7;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const column = (make) => Array.from({ length: rows }, (_, row) => make(row));
  const score = column((row) => (row % 5 ? uniform() : Math.ceil(uniform() * 20) / 21));
  return {
    label: column((row) => Number(uniform() < score[row])),
    score,
    old: column((row) => Math.round((score[row] + uniform()) * 400) / 801),
    weight: column(uniform),
    user: column(() => 2n ** 60n + BigInt(Math.floor(uniform() * 200))),
    place: column(() => ['DE', 'US', 'a,"b"\n1,0.5'][Math.floor(uniform() * 3)]),
  };
}

function linesOf(columns, write) {
  const names = Object.keys(columns);
  return columns.label.map((_, row) => `${names.map((name) => write(columns[name][row], name)).join(',')}`);
}

export function toCsv(columns) {
  const lines = linesOf(columns, (value) => (typeof value === 'string' ? `"${value.replaceAll('"', '""')}"` : value));
  return `${[Object.keys(columns), ...lines].join('\n')}\n`;
}

export function toJsonLines(columns) {
  const write = (value, name) => `"${name}":${typeof value === 'bigint' ? value : JSON.stringify(value)}`;
  return `{${linesOf(columns, write).join('}\n{')}}\n`;
}

export const toArrow = (columns) => tableToIPC(tableFromArrays(columns), 'file');

export const rowsOf = (columns, from, to) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.slice(from, to)]));
