import type { Piscina } from 'piscina';
import { fromFailure, printable, RanksumError } from '../../errors.js';
import { runTask, type TaskInput, type TaskName, type TaskResult } from './tasks.js';
import type { Reply } from './worker.js';
import { findWorkerFile, type WorkerFile } from './worker-file.js';

/** Workers and their memory go once they have stood idle this long. */
const IDLE_MILLISECONDS = 10_000;
/** Up to this many threads, the calling thread is one of them. With more, it has enough to do in feeding them. */
const MOST_THREADS_WITH_CALLER = 4;
/** A worker holds its next task, so that it need not wait for a calling thread that is busy. */
const TASKS_PER_WORKER = 2;

type Thread = 'local' | 'remote';

const pools = new Map<number, Pool>();

/** The threads for one thread count. Its workers start when they are needed, and never keep the process alive. */
export class Pool {
  readonly #workers: number;
  /** Starts each task that has no thread yet. */
  readonly #waiting: ((thread: Thread) => void)[] = [];
  readonly #running = { local: 0, remote: 0 };
  #piscina: Piscina | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #isStarting = false;
  /** Resolves once the workers that were last told to stop have done so. */
  #stopped: Promise<void> | undefined;

  static isRunning(threads: number): boolean {
    const pool = pools.get(threads);
    return pool !== undefined && pool.#piscina !== undefined;
  }

  /** Gives back the memory of the workers that have no task. */
  static closeIdle(): void {
    for (const pool of pools.values()) pool.#stopIfIdle();
  }

  /** The pool, with its workers started. */
  static of(threads: number): Pool {
    const pool = pools.get(threads) ?? new Pool(threads);
    pools.set(threads, pool);
    pool.#start();
    return pool;
  }

  private constructor(readonly threads: number) {
    this.#workers = threads > MOST_THREADS_WITH_CALLER ? threads : threads - 1;
  }

  #start(): Piscina {
    if (this.#piscina) return this.#piscina;
    // Without the file, `threadCount` is 1, and nothing asks for a pool.
    const { path, loadPiscina } = findWorkerFile() as WorkerFile;
    const piscina = new (loadPiscina())({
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
    this.#piscina = piscina.on('error', () => this.#stop(piscina));
    this.#idleTimer = setTimeout(() => this.#stopIfIdle(), IDLE_MILLISECONDS).unref();
    this.#isStarting = true;
    return piscina;
  }

  #stop(piscina: Piscina): void {
    if (piscina !== this.#piscina) return;
    clearTimeout(this.#idleTimer);
    this.#piscina = undefined;
    this.#stopped = piscina.destroy();
  }

  #stopIfIdle(): void {
    if (this.#piscina && this.#running.local + this.#running.remote === 0) this.#stop(this.#piscina);
  }

  /** An idle worker comes first, since the calling thread may have other work, but not while the workers are starting. */
  #freeThread(): Thread | undefined {
    const { local, remote } = this.#running;
    if (this.#isStarting) return 'local';
    if (remote < this.#workers) return 'remote';
    if (this.#workers === this.threads) return undefined;
    if (local === 0) return 'local';
    // The last task that waits is left for whichever thread is free first.
    return remote < TASKS_PER_WORKER * this.#workers && this.#waiting.length > 1 ? 'remote' : undefined;
  }

  #startWaiting(): void {
    for (let thread = this.#freeThread(); thread && this.#waiting.length > 0; thread = this.#freeThread()) {
      this.#isStarting = false;
      this.#running[thread]++;
      this.#waiting.shift()?.(thread);
    }
  }

  async #runRemotely(piscina: Piscina, task: object, transferList: ArrayBuffer[]): Promise<unknown> {
    let reply: Reply;
    try {
      if (piscina !== this.#piscina) throw new Error('its pool was shut down');
      reply = await piscina.run(task, { transferList: transferList as never });
    } catch (cause) {
      // The other workers may still be writing to buffers that the caller is about to reuse.
      this.#stop(piscina);
      await this.#stopped;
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
    { transfer = [], send = () => input }: { transfer?: ArrayBuffer[]; send?: () => TaskInput<Name> } = {},
  ): Promise<TaskResult<Name>> {
    const piscina = this.#start();
    const thread = await new Promise<Thread>((start) => {
      this.#waiting.push(start);
      this.#startWaiting();
    });
    try {
      if (thread === 'local') return (await runTask(name, input)) as TaskResult<Name>;
      return (await this.#runRemotely(piscina, { name, input: send() }, transfer)) as TaskResult<Name>;
    } finally {
      this.#running[thread]--;
      this.#startWaiting();
      this.#idleTimer?.refresh();
    }
  }
}
