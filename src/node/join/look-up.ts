// The row steps of joins: each row finds its partners, and takes their columns. This runs on any thread.
import { isFloatArray } from '../../arrays.js';
import type { Batch } from '../../columns/batch.js';
import { distinctKeys } from '../../columns/distinct.js';
import { flawAt } from '../../columns/flaws.js';
import { keyAt } from '../../columns/keys.js';
import { type ColumnRequest, missingCell } from '../../columns/request.js';
import { asCodes, countUp, floatPrecision, pick, rowNumbers, rowWidth, type Vector } from '../../columns/vector.js';
import { option, type Place, printable, quote, RanksumError } from '../../errors.js';
import { KeyIndex, type SharedIndex } from '../../kernel/keys/key-index.js';
import { NOT_FOUND } from '../../kernel/keys/table.js';
import { withFlaw } from '../../run/rows/fill.js';
import { applySteps, type RowStep } from '../../run/rows/step.js';
import { combineKeys, describeKey, findKeyless } from './keys.js';
import { type SeenRows, seeRows, type WatchedTarget } from './watch.js';

/** What a look-up needs of a joined input. Columns go by their index among the job's requests. Plain data. */
export interface Join {
  name: string;
  path: string;
  /** Its keys, and the columns of a batch that have them too. None where rows are paired by position. */
  keys: ColumnRequest[];
  keyColumns: number[];
  /** The columns that it holds, under its own names. */
  requests: ColumnRequest[];
  /** Those that it gives to a batch. One that an earlier input has given must agree with it. */
  answers: number[];
  /** What a row without a partner holds. By default its values are missing. */
  standIn?: number;
  rows: number;
  /** With a stand-in, each has that after its rows. */
  columns: Vector[];
  index?: SharedIndex;
}

export interface JoinPlan {
  /** The index of each column that the job's own files give. The keys come after the job's requests. */
  own: number[];
  /** Any judgments come last. */
  joins: Join[];
  /** Whether a row without a partner could be scored, by filling or dropping its missing values. */
  toleratesLone: boolean;
  /** Every target, where there are judgments. */
  watched: WatchedTarget[];
}

/** For each of a batch's rows, its partner in a joined input. */
export interface Partners {
  /** A row without one has the stand-in, or else row 0. */
  rows: Uint32Array;
  /** 1 for each row without one. Absent where all have one. */
  lone?: Uint8Array;
}

/** What the steps have found in one batch. It only counts once the batch is sure to, since a task may be thrown away. */
export interface Matches {
  /** By join. */
  partners: Partners[];
  /** By watched target. */
  seen: SeenRows[];
}

/** The prefix that names a column of the job's own files, where a joined input has one of that name too. */
export const OWN = 'own';

export function unequalCounts(reason: string, place: Place): RanksumError {
  const remedy = `with ${option('inOrder')} both inputs need the same rows; to pair them by a key, use ${option('on')}`;
  return new RanksumError('LENGTH_MISMATCH', `${reason}: ${remedy}`, { ...place, option: 'inOrder' });
}

function pairByPosition({ path, rows }: Join): (batch: Batch) => Partners {
  let paired = 0;
  return (batch) => {
    const start = paired;
    paired += batch.rows;
    if (paired <= rows) return { rows: asCodes(countUp(batch.rows)).map((row) => start + row) };
    const reason = `${printable(path)} ends after ${rows} rows, so this one has no partner`;
    throw unequalCounts(reason, batch.placeOf(rows - start));
  };
}

function pairByKey(join: Join, index: KeyIndex): (batch: Batch) => Partners {
  return (batch) => {
    const keys = join.keyColumns.map((at) => batch.columns[at]);
    const keyless = findKeyless(keys, join.keys, batch);
    const rows = index.find(combineKeys(keys));
    if (!keyless && !rows.includes(NOT_FOUND)) return { rows };
    const lone = new Uint8Array(rows.length);
    for (let row = 0; row < rows.length; row++) {
      // A missing key holds some value all the same, which must not find a partner.
      if (rows[row] !== NOT_FOUND && !keyless?.[row]) continue;
      lone[row] = 1;
      rows[row] = join.standIn === undefined ? 0 : join.rows;
    }
    return { rows, lone };
  };
}

