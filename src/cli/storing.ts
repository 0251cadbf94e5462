// What partial and merge share: a job whose result is a stored partial.

import { invalidOption } from '../options/rules.js';
import type { RunOptions } from '../options/types.js';
import type { Evaluation } from '../run/evaluation.js';
import { checkOutput } from './check-output.js';
import { interruptibly } from './interruption.js';
import { withProgress } from './progress.js';
import { writeTo } from './streams.js';

async function store(evaluation: Evaluation, output: string, signal: AbortSignal): Promise<void> {
  const pieces = (await import('../run/stored.js')).encodeEvaluation(evaluation);
  if (output !== '-')
    return (await import('../node/write-whole.js')).writeWhole(output, pieces, signal, evaluation.fileMode);
  for (const piece of pieces) {
    signal.throwIfAborted();
    await writeTo(process.stdout, piece);
  }
}

/** `job` is given the options that the process adds, and a function that writes its evaluation out. */
export async function deliverPartial(
  inputs: readonly string[],
  output: string,
  job: (run: RunOptions, store: (evaluation: Evaluation) => Promise<void>) => Promise<void>,
): Promise<void> {
  if (output !== '-') checkOutput('--output', output, inputs);
  else if (process.stdout.isTTY)
    throw invalidOption('a partial is binary: give --output a file, or pipe standard output');
  await interruptibly((signal) =>
    withProgress(process.stderr, (onProgress) =>
      job({ signal, onProgress }, (evaluation) => store(evaluation, output, signal)),
    ),
  );
}
