// One target's rows of a lenient batch: filled, filtered, checked and expanded, in that order.
import type { FloatArray } from '../../arrays.js';
import { INVALID, MISSING, NOT_AVAILABLE, UNREADABLE } from '../../columns/cells/flaws.js';
import type { ColumnRequest } from '../../columns/cells/types.js';
import { takeRows } from '../../columns/select.js';
import { isCodedColumn, type KeyColumn } from '../../columns/types.js';
import { option, quote, RanksumError } from '../../errors.js';
import type { Recipe } from '../../partial/recipe.js';
import type { Note } from '../../results.js';
import type { Choice } from './choice.js';
import { meet } from './conditions.js';
import { flawAt, levelsOf, withValue } from './gaps.js';
import type { NamedBatch } from './named-batch.js';
import { countTrials, type Expansion, expand } from './trials.js';

/** What choosing rows needs of a target's wiring. */
export interface Chooser {
  labels: number;
  by: [name: string, index: number][];
  choice: Choice;
}

export interface ChosenRows extends Partial<Omit<Expansion, 'rows'>> {
  /** It has only the columns that the target uses. */
  batch: NamedBatch;
  /** Each row's place in the given batch, unless they are all there. */
  rows?: Uint32Array;
  filteredRows?: number;
  droppedRows: number;
  notes: Note[];
}

/** Whether a label can only be a number, so that NA and its like are missing values. */
export function takesNumbers({ labels }: Recipe): boolean {
  return labels.meaning !== 'class' || (labels.twoClasses && labels.positive === undefined);
}

export function withoutNotAvailable(labels: KeyColumn): KeyColumn {
  if (!isCodedColumn(labels)) return labels;
  return { ...labels, values: labels.values.map((label) => (NOT_AVAILABLE.has(label) ? null : label)) };
}

function rowsOf(kept: Uint8Array): Uint32Array {
  const rows = new Uint32Array(kept.length);
  let count = 0;
  for (let row = 0; row < kept.length; row++) {
    rows[count] = row;
    count += kept[row];
  }
  return rows.subarray(0, count);
}

export class RowChooser {
  readonly #batch: NamedBatch;
  readonly #target: Chooser;
  readonly #recipe: Recipe;
  readonly #requests: readonly ColumnRequest[];
  readonly #columns: KeyColumn[];
  /** By column: see `levelsOf`. */
  readonly #levels = new Map<number, Uint8Array | undefined>();
  /** The levels that the filled columns had before. */
  readonly #filled: [message: string, levels: Uint8Array][] = [];
  readonly #notes: Note[] = [];
  /** 1 for each row that is still in. Undefined while all are. */
  #kept: Uint8Array | undefined;

  constructor(batch: NamedBatch, target: Chooser, recipe: Recipe, requests: readonly ColumnRequest[]) {
    this.#batch = batch;
    this.#target = target;
    this.#recipe = recipe;
    this.#requests = requests;
    this.#columns = [...batch.columns];
    for (const [index, value] of target.choice.fill) {
      const column = this.#columns[index];
      let levels = this.#levelsOf(index);
      if (index === target.labels && takesNumbers(recipe) && isCodedColumn(column)) {
        const absent = levelsOf(withoutNotAvailable(column), batch.rows);
        levels = absent?.map((level, row) => levels?.[row] || level) ?? levels;
      }
      if (!levels) continue;
      this.#columns[index] = withValue(column, requests[index], levels, MISSING, value);
      const isSound = !levels.includes(UNREADABLE) && !levels.includes(INVALID);
      this.#levels.set(index, isSound ? undefined : levels.map((level) => (level === MISSING ? 0 : level)));
      const message = `took ${quote(value)} for each missing value of ${quote(requests[index].name)}: {count} in all`;
      if (!this.#filled.some(([other]) => other === message)) this.#filled.push([message, levels]);
    }
  }

  #levelsOf(index: number): Uint8Array | undefined {
    if (!this.#levels.has(index)) this.#levels.set(index, levelsOf(this.#columns[index], this.#batch.rows));
    return this.#levels.get(index);
  }

  /** 1 for each row that meets one of the target's conditions. */
  meet(condition: Choice['where'][number]): Uint8Array {
    return meet(condition, this.#columns[condition.column], this.#levelsOf(condition.column));
  }

  #note(code: string, message: string, count: number): void {
    if (count > 0) this.#notes.push({ code, message, count });
  }

  /** Counts the rows with a level from `least` to `most`, among those that are flagged. */
  #count(levels: Uint8Array, least: number, most: number, among: Uint8Array | undefined): number {
    let count = 0;
    for (let row = 0; row < levels.length; row++)
      count += Number(levels[row] >= least) & Number(levels[row] <= most) & (among ? among[row] : 1);
    return count;
  }

