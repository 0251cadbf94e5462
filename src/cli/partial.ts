import type { Command } from 'commander';
import { invalidOption } from '../options/rules.js';
import { comparesRuns } from '../options/runs.js';
import { comparesSides } from '../options/sides.js';
import type { AllOptions } from '../options/types.js';
import { type JobOptions, resolvePlan, resolveReport } from '../plan/options.js';
import { addModelFlags, type ModelFlags, resolveFlags } from './compare.js';
import { addOptionFlags, FILES, flagsToOptions, singleFlag } from './flags.js';
import { examples, metricsHelp } from './help.js';
import { otherInputs } from './reporting.js';
import { deliverPartial } from './storing.js';

const EXAMPLES = examples(
  'ranksum partial monday.parquet --by country --output monday.part',
  'ranksum partial monday.parquet --baseline p_live --candidate p_new --unit user --output monday.part',
  'ranksum partial monday.parquet --plan plan.json --output monday.part',
  'ranksum partial - --format arrow --mode sketch --output - < shard.arrows > shard.part',
);

interface PartialFlags extends ModelFlags {
  output: string;
  plan?: string;
}

async function chooseJob(
  given: string[],
  { plan: file, ...flags }: Omit<PartialFlags, 'output'>,
): Promise<{ paths: string[]; resolveJob: (added: AllOptions) => JobOptions }> {
  if (file !== undefined) {
    const { choosePaths, loadPlan } = await import('./plan-file.js');
    const plan = loadPlan(file, flagsToOptions(flags));
    return { paths: choosePaths(given, plan), resolveJob: (added) => resolvePlan({ ...plan, ...added }, true) };
  }
  const hasRuns = comparesRuns(flags as AllOptions);
  if (given.length === 0 && !hasRuns) throw invalidOption("missing required argument 'files'");
  if (flags.baseline || flags.candidate || hasRuns || comparesSides(flagsToOptions(flags)))
    return { paths: given, resolveJob: (added) => resolveFlags(flags, added) };
  return { paths: given, resolveJob: (added) => resolveReport({ ...flagsToOptions(flags), ...added }, true) };
}

export function definePartial(command: Command): void {
  command.description('reduce one shard of predictions to a partial, for merge');
  command.argument('[files...]', FILES);
  command.addOption(
    singleFlag('--output <file>', 'where to write the partial; - for standard output').makeOptionMandatory(),
  );
  command.addOption(
    singleFlag('--plan <file>', 'keep what this plan needs').conflicts(['baseline', 'candidate', 'score', 'predicted']),
  );
  addModelFlags(command);
  addOptionFlags(command, () => true);
  command.addHelpText('after', () => [metricsHelp(), EXAMPLES].join('\n'));
  command.action(async (given: string[], { output, ...flags }: PartialFlags) => {
    const { paths, resolveJob } = await chooseJob(given, flags);
    const inputs = [...paths, ...otherInputs(resolveJob({}).shared), ...(flags.plan === undefined ? [] : [flags.plan])];
    return deliverPartial(inputs, output, async (run, store) => {
      const { withFiles } = await import('../node/files.js');
      await withFiles(paths, resolveJob(run), store, true);
    });
  });
}
