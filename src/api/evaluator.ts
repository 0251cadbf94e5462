import { isBytes } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { checkOptions, REPORT_EFFECTS, withEffect } from '../options/settings.js';
import type { ComparedModels, PlanOptions, ReportOptions, RunOptions, TableOptions } from '../options/types.js';
import { joinBytes, toByteSource } from '../partial/format/frames.js';
import { type Platform, PORTABLE } from '../read/platform.js';
import type { Evaluation } from '../run/evaluation.js';
import { decodeEvaluation, encodeEvaluation } from '../run/stored.js';
import { runNow } from '../work.js';
import { Intake } from './tables/intake.js';
import { resolveInMemory } from './tables/jobs.js';
import type { Table } from './tables/source.js';
import type { Asking, Computed } from './types.js';

/** The most that one Uint8Array holds on every supported Node. */
const MOST_BYTES = 2 ** 32 - 1;

/** Keys that no subclass of a user's can clash with. */
export const PLATFORM = Symbol('platform');
export const EVALUATION = Symbol('evaluation');
const INTAKE = Symbol('intake');

/** The options of `evaluate`, `compare` or `check`. */
export type EvaluatorOptions<Name extends string = string> =
  Asking<TableOptions, Name> | Asking<TableOptions & ComparedModels, Name> | PlanOptions;

/** Takes rows in any batches, merges with others in any order, and gives the result of one pass over all of them. */
export class Evaluator<Name extends string = string, const Options = TableOptions> {
  /** @internal */
  static readonly [PLATFORM]: Platform = PORTABLE;
  /** @internal */
  [INTAKE]: Intake;

  /** It takes the options of `evaluate`, those of `compare`, or a plan. */
  constructor(options?: Options & EvaluatorOptions<Name>) {
    this[INTAKE] = Intake.create(resolveInMemory(options === undefined ? {} : options), new.target[PLATFORM]);
  }

  /** @internal Throws for what only all its rows together can show. */
  get [EVALUATION](): Evaluation {
    this[INTAKE].flush();
    this[INTAKE].reader.checkWhole();
    return this[INTAKE].evaluation;
  }

  /** Adds plain columns or a table. Their arrays are free afterwards. If it throws, nothing has been added. */
  update(table: Table): this {
    this[INTAKE].update(table);
    return this;
  }

  /** Adds the rows of an evaluator that keeps the same state, and has none of these rows. That one stays as it is. */
  merge(other: Evaluator<string, unknown>, options: Pick<RunOptions, 'ignoreColumnNames'> = {}): this {
    if (!other?.[EVALUATION]) throw invalidOption(`expected an Evaluator, found ${quote(other)}`);
    checkOptions(options, ['run']);
    this[INTAKE].flush();
    runNow(this[INTAKE].evaluation.merge(other[EVALUATION], options.ignoreColumnNames));
    return this;
  }

  /** The result of the rows so far. More may follow. `questions` may ask for anything that the state can serve. */
  compute<Asked extends string, const Questions = unknown>(
    questions?: Questions & Asking<ReportOptions, Asked>,
  ): Computed<Options, Questions> {
    return runNow(this[EVALUATION].result({ questions })) as Computed<Options, Questions>;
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

  /** A partial brings its own options. Any that are given here replace them, and must need the same state. */
  static deserialize(bytes: Uint8Array, options: TableOptions = {}): Evaluator {
    return restore(new Evaluator(), bytes, options);
  }

  /** Frees its rows and its spill files. It cannot be used afterwards. */
  dispose(): void {
    this[INTAKE].dispose();
  }
}

export function checkRestoring(options: TableOptions): void {
  checkOptions(options, [...REPORT_EFFECTS, 'run', 'naming']);
}

/** Gives a new evaluator a stored partial's evaluation. */
export function resume<Own extends Evaluator>(evaluator: Own, evaluation: Evaluation, options: TableOptions): Own {
  evaluator[INTAKE] = Intake.resume(evaluation, withEffect(options, 'naming'));
  return evaluator;
}

export function restore<Own extends Evaluator>(evaluator: Own, bytes: Uint8Array, options: TableOptions): Own {
  checkRestoring(options);
  if (!isBytes(bytes)) throw new RanksumError('INVALID_PARTIAL', `expected a Uint8Array, found ${quote(bytes)}`);
  const { platform } = evaluator[EVALUATION];
  return resume(evaluator, runNow(decodeEvaluation(toByteSource(bytes), options, platform)), options);
}
