// What partial and merge share: a job whose result is a stored partial.
import { RanksumError } from '../errors.js';
import type { Evaluator } from '../index.js';
import type { RunOptions } from '../options/types.js';
import { checkOutput } from './check-output.js';
import { interruptibly } from './interruption.js';
import { withProgress } from './progress.js';
import { writeTo } from './streams.js';

export async function deliverPartial(
  inputs: readonly string[],
  output: string,
  job: (run: RunOptions) => Promise<Evaluator>,
): Promise<void> {
  if (output !== '-') checkOutput('--output', output, inputs);
  else if (process.stdout.isTTY) {
    throw new RanksumError('INVALID_OPTION', 'a partial is binary: give --output a file, or pipe standard output');
  }
  await interruptibly(async (signal) => {
    const evaluator = await withProgress(process.stderr, (onProgress) => job({ signal, onProgress }));
    try {
      if (output !== '-') return await evaluator.save(output, { signal });
      const { bytesOf } = await import('../node/stored.js');
      for (const chunk of bytesOf(evaluator)) {
        signal.throwIfAborted();
        await writeTo(process.stdout, chunk);
      }
    } finally {
      evaluator.dispose();
    }
  });
}
