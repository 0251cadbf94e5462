import { paysToSort, startPool } from '../node/pool/threads.js';
import type { Include, RunOptions } from '../options/types.js';
import { histogramCount } from '../partial/needs.js';
import type { Report } from '../results.js';
import type { Query } from '../sweep/sweep.js';
import { Pacer } from '../work.js';
import type { Evaluation } from './evaluation.js';
import type { ReadContext, Reading } from './reading.js';
import { buildReport } from './report.js';

/** Runs an asynchronous job: lets an abort through, tells of progress, and uses the pool where it pays. */
export class Supervisor {
  readonly pacer: Pacer;
  readonly #options: RunOptions;
  /** The share of the job that reading is guessed to be. */
  readonly #readShare: number;
  #rows = 0;
  #fraction = 0;

  constructor(options: RunOptions, readShare: number) {
    options.signal?.throwIfAborted();
    this.pacer = new Pacer(options.signal);
    this.#options = options;
    this.#readShare = readShare;
  }

  #tell(fraction: number | undefined): void {
    if (fraction !== undefined) this.#fraction = Math.max(this.#fraction, Math.min(1, fraction));
    this.#options.onProgress?.(
      fraction === undefined ? { rows: this.#rows } : { rows: this.#rows, fraction: this.#fraction },
    );
  }

  /** `share` is how much of the input has been read, if its size is known. */
  read(rows: number, share?: number): void {
    this.#rows = rows;
    this.#tell(share === undefined ? undefined : share * this.#readShare);
  }

  /** Builds a report, as one of `reports` that end the job. */
  async report(
    evaluation: Evaluation,
    {
      include = evaluation.settings.include ?? [],
      extra,
      reports = 1,
    }: { include?: readonly Include[]; extra?: Query[]; reports?: number } = {},
  ): Promise<{ report: Report; reading: Reading }> {
    const { partial, context } = evaluation.open();
    const { needs } = context;
    this.#rows = partial.overall.rows + partial.droppedRows;
    // A sort handles each row twice, and so does the reading of groups.
    const passes = 2 * reports * (histogramCount(needs) + Number(needs.groups)) * (1 + needs.crosses.length);
    const onRows = (rows: number): void => {
      if (rows === 0) return;
      const step = ((1 - this.#readShare) * rows) / (passes * this.#rows);
      this.#tell(Math.min(0.99, Math.max(this.#fraction, this.#readShare) + step));
    };
    const delegate: ReadContext['delegate'] = (chunks, questions) => {
      if (!paysToSort(chunks, questions.queries.length > 0, this.#options)) return undefined;
      return Promise.all([startPool(this.#options), import('../node/pool/sweep.js')]).then(([pool, { sweepOnPool }]) =>
        sweepOnPool(pool, chunks, questions, { signal: this.#options.signal, onRows }),
      );
    };
    return this.pacer.run(buildReport(partial, { ...context, delegate }, include, extra), onRows);
  }

  finish<Result>(result: Result): Result {
    this.#options.signal?.throwIfAborted();
    this.#tell(1);
    return result;
  }
}
