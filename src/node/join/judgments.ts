// Grades a ranking by a file of judgments, and adds the relevant items that it did not retrieve.
import type { Batch } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { parseCondition } from '../../columns/conditions/condition.js';
import { distinctKeys } from '../../columns/distinct.js';
import type { ColumnRequest } from '../../columns/request.js';
import { rowsWhere, takeRows } from '../../columns/select.js';
import type { KeyColumn } from '../../columns/types.js';
import { asPicks, fromKeyColumn, pick, toKeyColumn, type Vector } from '../../columns/vector.js';
import { columnsOf, placed } from '../../engine/batches.js';
import { atHead, type Draft, type DraftHead } from '../../engine/draft.js';
import type { Evaluation } from '../../engine/evaluation.js';
import { RowChooser } from '../../engine/rows/chosen-rows.js';
import type { TargetWiring, WiredJob } from '../../engine/wiring.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { NOT_FOUND } from '../../kernel/keys/table.js';
import { invalidOption } from '../../options/rules.js';
import type { AllOptions } from '../../options/types.js';
import { updateTally } from '../../partial/fill.js';
import type { Recipe } from '../../partial/recipe.js';
import { COUNTS, emptyTally, type Tally } from '../../partial/tally.js';
import type { Note } from '../../results.js';
import type { FileBatch, ReadOptions } from '../io/index.js';
import type { OpenInput } from '../open-input.js';
import type { Opener } from '../reader.js';
import type { OpenFiles } from '../scan/index.js';
import { GroupCondition, GroupValues } from './group-facts.js';
import { JoinedTable } from './joined-table.js';
import { keyRequest } from './sources.js';

function checkJudged(options: AllOptions, first: AllOptions): void {
  const refuse = (name: string, reason: string): never => {
    throw invalidOption(`${option('judgments')} ${reason}`, name);
  };
  if (options.task !== 'ranking' && options.task !== 'binary')
    refuse('task', `is for a ranking, not the ${options.task} task`);
  for (const name of ['group', 'item'] as const) {
    if (options[name] === undefined) refuse(name, `needs ${option(name)}, a column that both files have`);
    if (options[name] !== first[name]) refuse(name, `is read once, so all targets need the same ${option(name)}`);
  }
  for (const name of ['weight', 'trials', 'positive', 'softLabels', 'evalSampleRate', 'predicted'] as const)
    if (options[name] !== undefined && options[name] !== false)
      refuse(name, `grades each item, so it takes no ${option(name)}`);
  const { label = 'label', where = [], by = options.slices?.flat() ?? [] } = options;
  const users = { where: where.map((text) => parseCondition(text).name), by: [by].flat() };
  const remedy = `to choose the grades that are relevant, set ${option('relevantFrom')}`;
  for (const [name, columns] of Object.entries(users))
    if (columns.includes(label as string))
      refuse(name, `keeps lists whole, so ${option(name)} cannot use its grades: ${remedy}`);
}

/** The draft with what judgments imply: the ranking task and, for a TREC run, its columns. */
export function draftOfJudged(draft: Draft): Draft {
  const implied: AllOptions = {
    task: 'ranking',
    ...(draft.shared.format === 'trec' ? { group: 'query', item: 'item' } : {}),
  };
  const withImplied = (head: DraftHead): DraftHead => ({ ...head, options: { ...implied, ...head.options } });
  const targets = draft.targets.map((target) => ({ ...target, heads: target.heads.map(withImplied) }));
  for (const head of targets.flatMap(({ heads }) => heads))
    atHead(head, () => checkJudged(head.options, targets[0].heads[0].options));
  return { ...draft, targets };
}

/** What one target has seen of the ranking. */
interface Seen {
  /** 1 for each judgment whose item it kept. */
  retrieved: Uint8Array;
  /** How many of the items that it kept have no judgment. */
  unjudged: number;
  /** By column: the values that an item which was not retrieved takes from its group's list. */
  values: Map<number, GroupValues>;
  conditions: Map<TargetWiring['choice']['where'][number], GroupCondition>;
}

