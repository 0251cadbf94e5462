// A row of lists becomes a row for each position, and keeps its other columns in each.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { type Flaw, FlawList, flawAt, INVALID } from '../../columns/flaws.js';
import { parseValue } from '../../columns/parse/index.js';
import { flattenLists } from '../../columns/parse/lists.js';
import type { ColumnRequest } from '../../columns/request.js';
import { floatPrecision, type Lists, pick, type Vector } from '../../columns/vector.js';
import { option, quote } from '../../errors.js';
import { addCount, keepRows, type RowTarget } from './step.js';

type ListColumn = Lists & Pick<Vector, 'flaws'> & { request: ColumnRequest };

/** The length of each row's lists, or −1 where all are missing, and the rows whose lists cannot be lined up. */
function measureRows(columns: readonly ListColumn[], rows: number): [Int32Array, Map<number, Flaw>] {
  const lengths = new Int32Array(rows).fill(-1);
  const faults = new Map<number, Flaw>();
  for (const { offsets, flaws, request } of columns) {
    for (let row = 0; row < rows; row++) {
      if (flaws?.codes[row]) continue;
      const length = offsets[row + 1] - offsets[row];
      if (lengths[row] >= 0 && length !== lengths[row] && !faults.has(row)) {
        const first = columns.find((column) => !column.flaws?.codes[row]) as ListColumn;
        const found = `${lengths[row]} in ${quote(first.request.name)} and ${length} in ${quote(request.name)}`;
        const reason = `${option('explode')} needs lists of one length in each row, but found ${found}`;
        faults.set(row, { level: INVALID, code: 'LENGTH_MISMATCH', reason });
      }
      lengths[row] = Math.max(lengths[row], length);
    }
  }
  return [lengths, faults];
}

/** The column's item for each new row. Where its list has none, the value is missing, or has its row's fault. */
function alignItems(column: ListColumn, sources: Uint32Array, faults: Map<number, Flaw>): Vector {
  const { offsets, items, request } = column;
  const isSound = faults.size === 0 && !column.flaws;
  if (isSound && items.length === sources.length) return items;
  const places = new Int32Array(sources.length);
  for (let at = 0, item = 0; at < places.length; at++, item++) {
    const row = sources[at];
    if (row !== sources[at - 1]) item = offsets[row];
    places[at] = item < offsets[row + 1] ? item : items.length;
  }
  const missing = parseValue(null, request, floatPrecision(items.store));
  const aligned = pick(items.length > 0 ? concatenate([items, missing]) : missing, places);
  if (isSound) return aligned;
  const flaws = new FlawList(places.length);
  flaws.flaws = aligned.flaws;
  for (const [at, row] of sources.entries()) {
    const flaw = faults.get(row) ?? flawAt(column.flaws, row);
    if (flaw?.level === INVALID) flaws.add(at, flaw, () => flaw);
  }
  return { ...aligned, flaws: flaws.flaws };
}

/** A fault is only marked, and a row of empty lists leaves a stand-in, since a filter may leave either out. */
export function explode(batch: Batch, { requests, inputs: { exploded: indexes } }: RowTarget): Batch {
  if (!indexes) return batch;
  const columns = indexes.map((index): ListColumn => {
    const vector = batch.columns[index];
    return { ...flattenLists(vector), request: requests[index], flaws: vector.flaws };
  });
  const [lengths, faults] = measureRows(columns, batch.rows);
  const sources = new Uint32Array(lengths.reduce((sum, length) => sum + Math.max(1, length), 0));
  const isEmpty = lengths.includes(0) ? new Uint8Array(sources.length) : undefined;
  for (let row = 0, at = 0; row < batch.rows; row++) {
    if (isEmpty && lengths[row] === 0)
      isEmpty[at] = Number(columns.every(({ flaws }) => flawAt(flaws, row)?.level !== INVALID));
    for (const end = at + Math.max(1, lengths[row]); at < end; at++) sources[at] = row;
  }
  const exploded = takeBatch(batch, sources);
  for (const [at, column] of columns.entries()) exploded.columns[indexes[at]] = alignItems(column, sources, faults);
  return { ...exploded, tags: { sources, isEmpty } };
}

export function dropEmptyLists(batch: Batch, target: RowTarget): Batch {
  const kept = batch.tags?.isEmpty?.map((flag) => 1 - flag);
  if (!kept) return batch;
  const [rest, leftOut] = keepRows(batch, kept, target);
  target.tally.droppedRows += leftOut;
  const what = 'rows whose lists are empty have nothing to score, and count as dropped';
  addCount(target.tally, 'EMPTY_LISTS', what, batch.rows - rest.rows);
  return rest;
}
