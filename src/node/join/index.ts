// Jobs whose columns come from several inputs. The joined ones are read into memory, and the job's own files pass by them.
import { type Batch, takeBatch } from '../../columns/batch.js';
import { parseValue } from '../../columns/parse/index.js';
import type { ColumnRequest } from '../../columns/request.js';
import { pick, type Vector } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import { addNotes } from '../../partial/tally.js';
import { compile, prepare } from '../../plan/compile.js';
import type { Job } from '../../plan/job.js';
import type { Plan } from '../../plan/plan.js';
import { listFiles } from '../io/folders.js';
import { placeIn } from '../io/places.js';
import { share } from '../pool/share.js';
import { type JobReader, type Scan, scanInto } from '../scan/evaluation.js';
import type { FileSink } from '../scan/index.js';
import type { Opener } from '../scan/input.js';
import type { Scanned } from '../scan/split.js';
import type { Tallied } from '../scan/tallies.js';
import { JoinedTable, type JoinShape, pieceSink } from './joined-table.js';
import { type Judgments, loadJudgments, openJudgments } from './judgments.js';
import { type Findings, type JoinPlan, prepareJoins } from './look-up.js';
import { checkJoin, checkTwoRuns, withJudgments, withSecondRun } from './options.js';
import { allLabels, findLengths, type JoinSource, keyRequests, openSources, sameColumns } from './sources.js';
import { checkFileOrder, checkUnmatched, checkWholeLists } from './unmatched.js';

interface JoinedJob {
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

/** The steps that join these tables to a batch that has the columns `own`. */
function openSteps({ inputs, targets }: Plan, own: number[], tables: JoinedTable[], judgments?: Judgments) {
  const { joins: graded = [], unretrieved = [] } = judgments ?? {};
  const labels = allLabels(inputs);
  const fillsLabels = inputs.targets.some(({ fill }) => fill.some(([index]) => labels.includes(index)));
  const joins: JoinPlan = {
    own,
    joins: [...tables.map(({ join }) => join), ...graded],
    toleratesLone: fillsLabels || targets.some(({ recipe }) => recipe.dropMissing),
    watched: unretrieved.map(({ watched }) => watched),
  };
  function record({ partners, seen }: Findings): void {
    for (const [at, table] of tables.entries()) table.record(partners[at]);
    const [items, groups] = partners.slice(tables.length);
    for (const [target, missed] of unretrieved.entries()) missed.record(items.rows, groups.rows, seen[target]);
  }
  const places = [...tables, judgments?.table ?? []].flat().map(({ placeOf }) => placeOf);
  return { joins, record, apply: prepareJoins(joins, record, places) };
}

/** Puts the steps before a sink. Workers take them too, or else they only decode. */
function withSteps(sink: FileSink<Tallied>, { joins, apply, record }: ReturnType<typeof openSteps>): FileSink<Scanned> {
  const add = (batch: Batch): unknown => sink.add(apply(batch) as never);
  if (!joins.joins.every(({ index, columns }) => index && columns.every(isSendable))) {
    const pieces = pieceSink([], (piece) => add({ ...piece, placeOf: (row) => placeIn(piece.places, row) }));
    return { ...sink, ...pieces, mostTaskBytes: undefined, add };
  }
  let isShared = false;
  return {
    ...sink,
    add,
    delegate(pool, task) {
      if (!isShared) for (const join of joins.joins) join.columns = join.columns.map(share);
      isShared = true;
      return sink.delegate(pool, Object.assign({ joins }, task));
    },
    async merge(result: Tallied, linesBefore) {
      const isMerged = await sink.merge(result, linesBefore);
      if (isMerged) result.findings.forEach(record);
      return isMerged;
    },
  };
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

async function readJoined(job: JoinedJob, scan: Scan): Promise<void> {
  const { plan, sources, grades, isShard } = job;
  const {
    evaluation,
    supervisor: { pacer },
  } = scan;
  const loading = { run: evaluation.run, pacer, memoryLimit: evaluation.storage.limit, bytes: 0, needsDigest: isShard };
  const tables: JoinedTable[] = [];
  for (const source of sources.slice(1)) tables.push(await JoinedTable.load(shapeJoin(job, source), loading));
  const judgments = grades && (await loadJudgments(grades, plan, loading));

  const own = findAnswered(job, sources[0]);
  const read = own.slice();
  for (const [at, key] of keyRequests(plan).entries()) read[plan.inputs.requests.length + at] = key;
  const steps = openSteps(plan, Object.keys(read).map(Number), tables, judgments);
  const files = sources[0].input.files(Object.values(read));
  await scanInto(scan, files, (sink) => withSteps(sink, steps));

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
  for (const tally of tallies) addNotes(tally.notes, notes);
}

/** With `isShard`, the rows are only some of the job's, and are kept as a partial. */
export async function joinedReader(paths: string[], given: Job, open: Opener, isShard: boolean): Promise<JobReader> {
  const { judgments, candidateRun } = given.shared;
  const graded = judgments === undefined ? given : withJudgments(given);
  const job = candidateRun === undefined ? graded : withSecondRun(graded, candidateRun);
  checkJoin(paths, job.shared);
  const joins = Object.keys(job.shared.join ?? {});
  const { inputs, peeked, plan: known } = prepare(job, sameColumns(joins));
  // This refuses one file under two names.
  if (candidateRun !== undefined) await listFiles([...paths, candidateRun], 'INVALID_OPTION');

  const namesGroup = given.targets[0].models[0].options.group !== undefined;
  const sources = await openSources(paths, { ...job, inputs }, open, judgments !== undefined && !namesGroup);
  const plan =
    known ?? compile(job, { lengths: await findLengths(sources, peeked), isSame: sameColumns(joins, sources) });
  if (candidateRun !== undefined) checkTwoRuns(plan);
  const grades = await openJudgments(plan, open);
  return { plan, read: (scan) => readJoined({ plan, sources, grades, isShard }, scan) };
}
