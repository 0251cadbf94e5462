// The row step of a join: each row finds its partners, and takes their columns. This runs on any thread.

import { isFloatArray } from '../../arrays.js';
import type { Batch } from '../../columns/batch.js';
import { distinctKeys } from '../../columns/distinct.js';
import { flawAt, flawLevels, MISSING } from '../../columns/flaws.js';
import { keyAt } from '../../columns/keys.js';
import { type ColumnRequest, errorCode } from '../../columns/request.js';
import { asPicks, floatPrecision, pick, rowNumbers, rowWidth, type Vector } from '../../columns/vector.js';
import { option, type Place, printable, quote, RanksumError } from '../../errors.js';
import { KeyIndex, type SharedIndex } from '../../kernel/keys/key-index.js';
import { NOT_FOUND } from '../../kernel/keys/table.js';
import type { Gatherer } from '../scan/types.js';
import { combineKeys, describeKey, rowsWithKeys } from './keys.js';
import { addPartners, type Matches, noMatches, type Partners } from './matches.js';

/** What a look-up needs of a joined table. Plain data. */
export interface TableData {
  path: string;
  rows: number;
  /** None where rows are paired by position. */
  keys: ColumnRequest[];
  requests: ColumnRequest[];
  columns: Vector[];
  index?: SharedIndex;
  /** The row that holds the values of a row without a partner. Without it, those are missing. */
  standIn?: number;
}

/** A job's joins. Columns go by their index among its requests, and by their place in a batch of its own files. */
export interface JoinPlan {
  own: [index: number, place: number][];
  joins: {
    name: string;
    table: TableData;
    keyPlaces: number[];
    /** Those that the table's first columns answer. One that an earlier input answers too must agree with it. */
    indexes: number[];
  }[];
  /** Whether a row without a partner could be scored, by filling or dropping its missing values. */
  toleratesLone: boolean;
}

export function findPartners(table: TableData, index: KeyIndex, keys: Vector[], placeOf: Batch['placeOf']): Partners {
  rowsWithKeys(keys, table.keys, placeOf);
  const rows = index.find(combineKeys(keys));
  // A flawed key holds some value all the same, which must not find a partner.
  for (const { flaws } of keys)
    for (let row = 0; flaws && row < rows.length; row++) if (flaws.codes[row] > 0) rows[row] = NOT_FOUND;
  if (!asPicks(rows).includes(NOT_FOUND | 0)) return { rows };
  const lone = new Uint8Array(rows.length);
  for (let row = 0; row < rows.length; row++) {
    if (rows[row] !== NOT_FOUND) continue;
    lone[row] = 1;
    rows[row] = table.standIn ?? 0;
  }
  return { rows, lone };
}

/** One of a table's columns, with a row for each partner. */
export function takeColumn(table: TableData, at: number, { rows, lone }: Partners): Vector {
  const column = pick(table.columns[at], asPicks(rows));
  if (!lone || table.standIn !== undefined) return column;
  const { codes, list } = column.flaws ?? { codes: new Uint32Array(rows.length), list: [] };
  for (let row = 0; row < codes.length; row++) if (lone[row] === 1) codes[row] = list.length + 1;
  const flaw = { level: MISSING, code: errorCode(table.requests[at]), reason: 'the row has no partner' };
  return { ...column, flaws: { codes, list: [...list, flaw] } };
}

/** Tells whether two parsed columns differ in a row. Numbers are compared at the lesser of their precisions. */
export function differAt(first: Vector, second: Vector): (row: number) => boolean {
  const round = Math.min(floatPrecision(first.store), floatPrecision(second.store)) < 8 ? Math.fround : Number;
  const [ours, theirs] = [first, second].map((vector) => {
    const [column, levels] = [vector.store.kind === 'numbers' && rowNumbers(vector), flawLevels(vector.flaws)];
    const width = rowWidth(vector);
    const { codes, texts } = isFloatArray(column) ? { codes: [], texts: [] } : distinctKeys(vector, 'labels');
    const textAt = (at: number): unknown => (isFloatArray(column) ? String(round(column[at])) : texts[codes[at]]);
    return {
      width,
      valueAt: (row: number, at: number) => (levels?.[row] ? 'NaN' : (textAt(row * width + at) ?? 'NaN')),
    };
  });
  return (row) => {
    for (let at = 0; at < ours.width; at++) if (ours.valueAt(row, at) !== theirs.valueAt(row, at)) return true;
    return false;
  };
}

