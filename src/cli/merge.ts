import { loadEvaluation, partialsIn } from '../node/store/partials.js';
import { checkOptions, withEffect } from '../options/settings.js';
import type { AllOptions, Include } from '../options/types.js';
import type { Evaluation } from '../run/evaluation.js';
import { Supervisor } from '../run/supervisor.js';
import { deliverPartial, deliverResult } from './deliver.js';
import { isQuestion, OUTPUT_FLAGS } from './flags.js';
import { type Call, refuseBeside } from './parse.js';

async function withMerged<Value>(paths: string[], run: AllOptions, use: (merged: Evaluation) => Promise<Value>) {
  const evaluation = await loadEvaluation(await partialsIn(paths), withEffect(run, 'run'));
  try {
    return await use(evaluation);
  } finally {
    evaluation.dispose();
  }
}

/** The questions with more parts, beside those that each target was `stored` with. */
function withParts(questions: AllOptions, parts: readonly Include[], stored: (readonly Include[])[]): AllOptions {
  const ofAll = stored[0].filter((part) => stored.every((own) => own.includes(part)));
  return {
    ...questions,
    include: [...ofAll, ...parts],
    includeIfPossible: [...stored.flat(), ...(questions.includeIfPossible ?? [])],
  };
}

export function merge(call: Call): Promise<number> {
  refuseBeside(call, 'output', (name) => name in OUTPUT_FLAGS || isQuestion(name));
  checkOptions(call.options, ['state', 'question', 'run']);
  const { paths, own } = call;
  const { include = [], ...options } = call.options;
  if (own.output !== undefined)
    return deliverPartial(paths, own.output, (run, store) => withMerged(paths, { ...options, ...run }, store));
  const asked = [...include];
  return deliverResult({ inputs: paths, asked: () => asked }, own, (added, spelling) =>
    withMerged(paths, { ...options, ...added }, (evaluation) => {
      const stored = evaluation.job.targets.map((target) => target.models[0].settings.include ?? []);
      asked.push(...stored.flat());
      const questions = withEffect({ ...options, ...added }, 'state', 'question');
      const addsParts = include.length > 0 && evaluation.plan;
      return new Supervisor(evaluation, 0).result(
        spelling,
        addsParts ? withParts(questions, include, stored) : questions,
      );
    }),
  );
}
