// The one step that decides about flaws. It gives a target's rows of a batch: filled, filtered, checked and expanded, in
// that order.

import type { FloatArray } from '../../arrays.js';
import { type Batch, takeBatch } from '../../columns/batch.js';
import { flawLevels, INVALID, MISSING, UNREADABLE } from '../../columns/flaws.js';
import { NOT_AVAILABLE } from '../../columns/key-text.js';
import type { ColumnRequest } from '../../columns/request.js';
import { numberVector, objectStore, repeated, rowNumbers, rowsWhere, type Vector } from '../../columns/vector.js';
import { option, quote, RanksumError } from '../../errors.js';
import { keepBoth, setRows } from '../../kernel/keys/arrays.js';
import type { Recipe } from '../../partial/recipe.js';
import { NO_LABELS, type TargetInputs } from '../../plan/plan.js';
import type { Note } from '../../results.js';
import { gapAt, gapLevels, withValue } from './gaps.js';
import { areCounts, countTrials, type Expansion, expand } from './trials.js';

export interface ChosenRows extends Partial<Pick<Expansion, 'repeats'>> {
  /** Set where the labels are not a column of the batch. */
  labels?: Vector;
  /** It has only the columns that the target uses. */
  batch: Batch;
  /** Each row's place in the given batch, unless they are all there. */
  rows?: Uint32Array;
  filteredRows?: number;
  droppedRows: number;
  /** The dropped rows whose true class is known. */
  dropped?: Pick<ChosenRows, 'batch' | 'labels' | 'repeats'>;
  notes: Note[];
}

/** Whether a label can only be a number, so that NA and its like are missing values. */
function takesNumbers({ labels }: Recipe): boolean {
  return labels.meaning !== 'class' || (labels.twoClasses && labels.positive === undefined);
}

function withoutNotAvailable(labels: Vector): Vector {
  const { store } = labels;
  if (store.kind !== 'objects') return labels;
  return { ...labels, store: objectStore(store.values.map((label) => (NOT_AVAILABLE.has(label) ? null : label))) };
}

/** What stands for the labels of a target that reads none. */
function allPositive(rows: number, { labels: { positive } }: Recipe): Vector {
  return positive === undefined ? numberVector(new Uint8Array(rows).fill(1)) : repeated(positive, rows);
}

export class RowChooser {
  readonly #batch: Batch;
  readonly #target: TargetInputs;
  readonly #recipe: Recipe;
  readonly #requests: readonly ColumnRequest[];
  readonly #columns: Vector[];
  /** By column: the level of each row's flaw. */
  readonly #levels = new Map<number, Uint8Array | undefined>();
  /** The levels that the filled columns had before. */
  readonly #filled: [message: string, levels: Uint8Array][] = [];
  readonly #notes: Note[] = [];
  /** 1 for each row that is still in. Undefined while all are. */
  #kept: Uint8Array | undefined;

  constructor(batch: Batch, target: TargetInputs, recipe: Recipe, requests: readonly ColumnRequest[]) {
    this.#batch = batch;
    this.#target = target;
    this.#recipe = recipe;
    this.#requests = requests;
    this.#columns = [...batch.columns];
    for (const [index, value] of target.fill) {
      const levels = this.#gaps(index);
      if (!levels) continue;
      this.#columns[index] = withValue(this.#columns[index], requests[index], levels, MISSING, value);
      const isSound = !levels.includes(UNREADABLE) && !levels.includes(INVALID);
      this.#levels.set(index, isSound ? undefined : levels.map((level) => (level === MISSING ? 0 : level)));
      const message = `took ${quote(value)} for each missing value of ${quote(requests[index].name)}: {count} in all`;
      if (!this.#filled.some(([other]) => other === message)) this.#filled.push([message, levels]);
    }
  }

  #gaps(index: number): Uint8Array | undefined {
    const column = this.#columns[index];
    return gapLevels(
      index === this.#target.labels && takesNumbers(this.#recipe) ? withoutNotAvailable(column) : column,
    );
  }

