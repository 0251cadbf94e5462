import { randomUUID } from 'node:crypto';
import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { printable } from '../../errors.js';

/** Writes a file that appears whole or not at all. It gets no permission that `widestMode` lacks. */
export async function writeWhole(
  path: string,
  chunks: Iterable<Uint8Array | string>,
  signal?: AbortSignal,
  widestMode = 0o777,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  let draft: string | undefined;
  try {
    // Renaming over a pipe or a device would replace it, and over a link would break the link.
    if (existing && !existing.isFile()) return await writeFile(path, chunks, { signal });
    const target = existing ? await realpath(path) : path;
    draft = `${target}.${randomUUID().slice(0, 8)}.tmp`;
    await writeFile(draft, chunks, { signal, flag: 'wx', flush: true, mode: (existing?.mode ?? 0o666) & widestMode });
    signal?.throwIfAborted();
    await rename(draft, target);
  } catch (cause) {
    // The draft may never have been made, and the first failure is the one to report.
    if (draft) await rm(draft, { force: true }).catch(() => {});
    const { syscall, code, errno = 0 } = Object(cause) as NodeJS.ErrnoException;
    if (!syscall) throw cause;
    // The system's own message names the draft, or no file at all.
    const message = `${printable(path)}: cannot be written: ${getSystemErrorMap().get(errno)?.join(': ') ?? code}`;
    throw Object.assign(new Error(message, { cause }), { syscall, code, errno });
  }
}
