import type { Command } from 'commander';
import { addFileFlags, type FileFlags, fileOptionsOf, scoreColumns } from './flags.js';
import { EXIT_STATUS, examples, metricsHelp } from './help.js';
import { addOutputFlags, deliverReport, type OutputFlags, withGatedMetrics } from './reporting.js';
import { addColumns } from './values.js';

const EXAMPLES = examples(
  'ranksum compare scored.parquet --baseline p_live --candidate p_new',
  'ranksum compare scored/ --baseline p_live --candidate p_new \\',
  "  --require 'rocAuc>=-0.001' --require 'logLoss<=0' --html comparison.html",
);

interface CompareFlags extends FileFlags, OutputFlags {
  baseline: string[];
  candidate: string[];
}

export function defineCompare(command: Command): void {
  command.summary('set two models side by side, with the paired DeLong test');
  command.description('Set two models side by side on the same rows. A gate is on candidate - baseline.');
  command.requiredOption('--baseline <columns>', 'the scores of the model to beat', addColumns);
  command.requiredOption('--candidate <columns>', 'the scores of the new model', addColumns);
  addOutputFlags(command);
  addFileFlags(command, {});
  command.addHelpText('after', () => [metricsHelp(), EXAMPLES, EXIT_STATUS].join('\n'));
  command.action((paths: string[], { baseline, candidate, ...flags }: CompareFlags) =>
    deliverReport(paths, { ...flags, metrics: withGatedMetrics(flags) }, async (options) => {
      const { compareFiles } = await import('../node/files.js');
      const models = { baseline: scoreColumns(baseline), candidate: scoreColumns(candidate) };
      return compareFiles(paths, { ...fileOptionsOf(options), ...models });
    }),
  );
}
