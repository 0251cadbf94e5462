// The relevant items that one target's lists lack. They count against the run, and take their other columns from their
// group's list or, where it has none, from the judgments.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { distinctKeys } from '../../columns/distinct.js';
import { keyAt } from '../../columns/keys.js';
import { folded } from '../../columns/paths.js';
import { numberVector, objectVector, pick, rowsWhere } from '../../columns/vector.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { gather } from '../../kernel/passes.js';
import { invalidOption } from '../../options/rules.js';
import { addUnretrieved } from '../../partial/fill.js';
import type { Tally } from '../../partial/tally.js';
import type { Plan, TargetPlan } from '../../plan/plan.js';
import { readColumns, withInputPlaces } from '../../run/rows/columns.js';
import { addCount } from '../../run/rows/step.js';
import { chooseRows, meetAll } from '../../run/rows/steps.js';
import type { JoinedTable } from './joined-table.js';
import { type SeenRows, type WatchedTarget, withOwnCounts } from './watch.js';

/** The metrics that divide by the number of relevant items. */
const READS_RECALL = /recall|^f1$|fBeta|^averagePrecision$|^jaccard$/i;

/** How a condition fared in a group's list. Each is a bit. */
const [FAILED, PASSED] = [1, 2];

/** Stands for the value of a column that differs within a group's list. */
const VARIED = Symbol('varied');
type GroupValue = string | null | typeof VARIED;

/** Groups without judgments have a code past the end of `known`. */
function addValues(known: GroupValue[], groups: Uint32Array, { codes, texts }: SeenRows['values'][number]): void {
  for (let row = 0; row < groups.length; row++) {
    const [group, value] = [groups[row], texts[codes[row]]];
    if (group < known.length && known[group] !== value) known[group] = known[group] === undefined ? value : VARIED;
  }
}

/** A group's code is the row of its first judgment. */
export class Unretrieved {
  readonly watched: WatchedTarget;
  readonly #plan: TargetPlan;
  /** 1 for each judgment whose item the target kept, and for each group that the run has a list for. */
  readonly #retrieved: Uint8Array;
  readonly #hasList: Uint8Array;
  /** How many of the items that it kept have no judgment. */
  #unjudged = 0;
  /** By group, for each of the watched conditions and columns. */
  readonly #outcomes: Uint8Array[];
  readonly #values: GroupValue[][];

