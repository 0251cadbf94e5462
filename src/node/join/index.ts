// Jobs whose columns come from several inputs. The joined ones are read into memory, and the job's own files pass by them.
import type { Batch } from '../../columns/batch.js';
import type { Vector } from '../../columns/vector.js';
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
import { type JoinPlan, type Matches, prepareJoins } from './look-up.js';
import { checkJoin, withJudgments } from './options.js';
import { checkTwoRuns, shapeSecondRun, takeSecondRunOnly, withSecondRun } from './runs.js';
import {
  allLabels,
  findAnswered,
  findLengths,
  type JoinSource,
  keyRequests,
  openSources,
  sameColumns,
  shapeJoin,
} from './sources.js';
import { checkFileOrder, checkUnmatched, checkWholeLists } from './unmatched.js';

/** A worker is sent the JavaScript values of a table with every task, so a table with more stays on this thread. */
const MOST_SENT_VALUES = 2 ** 14;

function isSendable({ store, flaws }: Vector): boolean {
  return (store.kind === 'objects' ? store.length : 0) + (flaws?.list.length ?? 0) <= MOST_SENT_VALUES;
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
  function record({ partners, seen }: Matches): void {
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
      if (isMerged) result.matches.forEach(record);
      return isMerged;
    },
  };
}

/** The job's own files are the first source. */
async function readJoined(scan: Scan, sources: JoinSource[], grades: JoinShape | undefined): Promise<void> {
  const { plan, evaluation, supervisor, isShard } = scan;
  const hasTwoRuns = plan.shared.candidateRun !== undefined;
  const own = findAnswered(plan, sources[0]);
  const loading = { ...scan, takenBytes: 0 };
  const tables: JoinedTable[] = [];
  for (const source of sources.slice(1)) {
    const shape = hasTwoRuns ? shapeSecondRun(plan, source, own) : shapeJoin(plan, source);
    tables.push(await JoinedTable.load(shape, loading));
  }
  const judgments = grades && (await loadJudgments(grades, plan, loading));

  const read = own.slice();
  for (const [at, key] of keyRequests(plan).entries()) read[plan.inputs.requests.length + at] = key;
  const steps = openSteps(plan, Object.keys(read).map(Number), tables, judgments);
  const files = sources[0].input.files(Object.values(read));
  await scanInto(scan, files, (sink) => withSteps(sink, steps));

  const tallies = evaluation.open(plan);
  if (plan.shared.inOrder) checkFileOrder(sources);
  if (hasTwoRuns) {
    const rest = takeSecondRunOnly(tables.pop() as JoinedTable, own);
    const { apply } = openSteps(plan, [...plan.inputs.requests.keys()], [], judgments);
    if (rest.rows > 0) await supervisor.pacer.run(evaluation.addBatch({ plan, batch: apply(rest) }));
  }
  if (judgments) for (const table of tables) checkWholeLists(table, plan);
  const shardTallies = isShard ? tallies : undefined;
  const notes = tables.flatMap((table) => checkUnmatched(table, sources[0], plan, shardTallies));
  for (const [target, missed] of judgments?.unretrieved.entries() ?? []) missed.addTo(tallies[target]);
  if (judgments) await supervisor.pacer.run(evaluation.enforce(plan));
  for (const tally of tallies) addNotes(tally.notes, notes);
}

export async function joinedReader(paths: string[], given: Job, open: Opener): Promise<JobReader> {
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
  return { plan, read: (scan) => readJoined(scan, sources, grades) };
}
