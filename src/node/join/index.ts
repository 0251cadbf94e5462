// Jobs whose columns come from several inputs. The joined ones are read into memory, and the job's own files pass by them.
import type { Draft } from '../../engine/draft.js';
import { addBatch } from '../../engine/named-input.js';
import { scan } from '../../engine/scan.js';
import { columnsToPeek, type ListLengths, wire } from '../../engine/wiring.js';
import { option, RanksumError } from '../../errors.js';
import { type Opener, type Reader, readOptionsOf, skipsOf } from '../reader.js';
import type { FileStep } from '../scan/index.js';
import { Joins, labelIndexes } from './join.js';
import { Judgments } from './judgments.js';
import { checkJoin, checkTwoRuns, withJudgments, withSecondRun } from './options.js';
import { openSources, type Source, sameColumns } from './sources.js';

async function findLengths(sources: readonly Source[], peeked: readonly string[]): Promise<ListLengths> {
  const lengths = new Map<string, number>();
  for (const { input, columns } of sources) {
    const names = peeked.filter((name) => columns.has(name));
    const found =
      names.length > 0 ? await input.lengthsOf(names.map((name) => columns.get(name) as string)) : undefined;
    for (const name of names) lengths.set(name, found?.get(columns.get(name) as string) ?? 0);
  }
  return lengths;
}

/** The caller never named the columns of a TREC run, so an error about one says how to name others. */
function withNamingAdvice(error: unknown, given: Draft): unknown {
  const isImplied = given.targets[0].heads[0].options.group === undefined && given.shared.judgments !== undefined;
  if (!isImplied || !(error instanceof RanksumError) || !['query', 'item'].includes(error.column ?? '')) return error;
  const advice = `; ${option('judgments')} needs ${option('group')} and ${option('item')}, columns that both files have`;
  return new RanksumError('INVALID_OPTION', error.wording + advice, { ...error, option: 'group' });
}

/** With `isShard`, the rows are only some of the job's, and are kept as a partial. */
export async function joinedReader(
  paths: readonly string[],
  given: Draft,
  open: Opener,
  isShard: boolean,
): Promise<Reader> {
  const { judgments: judged, candidateRun } = given.shared;
  const isSecondRun = candidateRun !== undefined;
  const graded = judged === undefined ? given : withJudgments(given);
  const draft = isSecondRun ? withSecondRun(graded, candidateRun) : graded;
  checkJoin(paths, draft.shared);
  const { join = {}, inOrder, headerless } = draft.shared;
  const on = [...new Set([draft.shared.on ?? []].flat())];
  const first = wire(draft, undefined, sameColumns(Object.keys(join)));
  if (isSecondRun) checkTwoRuns(first);

  const labels = labelIndexes(first).flat();
  const options = readOptionsOf(draft, first.wiring);
  const { group = '', item = '', rank } = draft.targets[0].heads[0].options;
  if (judged !== undefined) {
    options.columns = options.columns.filter((_, index) => !labels.includes(index));
    options.ranking = { holds: 'run', group, item, value: rank ?? 'score' };
  }
  const sought = {
    paths,
    join,
    on,
    headerless: headerless === undefined ? undefined : [headerless].flat(),
    labels: judged === undefined ? labels.map((index) => first.wiring.requests[index].name) : [],
    isUnlabelled: labels.length === 0,
    options,
    isSecondRun,
    // A position or a judgment would be misread if some files went unseen.
    skips: inOrder || judged !== undefined ? undefined : skipsOf(first.wiring),
  };
  const sources = await openSources(sought, open).catch((error) => Promise.reject(withNamingAdvice(error, given)));
  const wired = wire(draft, await findLengths(sources, columnsToPeek(draft)), sameColumns(Object.keys(join), sources));
  const judgments = judged === undefined ? undefined : await Judgments.open(judged, draft, wired, options, open);
  const joins = new Joins(wired, sources, on, judgments?.indexes ?? [], isSecondRun);

  return {
    wired,
    async start({ run, storage }, { pacer }) {
      const loading = { run, pacer, memoryLimit: storage.limit, bytes: 0, needsDigest: isShard };
      const steps = [(await joins.load(loading)) as FileStep];
      await judgments?.load(loading);
      return { files: joins.files, steps: judgments ? [...steps, judgments] : steps };
    },
    async finish(evaluation, { pacer }) {
      const stage = evaluation.inPlace(wired.layout);
      if (!judgments) return joins.finish(stage.tallies, isShard);
      if (isSecondRun)
        await scan([joins.secondRunOnly()], [judgments], {
          add: (batch) => pacer.run(addBatch(evaluation, wired, batch)),
        });
      else joins.checkWholeLists();
      const notes = isSecondRun ? [] : joins.finish(stage.tallies, isShard);
      judgments.addUnretrieved(stage.tallies);
      await pacer.run(stage.enforce());
      return notes;
    },
  };
}