  /** `groups` has each judgment's group. */
  constructor(
    private readonly table: JoinedTable,
    private readonly groups: Uint32Array,
    { inputs: { requests, targets }, targets: plans }: Plan,
    target: number,
  ) {
    const inputs = targets[target];
    // A condition on a score or a rank only ever shortens lists.
    const orders = ['rank', ...inputs.scores.flat().map((index) => folded(requests[index].name))];
    const choosing = inputs.where.filter(({ column, name }) => !this.#isKey(column) && !orders.includes(folded(name)));
    const ofGroups = [...inputs.by.map(([, index]) => index), inputs.units ?? []]
      .flat()
      .filter((at) => !this.#isKey(at));
    this.#plan = plans[target];
    this.watched = { requests, inputs, recipe: this.#plan.recipe, choosing, ofGroups };
    this.#retrieved = new Uint8Array(table.rows);
    this.#hasList = new Uint8Array(table.rows);
    this.#outcomes = choosing.map(() => new Uint8Array(table.rows));
    this.#values = ofGroups.map(() => new Array(table.rows));
  }

  /** Takes note of a batch, given each row's judgment and group. Where it has none, that is the number of judgments. */
  record(judgments: Uint32Array, groups: Uint32Array, { met, kept, values }: SeenRows): void {
    for (let row = 0; row < groups.length; row++) {
      if (groups[row] === this.#hasList.length) continue;
      this.#hasList[groups[row]] = 1;
      for (let at = 0; at < met.length; at++) this.#outcomes[at][groups[row]] |= met[at][row] === 1 ? PASSED : FAILED;
    }
    for (let at = 0; at < kept.length; at++) {
      if (judgments[kept[at]] === this.#retrieved.length) this.#unjudged++;
      else this.#retrieved[judgments[kept[at]]] = 1;
    }
    for (const [at, own] of values.entries()) addValues(this.#values[at], gather(groups, kept), own);
  }

  #isKey(index: number): boolean {
    return this.table.join.keys.some(({ name }) => name === this.table.join.requests[index]?.name);
  }

  #nameGroup(group: number): string {
    return String(keyAt(this.table.columns[this.watched.inputs.groups as number], group));
  }

  /** The judgments that count against the target, and that it has not seen: those with a grade above 0, or a bad one. */
  #findMissed(): Uint32Array {
    const labels = this.table.columns[this.watched.inputs.labels[0]];
    const { codes, texts } = distinctKeys(labels, 'labels');
    const counts = texts.map((text) => !(Number(text ?? NaN) <= 0));
    for (const row of this.table.repeats) this.#retrieved[row] = 1;
    return rowsWhere(
      this.table.rows,
      (row) => !this.#retrieved[row] && (counts[codes[row]] || !!labels.flaws?.codes[row]),
    );
  }

  /**
   * The missed judgments of the groups that the conditions choose, and a condition that cannot tell for a group without a
   * list. One such as `country=DE` takes or leaves whole lists, and so chooses groups. One such as `seen=0` only shortens
   * lists, and what it leaves out was not retrieved.
   */
  #chooseGroups(): [rows: Uint32Array, undecided?: string] {
    const { table, groups } = this;
    let rows = this.#findMissed();
    let undecided: string | undefined;
    for (const [at, condition] of this.watched.choosing.entries()) {
      const outcomes = this.#outcomes[at];
      const met = table.columns[condition.column] && meetAll(table, [condition]);
      if (outcomes.includes(FAILED | PASSED) || !(met || outcomes.includes(FAILED))) continue;
      rows = rows.filter((row) => (this.#hasList[groups[row]] ? outcomes[groups[row]] === PASSED : met?.[row] !== 0));
      if (!met) undecided ??= condition.name;
    }
    return [rows, undecided];
  }

  /** The judgments as rows of the target, with a score that marks each as not retrieved. Their tags have their groups. */
  #toBatch(rows: Uint32Array): Batch {
    const { inputs, ofGroups } = this.watched;
    const groups = gather(this.groups, rows);
    const batch = { ...takeBatch(this.table, rows), tags: { sources: groups } };
    for (const index of inputs.scores.flat())
      batch.columns[index] = numberVector(new Float32Array(rows.length).fill(-Infinity));
    for (const [at, index] of ofGroups.entries()) {
      const values = Array.from(groups, (group) => {
        const value = this.#values[at][group];
        // A group whose unit is not known is a unit of its own.
        return typeof value === 'string' ? value : index === inputs.units ? this.#nameGroup(group) : null;
      });
      batch.columns[index] = objectVector(values);
    }
    return batch;
  }

  #undecided(name: 'where' | 'requireEach', column: string, group: number): RanksumError {
    const cause = `the judged group ${quote(this.#nameGroup(group))} has no list, so it scores 0, but ${option(name)} cannot tell whether it counts`;
    const remedy = 'add this column to the judgments, or give only the judgments of the groups that should count';
    const place = { file: this.table.join.path, column, option: name };
    return new RanksumError('INVALID_OPTION', `${cause}: ${remedy}`, place);
  }

  /** Each group needs one value of a slice or a unit. A gate on every slice also needs to know each group's. */
  #checkValues(groups: Uint32Array, listless: number | undefined): void {
    const { requireEach = [] } = this.#plan.models[0].settings;
    for (const [at, index] of this.watched.ofGroups.entries()) {
      const { name: column, role } = this.watched.requests[index];
      const name = role === 'slice' ? 'by' : 'unit';
      if (name === 'by' && requireEach.length > 0 && listless !== undefined && !this.table.columns[index])
        throw this.#undecided('requireEach', column, listless);
      const varied = groups.find((group) => this.#values[at][group] === VARIED);
      if (varied === undefined) continue;
      const cause = `it differs within the list of group ${quote(this.#nameGroup(varied))}, so a relevant item that was not retrieved has no value of it`;
      const reason = `with ${option('judgments')}, ${option(name)} needs a column of the group: ${cause}`;
      throw new RanksumError('INVALID_OPTION', reason, { column, option: name });
    }
  }

  /** A metric that takes all rows as one list sees only the retrieved items, so it must not count the relevant ones. */
  #checkPooledMetrics(): void {
    const { requests } = this.#plan.models[0];
    const pooled = requests.find(({ metric }) => metric.family !== 'groups' && READS_RECALL.test(metric.name));
    if (!pooled) return;
    const cause = `${quote(pooled.label)} would not count the relevant items that were not retrieved`;
    throw invalidOption(`${cause}: use groupRecall or meanAveragePrecision`, 'metrics');
  }

  /** It is called once, after the last batch has been recorded. */
  addTo(tally: Tally): void {
    const { table, watched } = this;
    const { inputs, recipe } = watched;
    if (table.firstKeyless && !recipe.dropMissing) {
      const reason = `the judgment's group or item is missing: to leave out such rows, set ${option('missing', 'drop')}`;
      throw new RanksumError('INVALID_LABEL', reason, table.firstKeyless);
    }
    const withoutList = rowsWhere(table.rows, (row) => this.#hasList[this.groups[row]] === 0);
    for (const [at, index] of watched.ofGroups.entries()) {
      const values = table.columns[index] && distinctKeys(pick(table.columns[index], withoutList), 'by');
      if (values) addValues(this.#values[at], gather(this.groups, withoutList), values);
    }
    const [rows, undecided] = this.#chooseGroups();
    const missed = this.#toBatch(rows);
    const where = inputs.where.filter(({ column }) => this.#isKey(column));
    const uses = inputs.uses.filter((index) => missed.columns[index]);
    const fill = inputs.fill.filter(([index]) => uses.includes(index) || this.#isKey(index));
    const target = withOwnCounts({ ...watched, inputs: { ...inputs, uses, where, fill, otherSide: undefined } });
    const chosen = chooseRows(missed, target);
    const groups = chosen.tags?.sources as Uint32Array;
    const listless = groups.filter((group) => this.#hasList[group] === 0);
    if (undecided !== undefined && listless.length > 0) throw this.#undecided('where', undecided, listless[0]);
    this.#checkValues(groups, listless[0]);
    if (groups.length > 0) {
      this.#checkPooledMetrics();
      withInputPlaces(chosen, target, () => addUnretrieved(tally, readColumns(chosen, target, true), recipe));
    }

    const path = printable(table.join.path);
    const relevant = 'items with a grade above 0 that were not retrieved, which only per-group metrics count';
    addCount(tally, 'UNJUDGED_ITEMS', 'retrieved items with no judgment, which have grade 0', this.#unjudged);
    addCount(tally, 'NOT_RETRIEVED', relevant, groups.length);
    addCount(tally, 'NO_LIST', 'judged groups with no list, which score 0', new Set(listless).size);
    const dropped = target.tally.droppedRows + table.keyless;
    addCount(tally, 'DROPPED_JUDGMENTS', `left out the rows of ${path} with a missing value`, dropped);
    const repeated = `rows of ${path} that repeat an earlier one, and count once`;
    addCount(tally, 'REPEATED_JUDGMENTS', repeated, table.repeats.length);
  }
}
