import type { Command } from 'commander';
import { resolvePlan } from '../plan/options.js';
import { addOptionFlags, FILES, flagsToOptions } from './flags.js';
import { EXIT_STATUS, examples } from './help.js';
import { addOutputFlags, deliverFiles, splitOutputs } from './reporting.js';

const EXAMPLES = examples(
  'ranksum check plan.json',
  'ranksum check plan.json scored/2026-01-31/ --markdown verdict.md',
);

export function defineCheck(command: Command): void {
  command.summary('run a plan: every model on every target, in one pass');
  command.description(
    "Run a plan: every model on every target, in one pass. A flag replaces the plan's top-level key, but a gate is added.",
  );
  command.argument('<plan>', 'a JSON file of targets, their models and their gates');
  command.argument('[files...]', `in place of the plan's: ${FILES}`);
  addOutputFlags(command);
  addOptionFlags(command, (name) => name !== 'score' && name !== 'predicted');
  command.addHelpText('after', [EXAMPLES, EXIT_STATUS].join('\n'));
  command.action(async (file: string, paths: string[], given: object) => {
    const { choosePaths, loadPlan } = await import('./plan-file.js');
    const [outputs, flags] = splitOutputs(given);
    const plan = loadPlan(file, flagsToOptions(flags));
    const asked = (target = '') => plan.targets[target].include ?? plan.include;
    return deliverFiles(
      choosePaths(paths, plan),
      { ...outputs, asked },
      (added) => resolvePlan({ ...plan, ...added }, true),
      [file],
    );
  });
}
