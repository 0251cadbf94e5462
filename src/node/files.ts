import { type Evaluator, evaluatorOf } from '../api/evaluator.js';
import { Evaluation } from '../engine/evaluation.js';
import { Supervisor } from '../engine/supervisor.js';
import { checkIsOptions } from '../options/rules.js';
import type { FileOptions } from '../options/types.js';
import type { Report } from '../results.js';
import { scoresOf } from './file-columns.js';
import { type OpenFiles, type Paths, withFiles } from './open-files.js';
import { readFiles } from './read-files.js';

export { compareFiles } from './compare.js';

/** The share of the time that reading takes, for the progress bar. */
const READ_SHARE = 0.85;

function withOneModel<Result>(
  paths: Paths,
  given: FileOptions,
  use: (files: OpenFiles) => Promise<Result>,
): Promise<Result> {
  checkIsOptions(given);
  const { score: _, ...rest } = given;
  return withFiles(paths, rest, [scoresOf(given)], use);
}

export function evaluateFiles(paths: Paths, options: FileOptions = {}): Promise<Report> {
  return withOneModel(paths, options, async (files) => {
    const evaluation = new Evaluation(files.options);
    try {
      const supervisor = new Supervisor(evaluation.run, READ_SHARE);
      await readFiles(files, [evaluation], supervisor);
      return supervisor.finish((await supervisor.report(evaluation)).report);
    } finally {
      evaluation.dispose();
    }
  });
}

/** Files without rows give a valid, empty partial. */
export function partialOfFiles(paths: Paths, options: FileOptions): Promise<Evaluator> {
  return withOneModel(paths, options, async (files) => {
    const evaluation = new Evaluation(files.options);
    try {
      await readFiles(files, [evaluation], new Supervisor(evaluation.run, 1));
      return evaluatorOf(evaluation);
    } catch (error) {
      evaluation.dispose();
      throw error;
    }
  });
}
