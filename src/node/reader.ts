// What reads a job's files, with or without others that are joined to them.

import { flawAt, MISSING } from '../columns/flaws.js';
import { parseValue } from '../columns/parse/index.js';
import { folded } from '../columns/paths.js';
import { rowNumbers } from '../columns/vector.js';
import { compile, prepare } from '../plan/compile.js';
import type { Job } from '../plan/job.js';
import type { Inputs, Plan } from '../plan/plan.js';
import type { Note } from '../results.js';
import type { Evaluation } from '../run/evaluation.js';
import type { Supervisor } from '../run/supervisor.js';
import type { ReadOptions } from './io/index.js';
import type { Skips } from './io/plan.js';
import { scanInto } from './scan/evaluation.js';
import type { OpenInput } from './scan/input.js';

export interface JobReader {
  plan: Plan;
  /** Adds the rows to an evaluation. Gives what it has to say about them. */
  read(evaluation: Evaluation, supervisor: Supervisor): Promise<Note[]>;
}

/** Opens an input, which is closed when the job ends. */
export type Opener = (paths: readonly string[], options: ReadOptions, skips?: Skips) => Promise<OpenInput>;

export function toReadOptions({ shared, targets }: Job, { requests, keepMissing }: Inputs): ReadOptions {
  const { format, delimiter, header = true, quote, encoding, memoryLimit } = shared;
  const hasZone = targets.some(({ models }) => models[0].options.timeZone !== undefined);
  return { columns: requests, format, delimiter, header, quote, encoding, memoryLimit, keepMissing, hasZone };
}

/** Whether a file's folders fail a condition of every target. */
export function findSkips({ targets, requests }: Inputs): Skips | undefined {
  if (targets.some(({ where }) => where.length === 0)) return undefined;
  return (folders) =>
    targets.every(({ where, fill }) =>
      where.some((condition) => {
        const request = requests[condition.column];
        const [, value] = [...folders].find(([name]) => folded(name) === folded(request.name)) ?? [];
        if (value === undefined) return false;
        const met = parseValue(value, request);
        const flaw = flawAt(met.flaws, 0);
        if (flaw) return flaw.level === MISSING && !fill.some(([index]) => index === condition.column);
        return rowNumbers(met)[0] === 0;
      }),
    );
}

export async function plainReader(paths: readonly string[], job: Job, open: Opener): Promise<JobReader> {
  // Mistakes in the options show before the input is opened, which may wait for a pipe.
  const { inputs, peeked, plan: known } = prepare(job);
  // No statistics tell of a missing value that is filled and may then meet a condition, or of how many rows one counts as.
  const filters = inputs.targets.map(({ where, fill, trials, exploded }) =>
    where.flatMap(({ column }) =>
      (trials ?? exploded) !== undefined || fill.some(([filled]) => filled === column) ? [] : column,
    ),
  );
  const options = toReadOptions(job, inputs);
  if (filters.every(({ length }) => length > 0)) options.filters = filters;
  const input = await open(paths, options, findSkips(inputs));
  const plan = known ?? compile(job, { lengths: await input.readLengths(peeked) });
  const files = input.files(plan.inputs.requests);
  return { plan, read: (evaluation, supervisor) => scanInto(evaluation, supervisor, plan, files).then(() => []) };
}
