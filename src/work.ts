/**
 * A long computation, written once for synchronous and asynchronous callers. It yields the rows it has just
 * handled wherever it may be paused or stopped or, if it was given the pool, a promise to wait for.
 */
export type Work<Result = void> = Generator<number | Promise<unknown>, Result, unknown>;

export function runNow<Result>(work: Work<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

export function* waitFor<Result>(promise: Promise<Result>): Work<Result> {
  return (yield promise) as Result;
}

const TURN_MILLISECONDS = 25;

/** Runs work in turns, so that timers, signals and an abort get through. */
export class Pacer {
  readonly #signal: AbortSignal | undefined;
  readonly #betweenTurns: (() => void) | undefined;
  #turnStart = performance.now();

  constructor(signal: AbortSignal | undefined, betweenTurns?: () => void) {
    this.#signal = signal;
    this.#betweenTurns = betweenTurns;
  }

  async pause(): Promise<void> {
    if (performance.now() - this.#turnStart > TURN_MILLISECONDS) {
      this.#betweenTurns?.();
      // Only Node has setImmediate, which does not wait for a timer's millisecond.
      await new Promise<void>((resolve) => (globalThis.setImmediate ?? setTimeout)(resolve));
      this.#turnStart = performance.now();
    }
    this.#signal?.throwIfAborted();
  }

  async run<Result>(work: Work<Result>, onRows?: (rows: number) => void): Promise<Result> {
    let step = work.next();
    while (!step.done) {
      let answer: unknown;
      try {
        if (typeof step.value === 'number') onRows?.(step.value);
        else answer = await step.value;
        await this.pause();
      } catch (error) {
        // The work's own `finally` blocks release what it holds.
        step = work.throw(error);
        continue;
      }
      step = work.next(answer);
    }
    return step.value;
  }
}
