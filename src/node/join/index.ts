// Jobs whose columns come from several inputs. The joined ones are read into memory, and the job's own files pass by them.
import type { Batch } from '../../columns/batch.js';
import { keyAt } from '../../columns/distinct.js';
import { flawAt } from '../../columns/flaws.js';
import type { ColumnRequest } from '../../columns/request.js';
import { toKeyColumn, type Vector } from '../../columns/vector.js';
import type { Draft } from '../../engine/draft.js';
import type { Evaluation } from '../../engine/evaluation.js';
import type { Supervisor } from '../../engine/supervisor.js';
import { columnsToPeek, type ListLengths, type WiredJob, wire } from '../../engine/wiring.js';
import { option, printable, quote, RanksumError } from '../../errors.js';
import { invalidOption } from '../../options/rules.js';
import type { AllOptions } from '../../options/types.js';
import type { Note } from '../../results.js';
import type { FileBatch } from '../io/index.js';
import { type Opener, type Reader, readOptionsOf, skipsOf } from '../reader.js';
import { scanInto } from '../scan/evaluation.js';
import { type OpenFiles, scanFiles } from '../scan/index.js';
import { describeKey, describePlace, JoinedTable, type Partners, unequalCounts } from './joined-table.js';
import { draftOfJudged, Judgments } from './judgments.js';
import { keyRequest, openSources, type Source, sameColumns } from './sources.js';

/** The rest of the memory limit is for the job's own rows. */
const TABLES_SHARE = 0.75;

function checkJoin({ join = {}, on, inOrder, format, judgments }: AllOptions): void {
  const names = Object.keys(join);
  const stray = on === undefined ? inOrder && 'inOrder' : 'on';
  if (names.length === 0 && stray)
    throw invalidOption(`${option(stray)} is for ${option('join')}, which is not set`, stray);
  if (names.length > 0 && (on !== undefined) === (inOrder === true)) {
    const ways = `either ${option('on')}, which names its key columns, or ${option('inOrder')}, which pairs rows by position`;
    throw invalidOption(`${option('join')} needs ${ways}`, 'join');
  }
  const odd = names.find((name) => name === '' || name.includes('.'));
  if (odd !== undefined)
    throw invalidOption(`${option('join')} needs a name without a point, found ${quote(odd)}`, 'join');
  if (format === 'trec' && names.length === 0 && judgments === undefined)
    throw invalidOption(`a TREC run has no labels: give its qrels with ${option('judgments')}`, 'judgments');
}

function checkOnePipe(paths: readonly string[], { join = {}, judgments }: AllOptions): void {
  if ([...new Set(paths), ...Object.values(join), judgments].filter((path) => path === '-').length > 1)
    throw invalidOption('standard input can be only one of the inputs', judgments === '-' ? 'judgments' : 'join');
}

function tooLarge({ shape, rows }: JoinedTable, limit: number): RanksumError {
  const size = `${Number((limit / 2 ** 20).toPrecision(3))} MB`;
  const cause = `a joined input is held in memory, and its first ${rows} rows are too much for the limit of ${size}`;
  const joined = shape.keys.length > 0 ? "JOIN 'labels.csv' USING (id)" : "POSITIONAL JOIN 'labels.csv'";
  const pipe = `duckdb -csv -c "FROM 'scores.csv' ${shape.keys.length > 0 ? 'LEFT ' : ''}${joined}" | ranksum eval -`;
  const remedy = `raise ${option('memoryLimit')}, or let DuckDB join on disk and pipe its rows, as in ${pipe}`;
  return new RanksumError('LIMIT_EXCEEDED', `${cause}: ${remedy}`, { file: shape.path, option: 'memoryLimit' });
}

/** A joined table, with the job's requests that its columns answer. */
interface Join {
  table: JoinedTable;
  indexes: number[];
  /** Where its keys are among the columns of the job's own files. */
  keys: number[];
}

