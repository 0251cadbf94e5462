import type { Piscina } from 'piscina';
import { fromFailure, printable, RanksumError } from '../../errors.js';
import { dropArenas } from './sort-tasks.js';
import { runTask, type TaskInput, type TaskName, type TaskResult } from './tasks.js';
import type { Reply } from './worker.js';
import { findWorkerFile, type WorkerFile } from './worker-file.js';

/** Workers and their memory go once they have stood idle this long. */
const IDLE_MILLISECONDS = 10_000;
/**
 * Up to this many threads, the calling thread is one of them, which saves starting a worker and compiling its code.
 * With more, it has enough to do in feeding them.
 */
const MOST_THREADS_WITH_CALLER = 4;
/** A worker holds its next task, so that it need not wait for a calling thread that is busy. */
const TASKS_PER_WORKER = 2;

const pools = new Map<number, Pool>();

/** The threads for one thread count. Its workers start on first use, and never keep the process alive while idle. */
export class Pool {
  readonly threads: number;
  readonly #workers: number;
  readonly #piscina: Piscina;
  readonly #idleTimer: NodeJS.Timeout;
  /** Tasks that have no thread yet. Each is started by telling it whether it runs on the calling thread. */
  readonly #waiting: ((isLocal: boolean) => void)[] = [];
  #local = 0;
  #remote = 0;
  #isNew = true;
  #closed: Promise<void> | undefined;
  #stoodIdle = false;

  static isRunning(threads: number): boolean {
    return pools.has(threads);
  }

  /** Gives back the memory of the workers that have no task. */
  static closeIdle(): void {
    for (const pool of pools.values()) pool.#closeIfIdle();
  }

  static of(threads: number): Pool {
    const pool = pools.get(threads) ?? new Pool(threads);
    pools.set(threads, pool);
    return pool;
  }

  private constructor(threads: number) {
    this.threads = threads;
    this.#workers = threads > MOST_THREADS_WITH_CALLER ? threads : threads - 1;
    // Without the file, `threadCount` is 1, and nothing asks for a pool.
    const { path, loadPiscina } = findWorkerFile() as WorkerFile;
    this.#piscina = new (loadPiscina())({
      filename: path,
      // With fewer threads at the start, an abort strands queued tasks.
      minThreads: this.#workers,
      maxThreads: this.#workers,
      concurrentTasksPerWorker: TASKS_PER_WORKER,
      // The parent's flags, such as --eval or --input-type, need not suit a worker.
      execArgv: [],
      recordTiming: false,
    });
    // After an error of the pool itself, its tasks would never settle.
    this.#piscina.on('error', () => this.#close());
    this.#idleTimer = setTimeout(() => this.#closeIfIdle(), IDLE_MILLISECONDS).unref();
  }

  #closeIfIdle(): void {
    if (this.#local + this.#remote > 0) return;
    this.#stoodIdle = true;
    this.#close();
  }

  /** Resolves once every worker has stopped. */
  #close(): Promise<void> {
    if (pools.get(this.threads) === this) pools.delete(this.threads);
    clearTimeout(this.#idleTimer);
    dropArenas();
    this.#closed ??= this.#piscina.destroy();
    return this.#closed;
  }

  /** An idle worker comes first, since the calling thread may have other work, but not while the workers are starting. */
  #nextPlace(): 'local' | 'remote' | undefined {
    const workers = this.#workers;
    if (this.#isNew) return 'local';
    if (this.#remote < workers) return 'remote';
    if (workers === this.threads) return undefined;
    if (this.#local === 0) return 'local';
    // The last task that waits is left for whichever thread is free first.
    return this.#remote < TASKS_PER_WORKER * workers && this.#waiting.length > 1 ? 'remote' : undefined;
  }

  #startWaiting(): void {
    for (let place = this.#nextPlace(); place && this.#waiting.length > 0; place = this.#nextPlace()) {
      this.#isNew = false;
      if (place === 'local') this.#local++;
      else this.#remote++;
      this.#waiting.shift()?.(place === 'local');
    }
  }

  async #runRemotely(name: TaskName, input: unknown, transferList: ArrayBuffer[]): Promise<unknown> {
    let reply: Reply;
    try {
      if (this.#closed) throw new Error('its pool was shut down');
      reply = await this.#piscina.run({ name, input }, { transferList: transferList as never });
    } catch (cause) {
      // The other workers may still be writing to buffers that the caller is about to reuse.
      await this.#close();
      const reason = `a worker thread failed: ${printable(cause instanceof Error ? cause.message : String(cause))}`;
      throw new RanksumError('WORKER_FAILED', reason, {}, { cause });
    }
    if ('failure' in reply) throw fromFailure(reply.failure);
    return reply.result;
  }

  /**
   * Runs a task on any thread, so the task must not change its input. If a worker takes it, `send` first makes the input
   * fit to be sent, and the buffers in `transfer` are given away.
   */
  async run<Name extends TaskName>(
    name: Name,
    input: TaskInput<Name>,
    { transfer = [], send }: { transfer?: ArrayBuffer[]; send?: () => TaskInput<Name> } = {},
  ): Promise<TaskResult<Name>> {
    // A job may hold its pool through a long wait, such as a slow pipe's. New workers then take over.
    if (this.#stoodIdle) return Pool.of(this.threads).run(name, input, { transfer, send });
    const isLocal = await new Promise<boolean>((start) => {
      this.#waiting.push(start);
      this.#startWaiting();
    });
    try {
      return (await (isLocal
        ? runTask(name, input)
        : this.#runRemotely(name, send?.() ?? input, transfer))) as TaskResult<Name>;
    } finally {
      if (isLocal) this.#local--;
      else this.#remote--;
      this.#startWaiting();
      this.#idleTimer.refresh();
    }
  }
}
