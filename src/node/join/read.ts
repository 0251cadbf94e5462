// A job's joins on the calling thread: it loads their tables, passes the job's own files by them, and records what is found.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { parseValue } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { numberVector, pick, slice, type Vector } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import type { Plan } from '../../plan/plan.js';
import type { Note } from '../../results.js';
import type { Evaluation } from '../../run/evaluation.js';
import type { Supervisor } from '../../run/supervisor.js';
import { placeIn } from '../io/places.js';
import { share } from '../pool/share.js';
import { scanInto } from '../scan/evaluation.js';
import type { FileSink } from '../scan/index.js';
import type { Scanned } from '../scan/split.js';
import type { Tallied } from '../scan/tallies.js';
import { buildIndex, JoinedTable, type JoinShape, type Loading, pieceSink } from './joined-table.js';
import { type Findings, type JoinPlan, prepareJoins } from './look-up.js';
import { packKeys } from './pieces.js';
import { allLabels, type JoinSource, keyRequests } from './sources.js';
import { checkFileOrder, checkUnmatched, checkWholeLists } from './unmatched.js';
import { Unretrieved } from './unretrieved.js';
import type { Watch } from './watch.js';

export interface JoinedJob {
  plan: Plan;
  /** The job's own files come first. */
  sources: JoinSource[];
  grades?: JoinShape;
  isShard: boolean;
}

/** A worker is sent the JavaScript values of a table with every task, so a table with more stays on this thread. */
const MOST_SENT_VALUES = 2 ** 14;

function isSendable({ store, flaws }: Vector): boolean {
  return (store.kind === 'objects' ? store.length : 0) + (flaws?.list.length ?? 0) <= MOST_SENT_VALUES;
}

/** The value of a score or a rank that marks an item as not retrieved. */
function notRetrieved({ isRank }: ColumnRequest): number {
  return isRank ? Infinity : -Infinity;
}

/** The requests that a source answers, by their indexes and under its own names. */
function findAnswered({ plan, grades }: JoinedJob, { columns, twins }: JoinSource): ColumnRequest[] {
  const labels = allLabels(plan.inputs);
  const answered: ColumnRequest[] = [];
  for (const [index, request] of plan.inputs.requests.entries()) {
    const name = columns.get(request.name) ?? (twins.has(request.name) && labels.includes(index) && request.name);
    if (name !== false && !grades?.answers.includes(index)) answered[index] = { ...request, name };
  }
  return answered;
}

/** A second run also holds the first one's other columns, for the items that only it has. */
function shapeJoin(job: JoinedJob, source: JoinSource): JoinShape {
  const { shared, inputs } = job.plan;
  const keys = keyRequests(job.plan);
  const requests = findAnswered(job, source);
  const answers = Object.keys(requests).map(Number);
  const isRun = shared.candidateRun !== undefined;
  if (isRun)
    findAnswered(job, job.sources[0]).forEach(({ role }, index) => {
      if (role !== 'score') requests[index] = inputs.requests[index];
    });
  return {
    name: source.name as string,
    path: source.path,
    keys,
    keyColumns: keys.map((_, at) => inputs.requests.length + at),
    requests,
    answers,
    standIn: isRun ? notRetrieved(requests[answers[0]]) : undefined,
    files: source.input.files([...keys, ...Object.values(requests)]),
    remedy: isRun
      ? 'a run may hold an item only once for each query, so remove one'
      : `a joined input needs one row for each key, so remove one, or add a column to ${option('on')}`,
  };
}

interface Judgments {
  table: JoinedTable;
  /** By target. */
  unretrieved: Unretrieved[];
  watch: Watch;
}

async function loadJudgments(shape: JoinShape, plan: Plan, loading: Loading): Promise<Judgments> {
  const table = await JoinedTable.load(shape, { ...loading, needsDigest: false });
  // A file without grades lists what is relevant. The stand-in comes after its rows.
  for (const index of shape.answers)
    table.columns[index] ??= numberVector(new Uint8Array(table.rows + 1).fill(1, 0, table.rows));
  const groupKeys = packKeys([slice(table.columns[shape.keyColumns[0]], 0, table.rows)]);
  const { index, places } = await buildIndex(groupKeys, loading);
  const groups = index.firstRows(places);
  const unretrieved = plan.targets.map((_, target) => new Unretrieved(table, groups, plan, target));
  return { table, unretrieved, watch: { groups: index.shared, targets: unretrieved.map(({ watched }) => watched) } };
}