/** Tells whether two parsed columns differ in a row. Numbers are compared at the lesser of their precisions. */
export function differAt(first: Vector, second: Vector): (row: number) => boolean {
  const round = Math.min(floatPrecision(first.store), floatPrecision(second.store)) < 8 ? Math.fround : Number;
  const width = rowWidth(first);
  const [ours, theirs] = [first, second].map((vector) => {
    const numbers = vector.store.kind === 'numbers' && rowNumbers(vector);
    const keys = isFloatArray(numbers) ? undefined : distinctKeys(vector, 'labels');
    const spell = (cell: number) =>
      keys ? keys.texts[keys.codes[cell]] : String(round((numbers as Float64Array)[cell]));
    return (row: number, at: number) => (vector.flaws?.codes[row] ? null : spell(row * width + at)) ?? 'NaN';
  });
  return (row) => {
    for (let at = 0; at < width; at++) if (ours(row, at) !== theirs(row, at)) return true;
    return false;
  };
}

function whyLone({ path, keys: requests, keyColumns }: Join, { columns }: Batch, row: number): string {
  const flaw = keyColumns.map((at) => flawAt(columns[at].flaws, row)).find(Boolean);
  const key = keyColumns.map((at) => keyAt(columns[at], row));
  const cause = flaw
    ? `the row has no partner in ${printable(path)}, since ${flaw.reason}`
    : `no row of ${printable(path)} has ${describeKey(requests, key)}`;
  return `${cause}: set ${option('fill')} to give such rows a value, or ${option('missing', 'drop')} to leave them out`;
}

function disagreement({ own, joins }: JoinPlan, second: Join, index: number, place: Place): RanksumError {
  const first = own.includes(index) ? OWN : joins.find(({ answers }) => answers.includes(index))?.name;
  const { name: column } = second.requests[index];
  const choices = [first, second.name].map((name) => quote(`${name}.${column}`)).join(' or ');
  const reason = `two inputs have this label, and they differ here: for ${option('label')}, write ${choices}`;
  return new RanksumError('INVALID_OPTION', reason, { ...place, column, option: 'label' });
}

function joinStep(plan: JoinPlan, join: Join, placeInJoin: (row: number) => Place): RowStep<Partners[]> {
  const pair = join.index ? pairByKey(join, new KeyIndex(join.index)) : pairByPosition(join);
  return (batch, partners) => {
    const { rows, lone } = pair(batch);
    partners.push({ rows, lone });
    const columns = batch.columns.slice();
    for (const index of join.answers) {
      const taken = pick(join.columns[index], rows);
      const column =
        lone && join.standIn === undefined ? withFlaw(taken, lone, missingCell(join.requests[index])) : taken;
      columns[index] ??= column;
      if (columns[index] === column) continue;
      const differs = differAt(columns[index], column);
      const row = rows.findIndex((_, own) => (plan.toleratesLone || !lone?.[own]) && differs(own));
      if (row >= 0) throw disagreement(plan, join, index, batch.placeOf(row));
    }
    const isGiven = (index = -1): boolean => columns[index] !== batch.columns[index];
    return {
      rows: batch.rows,
      columns,
      placeOf: (row, index) => (isGiven(index) && !lone?.[row] ? placeInJoin(rows[row]) : batch.placeOf(row, index)),
      whyMissing: (row, index) =>
        isGiven(index) && lone?.[row] ? whyLone(join, batch, row) : batch.whyMissing?.(row, index),
    };
  };
}

/**
 * Gives the function that joins a batch of the job's own files to the other inputs. A worker needs no `places` of their
 * rows, since after a fault the calling thread reads the split again.
 */
export function prepareJoins(plan: JoinPlan, record: (found: Matches) => void, places: Batch['placeOf'][] = []) {
  const steps = plan.joins.map((join, at) => joinStep(plan, join, places[at] ?? (() => ({}))));
  return (own: Batch): Batch => {
    const columns: Vector[] = [];
    for (const [place, index] of plan.own.entries()) columns[index] = own.columns[place];
    const partners: Partners[] = [];
    const batch = applySteps({ rows: own.rows, columns, placeOf: own.placeOf }, steps, partners);
    record({ partners, seen: plan.watched.map((target) => seeRows(batch, target)) });
    return batch;
  };
}
