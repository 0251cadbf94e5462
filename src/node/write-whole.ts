import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { printable } from '../errors.js';

async function write(
  path: string,
  chunks: Iterable<Uint8Array | string>,
  signal?: AbortSignal,
  widestMode = 0o777,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  // Renaming over a pipe or a device would replace it, and over a link would break the link.
  if (existing && !existing.isFile()) return writeFile(path, chunks, { signal });
  const target = existing ? await realpath(path) : path;
  const draft = `${target}.${randomUUID().slice(0, 8)}.tmp`;
  try {
    await writeFile(draft, chunks, { signal, flag: 'wx', flush: true, mode: (existing?.mode ?? 0o666) & widestMode });
    signal?.throwIfAborted();
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}

/** Writes a file that appears whole or not at all. */
export async function writeWhole(...[path, ...rest]: Parameters<typeof write>): Promise<void> {
  try {
    await write(path, ...rest);
  } catch (error) {
    // The system's message names the draft, or no file at all.
    const failure = error as NodeJS.ErrnoException | undefined;
    if (failure?.syscall) failure.message = `${printable(path)}: cannot be written: ${failure.message.split(',')[0]}`;
    throw error;
  }
}
