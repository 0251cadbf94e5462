// Jobs whose columns come from several inputs. The joined ones are read into memory, and the job's own files pass by them.
import { compile, prepare } from '../../plan/compile.js';
import type { Job } from '../../plan/job.js';
import type { ListLengths } from '../../plan/schema.js';
import { listFiles } from '../io/folders.js';
import type { JobReader, Opener } from '../reader.js';
import { openJudgments } from './judgments.js';
import { checkJoin, checkTwoRuns, withJudgments, withSecondRun } from './options.js';
import { readJoined } from './read.js';
import { type JoinSource, openSources, sameColumns } from './sources.js';

async function findLengths(sources: readonly JoinSource[], peeked: readonly string[]): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for (const { input, columns } of sources) {
    const own = [...columns].filter(([name]) => peeked.includes(name));
    const found = own.length > 0 ? await input.readLengths(own.map(([, column]) => column)) : undefined;
    for (const [name, column] of own) lengths.set(name, found?.get(column) ?? 0);
  }
  return lengths;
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
  return {
    plan,
    read: (evaluation, supervisor) => readJoined({ plan, sources, grades, isShard }, evaluation, supervisor),
  };
}