/** The steps that join these tables to a batch that has the columns `own`. */
function openSteps({ inputs, targets }: Plan, own: number[], joined: JoinedTable[], judgments?: Judgments) {
  const tables = judgments ? [...joined, judgments.table] : joined;
  const labels = allLabels(inputs);
  const fillsLabels = inputs.targets.some(({ fill }) => fill.some(([index]) => labels.includes(index)));
  const toleratesLone = fillsLabels || targets.some(({ recipe }) => recipe.dropMissing);
  const joins: JoinPlan = { own, joins: tables.map(({ join }) => join), toleratesLone, watch: judgments?.watch };
  const places = tables.map(({ placeOf }) => placeOf);
  const step = prepareJoins(joins, places);
  function record({ partners, sighting }: Findings): void {
    for (const [at, table] of joined.entries()) table.record(partners[at]);
    for (const [target, seen] of sighting?.targets.entries() ?? [])
      judgments?.unretrieved[target].record(partners[joined.length].rows, sighting?.groups as Uint32Array, seen);
  }
  function apply(batch: Batch): Batch {
    const findings: Findings[] = [];
    const whole = step(batch, findings);
    record(findings[0]);
    return whole;
  }
  return { joins, apply, record };
}

/** Puts the steps before a sink. Workers take them too, or else they only decode. */
function withSteps(sink: FileSink<Tallied>, { joins, apply, record }: ReturnType<typeof openSteps>): FileSink<Scanned> {
  const add = (batch: Batch): unknown => sink.add(apply(batch) as never);
  if (!joins.joins.every(({ index, columns }) => index && columns.every(isSendable))) {
    const pieces = pieceSink([], (piece) => add({ ...piece, placeOf: (row) => placeIn(piece.places, row) }));
    return { ...pieces, startSplit: sink.startSplit, add };
  }
  let isShared = false;
  const joining: FileSink<Tallied> = {
    ...sink,
    add,
    delegate(pool, task) {
      if (!isShared) for (const join of joins.joins) join.columns = join.columns.map(share);
      isShared = true;
      return sink.delegate(pool, Object.assign({ joins }, task));
    },
    merge(result, linesBefore) {
      result.findings.forEach(record);
      return sink.merge(result, linesBefore);
    },
  };
  return joining;
}

/** The items that only the second run retrieved, as rows that the first run lacks. */
function takeSecondRunOnly(table: JoinedTable, own: ColumnRequest[]): Batch {
  if (table.firstKeyless)
    throw new RanksumError('INVALID_LABEL', 'the query or the item is missing', table.firstKeyless);
  const batch = takeBatch(table, table.unusedRows());
  own.forEach((request, index) => {
    batch.columns[index] ??= pick(parseValue(notRetrieved(request), request), new Int32Array(batch.rows));
  });
  return batch;
}

/** Gives what there is to say about the rows. */
export async function readJoined(job: JoinedJob, evaluation: Evaluation, supervisor: Supervisor): Promise<Note[]> {
  const { plan, sources, grades, isShard } = job;
  const { pacer } = supervisor;
  const loading = { run: evaluation.run, pacer, memoryLimit: evaluation.storage.limit, bytes: 0, needsDigest: isShard };
  const tables: JoinedTable[] = [];
  for (const source of sources.slice(1)) tables.push(await JoinedTable.load(shapeJoin(job, source), loading));
  const judgments = grades && (await loadJudgments(grades, plan, loading));

  const own = findAnswered(job, sources[0]);
  const read = own.slice();
  for (const [at, key] of keyRequests(plan).entries()) read[plan.inputs.requests.length + at] = key;
  const steps = openSteps(plan, Object.keys(read).map(Number), tables, judgments);
  const files = sources[0].input.files(Object.values(read));
  await scanInto(evaluation, supervisor, plan, files, (sink) => withSteps(sink, steps));

  const tallies = evaluation.open(plan);
  if (plan.shared.inOrder) checkFileOrder(sources);
  if (plan.shared.candidateRun !== undefined) {
    const rest = takeSecondRunOnly(tables.pop() as JoinedTable, own);
    const { apply } = openSteps(plan, [...plan.inputs.requests.keys()], [], judgments);
    if (rest.rows > 0) await pacer.run(evaluation.addBatch({ plan, batch: apply(rest) }));
  }
  if (judgments) for (const table of tables) checkWholeLists(table, plan);
  const shardTallies = isShard ? tallies : undefined;
  const notes = tables.flatMap((table) => checkUnmatched(table, sources[0], plan, shardTallies));
  for (const [target, missed] of judgments?.unretrieved.entries() ?? []) missed.addTo(tallies[target]);
  if (judgments) await pacer.run(evaluation.enforce(plan));
  return notes;
}
