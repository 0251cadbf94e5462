import { createReadStream, fstatSync, readSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { printable, RanksumError, relocate } from '../../errors.js';
import { abortable } from '../../in-order.js';
import type { EvaluateOptions } from '../../options/types.js';
import { toByteSource } from '../../partial/format/frames.js';
import type { Evaluation } from '../../run/evaluation.js';
import { decodeEvaluation } from '../../run/stored.js';
import { Pacer } from '../../work.js';
import { listFiles, STANDARD_INPUT } from '../io/folders.js';
import { NODE } from '../platform.js';

/** Adds one partial. A file is streamed, but a pipe has no size to check lengths against until it has been read. */
async function loadOne(path: string, run: EvaluateOptions, into: Evaluation | undefined): Promise<Evaluation> {
  const stats = path === STANDARD_INPUT ? fstatSync(0) : await stat(path);
  const file = path !== STANDARD_INPUT && stats.isFile() ? await open(path) : undefined;
  const read = (position: number, length: number): Buffer => {
    const bytes = Buffer.alloc(length);
    readSync(file?.fd as number, bytes, 0, length, position);
    return bytes;
  };
  const readPipe = () =>
    abortable(buffer(path === STANDARD_INPUT ? process.stdin : createReadStream(path)), run.signal);
  try {
    const source = file ? { size: (await file.stat()).size, read } : toByteSource(await readPipe());
    const evaluation = await new Pacer(run.signal).run(decodeEvaluation(source, run, NODE, into));
    if (stats.isFile()) evaluation.fileMode &= stats.mode | 0o400;
    return evaluation;
  } finally {
    await file?.close();
  }
}

/** The partials among these paths and in their folders. */
export async function partialsIn(paths: readonly string[]): Promise<string[]> {
  return (await listFiles(paths, 'INVALID_PARTIAL')).map(({ name }) => name);
}

/** One evaluation of all the stored partials, each streamed into it. */
export async function loadEvaluation(paths: readonly string[], run: EvaluateOptions): Promise<Evaluation> {
  if (paths.length === 0) throw new RanksumError('EMPTY_INPUT', 'there are no partials');
  let evaluation: Evaluation | undefined;
  for (const [index, path] of paths.entries()) {
    try {
      evaluation = await loadOne(path, run, evaluation);
      run.onProgress?.({ rows: evaluation.rowsRead, fraction: (index + 1) / paths.length });
    } catch (error) {
      evaluation?.dispose();
      if (error instanceof RanksumError) throw relocate(error, { file: path });
      const { syscall, message } = Object(error) as NodeJS.ErrnoException;
      if (!syscall) throw error;
      throw new RanksumError('INVALID_FILE', `cannot be read: ${printable(message)}`, { file: path }, { cause: error });
    }
  }
  return evaluation as Evaluation;
}
