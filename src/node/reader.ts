// What reads a job's files, with or without others that are joined to them.

import { flawAt, MISSING } from '../columns/flaws.js';
import { parseValue } from '../columns/parse/index.js';
import { folded } from '../columns/paths.js';
import { rowNumbers } from '../columns/vector.js';
import { type CompiledPlan, compile } from '../plan/compile.js';
import type { Inputs } from '../plan/inputs.js';
import type { JobOptions } from '../plan/options.js';
import { columnsToPeek } from '../plan/schema.js';
import type { Note } from '../results.js';
import type { Evaluation } from '../run/evaluation.js';
import type { Supervisor } from '../run/supervisor.js';
import type { ReadOptions } from './io/index.js';
import type { Skips } from './io/plan.js';
import type { OpenInput } from './open-input.js';
import type { FileStep, OpenFiles } from './scan/index.js';

export interface JobReader {
  plan: CompiledPlan;
  /** Reads any joined inputs. Gives the job's own files, and the steps that make their batches those of the inputs. */
  start(evaluation: Evaluation, supervisor: Supervisor): Promise<{ files: OpenFiles; steps: FileStep[] }>;
  /** Is called when all rows have been added. Gives what it has to say about them. */
  finish?(evaluation: Evaluation, supervisor: Supervisor): Promise<Note[]>;
}

/** Opens an input, which is closed when the job ends. */
export type Opener = (paths: readonly string[], options: ReadOptions, skips?: Skips) => Promise<OpenInput>;

export function toReadOptions({ shared, targets }: JobOptions, { requests, keepMissing }: Inputs): ReadOptions {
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

export async function plainReader(paths: readonly string[], jobOptions: JobOptions, open: Opener): Promise<JobReader> {
  let plan = compile(jobOptions);
  // No statistics tell of a missing value that is filled and may then meet a condition, or of how many rows one counts as.
  const filters = plan.inputs.targets.map(({ where, fill, trials, exploded }) =>
    where.flatMap(({ column }) =>
      (trials ?? exploded) !== undefined || fill.some(([filled]) => filled === column) ? [] : column,
    ),
  );
  const options = toReadOptions(jobOptions, plan.inputs);
  if (filters.every(({ length }) => length > 0)) options.filters = filters;
  const input = await open(paths, options, findSkips(plan.inputs));
  const peeked = columnsToPeek(jobOptions);
  if (peeked.length > 0) plan = compile(jobOptions, { lengths: await input.lengthsOf(peeked) });
  return { plan, start: async () => ({ files: input.files(plan.inputs.requests), steps: [] }) };
}