export class Judgments {
  /** The job's requests that the judgments answer: those of the labels. */
  readonly indexes: number[];
  readonly table: JoinedTable;
  readonly files: OpenFiles;
  readonly #wired: WiredJob;
  /** The job's requests that the table holds: the labels, and then all those of the group and the item. */
  readonly #held: number[];
  /** Whether the file has no labels, and so only lists what is relevant. */
  readonly #isImplicit: boolean;
  #seen: Seen[] | undefined;
  /** 1 for each judged group that has a list. */
  #listed = new Uint8Array(0);

  static async of(path: string, draft: Draft, wired: WiredJob, options: ReadOptions, open: Opener): Promise<Judgments> {
    const { requests, targets } = wired.wiring;
    const labels = [...new Set(targets.map((target) => target.labels))];
    const optional = draft.targets.every(({ heads }) => heads[0].options.label === undefined);
    const keys = [targets[0].groups, targets[0].items].map((index) =>
      keyRequest(requests[index as number].name, requests[index as number].timeZone),
    );
    const [group, item] = keys.map(({ name }) => name);
    const ranking = { holds: 'judgments', group, item, value: requests[labels[0]].name } as const;
    const columns = [...keys, ...labels.map((index) => ({ ...requests[index], optional }))];
    const input = await open([path], {
      ...options,
      columns,
      format: options.format === 'trec' ? 'trec' : undefined,
      ranking,
    });
    const found = optional ? await input.lacks('label') : undefined;
    // Any other column may be the grade, and to pass over it would give another number.
    const isFilled = draft.targets.every(({ heads }) => String(heads[0].options.fill?.label) === '1');
    if (found && found.length > keys.length && !isFilled) {
      const names = found.slice(0, 20).map(quote).join(', ');
      const remedy = `name the grades with ${option('label')} or, if every row is relevant, set ${option('fill', 'label=1')}`;
      throw new RanksumError('INVALID_FILE', `no such column; found ${names}: ${remedy}`, {
        file: path,
        column: 'label',
        option: 'label',
      });
    }
    return new Judgments(path, input, wired, keys, labels, Boolean(found));
  }

