/**
 * Gives the command the `gc` function that `node --expose-gc` would, which a job needs to keep to its memory limit.
 * The flag holds for the whole process, so the library never sets it. It is set on first use, which few jobs reach.
 */
export function exposeCollector(): void {
  globalThis.gc ??= (() => {
    process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
    // Only a new context gets the function.
    globalThis.gc = process.getBuiltinModule('node:vm').runInNewContext('gc');
    globalThis.gc?.();
  }) as NodeJS.GCFunction;
}
