// A job's joins on the calling thread: their tables, their row step, and what is left to say when all rows have passed.
import type { Batch } from '../../columns/batch.js';
import { parseValue } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { asPicks, pick, type Vector } from '../../columns/vector.js';
import { option, type Place, printable, RanksumError } from '../../errors.js';
import type { Tally } from '../../partial/tally.js';
import { NO_LABELS, type Plan } from '../../plan/plan.js';
import type { Note } from '../../results.js';
import { recordMatches } from '../../run/unused-labels.js';
import type { FileStep, OpenFiles } from '../scan/index.js';
import { describePlace, JoinedTable, type Loading } from './joined-table.js';
import { keyRequest } from './keys.js';
import { type JoinPlan, joinBatch, partnerFinder } from './look-up.js';
import { addMatches, addPartners, type Matches, type Partners } from './matches.js';
import type { JoinSource } from './sources.js';

/** A worker is sent the JavaScript values of a table with every task, so a table with more stays on this thread. */
const MOST_SENT_VALUES = 2 ** 14;
const REMEDY = `a joined input needs one row for each key, so remove one, or add a column to ${option('on')}`;

/** By target: the requests of its true labels. */
export function labelIndexes({ inputs }: Pick<Plan, 'inputs'>): number[][] {
  return inputs.targets.map(({ labels, perClass }) => perClass?.[0] ?? (labels === NO_LABELS ? [] : [labels]));
}

function unequalCounts(reason: string, place: Place): RanksumError {
  const remedy = `with ${option('inOrder')} both inputs need the same rows; to pair them by a key, use ${option('on')}`;
  return new RanksumError('LENGTH_MISMATCH', `${reason}: ${remedy}`, { ...place, option: 'inOrder' });
}

function isSendable({ store, flaws }: Vector): boolean {
  return (store.kind === 'objects' ? store.length : 0) + (flaws?.list.length ?? 0) <= MOST_SENT_VALUES;
}

interface Join {
  name: string;
  table: JoinedTable;
  keyPlaces: number[];
  indexes: number[];
}

export class Joins {
  /** The job's own files, with the columns that the step needs of them. */
  readonly files: OpenFiles;
  readonly #plan: Plan;
  readonly #main: JoinSource;
  readonly #own: JoinPlan['own'];
  readonly #joins: Join[];
  /** Where rows are paired by position: how many have passed. */
  #rows = 0;

