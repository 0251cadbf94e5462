// The relevant items that one target's lists lack. They count against the run, and take their other columns from their
// group's list or, where it has none, from the judgments.

import type { Batch } from '../../columns/batch.js';
import { concatenate } from '../../columns/concatenate.js';
import { distinctKeys } from '../../columns/distinct.js';
import { flawLevels } from '../../columns/flaws.js';
import { keyAt } from '../../columns/keys.js';
import { folded } from '../../columns/paths.js';
import { asPicks, numberVector, pick, rowNumbers, rowsWhere, type Vector } from '../../columns/vector.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { gather } from '../../kernel/keys/arrays.js';
import { invalidOption } from '../../options/rules.js';
import type { Recipe } from '../../partial/recipe.js';
import { addNotes, type Tally } from '../../partial/tally.js';
import { addUnretrieved } from '../../partial/unretrieved.js';
import type { Plan, TargetInputs } from '../../plan/plan.js';
import { placed, selectColumns } from '../../run/rows/batches.js';
import { RowChooser } from '../../run/rows/chosen-rows.js';
import { GroupCondition, GroupValues } from './group-facts.js';
import type { JoinedTable } from './joined-table.js';

/** The judgments, as all targets share them. Groups go by their codes. */
export interface Judged {
  table: JoinedTable;
  /** By request: the columns that the judgments have. */
  columns: Map<number, Vector>;
  /** Each judgment's group. */
  groups: Uint32Array;
  /** 1 for each group that the run has a list for. */
  hasList: Uint8Array;
  groupName(code: number): string | null;
}

type WhereInput = TargetInputs['where'][number];

/** The metrics that divide by the number of relevant items. */
const READS_RECALL = /recall|^f1$|fBeta|^averagePrecision$|^jaccard$/i;

export class Unretrieved {
  readonly #own: TargetInputs;
  readonly #recipe: Recipe;
  /** 1 for each judgment whose item the target kept. */
  readonly #retrieved: Uint8Array;
  /** How many of the items that it kept have no judgment. */
  #unjudged = 0;
  /** By request, for the slices and units that are neither the group nor the item. */
  readonly #values: Map<number, GroupValues>;
  /** For the conditions that may choose groups. One on a score or a rank only ever shortens lists. */
  readonly #conditions: Map<WhereInput, GroupCondition>;

