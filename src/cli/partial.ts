import type { Command } from 'commander';
import { addFileFlags, type FileFlags, fileOptionsOf, MODEL_FLAGS } from './flags.js';
import { examples, metricsHelp } from './help.js';
import { deliverPartial } from './storing.js';

const EXAMPLES = examples(
  'ranksum partial monday.parquet --by country --output monday.part',
  'ranksum partial - --format arrow --mode sketch --output - < shard.arrows > shard.part',
);

export function definePartial(command: Command): void {
  command.description('reduce one shard of predictions to a partial, for merge');
  command.requiredOption('--output <file>', 'where to write the partial; - for standard output');
  addFileFlags(command, MODEL_FLAGS);
  command.addHelpText('after', () => [metricsHelp(), EXAMPLES].join('\n'));
  command.action((paths: string[], { output, ...flags }: FileFlags & { output: string }) =>
    deliverPartial(paths, output, async (run) => {
      const { partialOfFiles } = await import('../node/files.js');
      return partialOfFiles(paths, { ...fileOptionsOf(flags), ...run });
    }),
  );
}
