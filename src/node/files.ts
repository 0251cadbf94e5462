// Jobs on files.
import type { NamedBatch } from '../engine/batches.js';
import { type Draft, withDraft } from '../engine/draft.js';
import { Evaluation } from '../engine/evaluation.js';
import { lengthRequests, lengthsOf } from '../engine/named-input.js';
import type { Result } from '../engine/result.js';
import { Supervisor } from '../engine/supervisor.js';
import { columnsToPeek, type Wiring, wire } from '../engine/wiring.js';
import { option, quote, RanksumError, relocate, type Spelling } from '../errors.js';
import { abortable, until } from '../in-order.js';
import { checkRule, invalidOption, NAMES } from '../options/rules.js';
import { emptyTally } from '../partial/tally.js';
import { planSplits, type ReadOptions, readSplit, type Seam, type Split } from './io/index.js';
import { NODE } from './platform.js';
import { readFiles } from './read-files.js';

export type Paths = string | readonly string[];

/** The share of the time that reading takes, for the progress bar. */
const READ_SHARE = 0.8;

function readOptionsOf({ shared }: Draft, { requests, keepMissing }: Wiring): ReadOptions {
  const { format, delimiter, header = true, quote, encoding, memoryLimit } = shared;
  return { columns: requests, format, delimiter, header, quote, encoding, memoryLimit, keepMissing };
}

/** The rows of several files are stacked, which is not what one name for both models in two files can mean. */
function checkTwoModels({ form, targets: [{ heads }] }: Draft, paths: readonly string[]): void {
  if (form !== 'comparison' || paths.length < 2 || heads[0].name !== heads[1].name) return;
  const cause = `both models are the column ${quote(heads[0].name)}, and the files' rows are stacked, not paired`;
  const remedy = `give one file, and the other with ${option('join', 'other=FILE')} and ${option('on')} or ${option('inOrder')}`;
  throw invalidOption(`${cause}: ${remedy}; its column is then other.${heads[0].name?.slice(0, 60)}`, 'candidate');
}

/** The batches of the first splits, up to one with rows. They are added to `taken`, since a pipe is read only once. */
async function* firstBatches(
  splits: AsyncIterator<Split>,
  options: ReadOptions,
  taken: Split[],
): AsyncGenerator<NamedBatch> {
  let after: Seam | undefined;
  for (let rows = 0; rows === 0; ) {
    const { done, value: split } = await splits.next();
    if (done) return;
    taken.push(split);
    const batches = readSplit({ ...split, after }, options);
    try {
      for (let next = await batches.next(); ; next = await batches.next()) {
        if (next.done) {
          after = next.value;
          break;
        }
        rows += next.value.rows;
        yield next.value;
      }
    } finally {
      await batches.return(undefined);
    }
  }
}

/** Reads files into an evaluation, and lends it to `use`. */
export async function withFiles<Value>(
  paths: Paths,
  draft: Draft,
  use: (evaluation: Evaluation, supervisor: Supervisor) => Promise<Value>,
  readShare = READ_SHARE,
): Promise<Value> {
  checkRule(NAMES, paths ?? null, undefined, 'the paths');
  const names = [paths].flat();
  checkTwoModels(draft, names);
  let wired = wire(draft);
  const { signal } = draft.shared;
  const plan = await abortable(planSplits(names, readOptionsOf(draft, wired.wiring)), signal);
  const rest = until(plan.splits, signal);
  const taken: Split[] = [];
  async function* splits(): AsyncIterable<Split> {
    yield* taken.splice(0);
    yield* rest;
  }
  let evaluation: Evaluation | undefined;
  try {
    const peeked = columnsToPeek(draft);
    if (peeked.length > 0) {
      const { requests } = wired.wiring;
      const columns = requests.map((request) =>
        request.listLength && peeked.includes(request.name) ? lengthRequests([request.name])[0] : request,
      );
      const indexes = peeked.map((name) => columns.findIndex((request) => request.lengthOnly && request.name === name));
      const options = { ...readOptionsOf(draft, wired.wiring), columns };
      async function* lengths(): AsyncGenerator<NamedBatch> {
        for await (const batch of firstBatches(rest, options, taken))
          yield { ...batch, columns: indexes.map((index) => batch.columns[index]) };
      }
      wired = wire(draft, await lengthsOf(peeked, lengths()));
    }
    evaluation = new Evaluation(wired.job, draft.shared, NODE);
    const supervisor = new Supervisor(evaluation, readShare);
    await readFiles(
      { splits: splits(), totalBytes: plan.totalBytes, options: readOptionsOf(draft, wired.wiring) },
      wired,
      evaluation,
      supervisor,
    );
    if (plan.notes.length > 0) {
      const tallies = wired.layout.agendas.map(({ recipe }) => ({
        ...emptyTally(recipe),
        notes: structuredClone(plan.notes),
      }));
      await supervisor.pacer.run(evaluation.add(tallies, wired.layout));
    }
    return await use(evaluation, supervisor);
  } catch (error) {
    const isOneEmptyFile = error instanceof RanksumError && error.code === 'EMPTY_INPUT' && names.length === 1;
    throw isOneEmptyFile ? relocate(error, { file: names[0] === '-' ? 'stdin' : names[0] }) : withDraft(error, draft);
  } finally {
    evaluation?.dispose();
    await rest.return(undefined);
  }
}

export function resultOfFiles(paths: Paths, draft: Draft, spelling?: Spelling): Promise<Result> {
  return withFiles(paths, draft, (_, supervisor) => supervisor.result(spelling));
}
