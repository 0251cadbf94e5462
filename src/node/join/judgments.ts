// The row step that grades a run by a file of judgments.
import type { Batch } from '../../columns/batch.js';
import { listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import { fromKeyColumn, toKeyColumn } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import type { KeyIndex } from '../../kernel/keys/key-index.js';
import { KeyTable, NOT_FOUND } from '../../kernel/keys/table.js';
import type { Tally } from '../../partial/tally.js';
import type { CompiledPlan } from '../../plan/compile.js';
import type { JobOptions } from '../../plan/options.js';
import type { RowStep } from '../../run/scan.js';
import type { ReadOptions } from '../io/index.js';
import type { OpenInput } from '../open-input.js';
import type { Opener } from '../reader.js';
import { JoinedTable, type Loading } from './joined-table.js';
import { keyRequest } from './keys.js';
import { findPartners, takeColumn } from './look-up.js';
import { sideOptions } from './sources.js';
import { type Judged, Unretrieved } from './unretrieved.js';

/** BEIR's names for the query, the item and the grade. */
const BEIR = ['query-id', 'corpus-id', 'score'];

/** Whether the file has no grades, and so only lists what is relevant. */
async function lacksGrades(input: OpenInput, grades: string, path: string, jobOptions: JobOptions): Promise<boolean> {
  const isNamed = jobOptions.targets.some(({ heads }) => heads[0].options.label !== undefined);
  const found = isNamed ? undefined : await input.lacks(grades);
  // Any other column may be the grade, and to pass over it would give another number.
  const isFilled = jobOptions.targets.every(({ heads }) => String(heads[0].options.fill?.label) === '1');
  if (!found || found.length <= 2 || isFilled) return Boolean(found);
  const remedy = `name the grades with ${option('label')} or, if every row is relevant, set ${option('fill', 'label=1')}`;
  const place = { file: path, column: 'label', option: 'label' };
  throw new RanksumError('INVALID_FILE', `no such column; found ${listed(found)}: ${remedy}`, place);
}

export class Judgments implements RowStep {
  readonly #groupCodes = new KeyTable();
  #judged!: Judged;
  /** By target. */
  #unretrieved: Unretrieved[] = [];

  static async open(
    path: string,
    jobOptions: JobOptions,
    plan: CompiledPlan,
    options: ReadOptions,
    open: Opener,
  ): Promise<Judgments> {
    const { requests, targets } = plan.inputs;
    const labels = [...new Set(targets.map((target) => target.labels))];
    const keys = [targets[0].groups, targets[0].items].map((index = 0) =>
      keyRequest(requests[index].name, requests[index].timeZone),
    );
    const names = [keys[0].name, keys[1].name, requests[labels[0]].name];
    const others = [...requests.keys()].filter((index) => !labels.includes(index) && requests[index].role !== 'score');
    const planned = [...keys, ...[...labels, ...others].map((index) => requests[index])];
    const columns = [...planned, ...BEIR.map((name) => keyRequest(name))].map((own) => ({ ...own, optional: true }));
    const ranking = { holds: 'judgments', group: names[0], item: names[1], value: names[2] } as const;
    const input = await open([path], { ...sideOptions(options, columns), ranking });

    const own = new Map<string, string>();
    const isBeir = !(await input.lacks(BEIR[0])) && !(await input.lacks(BEIR[1]));
    for (const [at, name] of names.entries())
      if (isBeir && (at < 2 || name === 'label') && (await input.lacks(name))) own.set(name, BEIR[at]);
    const inFile = (request: ColumnRequest): ColumnRequest => ({
      ...request,
      name: own.get(request.name) ?? request.name,
    });
    const isKey = (index: number): boolean => keys.some(({ name }) => name === requests[index].name);
    const held = [...labels];
    for (const index of others)
      if (isKey(index) || (await input.lacks(requests[index].name)) === undefined) held.push(index);
    const isImplicit =
      !(await input.lacks(inFile(keys[0]).name)) &&
      (await lacksGrades(input, own.get('label') ?? 'label', path, jobOptions));
    const heldRequests = held.map((index) => requests[index]);
    const table = new JoinedTable({
      path,
      keys,
      requests: heldRequests,
      files: input.files([...keys, ...heldRequests.slice(Number(isImplicit))].map(inFile)),
      standIn: 0,
      allowsRepeats: true,
      remedy: 'an item needs one grade in its group, so remove one',
    });
    return new Judgments(plan, table, labels, held, isImplicit);
  }

  private constructor(
    private readonly plan: CompiledPlan,
    private readonly table: JoinedTable,
    /** The job's requests that the judgments answer: those of the labels. */
    readonly indexes: number[],
    /** Those that the table holds: the labels, and then any others that its file has. */
    private readonly held: number[],
    private readonly isImplicit: boolean,
  ) {}

  async load(loading: Loading): Promise<void> {
    const { table, plan, held } = this;
    await table.load({ ...loading, needsDigest: false }, (piece) =>
      this.isImplicit
        ? { ...piece, columns: [fromKeyColumn(new Uint8Array(piece.rows).fill(1)), ...piece.columns] }
        : piece,
    );
    const columns = new Map(held.map((index, at) => [index, table.data.columns[at]]));
    const groupColumn = table.data.columns[held.indexOf(plan.inputs.targets[0].groups as number)];
    const groups = this.#groupCodes.add(toKeyColumn(groupColumn), 'groups').subarray(0, table.rows);
    const hasList = new Uint8Array(this.#groupCodes.size);
    this.#judged = { table, columns, groups, hasList, groupName: (code) => this.#groupCodes.text(code) };
    this.#unretrieved = plan.inputs.targets.map((_, target) => new Unretrieved(this.#judged, plan, target));
  }

  /** A batch of the run with its grades. */
  apply(given: Batch): Batch {
    const { table, indexes } = this;
    const [{ groups: group = 0, items: item = 0 }] = this.plan.inputs.targets;
    const columns = [...given.columns];
    const partners = findPartners(table.data, table.index as KeyIndex, [columns[group], columns[item]], given.placeOf);
    const groups = this.#groupCodes.find(toKeyColumn(columns[group]), 'groups');
    const { hasList } = this.#judged;
    for (let row = 0; row < groups.length; row++) if (groups[row] !== NOT_FOUND) hasList[groups[row]] = 1;
    for (const [at, index] of indexes.entries()) columns[index] = takeColumn(table.data, at, partners);
    const placeOf: Batch['placeOf'] = (row, column = -1) =>
      indexes.includes(column) && !partners.lone?.[row]
        ? table.placeOf(partners.rows[row])
        : given.placeOf(row, column);
    const batch = { ...given, columns, placeOf };
    for (const unretrieved of this.#unretrieved) unretrieved.see(batch, partners.rows, groups);
    return batch;
  }

  /** Adds to each target's tally the relevant items that its lists lack. */
  addUnretrieved(tallies: Tally[]): void {
    for (const [target, unretrieved] of this.#unretrieved.entries()) unretrieved.addTo(tallies[target]);
    this.#groupCodes.dispose();
  }
}
