import type { Spelling } from '../errors.js';
import type { ReportOptions } from '../options/types.js';
import type { TargetPlan } from '../plan/plan.js';
import { Pacer } from '../work.js';
import type { Evaluation } from './evaluation.js';
import type { JobResult } from './result/result.js';

/** Each state that is not a model's sums handles each row about twice, for all rows and for each cross. */
function countPasses({ recipe: { states, crosses }, models }: TargetPlan): number {
  return 2 * (states.length - models.length) * (1 + crosses.length) * (models[0].settings.classes?.length ?? 1);
}

/** Runs an asynchronous job: lets an abort through, tells of progress, and gives it the platform's workers. */
export class Supervisor {
  readonly pacer: Pacer;
  readonly #evaluation: Evaluation;
  /** The share of the job that reading its input is guessed to be. */
  readonly #readShare: number;
  #rows = 0;
  #fraction = 0;

  constructor(evaluation: Evaluation, readShare: number) {
    evaluation.run.signal?.throwIfAborted();
    this.pacer = new Pacer(evaluation.run.signal, evaluation.storage.collect);
    this.#evaluation = evaluation;
    this.#readShare = readShare;
  }

  #tell(fraction: number | undefined): void {
    if (fraction !== undefined) this.#fraction = Math.max(this.#fraction, Math.min(1, fraction));
    this.#evaluation.run.onProgress?.(
      fraction === undefined ? { rows: this.#rows } : { rows: this.#rows, fraction: this.#fraction },
    );
  }

  /** `share` is how much of the input has been read, if its size is known. */
  read(rows: number, share?: number): void {
    this.#rows = rows;
    this.#tell(share === undefined ? undefined : share * this.#readShare);
  }

  /** The job's result, from the rows that it has by now. */
  async result(spelling?: Spelling, questions?: ReportOptions): Promise<JobResult> {
    const evaluation = this.#evaluation;
    this.#rows = Math.max(this.#rows, evaluation.rowsRead);
    const passes = (evaluation.plan?.targets ?? []).reduce((sum, target) => sum + countPasses(target), 0);
    const onRows = (rows: number): void => {
      if (rows === 0) return;
      const step = ((1 - this.#readShare) * rows) / (Math.max(1, passes) * this.#rows);
      this.#tell(Math.min(0.99, Math.max(this.#fraction, this.#readShare) + step));
    };
    const workers = evaluation.platform.workers(evaluation.run);
    const result = await this.pacer.run(evaluation.result({ workers, onRows, questions, spelling }), onRows);
    evaluation.run.signal?.throwIfAborted();
    this.#tell(1);
    return result;
  }
}