  /** Where no row is dropped, an unmarked NaN is left for the states to find, which costs them nothing. */
  #levelsOf(index: number): Uint8Array | undefined {
    if (!this.#levels.has(index)) {
      const { role } = this.#requests[index];
      const mayDrop = this.#recipe.dropMissing && role !== 'slice' && role !== 'condition';
      this.#levels.set(index, mayDrop ? this.#gaps(index) : flawLevels(this.#columns[index].flaws));
    }
    return this.#levels.get(index);
  }

  /** 1 for each row that meets one of the target's conditions. */
  meet({ column }: TargetInputs['where'][number]): Uint8Array {
    const met = rowNumbers<Uint8Array>(this.#columns[column]);
    const levels = this.#levelsOf(column);
    // A row without a partner holds a stand-in.
    return levels ? met.map((flag, row) => flag & Number(levels[row] === 0)) : met;
  }

  #note(code: string, message: string, count: number): void {
    if (count > 0) this.#notes.push({ code, message, count });
  }

  /** Counts the missing values among the rows that are kept. */
  #countMissing(levels: Uint8Array): number {
    const kept = this.#kept;
    let count = 0;
    for (let row = 0; row < levels.length; row++) count += Number(levels[row] === MISSING) & (kept ? kept[row] : 1);
    return count;
  }

  /** A cell that cannot be compared is an error, unless another condition leaves its row out. */
  #filter(): void {
    const { where } = this.#target;
    for (const condition of where) {
      const levels = this.#levelsOf(condition.column);
      const met = this.meet(condition);
      const mayMeet = levels ? met.map((flag, row) => flag | Number(levels[row] === INVALID)) : met;
      this.#kept = keepBoth(mayMeet, this.#kept ?? mayMeet);
    }
    for (const { column } of where) {
      const row = this.#levelsOf(column)?.findIndex((level, at) => level === INVALID && this.#kept?.[at] === 1) ?? -1;
      if (row >= 0) throw this.#faultAt(row, column);
    }
  }

  #checkOneSide(otherSide: TargetInputs['where']): void {
    const inBoth = otherSide.reduce(
      (kept, condition) => keepBoth(this.meet(condition), kept),
      this.#kept as Uint8Array,
    );
    const row = inBoth.indexOf(1);
    if (row < 0) return;
    const reason = `the row meets both ${option('baselineWhere')} and ${option('candidateWhere')}: give them conditions that exclude each other`;
    throw new RanksumError('INVALID_OPTION', reason, { ...this.#batch.placeOf(row), option: 'candidateWhere' });
  }

  #faultAt(row: number, index: number): RanksumError {
    const request = this.#requests[index];
    const { code, reason, option: name } = gapAt(this.#batch.columns[index], row, request);
    const place = { ...this.#batch.placeOf(row, index), column: request.name, option: name };
    return new RanksumError(code, this.#batch.whyMissing?.(row, index) ?? reason, place);
  }

  /** Throws for the first bad cell of a row that is kept, or drops the row. */
  #check(index: number): void {
    const levels = this.#levelsOf(index);
    if (!levels) return;
    const request = this.#requests[index];
    const mayLack = request.role === 'slice' || request.keepMissing;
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

  /** Drops the rows that stand in for empty lists. */
  #dropEmpty(empty: Uint8Array): void {
    const before = this.#kept ?? new Uint8Array(empty.length).fill(1);
    this.#kept = before.map((flag, row) => flag & ~empty[row]);
    const message = `rows whose lists are empty have nothing to score, and count as dropped: {count} in all`;
    this.#note('EMPTY_LISTS', message, setRows(keepBoth(before, empty)).length);
  }

  #take(rows: Uint32Array | undefined): Batch {
    const columns: Vector[] = [];
    for (const index of this.#target.uses) columns[index] = { ...this.#columns[index], flaws: undefined };
    const batch = { ...this.#batch, columns };
    return rows ? takeBatch(batch, rows) : batch;
  }

  /** The rows that the checks have just dropped and whose labels are valid. `before` flags the rows kept until then. */
  #takeDropped(before: Uint8Array | undefined): ChosenRows['dropped'] {
    const { labels, perClass, trials } = this.#target;
    const indexes = [...(perClass?.[0] ?? [labels]), ...(trials === undefined ? [] : [trials])];
    const flaws = indexes.flatMap((index) => this.#levelsOf(index) ?? []);
    const counts =
      trials === undefined ? undefined : indexes.map((index) => rowNumbers<FloatArray>(this.#columns[index]));
    const kept = this.#kept as Uint8Array;
    const isSound = (row: number): boolean =>
      flaws.every((levels) => levels[row] === 0) && (!counts || areCounts(counts[0][row], counts[1][row]));
    const rows = rowsWhere(kept.length, (row) => kept[row] === 0 && before?.[row] !== 0 && isSound(row));
    const expansion = counts && expand(counts[0], counts[1], rows, (row) => this.#faultAt(row, labels));
    return {
      labels: expansion && numberVector(expansion.labels),
      repeats: expansion?.repeats,
      batch: this.#take(expansion?.rows ?? rows),
    };
  }

  /** See `Exploded.empty`. */
  choose(empty?: Uint8Array): ChosenRows {
    const { labels, uses, where, otherSide, trials, rowGroups } = this.#target;
    const hasLabels = labels !== NO_LABELS && rowGroups !== 'queries';
    const batch = this.#batch;
    const at = (index: number): FloatArray => rowNumbers<FloatArray>(this.#columns[index]);
    /** The number of rows excluded so far, with trials counted. */
    const countOut = (): number => {
      const kept = this.#kept;
      if (!kept) return 0;
      if (trials !== undefined) return countTrials(at(trials), this.#levelsOf(trials), kept);
      return kept.length - setRows(kept).length;
    };
    this.#filter();
    if (otherSide) this.#checkOneSide(otherSide);
    const filteredRows = countOut();
    if (trials !== undefined) this.#skipEmpty(at(trials), at(labels), this.#levelsOf(trials));
    if (empty) this.#dropEmpty(empty);
    const hasGaps = empty !== undefined || uses.some((index) => this.#levelsOf(index));
    const beforeChecks = hasGaps ? this.#kept?.slice() : undefined;
    for (const index of uses) this.#check(index);
    const out = hasGaps ? countOut() : filteredRows;
    for (const [message, levels] of this.#filled) this.#note('FILLED', message, this.#countMissing(levels));
    let rows = this.#kept?.includes(0) ? setRows(this.#kept) : undefined;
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
      labels: hasLabels
        ? expansion && numberVector(expansion.labels)
        : allPositive(rows?.length ?? batch.rows, this.#recipe),
      repeats: expansion?.repeats,
      rows,
      batch: this.#take(rows),
      filteredRows: where.length > 0 ? filteredRows : undefined,
      droppedRows: out - filteredRows,
      dropped: out > filteredRows && hasLabels ? this.#takeDropped(beforeChecks) : undefined,
      notes: this.#notes,
    };
  }
}
