import type { Command } from 'commander';
import { SIDE_OPTIONS } from '../options/sides.js';
import { resolveReport } from '../plan/options.js';
import { addOptionFlags, FILES, flagsToOptions } from './flags.js';
import { EXIT_STATUS, examples, metricsHelp } from './help.js';
import { addOutputFlags, deliverFiles, splitOutputs } from './reporting.js';

const EXAMPLES = examples(
  'ranksum eval predictions.csv --label clicked --score p_click',
  "ranksum eval scored/ --by country --unit user --require 'rocAuc.low>=0.7' --html report.html",
  'ranksum eval pets.csv --task multiclass --score p_cat,p_dog --classes cat,dog',
  'ranksum eval run.parquet --task ranking --group query --metrics ndcg@10,mrr',
  'ranksum eval submission.csv --join truth=solution.csv --on id',
  'cat predictions.jsonl | ranksum eval - --format jsonl --json',
);

export function defineEval(command: Command): void {
  command.description("report on one model's predictions");
  command.argument('<files...>', FILES);
  addOutputFlags(command);
  addOptionFlags(command, (name) => !SIDE_OPTIONS.some((side) => side === name));
  command.addHelpText('after', () => [metricsHelp(), EXAMPLES, EXIT_STATUS].join('\n'));
  command.action((paths: string[], given: object) => {
    const [outputs, flags] = splitOutputs(given);
    return deliverFiles(paths, outputs, (added) => resolveReport({ ...flagsToOptions(flags), ...added }, true));
  });
}
