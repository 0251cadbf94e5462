import type { Command } from 'commander';
import { checkOptions, withEffect } from '../options/settings.js';
import { OPTION_ROWS } from '../options/table.js';
import type { AllOptions, Include } from '../options/types.js';
import { settingsOfTarget } from '../plan/job.js';
import type { Evaluation } from '../run/evaluation.js';
import { ALL_EFFECTS, addOptionFlags, flagsToOptions, singleFlag } from './flags.js';
import { EXIT_STATUS, examples } from './help.js';
import { addOutputFlags, deliverResult, OUTPUT_FLAGS, splitOutputs } from './reporting.js';
import { deliverPartial } from './storing.js';

const EXAMPLES = examples(
  "ranksum merge monday.part tuesday.part --require 'rocAuc>=0.7'",
  'ranksum merge days/ --metrics ks,recallAtFpr@0.01',
  'ranksum merge days/*.part --output week.part',
);

/** The options that a stored partial can be asked anew. */
const QUESTIONS = [...OPTION_ROWS]
  .filter(([name, { effect }]) => effect === 'question' || name === 'intervals')
  .map(([name]) => name);

async function withMerged<Value>(
  paths: string[],
  run: AllOptions,
  use: (evaluation: Evaluation) => Promise<Value>,
): Promise<Value> {
  const { loadEvaluation, partialsIn } = await import('../node/partial-files.js');
  const evaluation = await loadEvaluation(await partialsIn(paths), withEffect(run, 'run'));
  try {
    return await use(evaluation);
  } finally {
    evaluation.dispose();
  }
}

/** The questions with more parts, beside those that the partials were made with. */
function withParts(evaluation: Evaluation, questions: AllOptions, parts: readonly Include[]): AllOptions {
  if (parts.length === 0 || !evaluation.plan) return questions;
  const stored = evaluation.job.targets.map((target) => settingsOfTarget(target).include ?? []);
  const ofAll = stored[0].filter((part) => stored.every((own) => own.includes(part)));
  return {
    ...questions,
    include: [...ofAll, ...parts],
    includeIfPossible: [...stored.flat(), ...(questions.includeIfPossible ?? [])],
  };
}

export function defineMerge(command: Command): void {
  command.description('merge partials into their result, or into one partial');
  command.argument('<partials...>', 'files written by partial or by merge --output, or folders of them');
  const output = singleFlag('--output <file>', 'write one partial in place of the result; - for standard output');
  command.addOption(output.conflicts([...OUTPUT_FLAGS, ...QUESTIONS]));
  addOutputFlags(command);
  addOptionFlags(command, (name, { effect }) => effect === 'run' || QUESTIONS.includes(name));
  command.addHelpText('after', [EXAMPLES, EXIT_STATUS].join('\n'));
  command.action((paths: string[], { output: file, ...given }: { output?: string }) => {
    const [outputs, flags] = splitOutputs(given);
    const { include = [], ...options } = flagsToOptions(flags);
    checkOptions({ ...options, include }, ALL_EFFECTS);
    if (file !== undefined)
      return deliverPartial(paths, file, (run, store) => withMerged(paths, { ...options, ...run }, store));
    const asked = [...include];
    return deliverResult(paths, { ...outputs, asked: () => asked }, (added, spelling) =>
      withMerged(paths, { ...options, ...added }, async (evaluation) => {
        const { Supervisor } = await import('../run/supervisor.js');
        asked.push(...evaluation.job.targets.flatMap((target) => settingsOfTarget(target).include ?? []));
        const questions = withEffect({ ...options, ...added }, 'state', 'question');
        return new Supervisor(evaluation, 0).result(spelling, withParts(evaluation, questions, include));
      }),
    );
  });
}
