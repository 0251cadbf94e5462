// Scans files into an evaluation.
import { option, RanksumError } from '../../errors.js';
import { drawsFolds, ORDERLESS_ROWS } from '../../partial/row-folds.js';
import { joinLabels } from '../../partial/tally.js';
import { listRecipes, type Plan } from '../../plan/plan.js';
import type { Evaluation } from '../../run/evaluation.js';
import { keepsRows } from '../../run/rows/sizes.js';
import type { Supervisor } from '../../run/supervisor.js';
import type { Split } from '../io/index.js';
import { type FileSink, scanFiles } from './index.js';
import type { OpenFiles } from './input.js';
import { splitsAhead } from './schedule.js';
import type { Scanned } from './split.js';
import { firstRowOfSplit, type Tallied } from './tallies.js';

export interface Scan {
  plan: Plan;
  evaluation: Evaluation;
  supervisor: Supervisor;
  /** Whether the rows are only some of the job's, and will be stored as a partial. */
  isShard: boolean;
}

/** A job whose inputs are open, and the function that adds their rows to an evaluation. */
export interface JobReader {
  plan: Plan;
  read(scan: Scan): Promise<void>;
}

/** How many times its size a file's rows may take in memory. Plain text spends several bytes on each value already. */
function mostGrowth(file: string): number {
  return /\.(csv|tsv|jsonl?|ndjson)$/i.test(file) ? 4 : 16;
}

/** About how much of a split's bytes are of the columns that the job reads. */
function shareRead({ part, bytes }: Split): number {
  return 'decodedBytes' in part && part.decodedBytes < bytes ? part.decodedBytes / bytes : 1;
}

/** A reader holds a column for each condition, however few rows meet it. A job may always have this many. */
const [CONDITION_BYTES, FEW_CONDITIONS] = [2 ** 20, 200];

function checkConditions({ inputs }: Plan, limit: number): void {
  const count = inputs.requests.filter(({ role }) => role === 'condition').length;
  if (count <= Math.max(FEW_CONDITIONS, limit / 2 / CONDITION_BYTES)) return;
  const remedy = `for a result for each value of a column use ${option('by')}, or raise ${option('memoryLimit')} to ${2 * count} MB`;
  const reason = `${count} different conditions are too many for the memory limit: ${remedy}`;
  throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
}

function tallySink({ plan, evaluation, supervisor: { pacer } }: Scan, totalBytes = Infinity): FileSink<Tallied> {
  const { run, storage } = evaluation;
  const recipes = listRecipes(plan);
  const memoryLimit = storage.limit / splitsAhead(run);
  let firstRows: number[] = [];
  // The first rows' folds depend on the equal rows before them, which only this thread knows.
  let orderlessRows = recipes.some(drawsFolds) ? ORDERLESS_ROWS : 0;
  return {
    keepsNumbers: recipes.some(keepsRows),
    startSplit(number) {
      if (orderlessRows <= 0) evaluation.endCensus();
      firstRows = recipes.map((_, at) => firstRowOfSplit(number) - evaluation.weighedRows(at));
    },
    add(batch) {
      orderlessRows -= batch.rows;
      return pacer.run(evaluation.addBatch({ plan, batch, firstRows }));
    },
    mostTaskBytes: ({ file }) => memoryLimit / 2 / mostGrowth(file),
    delegate(pool, task) {
      if (storage.isCrowded) return undefined;
      // Shared memory is slow to be collected, so it is only for rows that are never going to spill.
      const shared = mostGrowth(task.splits[0].file) * shareRead(task.splits[0]) * totalBytes < storage.limit;
      return pool.run('read', { ...task, rules: { inputs: plan.inputs, recipes, memoryLimit, shared } });
    },
    async merge({ tallies }) {
      // A worker did not know the labels of earlier splits.
      try {
        for (const [at, known] of tallies.length > 0 ? evaluation.tallies.entries() : [])
          joinLabels(known.labels, tallies[at].labels, recipes[at]);
      } catch {
        return false;
      }
      if (orderlessRows > 0) return false;
      if (tallies.length > 0) await pacer.run(evaluation.add(tallies, plan));
      return true;
    },
  };
}

/** `withJoins` puts the steps of a job's joins before the sink. */
export function scanInto(
  scan: Scan,
  files: OpenFiles,
  withJoins?: (sink: FileSink<Tallied>) => FileSink<Scanned>,
): Promise<void> {
  const { plan, evaluation, supervisor } = scan;
  checkConditions(plan, evaluation.storage.limit);
  const sink = tallySink(scan, files.totalBytes);
  return scanFiles<Scanned>(files, withJoins?.(sink) ?? sink, evaluation.run, (share) => {
    supervisor.read(evaluation.rowsRead, share);
    return supervisor.pacer.pause();
  });
}
