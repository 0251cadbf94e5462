// Scans files into an evaluation.

import { option, RanksumError } from '../../errors.js';
import { drawsFolds, ORDERLESS_ROWS } from '../../partial/row-folds.js';
import { joinLabels, type Tally } from '../../partial/tally.js';
import type { Plan } from '../../plan/plan.js';
import type { Evaluation } from '../../run/evaluation.js';
import { batchRules, keepsRows } from '../../run/rows/batches.js';
import type { Supervisor } from '../../run/supervisor.js';
import { type FileSink, type FileStep, type OpenFiles, scanFiles } from './index.js';
import { splitsAhead } from './schedule.js';
import { firstRowOfSplit, type TallyJob } from './tallies.js';

/** How many times its size a file's rows may take in memory. Plain text spends several bytes on each value already. */
function mostGrowth(file: string): number {
  return /\.(csv|tsv|jsonl?|ndjson)$/i.test(file) ? 4 : 16;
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

function evaluationSink(
  plan: Plan,
  evaluation: Evaluation,
  { pacer }: Supervisor,
  totalBytes: number | undefined,
): FileSink<Tally[]> {
  const { run, storage } = evaluation;
  const mostBytes = storage.limit / (2 * splitsAhead(run));
  const rules = { ...batchRules(plan, plan.inputs, evaluation.storage.limit), memoryLimit: 2 * mostBytes };
  let firstRows: number[] = [];
  // The first rows' folds depend on the equal rows before them, which only this thread knows.
  let orderlessRows = rules.recipes.some(drawsFolds) ? ORDERLESS_ROWS : 0;
  return {
    startSplit(number) {
      if (orderlessRows <= 0) evaluation.endCensus();
      firstRows = rules.recipes.map((_, at) => firstRowOfSplit(number) - evaluation.weighedRows(at));
    },
    add(batch) {
      orderlessRows -= batch.rows;
      return pacer.run(evaluation.addBatch(plan, batch, firstRows));
    },
    mostTaskBytes: ({ file }) => mostBytes / mostGrowth(file),
    remote({ file }) {
      if (storage.isCrowded) return undefined;
      // Shared memory is slow to be collected, so it is only for rows that are never going to spill.
      const shared = totalBytes !== undefined && mostGrowth(file) * totalBytes < storage.limit;
      const data: TallyJob = { rules: { ...rules, shared }, mostBytes };
      return { name: 'tallies', data };
    },
    // A worker did not know the labels of earlier splits.
    accepts(added) {
      if (orderlessRows > 0) return false;
      try {
        for (const [at, known] of added.length > 0 ? evaluation.tallies.entries() : [])
          joinLabels(known.labels, added[at].labels, rules.recipes[at]);
        return true;
      } catch {
        return false;
      }
    },
    merge: (added) => added.length > 0 && pacer.run(evaluation.add(added, plan)),
  };
}

export function scanInto(
  evaluation: Evaluation,
  supervisor: Supervisor,
  plan: Plan,
  files: OpenFiles,
  steps?: readonly FileStep[],
): Promise<void> {
  checkConditions(plan, evaluation.storage.limit);
  const sink = evaluationSink(plan, evaluation, supervisor, files.totalBytes);
  const onSplit = (share: number | undefined): Promise<void> => {
    supervisor.read(evaluation.rowsRead, share);
    return supervisor.pacer.pause();
  };
  const lendsNumbers = !steps?.length && !plan.targets.some(({ recipe }) => keepsRows(recipe));
  return scanFiles({
    files: { ...files, options: { ...files.options, lendsNumbers } },
    steps,
    sink,
    run: evaluation.run,
    onSplit,
  });
}
