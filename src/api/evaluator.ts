import { isBytes } from '../arrays.js';
import type { GivenColumns } from '../columns/types.js';
import type { Evaluation } from '../engine/evaluation.js';
import { type Platform, PORTABLE } from '../engine/platform.js';
import { resultOf } from '../engine/result.js';
import { decodeEvaluation, encodeEvaluation } from '../engine/stored.js';
import { quote, RanksumError } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { checkOptions, REPORT_EFFECTS } from '../options/settings.js';
import type { EvaluateOptions, ReportOptions, RunOptions } from '../options/types.js';
import { joinBytes, sourceOf } from '../partial/format/frames.js';
import type { Report } from '../results.js';
import { runNow } from '../work.js';
import { columnsFor, evaluationOf } from './evaluate.js';
import type { WithMetrics } from './types.js';

/** The most that one Uint8Array holds on every supported Node. */
const MOST_BYTES = 2 ** 32 - 1;

/** Keys that no subclass of a user's can clash with. */
export const PLATFORM = Symbol('platform');
export const EVALUATION = Symbol('evaluation');

/** Takes rows in any batches, merges with others in any order, and gives the result of one pass over all of them. */
export class Evaluator<Name extends string = string> {
  /** @internal */
  static readonly [PLATFORM]: Platform = PORTABLE;
  /** @internal */
  [EVALUATION]: Evaluation;

  constructor(options: WithMetrics<EvaluateOptions, Name> = {}) {
    this[EVALUATION] = evaluationOf(options, new.target[PLATFORM]);
  }

  /** Adds rows. Their arrays are free afterwards. If it throws, nothing has been added. */
  update(columns: GivenColumns): this {
    const evaluation = this[EVALUATION];
    const { signal, onProgress } = evaluation.run;
    signal?.throwIfAborted();
    runNow(
      evaluation.update(columnsFor(evaluation, columns), false, () => onProgress?.({ rows: evaluation.rowsRead })),
    );
    return this;
  }

  /** Adds the rows of an evaluator that keeps the same state, and has none of these rows. That one stays as it is. */
  merge(other: Evaluator, options: Pick<RunOptions, 'ignoreColumnNames'> = {}): this {
    if (!other?.[EVALUATION]) throw invalidOption(`expected an Evaluator, found ${quote(other)}`);
    checkOptions(options, ['run']);
    runNow(this[EVALUATION].merge(other[EVALUATION], options.ignoreColumnNames));
    return this;
  }

  /** The report of the rows so far. More may follow. `questions` may ask for anything that the state can serve. */
  compute<Asked extends string>(questions?: WithMetrics<ReportOptions, Asked>): Report {
    const targets = runNow(this[EVALUATION].read({ onRows: () => {} }, questions));
    return runNow(resultOf(targets)) as Report;
  }

  serialize(): Uint8Array {
    const pieces: Uint8Array[] = [];
    let length = 0;
    for (const piece of encodeEvaluation(this[EVALUATION])) {
      pieces.push(piece);
      length += piece.length;
      if (length > MOST_BYTES) throw new RanksumError('LIMIT_EXCEEDED', 'the partial is larger than 4 GiB: use save');
    }
    return joinBytes(pieces);
  }

  /** A partial brings its own report options. Any that are given here replace them, and must need the same state. */
  static deserialize(bytes: Uint8Array, options: EvaluateOptions = {}): Evaluator {
    return restore(new Evaluator(), bytes, options);
  }

  /** Frees its rows and its spill files. It cannot be used afterwards. */
  dispose(): void {
    this[EVALUATION].dispose();
  }
}

/** Gives a new evaluator the contents of a stored partial. */
export function restore<Own extends Evaluator>(evaluator: Own, bytes: Uint8Array, options: EvaluateOptions): Own {
  checkOptions(options, [...REPORT_EFFECTS, 'run']);
  if (!isBytes(bytes)) throw new RanksumError('INVALID_PARTIAL', `expected a Uint8Array, found ${quote(bytes)}`);
  evaluator[EVALUATION] = runNow(decodeEvaluation(sourceOf(bytes), options, evaluator[EVALUATION].platform));
  return evaluator;
}