function notesOf({ table }: Join, isShard: boolean): Note[] {
  const path = printable(table.shape.path);
  const { lone, firstLone } = table;
  const { count, first } = table.unused();
  // The messages of shards must be the same, or they would not add up.
  const from = (place: typeof first): string => (place && !isShard ? `, the first at ${describePlace(place)}` : '');
  const unused = isShard
    ? `rows of ${path} that a shard did not use, added up over the shards: {count}`
    : `rows of ${path} that no row was joined to, and that were not scored: {count} in all${from(first)}`;
  return [
    {
      code: 'UNMATCHED_ROWS',
      message: `rows with no partner in ${path}: {count} in all${from(firstLone)}`,
      count: lone,
    },
    { code: 'UNUSED_ROWS', message: unused, count },
  ].filter((note) => note.count > 0);
}

/** A joined model that retrieved more items than the job's own lists hold would be judged without them. */
function checkWholeLists({ table, indexes }: Join, { wiring: { requests, targets } }: WiredJob): void {
  const item = requests[targets[0].items as number].name;
  const isRanking =
    indexes.some((index) => requests[index].role === 'score') && table.shape.keys.some(({ name }) => name === item);
  const { first } = table.unused();
  if (!isRanking || !first) return;
  const cause = "this retrieved item is not among the job's own rows, so its model would be judged without it";
  const remedy = 'put the items of all models in one file, with a score of -inf where a model lacks one';
  throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`, { ...first, option: 'join' });
}

class JoinedReader implements Reader {
  readonly wired: WiredJob;
  readonly #main: Source;
  readonly #judgments: Judgments | undefined;
  readonly #isShard: boolean;
  /** What is read from the job's own files. */
  readonly #requests: ColumnRequest[] = [];
  /** For the job's requests that those files answer: their index, and their place among those. */
  readonly #own: [index: number, place: number][];
  readonly #joins: (Join & { files: OpenFiles })[];
  #rows = 0;

  constructor(
    wired: WiredJob,
    [main, ...joined]: Source[],
    on: string[],
    judgments: Judgments | undefined,
    isShard: boolean,
  ) {
    this.wired = wired;
    this.#main = main;
    this.#judgments = judgments;
    this.#isShard = isShard;
    const { requests } = wired.wiring;
    const indexesOf = ({ columns }: Source): number[] =>
      [...requests.keys()].filter((index) => columns.has(requests[index].name) && !judgments?.indexes.includes(index));
    this.#own = indexesOf(main).map((index) => [index, this.#requests.push(requests[index]) - 1]);
    const placeOfKey = (key: ColumnRequest): number => {
      const place = this.#requests.findIndex(({ name, role }) => name === key.name && role === 'key');
      return place < 0 ? this.#requests.push(key) - 1 : place;
    };
    this.#joins = joined.map((source) => {
      const indexes = indexesOf(source);
      const own = indexes.map((index) => ({
        ...requests[index],
        name: source.columns.get(requests[index].name) as string,
      }));
      const remedy = `a joined input needs one row for each key, so remove one, or add a column to ${option('on')}`;
      const keys = on.map((name) => keyRequest(name, wired.job.targets[0].heads[0].settings.timeZone));
      const table = new JoinedTable({ path: source.path, keys, requests: own, remedy });
      return { table, indexes, keys: keys.map(placeOfKey), files: source.input.files([...keys, ...own]) };
    });
  }

  async #load({ run, storage }: Evaluation, { pacer }: Supervisor): Promise<void> {
    const loads = [...this.#joins, ...(this.#judgments ? [this.#judgments] : [])];
    for (const { table, files } of loads) {
      const onBatch = (batch: FileBatch): Promise<void> => {
        table.add(this.#judgments?.table === table ? this.#judgments.completed(batch) : batch);
        if (loads.reduce((bytes, load) => bytes + load.table.bytes, 0) > TABLES_SHARE * storage.limit)
          throw tooLarge(table, storage.limit);
        return pacer.pause();
      };
      await scanFiles({ files, sink: { keepsKeys: true, add: onBatch }, run, onSplit: () => {} });
      await pacer.run(table.finish());
    }
  }

  #whyLone({ table, keys }: Join, { columns }: Batch, row: number): string {
    const { path, keys: requests } = table.shape;
    const own = keys.map((place) => columns[place]);
    const flaw = own.map(({ flaws }) => flawAt(flaws, row)).find(Boolean);
    const key = own.map((column) => keyAt(toKeyColumn(column), row));
    const cause = flaw
      ? `the row has no partner in ${printable(path)}, since ${flaw.reason}`
      : `no row of ${printable(path)} has ${describeKey(requests, key)}`;
    return `${cause}: set ${option('fill')} to give such rows a value, or ${option('missing', 'drop')} to leave them out`;
  }

  #joined(batch: Batch): Batch {
    const { rows, placeOf } = batch;
    const columns: Vector[] = [];
    const origins = new Map<number | undefined, [Join, Partners]>();
    for (const [index, place] of this.#own) columns[index] = batch.columns[place];
    for (const join of this.#joins) {
      const { table, indexes, keys } = join;
      const own = keys.map((place) => batch.columns[place]);
      const partners = keys.length > 0 ? table.find(own, placeOf) : table.inOrder(this.#rows, rows, placeOf);
      for (const [at, index] of indexes.entries()) {
        columns[index] = table.columnAt(at, partners);
        origins.set(index, [join, partners]);
      }
    }
    this.#rows += rows;
    return {
      rows,
      columns,
      placeOf(row, column) {
        const [join, partners] = origins.get(column) ?? [];
        return join && partners && !partners.lone?.[row] ? join.table.placeOf(partners.rows[row]) : placeOf(row);
      },
      whyMissing: (row, column) => {
        const [join, partners] = origins.get(column) ?? [];
        return join && partners?.lone?.[row] ? this.#whyLone(join, batch, row) : undefined;
      },
    };
  }

  async read(evaluation: Evaluation, supervisor: Supervisor): Promise<Note[]> {
    const { wired } = this;
    const judgments = this.#judgments;
    try {
      await this.#load(evaluation, supervisor);
      const steps = [{ apply: (batch: Batch) => this.#joined(batch) }];
      if (judgments) steps.push({ apply: (batch) => judgments.graded(batch) });
      await scanInto(evaluation, supervisor, wired, this.#main.input.files(this.#requests), steps);
      for (const { table, keys } of this.#joins) {
        if (keys.length > 0 || table.rows === this.#rows) continue;
        const reason = `it has ${table.rows} rows, but ${printable(this.#main.path)} ends after ${this.#rows}, so this one has no partner`;
        throw unequalCounts(reason, table.placeOf(this.#rows));
      }
      if (judgments) for (const join of this.#joins) checkWholeLists(join, wired);
      if (judgments && evaluation.layout)
        await supervisor.pacer.run(evaluation.add(judgments.unretrieved(evaluation), wired.layout));
      return this.#joins.flatMap((join) => notesOf(join, this.#isShard));
    } finally {
      for (const { table } of this.#joins) table.index.dispose();
      judgments?.dispose();
    }
  }
}

async function lengthsIn(sources: readonly Source[], peeked: readonly string[]): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for (const { input, columns } of sources) {
    const names = peeked.filter((name) => columns.has(name));
    const found =
      names.length > 0 ? await input.lengthsOf(names.map((name) => columns.get(name) as string)) : undefined;
    for (const name of names) lengths.set(name, found?.get(columns.get(name) as string) ?? 0);
  }
  return lengths;
}

/** With `isShard`, the rows are only some of the job's, and are kept as a partial. */
export async function joinedReader(
  paths: readonly string[],
  given: Draft,
  open: Opener,
  isShard: boolean,
): Promise<Reader> {
  const { join = {}, on = [], inOrder, judgments: judged } = given.shared;
  checkJoin(given.shared);
  checkOnePipe(paths, given.shared);
  const draft = judged === undefined ? given : draftOfJudged(given);
  const names = Object.keys(join);
  const first = wire(draft, undefined, sameColumns(names));
  const options = readOptionsOf(draft, first.wiring);
  const labels = judged === undefined ? [] : first.wiring.targets.map((target) => target.labels);
  const columns = options.columns.filter((_, index) => !labels.includes(index));
  // A position or a judgment would be misread if some files went unseen.
  const skips = inOrder || judged !== undefined ? undefined : skipsOf(first.wiring);
  const keys = [...new Set([on].flat())];
  const sources = await openSources({ paths, join, on: keys, options: { ...options, columns }, skips }, open);
  if (!sources) return { wired: first, read: async () => [] };
  const wired = wire(draft, await lengthsIn(sources, columnsToPeek(draft)), sameColumns(names, sources));
  const judgments = judged === undefined ? undefined : await Judgments.of(judged, draft, wired, options, open);
  return new JoinedReader(wired, sources, keys, judgments, isShard);
}
