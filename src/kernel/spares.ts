export const IDLE_MILLISECONDS = 5000;

/**
 * Large things that are reused from call to call. Touching fresh memory costs half as much as the sort itself, and
 * shared buffers are barely collected. A store that has stood idle lets go of them.
 */
export class Spares<Item> {
  readonly #create: () => Item;
  #free: Item[] = [];
  #lastGiven = 0;
  #watching = false;

  constructor(create: () => Item) {
    this.#create = create;
  }

  take(): Item {
    return this.#free.pop() ?? this.#create();
  }

  give(items: readonly Item[]): void {
    for (const item of items) this.#free.push(item);
    this.#lastGiven = performance.now();
    if (!this.#watching) this.#watch(IDLE_MILLISECONDS);
  }

  #watch(milliseconds: number): void {
    this.#watching = true;
    const timer: number | { unref?(): unknown } = setTimeout(() => {
      const left = this.#lastGiven + IDLE_MILLISECONDS - performance.now();
      this.#watching = false;
      if (left > 0) this.#watch(left);
      else this.#free = [];
    }, milliseconds);
    // Node's timers keep the process alive. A browser's are plain numbers.
    if (typeof timer === 'object') timer.unref?.();
  }
}
