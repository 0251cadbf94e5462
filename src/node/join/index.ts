// Jobs whose columns come from several inputs. The joined ones are read into memory, and the job's own files pass by them.

import { option, RanksumError } from '../../errors.js';
import { compile } from '../../plan/compile.js';
import { bindInputs } from '../../plan/inputs.js';
import type { Job } from '../../plan/job.js';
import { checkJob } from '../../plan/metrics.js';
import { columnsToPeek, type ListLengths } from '../../plan/schema.js';
import { scan } from '../../run/scan.js';
import { listFiles } from '../io/folders.js';
import { findSkips, type JobReader, type Opener, toReadOptions } from '../reader.js';
import type { FileStep } from '../scan/index.js';
import { checkFileOrder } from './file-order.js';
import { Joins, labelIndexes } from './join.js';
import { Judgments } from './judgments.js';
import { openJudgments } from './open-judgments.js';
import { checkJoin, checkTwoRuns, withJudgments, withSecondRun } from './options.js';
import { type JoinSource, openSources, sameColumns } from './sources.js';

async function findLengths(sources: readonly JoinSource[], peeked: readonly string[]): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for (const { input, columns } of sources) {
    const names = peeked.filter((name) => columns.has(name));
    const found =
      names.length > 0 ? await input.readLengths(names.map((name) => columns.get(name) as string)) : undefined;
    for (const name of names) lengths.set(name, found?.get(columns.get(name) as string) ?? 0);
  }
  return lengths;
}

/** The caller never named the columns of a TREC run, so an error about one says how to name others. */
function withNamingAdvice(error: unknown, given: Job): unknown {
  const isImplied = given.targets[0].models[0].options.group === undefined && given.shared.judgments !== undefined;
  if (!isImplied || !(error instanceof RanksumError) || !['query', 'item'].includes(error.column ?? '')) return error;
  const advice = `; ${option('judgments')} needs ${option('group')} and ${option('item')}, columns that both files have`;
  return new RanksumError('INVALID_OPTION', error.wording + advice, { ...error, option: 'group' });
}

/** With `isShard`, the rows are only some of the job's, and are kept as a partial. */
export async function joinedReader(
  paths: readonly string[],
  given: Job,
  open: Opener,
  isShard: boolean,
): Promise<JobReader> {
  const { judgments: judged, candidateRun } = given.shared;
  const isSecondRun = candidateRun !== undefined;
  const graded = judged === undefined ? given : withJudgments(given);
  const job = isSecondRun ? withSecondRun(graded, candidateRun) : graded;
  checkJoin(paths, job.shared);
  const { join = {}, inOrder, headerless } = job.shared;
  const on = [...new Set([job.shared.on ?? []].flat())];
  // The inputs only have a say in a job with lists to count, or with columns to fill under another of their names.
  const peeked = columnsToPeek(job);
  const known =
    peeked.length > 0 || job.targets.some(({ models }) => models[0].options.fill) ? undefined : compile(job);
  const inputs = known?.inputs ?? bindInputs(job, sameColumns(Object.keys(join)));
  if (!known) checkJob(job);
  // This refuses one file under two names.
  if (isSecondRun) await listFiles([...paths, candidateRun], 'INVALID_OPTION');

  const labels = labelIndexes({ inputs }).flat();
  const options = toReadOptions(job, inputs);
  const { group = '', item = '', rank } = job.targets[0].models[0].options;
  if (judged !== undefined) {
    options.columns = options.columns.filter((_, index) => !labels.includes(index));
    options.ranking = { holds: 'run', group, item, value: rank ?? 'score' };
  }
  const sought = {
    paths,
    join,
    on,
    headerless: headerless === undefined ? undefined : [headerless].flat(),
    labels: judged === undefined ? labels.map((index) => inputs.requests[index].name) : [],
    isUnlabelled: labels.length === 0,
    options,
    isSecondRun,
    // A position or a judgment would be misread if some files went unseen.
    skips: inOrder || judged !== undefined ? undefined : findSkips(inputs),
  };
  const sources = await openSources(sought, open).catch((error) => Promise.reject(withNamingAdvice(error, given)));
  const schema = { lengths: await findLengths(sources, peeked), isSame: sameColumns(Object.keys(join), sources) };
  const plan = known ?? compile(job, schema);
  if (isSecondRun) checkTwoRuns(plan);
  const needsGrades = judged !== undefined && labels.length > 0;
  const file = needsGrades ? await openJudgments(job, plan, options, open) : undefined;
  const judgments = file && new Judgments(plan, file);
  const joins = new Joins(plan, sources, on, file?.labels ?? [], isSecondRun);

  return {
    plan,
    async start({ run, storage }, { pacer }) {
      const loading = { run, pacer, memoryLimit: storage.limit, bytes: 0, needsDigest: isShard };
      const steps = [(await joins.load(loading)) as FileStep];
      await judgments?.load(loading);
      return { files: joins.files, steps: judgments ? [...steps, judgments] : steps };
    },
    async finish(evaluation, { pacer }) {
      const transaction = evaluation.inPlace(plan);
      if (inOrder) checkFileOrder(sources);
      if (!judgments) return joins.finish(transaction.tallies, isShard);
      if (isSecondRun)
        await scan([joins.secondRunOnly()], [judgments], {
          add: (batch) => pacer.run(evaluation.addBatch(plan, batch)),
        });
      else joins.checkWholeLists();
      const notes = isSecondRun ? [] : joins.finish(transaction.tallies, isShard);
      judgments.addUnretrieved(transaction.tallies);
      await pacer.run(transaction.enforce());
      return notes;
    },
  };
}
