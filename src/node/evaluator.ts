import { Evaluator as CoreEvaluator, checkRestoring, EVALUATION, PLATFORM, restore, resume } from '../api/evaluator.js';
import { checkRule, TEXT } from '../options/rules.js';
import type { RunOptions, TableOptions } from '../options/types.js';
import type { Platform } from '../read/platform.js';
import { encodeEvaluation } from '../run/stored.js';
import { NODE } from './platform.js';

function* prepend<Item>(first: Item, rest: Iterable<Item>): Generator<Item> {
  yield first;
  yield* rest;
}

/** Takes rows in any batches, merges with others in any order, and gives the result of one pass over all of them. */
export class Evaluator<Name extends string = string, const Options = TableOptions> extends CoreEvaluator<
  Name,
  Options
> {
  /** @internal */
  static override readonly [PLATFORM]: Platform = NODE;

  /** A partial brings its own options. Any that are given here replace them, and must need the same state. */
  static override deserialize(bytes: Uint8Array, options: TableOptions = {}): Evaluator {
    return restore(new Evaluator(), bytes, options);
  }

  /** Streams the bytes of `serialize` to a file, which appears whole or not at all. */
  async save(path: string, { signal }: Pick<RunOptions, 'signal'> = {}): Promise<void> {
    checkRule(TEXT, path ?? null, undefined, 'the path');
    const evaluation = this[EVALUATION];
    const pieces = encodeEvaluation(evaluation);
    // Pulling the first piece now fixes what is saved, even if rows arrive while it is written.
    const first = pieces.next().value as Uint8Array;
    try {
      const { writeWhole } = await import('./store/write-whole.js');
      await writeWhole(path, prepend(first, pieces), signal ?? evaluation.run.signal, evaluation.fileMode);
    } finally {
      pieces.return(undefined);
    }
  }

  /** Like `deserialize`, streamed from a file. */
  static async load(path: string, options: TableOptions = {}): Promise<Evaluator> {
    checkRule(TEXT, path ?? null, undefined, 'the path');
    checkRestoring(options);
    const { loadEvaluation } = await import('./store/partials.js');
    return resume(new Evaluator(), await loadEvaluation([path], options), options);
  }
}
