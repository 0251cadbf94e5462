export const SLAB_BYTES = 8 * 2 ** 20;
const IDLE_MILLISECONDS = 5000;

/**
 * Buffers for records, reused from call to call. Touching fresh memory costs a third as much as the sort itself,
 * and shared buffers are barely collected. A store that has stood idle lets go of them.
 */
export class SlabStore {
  readonly #create: () => ArrayBufferLike;
  #free: ArrayBufferLike[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(create: () => ArrayBufferLike) {
    this.#create = create;
  }

  take(): ArrayBufferLike {
    return this.#free.pop() ?? this.#create();
  }

  give(slabs: readonly ArrayBufferLike[]): void {
    for (const slab of slabs) this.#free.push(slab);
    this.#timer ??= setTimeout(() => {
      this.#free = [];
    }, IDLE_MILLISECONDS).unref();
    this.#timer.refresh();
  }
}
