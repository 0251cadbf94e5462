import type { Command } from 'commander';
import { addModelFlags, type ModelFlags, modelOptions } from './compare.js';
import { addOptionFlags, FILES, flagsToOptions } from './flags.js';
import { examples } from './help.js';
import { addOutputFlags, deliverResult, otherInputs, splitOutputs } from './reporting.js';

const OF_GATES = ['require', 'requireEach', 'maxUnjudged'];

const EXAMPLES = examples(
  'ranksum explain scored/ --baseline p_live --candidate p_new --unit user --search country,device,app',
  'ranksum explain scored/ --baseline-where day=2026-03-01 --candidate-where day=2026-03-02 \\',
  '  --unit user --search country,device,app,price --html drop.html',
  'ranksum explain scored/ --metric logLoss --search country,device,age --cut age=18,25,65',
);

export function defineExplain(command: Command): void {
  command.summary('find the segments where a metric went wrong');
  command.description('Find the segments where a model is worse than another, than on other rows, or than elsewhere.');
  command.argument('<files...>', FILES);
  addModelFlags(command);
  addOutputFlags(command);
  addOptionFlags(command, (name) => !OF_GATES.includes(name), true);
  command.addHelpText('after', EXAMPLES);
  command.action((paths: string[], given: object) => {
    const [outputs, { baseline, candidate, ...flags }] = splitOutputs(given) as [
      ReturnType<typeof splitOutputs>[0],
      ModelFlags,
    ];
    const options = { ...flagsToOptions(flags), ...modelOptions({ baseline, candidate }) };
    return deliverResult(
      paths,
      outputs,
      async (added, spelling) =>
        (await import('../node/explain.js')).explanationOfFiles(paths, { ...options, ...added }, spelling),
      otherInputs(options),
    );
  });
}
