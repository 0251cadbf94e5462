import { isBytes } from '../arrays.js';
import type { Columns } from '../columns/types.js';
import { Evaluation } from '../engine/evaluation.js';
import { decodeEvaluation, encodeEvaluation, sourceOf } from '../engine/partial-bytes.js';
import { buildReport } from '../engine/report.js';
import { quote, RanksumError } from '../errors.js';
import { checkIsOptions, checkRule, invalidOption, TEXT } from '../options/rules.js';
import type { EvaluateOptions, RunOptions } from '../options/types.js';
import type { Report } from '../results.js';
import { runNow } from '../work.js';

const evaluations = new WeakMap<Evaluator, Evaluation>();

/** The most that one Uint8Array holds on every supported Node. */
const MOST_BYTES = 2 ** 32 - 1;

export function evaluationOf(evaluator: Evaluator): Evaluation {
  const evaluation = evaluations.get(evaluator);
  if (!evaluation) throw invalidOption(`expected an Evaluator, found ${quote(evaluator)}`);
  return evaluation;
}

export function evaluatorOf(evaluation: Evaluation): Evaluator {
  const evaluator = new Evaluator();
  evaluations.set(evaluator, evaluation);
  return evaluator;
}

/** Takes rows in any batches, merges with others in any order, and gives the result of one pass over all of them. */
export class Evaluator {
  constructor(options: EvaluateOptions = {}) {
    evaluations.set(this, new Evaluation(options));
  }

  /** Adds rows. Their arrays are free afterwards. If it throws, nothing has been added. */
  update(columns: Columns): this {
    const evaluation = evaluationOf(this);
    evaluation.run.signal?.throwIfAborted();
    runNow(evaluation.update(columns, false));
    const partial = evaluation.contents?.partial;
    evaluation.run.onProgress?.({ rows: partial ? partial.overall.rows + partial.droppedRows : 0 });
    return this;
  }

  /** Adds the rows of an evaluator with the same options, which stays as it is. */
  merge(other: Evaluator): this {
    runNow(evaluationOf(this).merge(evaluationOf(other)));
    return this;
  }

  /** The report of the rows so far. More may follow. */
  compute(): Report {
    const { partial, context } = evaluationOf(this).open();
    return runNow(buildReport(partial, context, context.settings.include ?? [])).report;
  }

  serialize(): Uint8Array {
    const pieces: Uint8Array[] = [];
    let length = 0;
    for (const piece of encodeEvaluation(evaluationOf(this))) {
      pieces.push(piece);
      length += piece.length;
      if (length > MOST_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'the partial is larger than 4 GiB: use save');
    }
    const bytes = new Uint8Array(length);
    for (const piece of pieces.toReversed()) {
      length -= piece.length;
      bytes.set(piece, length);
    }
    return bytes;
  }

  /** A partial brings its own report options. Any that are given here must be the same. */
  static deserialize(bytes: Uint8Array, options: EvaluateOptions = {}): Evaluator {
    checkIsOptions(options);
    if (!isBytes(bytes)) throw new RanksumError('INVALID_PARTIAL', `expected a Uint8Array, found ${quote(bytes)}`);
    return evaluatorOf(runNow(decodeEvaluation(sourceOf(bytes), options)));
  }

  /** Streams the bytes of `serialize` to a file, which appears whole or not at all. */
  async save(path: string, { signal }: Pick<RunOptions, 'signal'> = {}): Promise<void> {
    checkRule(TEXT, path ?? null, 'the path');
    const evaluation = evaluationOf(this);
    const pieces = encodeEvaluation(evaluation);
    // Pulling the first piece now fixes what is saved, even if rows arrive while it is written.
    const first = pieces.next().value as Uint8Array;
    const all = function* (): Generator<Uint8Array> {
      yield first;
      yield* pieces;
    };
    try {
      await (await import('../node/write-whole.js')).writeWhole(path, all(), signal ?? evaluation.run.signal);
    } finally {
      pieces.return(undefined);
    }
  }

  static async load(path: string, options: EvaluateOptions = {}): Promise<Evaluator> {
    checkRule(TEXT, path ?? null, 'the path');
    checkIsOptions(options);
    return evaluatorOf(await (await import('../node/partial-files.js')).loadEvaluation([path], options));
  }

  /** Frees its rows and its spill files. It cannot be used afterwards. */
  dispose(): void {
    evaluationOf(this).dispose();
  }
}
