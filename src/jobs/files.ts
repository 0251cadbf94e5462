import { checkIsOptions } from '../metrics/option-rules.js';
import type { Report } from '../metrics/results.js';
import type { FileOptions } from '../options.js';
import { Evaluation } from './evaluation.js';
import { type Evaluator, evaluatorOf } from './evaluator.js';
import { fileColumns, scoresOf } from './file-columns.js';
import { type Paths, readFiles } from './read-files.js';
import { Supervisor } from './supervisor.js';

export { compareFiles } from './compare.js';

async function fill(
  paths: Paths,
  given: FileOptions,
  readShare: number,
): Promise<{ evaluation: Evaluation; supervisor: Supervisor }> {
  checkIsOptions(given);
  const { score: _, ...rest } = given;
  const columns = fileColumns(rest, [scoresOf(given)]);
  const evaluation = new Evaluation(columns.options);
  try {
    const supervisor = new Supervisor(evaluation.run, readShare);
    await readFiles(paths, columns, [evaluation], supervisor);
    return { evaluation, supervisor };
  } catch (error) {
    evaluation.dispose();
    throw error;
  }
}

export async function evaluateFiles(paths: Paths, options: FileOptions = {}): Promise<Report> {
  const { evaluation, supervisor } = await fill(paths, options, 0.85);
  try {
    return supervisor.finish((await supervisor.report(evaluation)).report);
  } finally {
    evaluation.dispose();
  }
}

/** Files without rows give a valid, empty partial. */
export async function partialOfFiles(paths: Paths, options: FileOptions): Promise<Evaluator> {
  return evaluatorOf((await fill(paths, options, 1)).evaluation);
}
