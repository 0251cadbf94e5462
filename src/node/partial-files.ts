import { createReadStream, fstatSync, readSync } from 'node:fs';
import { open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { printable, RanksumError, relocate } from '../errors.js';
import { abortable } from '../in-order.js';
import type { EvaluateOptions } from '../options/types.js';
import { toByteSource } from '../partial/format/frames.js';
import type { Evaluation } from '../run/evaluation.js';
import { decodeEvaluation } from '../run/stored.js';
import { Pacer } from '../work.js';
import { listFiles, STANDARD_INPUT } from './io/folders.js';
import { NODE } from './platform.js';

function inFile(error: unknown, file: string): unknown {
  if (error instanceof RanksumError) return relocate(error, { file });
  const { syscall, message } = Object(error) as NodeJS.ErrnoException;
  return syscall
    ? new RanksumError('INVALID_FILE', `cannot be read: ${printable(message)}`, { file }, { cause: error })
    : error;
}

async function loadOne(path: string, run: EvaluateOptions, into: Evaluation | undefined): Promise<Evaluation> {
  const pacer = new Pacer(run.signal);
  // A pipe has no size to check lengths against until it has been read.
  if (path === STANDARD_INPUT || !(await stat(path)).isFile()) {
    const bytes = await abortable(buffer(path === STANDARD_INPUT ? process.stdin : createReadStream(path)), run.signal);
    return pacer.run(decodeEvaluation(toByteSource(bytes), run, NODE, into));
  }
  const file = await open(path);
  try {
    const read = (position: number, length: number): Buffer => {
      const bytes = Buffer.alloc(length);
      readSync(file.fd, bytes, 0, length, position);
      return bytes;
    };
    return await pacer.run(decodeEvaluation({ size: (await file.stat()).size, read }, run, NODE, into));
  } finally {
    await file.close();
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
      const stats = path === STANDARD_INPUT ? fstatSync(0) : await stat(path);
      if (stats.isFile()) evaluation.fileMode &= stats.mode | 0o400;
      run.onProgress?.({ rows: evaluation.rowsRead, fraction: (index + 1) / paths.length });
    } catch (error) {
      evaluation?.dispose();
      throw inFile(error, path);
    }
  }
  return evaluation as Evaluation;
}
