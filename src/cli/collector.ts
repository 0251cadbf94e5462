import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/**
 * Gives the command the `gc` function that `node --expose-gc` would, which a job needs to keep to its memory limit.
 * The flag holds for the whole process, so the library never sets it. It is set on first use, which few jobs reach.
 */
export function exposeCollector(): void {
  globalThis.gc ??= (() => {
    setFlagsFromString('--expose-gc');
    // Only a new context gets the function.
    globalThis.gc = runInNewContext('gc');
    globalThis.gc?.();
  }) as NodeJS.GCFunction;
}