function whyLone({ path, keys: requests }: TableData, keys: Vector[], row: number): string {
  const flaw = keys.map(({ flaws }) => flawAt(flaws, row)).find(Boolean);
  const key = keys.map((column) => keyAt(column, row));
  const cause = flaw
    ? `the row has no partner in ${printable(path)}, since ${flaw.reason}`
    : `no row of ${printable(path)} has ${describeKey(requests, key)}`;
  return `${cause}: set ${option('fill')} to give such rows a value, or ${option('missing', 'drop')} to leave them out`;
}

/** The prefix that names a column of the job's own files, where a joined input has one of that name too. */
export const OWN = 'own';

function disagreement(column: string, first: string, second: string, place: Place): RanksumError {
  const choices = [first, second].map((name) => quote(`${name}.${column}`)).join(' or ');
  const reason = `two inputs have this label, and they differ here: for ${option('label')}, write ${choices}`;
  return new RanksumError('INVALID_OPTION', reason, { ...place, column, option: 'label' });
}

/** By join, `partners` has those of the batch's rows, and `placeInTable` knows where a partner stands. */
export function joinBatch(
  batch: Batch,
  { own, joins, toleratesLone }: JoinPlan,
  partners: readonly Partners[],
  placeInTable: (join: number, row: number) => Place,
): Batch {
  const columns: Vector[] = [];
  /** By request: the join that answers it. */
  const origins = new Map<number | undefined, number>();
  for (const [index, place] of own) columns[index] = batch.columns[place];
  for (const [join, { name, table, indexes }] of joins.entries()) {
    const { rows, lone } = partners[join];
    for (const [at, index] of indexes.entries()) {
      const column = takeColumn(table, at, partners[join]);
      if (columns[index] === undefined) {
        columns[index] = column;
        origins.set(index, join);
        continue;
      }
      const differs = differAt(columns[index], column);
      const row = rows.findIndex((_, own) => (toleratesLone || !lone?.[own]) && differs(own));
      const first = joins[origins.get(index) ?? -1]?.name ?? OWN;
      if (row >= 0) throw disagreement(table.requests[at].name, first, name, batch.placeOf(row));
    }
  }
  return {
    rows: batch.rows,
    columns,
    placeOf(row, column) {
      const join = origins.get(column);
      if (join === undefined || partners[join].lone?.[row]) return batch.placeOf(row);
      return placeInTable(join, partners[join].rows[row]);
    },
    whyMissing(row, column) {
      const join = origins.get(column);
      if (join === undefined || !partners[join].lone?.[row]) return undefined;
      const { table, keyPlaces } = joins[join];
      return whyLone(
        table,
        keyPlaces.map((place) => batch.columns[place]),
        row,
      );
    },
  };
}

/** Finds a batch's partners in each join by key. */
export function partnerFinder({ joins }: JoinPlan): (batch: Batch) => Partners[] {
  const indexes = joins.map(({ table }) => new KeyIndex(table.index as SharedIndex));
  return ({ columns, placeOf }) =>
    joins.map(({ table, keyPlaces }, join) =>
      findPartners(
        table,
        indexes[join],
        keyPlaces.map((place) => columns[place]),
        placeOf,
      ),
    );
}

/** The step on a worker. It gathers matches of its own, by join, since its split may yet be thrown away. */
export function gatherPartners(plan: JoinPlan): { apply(batch: Batch): Batch } & Gatherer<Matches[]> {
  const find = partnerFinder(plan);
  const found = plan.joins.map(({ table }) => noMatches(table.rows));
  return {
    apply(batch) {
      const partners = find(batch);
      for (const [join, own] of partners.entries()) addPartners(found[join], own);
      // A fault makes the calling thread read the split again, and that knows the places.
      return joinBatch(batch, plan, partners, () => ({}));
    },
    result: () => found,
  };
}
