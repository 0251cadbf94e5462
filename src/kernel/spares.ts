export const IDLE_MILLISECONDS = 5000;

/**
 * Large things that are reused from call to call. Touching fresh memory costs half as much as the sort itself, and
 * shared buffers are barely collected. A store that has stood idle lets go of them.
 */
export class Spares<Item> {
  readonly #create: () => Item;
  #free: Item[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(create: () => Item) {
    this.#create = create;
  }

  take(): Item {
    return this.#free.pop() ?? this.#create();
  }

  give(items: readonly Item[]): void {
    for (const item of items) this.#free.push(item);
    this.#timer ??= setTimeout(() => {
      this.#free = [];
    }, IDLE_MILLISECONDS).unref();
    this.#timer.refresh();
  }
}
