/** Settles as the promise does, or rejects as soon as the signal aborts. */
export function abortable<Result>(promise: Promise<Result> | Result, signal: AbortSignal | undefined): Promise<Result> {
  if (!signal) return Promise.resolve(promise);
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    Promise.resolve(promise)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** The items, until the signal aborts, even while the source has nothing to give. */
export async function* until<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  signal: AbortSignal | undefined,
): AsyncGenerator<Item> {
  const iterator = Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
  try {
    for (;;) {
      signal?.throwIfAborted();
      const next = await abortable(iterator.next(), signal);
      if (next.done) return;
      yield next.value;
    }
  } finally {
    // A source that is stuck in `next` would never answer.
    await abortable(iterator.return?.(), signal).catch(() => {});
  }
}

/**
 * Starts a task for each item, at most `width` at a time, and yields their results in the items' order.
 * However it ends, no task is running by then, so the buffers that they were lent are free.
 */
export async function* inOrder<Item, Result>(
  items: Iterable<Item> | AsyncIterable<Item>,
  width: number,
  start: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  try {
    for await (const item of items) {
      const task = start(item);
      // Its failure is raised in its turn.
      task.catch(() => {});
      if (running.push(task) >= width) yield await (running.shift() as Promise<Result>);
    }
    while (running.length > 0) yield await (running.shift() as Promise<Result>);
  } finally {
    await Promise.allSettled(running);
  }
}