  /** `answered` are the requests that no source answers. A second run holds all the others, for the items that only it has. */
  constructor(plan: Plan, sources: JoinSource[], on: readonly string[], answered: number[], isSecondRun: boolean) {
    const [main, ...joined] = sources;
    const { requests } = plan.inputs;
    const labels = labelIndexes(plan).flat();
    const indexesIn = ({ columns, twins }: JoinSource): number[] =>
      [...requests.keys()].filter((index) => {
        const { name } = requests[index];
        return !answered.includes(index) && (columns.has(name) || (twins.has(name) && labels.includes(index)));
      });
    const requestIn = ({ columns }: JoinSource, index: number): ColumnRequest => {
      const { name } = requests[index];
      return { ...requests[index], name: columns.get(name) ?? name };
    };
    const keys = on.map((name) => keyRequest(name, plan.targets[0].models[0].settings.timeZone));
    const ownIndexes = indexesIn(main);
    this.#plan = plan;
    this.#main = main;
    this.#own = ownIndexes.map((index, at) => [index, keys.length + at]);
    this.files = main.input.files([...keys, ...ownIndexes.map((index) => requestIn(main, index))]);
    this.#joins = joined.map((source) => {
      const indexes = indexesIn(source);
      const shared = isSecondRun ? ownIndexes.filter((index) => requests[index].role !== 'score') : [];
      const held = [...indexes, ...shared].map((index) => requestIn(source, index));
      const table = new JoinedTable({
        path: source.path,
        keys,
        requests: held,
        files: source.input.files([...keys, ...held]),
        standIn: isSecondRun ? notRetrieved(held[0]) : undefined,
        remedy: isSecondRun ? 'a run may hold an item only once for each query, so remove one' : REMEDY,
      });
      return { name: source.name as string, table, keyPlaces: [...keys.keys()], indexes };
    });
  }

  #planJoin(isShared: boolean): JoinPlan {
    const { inputs, targets } = this.#plan;
    const labels = labelIndexes(this.#plan).flat();
    return {
      own: this.#own,
      joins: this.#joins.map((join) => ({ ...join, table: isShared ? join.table.shared : join.table.data })),
      toleratesLone:
        targets.some(({ recipe }) => recipe.dropMissing) ||
        inputs.targets.some(({ fill }) => fill.some(([index]) => labels.includes(index))),
    };
  }

  #pairInOrder({ rows: count, placeOf }: Batch): Partners[] {
    const start = this.#rows;
    const short = this.#joins.find(({ table }) => start + count > table.rows)?.table;
    if (short) {
      const reason = `${printable(short.shape.path)} ends after ${short.rows} rows, so this one has no partner`;
      throw unequalCounts(reason, placeOf(short.rows - start));
    }
    this.#rows += count;
    const rows = new Uint32Array(count);
    for (let row = 0; row < count; row++) rows[row] = start + row;
    return this.#joins.map(() => ({ rows }));
  }

  /** Reads the joined inputs, and gives the step that joins a batch of the job's own files to them. */
  async load(loading: Loading): Promise<FileStep<Matches[]>> {
    const tables = this.#joins.map(({ table }) => table);
    for (const table of tables) await table.load(loading);
    const plan = this.#planJoin(false);
    const isInOrder = tables.some(({ index }) => index === undefined);
    const find = isInOrder ? (batch: Batch) => this.#pairInOrder(batch) : partnerFinder(plan);
    const staysLocal = isInOrder || !tables.every(({ data }) => data.columns.every(isSendable));
    return {
      apply(batch) {
        const partners = find(batch);
        for (const [join, own] of partners.entries()) addPartners(tables[join].matches, own);
        return joinBatch(batch, plan, partners, (join, row) => tables[join].placeOf(row));
      },
      remote: staysLocal ? undefined : () => ({ name: 'partners', data: this.#planJoin(true) }),
      merge(found) {
        for (const [join, own] of found.entries()) addMatches(tables[join].matches, own);
      },
    };
  }

  /** The items that only the second run retrieved, as rows that the first run lacks. */
  secondRunOnly(): Batch {
    const [{ table, indexes }] = this.#joins;
    const { requests } = this.#plan.inputs;
    const rows = table.unusedRows();
    const own = this.#own.map(([index]) => index);
    const columns: Vector[] = [];
    for (const [at, index] of [...indexes, ...own.filter((index) => requests[index].role !== 'score')].entries())
      columns[index] = pick(table.data.columns[at], asPicks(rows));
    for (const index of own)
      columns[index] ??= pick(parseValue(notRetrieved(requests[index]), requests[index]), new Int32Array(rows.length));
    if (table.firstKeyless)
      throw new RanksumError('INVALID_LABEL', 'the query or the item is missing', table.firstKeyless);
    return { rows: rows.length, columns, placeOf: (row) => table.placeOf(rows[row]) };
  }

  /** A joined model that retrieved more items than the job's own lists hold would be judged without them. */
  checkWholeLists(): void {
    const { requests, targets } = this.#plan.inputs;
    const item = requests[targets[0].items as number].name;
    for (const { table, indexes } of this.#joins) {
      const ranks = indexes.some((index) => requests[index].role === 'score');
      const [first] = ranks && table.shape.keys.some(({ name }) => name === item) ? table.unusedRows() : [];
      if (first === undefined) continue;
      const cause = "this retrieved item is not among the job's own rows, so its model would be judged without it";
      const remedy = `compare the two with ${option('baselineRun')} and ${option('candidateRun')}`;
      throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`, { ...table.placeOf(first), option: 'join' });
    }
  }

  /**
   * Refuses labels that no row has matched, since a model could leave out its hard rows. A shard only records which it
   * has matched. Where folders were skipped, their rows may be the matches.
   */
  #checkLabels({ table, indexes }: Join, tallies: Tally[], isShard: boolean): void {
    const { rows, keyless, digest, matches, shape } = table;
    const isExempt = this.#main.input.notes.some(({ code }) => code === 'SKIPPED_FILES');
    for (const [target, labels] of labelIndexes(this.#plan).entries()) {
      if (!labels.some((index) => indexes.includes(index))) continue;
      if (isShard) recordMatches(tallies[target].facts, digest, rows + keyless, isExempt ? undefined : matches.used);
      if (isShard || isExempt || this.#plan.targets[target].models[0].settings.unusedLabels === 'ignore') continue;
      const unused = table.unusedRows();
      if (unused.length + keyless === 0) continue;
      const first = describePlace(unused.length > 0 ? table.placeOf(unused[0]) : (table.firstKeyless as Place));
      const cause = `no row matches ${unused.length + keyless} of these ${rows + keyless} labels, such as that at ${first}`;
      const remedy = `give each a prediction or, if they are not meant to be scored, set ${option('unusedLabels', 'ignore')}`;
      throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`, { file: shape.path, option: 'unusedLabels' });
    }
  }

  /** Checks what only shows once all rows have passed, and counts the rows that found no partner. */
  finish(tallies: Tally[], isShard: boolean): Note[] {
    return this.#joins.flatMap((join) => {
      const { table } = join;
      const path = printable(table.shape.path);
      if (table.index) {
        this.#checkLabels(join, tallies, isShard);
      } else if (table.rows !== this.#rows) {
        const reason = `it has ${table.rows} rows, but ${printable(this.#main.path)} ends after ${this.#rows}, so this one has no partner`;
        throw unequalCounts(reason, table.placeOf(this.#rows));
      }
      // What one shard leaves unused, another may use.
      const unused = isShard ? 0 : table.unusedRows().length + table.keyless;
      return [
        {
          code: 'UNMATCHED_ROWS',
          message: `rows with no partner in ${path}: {count} in all`,
          count: table.matches.lone,
        },
        { code: 'UNUSED_ROWS', message: `rows of ${path} that no row was joined to: {count} in all`, count: unused },
      ].filter(({ count }) => count > 0);
    });
  }
}

/** The value of a score or a rank that marks an item as not retrieved. */
function notRetrieved({ isRank }: ColumnRequest): number {
  return isRank ? Infinity : -Infinity;
}