  constructor(
    private readonly judged: Judged,
    private readonly plan: Plan,
    private readonly target: number,
  ) {
    const { requests, targets } = plan.inputs;
    const { by, units, scores, where } = targets[target];
    const size = judged.hasList.length;
    const orders = ['rank', ...scores.flat().map((index) => folded(requests[index].name))];
    const others = [...by.map(([, index]) => index), units ?? []].flat().filter((index) => !this.#isKey(index));
    const choosing = where.filter(({ column, name }) => !this.#isKey(column) && !orders.includes(folded(name)));
    this.#own = targets[target];
    this.#recipe = plan.targets[target].recipe;
    this.#retrieved = new Uint8Array(judged.table.rows);
    this.#values = new Map(others.map((index) => [index, new GroupValues(size)]));
    this.#conditions = new Map(choosing.map((condition) => [condition, new GroupCondition(size)]));
  }

  #isKey(index: number): boolean {
    return this.judged.table.shape.keys.some(({ name }) => name === this.plan.inputs.requests[index].name);
  }

  /** Takes note of a graded batch, given each row's judgment and group. */
  see(batch: Batch, judgments: Uint32Array, groups: Uint32Array): void {
    const chooser = new RowChooser(batch, this.#own, this.#recipe, this.plan.inputs.requests);
    for (const [condition, facts] of this.#conditions) facts.add(groups, chooser.meet(condition));
    const chosen = chooser.choose();
    const kept = (all: Uint32Array): Uint32Array => (chosen.rows ? gather(all, chosen.rows) : all);
    const [rows, retrieved] = [kept(judgments), this.#retrieved];
    for (let row = 0; row < rows.length; row++) {
      if (rows[row] === retrieved.length) this.#unjudged++;
      else retrieved[rows[row]] = 1;
    }
    for (const [index, facts] of this.#values) {
      const { name } = this.plan.inputs.requests[index];
      if (batch.columns[index].store.kind === 'lists')
        throw new RanksumError(
          'INVALID_OPTION',
          `with ${option('judgments')}, ${option('by')} needs one value for each group, not a list`,
          { column: name, option: 'by' },
        );
      facts.add(kept(groups), chosen.batch.columns[index]);
    }
  }

  /** The judgments that count against the target, and that it has not seen: those with a grade above 0, or a bad one. */
  #missed(): Uint32Array {
    const { table, columns } = this.judged;
    const labels = columns.get(this.#own.labels) as Vector;
    const [grades, levels] = [distinctKeys(labels, 'labels'), flawLevels(labels.flaws)];
    const counts = grades.texts.map((text) => !(Number(text ?? NaN) <= 0));
    for (const row of table.repeats) this.#retrieved[row] = 1;
    return rowsWhere(table.rows, (row) => this.#retrieved[row] === 0 && (counts[grades.codes[row]] || !!levels?.[row]));
  }

  /** The rows of the judgments as a batch, with a score that marks each as not retrieved. */
  #toBatch(rows: Uint32Array): Batch {
    const { table, columns: held, groups: allGroups } = this.judged;
    const groups = gather(allGroups, rows);
    const columns: Vector[] = [];
    for (const [index, column] of held) columns[index] = pick(column, asPicks(rows));
    for (const index of this.#own.scores.flat())
      columns[index] = numberVector(new Float32Array(rows.length).fill(-Infinity));
    for (const [index, facts] of this.#values) {
      columns[index] = facts.column(groups);
      if (index !== this.#own.units) continue;
      // A group whose unit is not known is a unit of its own.
      const sources = rows.map((_, row) => (keyAt(columns[index], row) === null ? rows.length + row : row));
      const ownGroups = { ...columns[this.#own.groups as number], flaws: undefined };
      columns[index] = pick(concatenate([columns[index], ownGroups]), asPicks(sources));
    }
    return { rows: rows.length, columns, placeOf: (row) => table.placeOf(rows[row]) };
  }

  /** Which of the rows are left after some conditions on the columns of the judgments. */
  #choose(rows: Uint32Array, where: WhereInput[]): ReturnType<RowChooser['choose']> {
    const batch = this.#toBatch(rows);
    const fill = this.#own.fill.filter(([index]) => batch.columns[index] !== undefined);
    const own = { ...this.#own, where, fill };
    return new RowChooser(batch, own, this.#recipe, this.plan.inputs.requests).choose();
  }

  #unknownFor(name: 'where' | 'requireEach', column: string, group: number): RanksumError {
    const cause = `the judged group ${quote(this.judged.groupName(group))} has no list, so it scores 0, but ${option(name)} cannot tell whether it counts`;
    const remedy = 'add this column to the judgments, or give only the judgments of the groups that should count';
    const place = { file: this.judged.table.shape.path, column, option: name };
    return new RanksumError('INVALID_OPTION', `${cause}: ${remedy}`, place);
  }

  /** The missed judgments of the groups that the conditions choose. */
  #ofChosenGroups(): Uint32Array {
    const { columns, groups, hasList } = this.judged;
    const ofKeys = this.#own.where.filter(({ column }) => this.#isKey(column));
    let rows = this.#missed();
    const keep = (kept: Uint32Array | undefined): void => {
      if (kept) rows = gather(rows, kept);
    };
    if (rows.length > 0 && ofKeys.length > 0) keep(this.#choose(rows, ofKeys).rows);
    const choosing = [...this.#conditions].filter(
      ([{ column }, facts]) => !facts.splitsLists && (facts.leavesOutLists || columns.has(column)),
    );
    for (const [{ column }, facts] of choosing) {
      const own = columns.get(column);
      const [met, levels] = own ? [rowNumbers<Uint8Array>(own), flawLevels(own.flaws)] : [];
      const mayPass = (row: number): boolean =>
        hasList[groups[row]] ? facts.passes(groups[row]) : !met || (met[row] === 1 && !levels?.[row]);
      keep(rowsWhere(rows.length, (at) => mayPass(rows[at])));
    }
    const [unknown] = choosing.find(([{ column }]) => !columns.has(column)) ?? [];
    const listless = rows.find((row) => hasList[groups[row]] === 0);
    if (unknown && listless !== undefined) throw this.#unknownFor('where', unknown.name, groups[listless]);
    return rows;
  }

  /** Each group needs one value of a slice or a unit. A gate on every slice also needs to know each group's. */
  #checkValues(groups: Uint32Array, listless: number | undefined): void {
    const { requireEach = [] } = this.plan.targets[this.target].models[0].settings;
    for (const [index, facts] of this.#values) {
      const { name: column, role } = this.plan.inputs.requests[index];
      const name = role === 'slice' ? 'by' : 'unit';
      if (name === 'by' && requireEach.length > 0 && listless !== undefined && !this.judged.columns.has(index))
        throw this.#unknownFor('requireEach', column, listless);
      const varied = facts.firstVaried(groups);
      if (varied < 0) continue;
      const cause = `it differs within the list of group ${quote(this.judged.groupName(varied))}, so a relevant item that was not retrieved has no value of it`;
      const reason = `with ${option('judgments')}, ${option(name)} needs a column of the group: ${cause}`;
      throw new RanksumError('INVALID_OPTION', reason, { column, option: name });
    }
  }

  /** A metric that takes all rows as one list sees only the retrieved items, so it must not count the relevant ones. */
  #checkPooledMetrics(): void {
    const { requests } = this.plan.targets[this.target].models[0];
    const pooled = requests.find(({ metric }) => metric.family !== 'groups' && READS_RECALL.test(metric.name));
    if (!pooled) return;
    const cause = `${quote(pooled.label)} would not count the relevant items that were not retrieved`;
    throw invalidOption(`${cause}: use groupRecall or meanAveragePrecision`, 'metrics');
  }

  /** It is called once, after the last batch has been seen. */
  addTo(tally: Tally): void {
    const { table, columns, groups: allGroups, hasList } = this.judged;
    if (table.firstKeyless && !this.#recipe.dropMissing) {
      const reason = `the judgment's group or item is missing: to leave out such rows, set ${option('missing', 'drop')}`;
      throw new RanksumError('INVALID_LABEL', reason, table.firstKeyless);
    }
    const withoutList = rowsWhere(table.rows, (row) => hasList[allGroups[row]] === 0);
    for (const [index, facts] of this.#values) {
      const own = columns.get(index);
      if (own) facts.add(gather(allGroups, withoutList), pick(own, withoutList));
    }
    const rows = this.#ofChosenGroups();
    const chosen = rows.length > 0 ? this.#choose(rows, []) : undefined;
    const groups = gather(allGroups, chosen?.rows ? gather(rows, chosen.rows) : rows);
    const listless = groups.filter((group) => hasList[group] === 0);
    this.#checkValues(groups, listless[0]);
    if (groups.length > 0) this.#checkPooledMetrics();
    try {
      if (chosen && groups.length > 0)
        addUnretrieved(tally, selectColumns(chosen, this.#own, this.plan.inputs), this.#recipe);
    } catch (error) {
      throw placed(error, chosen?.batch as Batch, this.#own, this.plan.inputs);
    }
    for (const facts of this.#values.values()) facts.dispose();

    const path = printable(table.shape.path);
    const note = (code: string, count: number, what: string): void =>
      addNotes(tally.notes, count > 0 ? [{ code, message: `${what}: {count} in all`, count }] : []);
    const dropped = (chosen?.droppedRows ?? 0) + table.keyless;
    note('UNJUDGED_ITEMS', this.#unjudged, 'retrieved items with no judgment, which have grade 0');
    note(
      'NOT_RETRIEVED',
      groups.length,
      'items with a grade above 0 that were not retrieved, which only per-group metrics count',
    );
    note('NO_LIST', new Set(listless).size, 'judged groups with no list, which score 0');
    note('DROPPED_JUDGMENTS', dropped, `left out the rows of ${path} with a missing value`);
    note('REPEATED_JUDGMENTS', table.repeats.length, `rows of ${path} that repeat an earlier one, and count once`);
  }
}