  private constructor(
    path: string,
    input: OpenInput,
    wired: WiredJob,
    keys: ColumnRequest[],
    labels: number[],
    isImplicit: boolean,
  ) {
    const { requests } = wired.wiring;
    this.indexes = labels;
    this.#wired = wired;
    this.#isImplicit = isImplicit;
    this.#held = [
      ...labels,
      ...[...requests.keys()].filter((index) => keys.some(({ name }) => name === requests[index].name)),
    ];
    const held = this.#held.map((index) => requests[index]);
    const remedy = 'an item needs one judgment in its group, so remove one';
    this.table = new JoinedTable({ path, keys, requests: held, standIn: 0, remedy });
    this.files = input.files([...keys, ...held.slice(isImplicit ? 1 : 0)]);
  }

  /** A batch of the file as the table takes it. */
  completed(batch: FileBatch): FileBatch {
    if (!this.#isImplicit) return batch;
    const grades = fromKeyColumn(new Uint8Array(batch.rows).fill(1));
    return { ...batch, columns: batch.columns.toSpliced(this.table.shape.keys.length, 0, grades) };
  }

  #recipeOf(target: number): Recipe {
    return this.#wired.layout.agendas[target].recipe;
  }

  #startSeeing(): Seen[] {
    const { size } = this.table.index.values[0];
    const isOwn = (index: number | undefined): index is number => index !== undefined && !this.#held.includes(index);
    this.#listed = new Uint8Array(size);
    return this.#wired.wiring.targets.map(({ by, units, choice }) => ({
      retrieved: new Uint8Array(this.table.rows),
      unjudged: 0,
      values: new Map(
        [...by.map(([, index]) => index), units].filter(isOwn).map((index) => [index, new GroupValues(size)]),
      ),
      conditions: new Map(
        choice.where.filter(({ column }) => isOwn(column)).map((condition) => [condition, new GroupCondition(size)]),
      ),
    }));
  }

  /** A batch of the ranking with its grades. */
  graded(given: Batch): Batch {
    const { table } = this;
    const { wiring } = this.#wired;
    this.#seen ??= this.#startSeeing();
    const columns = [...given.columns];
    const keys = [wiring.targets[0].groups, wiring.targets[0].items].map((index = 0) => columns[index]);
    const partners = table.find(keys, given.placeOf);
    const groups = table.index.values[0].find(toKeyColumn(keys[0]), 'groups');
    for (let row = 0; row < groups.length; row++) if (groups[row] !== NOT_FOUND) this.#listed[groups[row]] = 1;
    for (const [at, index] of this.indexes.entries()) columns[index] = table.columnAt(at, partners);
    const placeOf: Batch['placeOf'] = (row, column = -1) =>
      this.indexes.includes(column) && !partners.lone?.[row]
        ? table.placeOf(partners.rows[row])
        : given.placeOf(row, column);
    const batch = { ...given, columns, placeOf };

    for (const [target, seen] of this.#seen.entries()) {
      const { retrieved, values, conditions } = seen;
      const own = wiring.targets[target];
      const chooser = new RowChooser(batch, own, this.#recipeOf(target), wiring.requests);
      for (const [condition, facts] of conditions) facts.add(groups, chooser.meet(condition));
      const chosen = chooser.choose();
      const kept = (all: Uint32Array): Uint32Array => (chosen.rows ? takeRows(all, chosen.rows) : all);
      const rows = kept(partners.rows);
      for (let row = 0; row < rows.length; row++) {
        if (rows[row] === table.rows) seen.unjudged++;
        else retrieved[rows[row]] = 1;
      }
      if (values.size === 0) continue;
      const { by, units } = columnsOf(chosen, own, wiring);
      for (const [index, facts] of values) {
        const [name] = own.by.find((entry) => entry[1] === index) ?? [];
        facts.add(kept(groups), name === undefined ? (units as KeyColumn) : by[name]);
      }
    }
    return batch;
  }

  /** The judgments that count against a target, and that it has not seen: those with a grade above 0, or a bad one. */
  #missed(
    target: number,
    groups: Uint32Array,
    { retrieved, conditions }: Seen,
  ): { rows: Uint32Array; unknown: number } {
    const { table } = this;
    const grades = distinctKeys(
      toKeyColumn(table.columns[this.indexes.indexOf(this.#wired.wiring.targets[target].labels)]),
      'labels',
    );
    const counts = grades.texts.map((text) => !(Number(text ?? NaN) <= 0));
    const choosing = [...conditions.values()].filter((facts) => facts.choosesGroups());
    const unknown = new Set<number>();
    const rows = rowsWhere(table.rows, (row) => {
      if (retrieved[row] === 1 || !counts[grades.codes[row]]) return false;
      if (choosing.length > 0 && this.#listed[groups[row]] === 0) unknown.add(groups[row]);
      return choosing.every((facts) => facts.passes(groups[row]));
    });
    return { rows, unknown: unknown.size };
  }

  #tallyOf(target: number, allGroups: Uint32Array, seen: Seen, evaluation: Evaluation): Tally {
    const { table } = this;
    const { wiring } = this.#wired;
    const recipe = this.#recipeOf(target);
    const whole = wiring.targets[target];
    const isHeld = (index: number | undefined): boolean => this.#held.includes(index ?? -1);
    const { uses, where, fill } = whole.choice;
    const own: TargetWiring = {
      ...whole,
      scores: [],
      by: whole.by.filter(([, index]) => isHeld(index)),
      choice: {
        ...whole.choice,
        uses: uses.filter(isHeld),
        where: where.filter(({ column }) => isHeld(column)),
        fill: fill.filter(([index]) => isHeld(index)),
      },
    };
    const { rows, unknown } = this.#missed(target, allGroups, seen);
    const held: Vector[] = [];
    for (const [at, index] of this.#held.entries()) held[index] = pick(table.columns[at], asPicks(rows));
    const batch = { rows: rows.length, columns: held, placeOf: (row: number) => table.placeOf(rows[row]) };
    const chosen = rows.length > 0 ? new RowChooser(batch, own, recipe, wiring.requests).choose() : undefined;
    const groups = takeRows(allGroups, chosen?.rows ? takeRows(rows, chosen.rows) : rows);
    const notes = this.#notesOf(groups, seen.unjudged, unknown, chosen?.droppedRows ?? 0);
    const tally = { ...emptyTally(recipe), notes };
    if (!chosen || groups.length === 0) return tally;

    const columns = columnsOf(chosen, own, wiring);
    columns.scores = whole.scores.map(() => new Float32Array(groups.length).fill(-Infinity));
    for (const [index, facts] of seen.values) {
      const [name] = whole.by.find((entry) => entry[1] === index) ?? [];
      const varied = facts.firstVaried(groups);
      if (varied >= 0) throw this.#varies(wiring.requests[index].name, name === undefined ? 'unit' : 'by', varied);
      if (name !== undefined) columns.by[name] = facts.columnOf(groups);
      else columns.units = unitsOf(facts.columnOf(groups), columns.groups as KeyColumn);
    }
    // These rows are in no list, so only the state of the per-group metrics takes them, and they are not counted as rows.
    const state = recipe.states.findIndex(({ kind }) => kind === 'keyedRows');
    const filling = {
      context: { borrow: true, shared: false },
      expectsMore: false,
      firstRow: 0,
      checksLate: false,
      memoryLimit: evaluation.storage.limit,
    };
    try {
      const ofGroups = { ...recipe, truth: false, states: [recipe.states[state]] };
      const filled = emptyTally(ofGroups);
      updateTally(filled, columns, ofGroups, filling);
      for (const name of COUNTS) filled.counts[name].fill(0);
      return {
        ...filled,
        droppedRows: 0,
        scoreBytes: tally.scoreBytes,
        notes,
        states: tally.states.with(state, filled.states[0]),
      };
    } catch (error) {
      throw placed(error, chosen.batch, own, wiring);
    }
  }

  #varies(column: string, name: string, group: number): RanksumError {
    const cause = `it differs within the list of group ${quote(this.table.index.values[0].text(group))}, so a relevant item that was not retrieved has no value of it`;
    return new RanksumError(
      'INVALID_OPTION',
      `with ${option('judgments')}, ${option(name)} needs a column of the group: ${cause}`,
      { column, option: name },
    );
  }

  #notesOf(groups: Uint32Array, unjudged: number, unknown: number, dropped: number): Note[] {
    const path = printable(this.table.shape.path);
    const listless = new Set(groups.filter((group) => this.#listed[group] === 0)).size;
    const counted: [string, string, number][] = [
      ['UNJUDGED_ITEMS', 'retrieved items with no judgment, which have grade 0: {count} in all', unjudged],
      [
        'NOT_RETRIEVED',
        'items with a grade above 0 that were not retrieved, which only per-group metrics count: {count} in all',
        groups.length,
      ],
      ['NO_LIST', 'judged groups with no list, which score 0: {count} in all', listless],
      [
        'NO_LIST_FILTERED',
        `judged groups with no list, which ${option('where')} left out for want of its columns: {count} in all`,
        unknown,
      ],
      [
        'DROPPED_JUDGMENTS',
        `left out the rows of ${path} with a missing value: {count} in all`,
        dropped + this.table.keyless,
      ],
    ];
    return counted.filter(([, , count]) => count > 0).map(([code, message, count]) => ({ code, message, count }));
  }

  /** By target: the relevant items that its lists lack, with a score that marks them as not retrieved. */
  unretrieved(evaluation: Evaluation): Tally[] {
    const { table } = this;
    const column = table.columns[this.#held.indexOf(this.#wired.wiring.targets[0].groups as number)];
    const groups = table.index.values[0].find(toKeyColumn(column), 'groups');
    return (this.#seen ?? this.#startSeeing()).map((seen, target) => this.#tallyOf(target, groups, seen, evaluation));
  }

  dispose(): void {
    this.table.index.dispose();
    for (const { values } of this.#seen ?? []) for (const facts of values.values()) facts.dispose();
  }
}

/** A group with no list has no known unit, so it is one of its own. */
function unitsOf(units: ReturnType<GroupValues['columnOf']>, groups: KeyColumn): KeyColumn {
  const { length, values, codes } = units;
  return takeRows(
    toKeyColumn(concatenate([units, groups].map(fromKeyColumn))),
    codes.map((code, row) => (values[code] === null ? length + row : row)),
  );
}
