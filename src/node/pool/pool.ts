import type { Piscina } from 'piscina';
import { fromFailure, printable, RanksumError } from '../../errors.js';
import type { Reply, Tasks } from './worker.js';
import { findWorkerFile, type WorkerFile } from './worker-file.js';

/** Workers and their memory go once they have stood idle this long. */
const IDLE_MILLISECONDS = 10_000;

const pools = new Map<number, Pool>();

/** The workers for one thread count. They start on first use, and never keep the process alive while idle. */
export class Pool {
  readonly threads: number;
  readonly #piscina: Piscina;
  readonly #idleTimer: NodeJS.Timeout;
  #running = 0;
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
    // Without the file, `threadCount` is 1, and nothing asks for a pool.
    const { path, loadPiscina } = findWorkerFile() as WorkerFile;
    this.#piscina = new (loadPiscina())({
      filename: path,
      // With fewer threads at the start, an abort strands queued tasks.
      minThreads: threads,
      maxThreads: threads,
      // The parent's flags, such as --eval or --input-type, need not suit a worker.
      execArgv: [],
      recordTiming: false,
    });
    // After an error of the pool itself, its tasks would never settle.
    this.#piscina.on('error', () => this.#close());
    this.#idleTimer = setTimeout(() => this.#closeIfIdle(), IDLE_MILLISECONDS).unref();
  }

  #closeIfIdle(): void {
    if (this.#running > 0) return;
    this.#stoodIdle = true;
    this.#close();
  }

  /** Resolves once every worker has stopped. */
  #close(): Promise<void> {
    if (pools.get(this.threads) === this) pools.delete(this.threads);
    clearTimeout(this.#idleTimer);
    this.#closed ??= this.#piscina.destroy();
    return this.#closed;
  }

  async run<Name extends keyof Tasks>(
    name: Name,
    input: Parameters<Tasks[Name]>[0],
    transferList: ArrayBuffer[] = [],
  ): Promise<Awaited<ReturnType<Tasks[Name]>>> {
    // A job may hold its pool through a long wait, such as a slow pipe's. New workers then take over.
    if (this.#stoodIdle) return Pool.of(this.threads).run(name, input, transferList);
    let reply: Reply<Awaited<ReturnType<Tasks[Name]>>>;
    this.#running++;
    try {
      if (this.#closed) throw new Error('its pool was shut down');
      reply = await this.#piscina.run({ name, input }, { transferList: transferList as never });
    } catch (cause) {
      // The other workers may still be writing to buffers that the caller is about to reuse.
      await this.#close();
      const reason = `a worker thread failed: ${printable(cause instanceof Error ? cause.message : String(cause))}`;
      throw new RanksumError('WORKER_FAILED', reason, {}, { cause });
    } finally {
      this.#running--;
      this.#idleTimer.refresh();
    }
    if ('failure' in reply) throw fromFailure(reply.failure);
    return reply.result;
  }
}
