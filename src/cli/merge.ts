import { type Command, Option } from 'commander';
import { quote, RanksumError } from '../errors.js';
import type { ReportOptions, RunOptions } from '../options/types.js';
import type { Report } from '../results.js';
import { addFlags, INCLUDE_FLAG, RUN_FLAGS } from './flags.js';
import type { Gate } from './gates.js';
import { EXIT_STATUS, examples } from './help.js';
import { addOutputFlags, deliverReport, type OutputFlags } from './reporting.js';
import { deliverPartial } from './storing.js';

const EXAMPLES = examples(
  "ranksum merge monday.part tuesday.part --require 'rocAuc>=0.7'",
  'ranksum merge days/*.part --output week.part',
);

type MergeOptions = RunOptions & Pick<ReportOptions, 'include'>;

async function mergedReport(paths: string[], gates: Gate[], { include, ...run }: MergeOptions): Promise<Report> {
  const { mergePartialFiles, metricsOf, reportOf } = await import('../node/stored.js');
  const evaluator = await mergePartialFiles(paths, run);
  try {
    const held = metricsOf(evaluator);
    const stray = gates.find(({ metric }) => !held.includes(metric));
    if (stray) {
      const advice = `they hold ${held.join(', ')}. Name it in --metrics when making them`;
      throw new RanksumError(
        'INVALID_OPTION',
        `the partials lack ${quote(stray.metric)}, which a gate needs: ${advice}`,
      );
    }
    return await reportOf(evaluator, { include, ...run });
  } finally {
    evaluator.dispose();
  }
}

export function defineMerge(command: Command): void {
  command.description('merge partials into a report, or into one partial');
  command.argument('<partials...>', 'files written by partial or by merge --output');
  const outputHelp = 'write one partial in place of the report; - for standard output';
  command.addOption(new Option('--output <file>', outputHelp).conflicts(['json', 'html', 'require', 'include']));
  addOutputFlags(command);
  addFlags(command, 'Output:', { include: INCLUDE_FLAG });
  addFlags(command, 'Resources:', RUN_FLAGS);
  command.addHelpText('after', [EXAMPLES, EXIT_STATUS].join('\n'));
  command.action((paths: string[], { output, ...flags }: MergeOptions & OutputFlags & { output?: string }) => {
    if (output === undefined) {
      return deliverReport(paths, flags, (options) => mergedReport(paths, flags.require ?? [], options));
    }
    return deliverPartial(paths, output, async (run) => {
      const { mergePartialFiles } = await import('../node/stored.js');
      return mergePartialFiles(paths, { ...flags, ...run });
    });
  });
}
