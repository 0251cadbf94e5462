import { type Command, Option } from 'commander';
import { invalidOption } from '../options/rules.js';
import { comparesRuns, withRunColumns } from '../options/runs.js';
import { comparesSides } from '../options/sides.js';
import type { AllOptions, ComparedModels } from '../options/types.js';
import { type JobOptions, resolveComparison } from '../plan/options.js';
import { addOptionFlags, FILES, flagsToOptions, listFlag, oneOrMore } from './flags.js';
import { EXIT_STATUS, examples, metricsHelp } from './help.js';
import { addOutputFlags, deliverFiles, splitOutputs } from './reporting.js';
import { addColumns } from './values.js';

const EXAMPLES = examples(
  'ranksum compare scored.parquet --baseline p_live --candidate p_new',
  'ranksum compare scored/ --baseline p_live --candidate p_new --unit user --by country \\',
  "  --require 'rocAuc.low>0' --require-each 'rocAuc.high>=0' --html comparison.html",
  'ranksum compare live.csv --join new=new.csv --on id --baseline score --candidate new.score',
  'ranksum compare logs/ --score p --baseline-where day=2026-03-01 --candidate-where day=2026-03-02',
  'ranksum compare --baseline-run bm25.run --candidate-run dense.run --judgments qrels.txt',
);

export interface ModelFlags {
  baseline?: string[];
  candidate?: string[];
}

export function addModelFlags(command: Command): void {
  const flags = [
    listFlag('--baseline <columns>', 'the scores of the model to beat', addColumns),
    listFlag('--candidate <columns>', 'the scores of the new model', addColumns),
    new Option('--as-labels', 'both hold predicted labels, not scores'),
  ];
  for (const flag of flags) command.addOption(flag.helpGroup('Models:'));
}

export function modelOptions({ baseline, candidate }: ModelFlags): Partial<ComparedModels> {
  return { baseline: baseline && oneOrMore(baseline), candidate: candidate && oneOrMore(candidate) };
}

export function resolveFlags({ baseline, candidate, ...flags }: ModelFlags, added: AllOptions): JobOptions {
  const options = withRunColumns({ ...flagsToOptions(flags), ...modelOptions({ baseline, candidate }), ...added });
  const lacking = (['baseline', 'candidate'] as const).find((side) => options[side] === undefined);
  if (lacking && !comparesSides(options)) throw invalidOption(`required option '--${lacking} <columns>' not specified`);
  return resolveComparison(options, true);
}

export function defineCompare(command: Command): void {
  command.summary('set two models or two sets of rows side by side, and gate their difference');
  command.description(
    'Set two models side by side on the same rows, or one model on two sets of rows. A gate is on candidate - baseline.',
  );
  command.argument('[files...]', FILES);
  addModelFlags(command);
  addOutputFlags(command);
  addOptionFlags(command, () => true);
  command.addHelpText('after', () => [metricsHelp(), EXAMPLES, EXIT_STATUS].join('\n'));
  command.action((paths: string[], given: object) => {
    const [outputs, flags] = splitOutputs(given);
    if (paths.length === 0 && !comparesRuns(flags)) throw invalidOption("missing required argument 'files'");
    return deliverFiles(paths, outputs, (added) => resolveFlags(flags, added));
  });
}