  #filter(): void {
    for (const condition of this.#target.choice.where) {
      const [met, kept] = [this.meet(condition), this.#kept];
      const levels = this.#levelsOf(condition.column);
      const message = `left out the rows whose ${quote(condition.name)} could not be compared: {count} in all`;
      const least = /[<>]/.test(condition.operator) ? UNREADABLE : INVALID;
      if (levels) this.#note('NOT_COMPARED', message, this.#count(levels, least, INVALID, kept));
      for (let row = 0; kept && row < met.length; row++) met[row] &= kept[row];
      this.#kept = met;
    }
  }

  #faultAt(row: number, index: number): RanksumError {
    const request = this.#requests[index];
    const { code, reason, option: name } = flawAt(this.#batch.columns[index], row, request);
    const place = { ...this.#batch.placeOf(row, index), column: request.name, option: name };
    return new RanksumError(code, this.#batch.whyMissing?.(row, index) ?? reason, place);
  }

  /** Throws for the first bad cell of a row that is kept, or drops the row. */
  #check(index: number): void {
    const levels = this.#levelsOf(index);
    if (!levels) return;
    const { labels, by, choice } = this.#target;
    const request = this.#requests[index];
    const isSlice = index !== labels && index !== choice.trials && by.some(([, own]) => own === index);
    const mayLack = isSlice || request.keepMissing;
    const allowed = this.#recipe.dropMissing ? UNREADABLE : mayLack ? MISSING : 0;
    this.#kept ??= new Uint8Array(levels.length).fill(1);
    const kept = this.#kept;
    for (let row = 0; row < levels.length; row++) {
      if (levels[row] === 0 || kept[row] === 0) continue;
      if (levels[row] > allowed) throw this.#faultAt(row, index);
      if (!mayLack) kept[row] = 0;
    }
    // A row without a partner holds a stand-in.
    if (mayLack && this.#batch.whyMissing)
      this.#columns[index] = withValue(this.#columns[index], request, levels, INVALID, null);
  }

  /** Leaves out the rows of 0 trials, which stand for no row at all. */
  #skipEmpty(trials: FloatArray, positives: FloatArray, levels: Uint8Array | undefined): void {
    if (!trials.includes(0)) return;
    this.#kept ??= new Uint8Array(trials.length).fill(1);
    let count = 0;
    for (let row = 0; row < trials.length; row++) {
      if (trials[row] !== 0 || positives[row] || levels?.[row]) continue;
      count += this.#kept[row];
      this.#kept[row] = 0;
    }
    this.#note('ZERO_TRIALS', `rows with 0 ${option('trials')} stand for no row: {count} in all`, count);
  }

  #take(rows: Uint32Array | undefined): NamedBatch {
    const { placeOf, rows: all, halfPrecision } = this.#batch;
    const columns: KeyColumn[] = [];
    for (const index of this.#target.choice.uses) {
      const column = this.#columns[index];
      columns[index] = rows ? takeRows(column, rows, column.length / all) : column;
    }
    return {
      rows: rows?.length ?? all,
      columns,
      halfPrecision,
      placeOf: (row, index) => placeOf(rows?.[row] ?? row, index),
    };
  }

  choose(): ChosenRows {
    const { labels, choice } = this.#target;
    const batch = this.#batch;
    const at = (index: number): FloatArray => this.#columns[index] as FloatArray;
    const { trials } = choice;
    /** The rows that are out so far, as they count. */
    const countOut = (): number => {
      const kept = this.#kept;
      if (!kept) return 0;
      if (trials !== undefined) return countTrials(at(trials), this.#levelsOf(trials), kept);
      return this.#count(kept, 0, 0, undefined);
    };
    this.#filter();
    const filteredRows = countOut();
    if (trials !== undefined) this.#skipEmpty(at(trials), at(labels), this.#levelsOf(trials));
    const hasGaps = choice.uses.some((index) => this.#levelsOf(index));
    for (const index of choice.uses) this.#check(index);
    const out = hasGaps ? countOut() : filteredRows;
    for (const [message, levels] of this.#filled)
      this.#note('FILLED', message, this.#count(levels, MISSING, MISSING, this.#kept));
    let rows = this.#kept?.includes(0) ? rowsOf(this.#kept) : undefined;
    let expansion: Expansion | undefined;
    if (trials !== undefined) {
      expansion = expand(at(labels), at(trials), rows, (row, ofTrials, reason) => {
        const index = ofTrials ? trials : labels;
        return new RanksumError('INVALID_LABEL', reason, {
          ...batch.placeOf(row, index),
          column: this.#requests[index].name,
        });
      });
      rows = expansion.rows;
    }
    return {
      ...expansion,
      rows,
      batch: this.#take(rows),
      filteredRows: choice.where.length > 0 ? filteredRows : undefined,
      droppedRows: out - filteredRows,
      notes: this.#notes,
    };
  }
}
