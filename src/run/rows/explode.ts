// A row of lists becomes a row for each position, and keeps its other columns in each.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { type Flaw, FlawList, flawAt, INVALID } from '../../columns/flaws.js';
import { parseValue } from '../../columns/parse/index.js';
import { flattenLists } from '../../columns/parse/lists.js';
import type { ColumnRequest } from '../../columns/request.js';
import { floatPrecision, type Lists, pick, type Vector } from '../../columns/vector.js';
import { option, quote } from '../../errors.js';

export interface Exploded {
  batch: Batch;
  /** The input row that each came from. */
  sources: Uint32Array;
  /** 1 for each row that only stands in for an input row of empty lists, so that it is counted. */
  empty?: Uint8Array;
}

interface ListColumn extends Lists {
  request: ColumnRequest;
  flaws: Vector['flaws'];
}

function unequalLists(...pair: [column: ListColumn, length: number][]): Flaw {
  const found = pair.map(([{ request }, length]) => `${length} in ${quote(request.name)}`).join(' and ');
  const reason = `${option('explode')} needs lists of one length in each row, but found ${found}`;
  return { level: INVALID, code: 'LENGTH_MISMATCH', reason };
}

/** The length of each row's lists, or −1 where all are missing, and the rows whose lists cannot be lined up. */
function measureRows(columns: readonly ListColumn[], rows: number): [Int32Array, Map<number, Flaw>] {
  const lengths = new Int32Array(rows).fill(-1);
  const faults = new Map<number, Flaw>();
  const lengthIn = ({ offsets }: ListColumn, row: number): number => offsets[row + 1] - offsets[row];
  for (const column of columns) {
    for (let row = 0; row < rows; row++) {
      if (column.flaws?.codes[row]) continue;
      const length = lengthIn(column, row);
      if (lengths[row] >= 0 && length !== lengths[row] && !faults.has(row)) {
        const first = columns.find(({ flaws }) => !flaws?.codes[row]) as ListColumn;
        faults.set(row, unequalLists([first, lengths[row]], [column, length]));
      }
      lengths[row] = Math.max(lengths[row], length);
    }
  }
  return [lengths, faults];
}

/** The column's item for each new row. Where its list has none, the value is missing, or has its row's fault. */
function alignItems(column: ListColumn, sources: Uint32Array, faults: Map<number, Flaw>): Vector {
  const { offsets, items, request } = column;
  const places = new Int32Array(sources.length);
  for (let at = 0, item = 0; at < places.length; at++, item++) {
    const row = sources[at];
    if (row !== sources[at - 1]) item = offsets[row];
    places[at] = item < offsets[row + 1] ? item : items.length;
  }
  const missing = parseValue(null, request, floatPrecision(items.store));
  const aligned = pick(items.length > 0 ? concatenate([items, missing]) : missing, places);
  if (faults.size === 0 && !column.flaws) return aligned;
  const flaws = new FlawList(places.length);
  flaws.flaws = aligned.flaws;
  for (const [at, row] of sources.entries()) {
    const flaw = faults.get(row) ?? flawAt(column.flaws, row);
    if (flaw?.level === INVALID) flaws.add(at, flaw, () => flaw);
  }
  return { ...aligned, flaws: flaws.flaws };
}

/** A fault is only marked, since a filter may leave its row out. */
export function explode(batch: Batch, indexes: readonly number[], requests: readonly ColumnRequest[]): Exploded {
  const columns = indexes.map((index): ListColumn => {
    const vector = batch.columns[index];
    return { ...flattenLists(vector), request: requests[index], flaws: vector.flaws };
  });
  const [lengths, faults] = measureRows(columns, batch.rows);
  const sources = new Uint32Array(lengths.reduce((sum, length) => sum + Math.max(1, length), 0));
  const empty = lengths.includes(0) ? new Uint8Array(sources.length) : undefined;
  for (let row = 0, at = 0; row < batch.rows; row++) {
    const isUnreadable = ({ flaws }: ListColumn): boolean => flawAt(flaws, row)?.level === INVALID;
    if (empty && lengths[row] === 0 && !columns.some(isUnreadable)) empty[at] = 1;
    for (const end = at + Math.max(1, lengths[row]); at < end; at++) sources[at] = row;
  }
  const exploded = takeBatch(batch, sources);
  for (const [at, column] of columns.entries()) {
    const isAligned = faults.size === 0 && !column.flaws && column.items.length === sources.length;
    exploded.columns[indexes[at]] = isAligned ? column.items : alignItems(column, sources, faults);
  }
  return { batch: exploded, sources, empty };
}
