import { fork } from 'node:child_process';
import { once } from 'node:events';

/**
 * Calls a module's export in a new Node process and returns its result. On Linux a child's peak memory starts from its
 * parent's size, so a caller that measures memory must hold no data itself.
 */
export async function inFreshProcess(moduleUrl, name, argument) {
  const child = fork(new URL('./fresh-process-entry.mjs', import.meta.url), [
    String(moduleUrl),
    name,
    JSON.stringify(argument),
  ]);
  let result;
  child.once('message', (message) => {
    result = message.result;
  });
  const [status, signal] = await once(child, 'close');
  if (status !== 0) throw new Error(`${name} of ${moduleUrl} ended with ${signal ?? `status ${status}`}`);
  return result;
}

export const peakBytes = () => process.resourceUsage().maxRSS * 1024;
