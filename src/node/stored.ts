// What the command does with partials beyond the Evaluator's own methods.

import { type Evaluator, evaluationOf, evaluatorOf } from '../api/evaluator.js';
import { encodeEvaluation } from '../engine/partial-bytes.js';
import { requestsOf } from '../engine/spec.js';
import { Supervisor } from '../engine/supervisor.js';
import type { Include, RunOptions } from '../options/types.js';
import type { Report } from '../results.js';
import { loadEvaluation } from './partial-files.js';

export async function mergePartialFiles(paths: readonly string[], options: RunOptions): Promise<Evaluator> {
  return evaluatorOf(await loadEvaluation(paths, options));
}

/** The report, with those parts of `include` added that the partial can serve. */
export async function reportOf(
  evaluator: Evaluator,
  { include = [], ...options }: RunOptions & { include?: readonly Include[] },
): Promise<Report> {
  const evaluation = evaluationOf(evaluator);
  const supervisor = new Supervisor(options, 0);
  const { report } = await supervisor.report(evaluation, {
    include: [...(evaluation.settings.include ?? []), ...include],
  });
  return supervisor.finish(report);
}

export function metricsOf(evaluator: Evaluator): string[] {
  const { settings, contents } = evaluationOf(evaluator);
  return requestsOf(settings, contents?.shape).requests.map(({ label }) => label);
}

export function bytesOf(evaluator: Evaluator): Iterable<Uint8Array> {
  return encodeEvaluation(evaluationOf(evaluator));
}
