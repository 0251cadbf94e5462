import { move, transferableSymbol, valueSymbol } from 'piscina';
import { type Failure, RanksumError, toFailure } from '../../errors.js';
import { useFastSharedCopy } from './share.js';
import { runTask, type TaskName } from './tasks.js';

useFastSharedCopy();

/** How a worker answers. */
export type Reply = { result: unknown } | { failure: Failure };

/** A worker is sent its next task early. That waits for this one, so that the results come in order. */
let lastTask: Promise<unknown> = Promise.resolve();

/**
 * The buffers in a result, which move to the main thread without a copy. A list of numbers is not searched, and nor is a
 * dictionary, which later tasks may use again.
 */
function buffersIn(value: unknown, found: Set<ArrayBuffer>): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    // The view throws for a buffer that an earlier result has taken away. Node would drop the message, and the job hang.
    if (value.buffer instanceof ArrayBuffer) found.add(new Uint8Array(value.buffer).buffer);
  } else if (typeof value === 'object' && value !== null && typeof (value as unknown[])[0] !== 'number') {
    if ('isDictionary' in value && value.isDictionary) return found;
    for (const part of value instanceof Map ? value.values() : Object.values(value)) buffersIn(part, found);
  }
  return found;
}

export default async function run({ name, input }: { name: TaskName; input: unknown }): Promise<unknown> {
  const task = lastTask.then(() => runTask(name, input));
  lastTask = task.catch(() => {});
  let reply: Reply;
  try {
    reply = { result: await task };
  } catch (error) {
    if (!(error instanceof RanksumError)) throw error;
    reply = { failure: toFailure(error) };
  }
  return move({ [valueSymbol]: reply, [transferableSymbol]: [...buffersIn(reply, new Set())] } as never);
}
