import { createReadStream, readSync } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Evaluation } from '../engine/evaluation.js';
import { decodeEvaluation } from '../engine/stored.js';
import { printable, RanksumError, relocate } from '../errors.js';
import { abortable } from '../in-order.js';
import type { EvaluateOptions } from '../options/types.js';
import { sourceOf } from '../partial/format/frames.js';
import { Pacer } from '../work.js';
import { NODE } from './platform.js';

const STANDARD_INPUT = '-';

function inFile(error: unknown, file: string): unknown {
  if (error instanceof RanksumError) return relocate(error, { file });
  const { syscall, message } = Object(error) as NodeJS.ErrnoException;
  return syscall
    ? new RanksumError('INVALID_FILE', `cannot be read: ${printable(message)}`, { file }, { cause: error })
    : error;
}

/** A link or another spelling of a path is the same file. A copy is not: two shards may hold the same rows. */
async function checkDistinct(paths: readonly string[]): Promise<void> {
  const seen = new Map<string, string>();
  for (const path of paths) {
    const stats =
      path === STANDARD_INPUT
        ? undefined
        : await stat(path, { bigint: true }).catch((error) => Promise.reject(inFile(error, path)));
    const identity = stats ? `${stats.dev}:${stats.ino}` : path;
    const first = seen.get(identity);
    if (first !== undefined) {
      const reason = `this partial is named twice, first as ${printable(first)}, so its rows would count twice`;
      throw new RanksumError('INVALID_PARTIAL', reason, { file: path });
    }
    seen.set(identity, path);
  }
}

async function loadOne(path: string, run: EvaluateOptions, into: Evaluation | undefined): Promise<Evaluation> {
  const pacer = new Pacer(run.signal);
  // A pipe has no size to check lengths against until it has been read.
  if (path === STANDARD_INPUT || !(await stat(path)).isFile()) {
    const bytes = await abortable(buffer(path === STANDARD_INPUT ? process.stdin : createReadStream(path)), run.signal);
    return pacer.run(decodeEvaluation(sourceOf(bytes), run, NODE, into));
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

/** A marker, a checksum or a draft that a job leaves beside its output. */
const NOT_A_PARTIAL = /^[._]|\.[0-9a-f]{8}\.tmp$|\._COPYING_$/;

async function filesUnder(path: string): Promise<string[]> {
  const stats =
    path === STANDARD_INPUT ? undefined : await stat(path).catch((error) => Promise.reject(inFile(error, path)));
  if (!stats?.isDirectory()) return [path];
  const names = await readdir(path).catch((error) => Promise.reject(inFile(error, path)));
  return partialsIn(
    names
      .filter((name) => !NOT_A_PARTIAL.test(name))
      .sort()
      .map((name) => join(path, name)),
  );
}

/** The files among these paths and in their folders, at any depth. */
export async function partialsIn(paths: readonly string[]): Promise<string[]> {
  const found: string[][] = [];
  for (const path of paths) found.push(await filesUnder(path));
  return found.flat();
}

/** One evaluation of all the stored partials, each streamed into it. */
export async function loadEvaluation(paths: readonly string[], run: EvaluateOptions): Promise<Evaluation> {
  if (paths.length === 0) throw new RanksumError('EMPTY_INPUT', 'there are no partials');
  await checkDistinct(paths);
  let evaluation: Evaluation | undefined;
  for (const [index, path] of paths.entries()) {
    try {
      evaluation = await loadOne(path, run, evaluation);
      run.onProgress?.({ rows: evaluation.rowsRead, fraction: (index + 1) / paths.length });
    } catch (error) {
      evaluation?.dispose();
      throw inFile(error, path);
    }
  }
  return evaluation as Evaluation;
}
