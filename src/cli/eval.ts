import type { Command } from 'commander';
import { addFileFlags, type FileFlags, fileOptionsOf, MODEL_FLAGS } from './flags.js';
import { EXIT_STATUS, examples, metricsHelp } from './help.js';
import { addOutputFlags, deliverReport, type OutputFlags, withGatedMetrics } from './reporting.js';

const EXAMPLES = examples(
  'ranksum eval predictions.csv --label clicked --score p_click',
  "ranksum eval scored/ --by country --require 'rocAuc>=0.7' --html report.html",
  'ranksum eval pets.csv --task multiclass --score p_cat,p_dog --classes cat,dog',
  'ranksum eval run.parquet --task ranking --group query --metrics ndcg@10,mrr',
  'cat predictions.jsonl | ranksum eval - --format jsonl --json',
);

export function defineEval(command: Command): void {
  command.description("report on one model's predictions");
  addOutputFlags(command);
  addFileFlags(command, MODEL_FLAGS);
  command.addHelpText('after', () => [metricsHelp(), EXAMPLES, EXIT_STATUS].join('\n'));
  command.action((paths: string[], flags: FileFlags & OutputFlags) =>
    deliverReport(paths, { ...flags, metrics: withGatedMetrics(flags) }, async (options) => {
      const { evaluateFiles } = await import('../node/files.js');
      return evaluateFiles(paths, fileOptionsOf(options));
    }),
  );
}
