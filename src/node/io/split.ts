// Each format has a module with two functions: `plan` cuts an input into parts, and `read` decodes one on any thread.
import type { ArrowPart } from './arrow/index.js';
import type { ColumnarPart } from './columnar/rows.js';
import { SPLIT_BYTES, SPLIT_ROWS } from './columnar/sizes.js';
import type { CsvPart } from './csv/layout.js';
import { fileError } from './file-error.js';
import type { JsonPart } from './jsonl/read.js';
import type { NestedJsonPart } from './nested-json.js';
import type { NpyPart } from './npy.js';
import type { ParquetPart } from './parquet/index.js';
import type { Seam } from './text/blocks.js';
import type { FileBatch, ReadOptions } from './types.js';

export type SplitPart = CsvPart | JsonPart | ParquetPart | ArrowPart | NpyPart | NestedJsonPart;

/** A share of the input that can be decoded on its own. Plain data. */
export interface Split {
  /** The first, if it has several. */
  file: string;
  /** Its share of `totalBytes`. */
  bytes: number;
  part: SplitPart;
  /** How the split before it ended. Without this, a split of text guesses where it begins, and its lines are unknown. */
  after?: Seam;
}

/** A job loads only the formats that it meets. */
export const FORMATS = {
  csv: () => import('./csv/index.js'),
  jsonl: () => import('./jsonl/index.js'),
  nested: () => import('./nested-json.js'),
  npy: () => import('./npy.js'),
  parquet: () => import('./parquet/index.js'),
  arrow: () => import('./arrow/index.js'),
};

/** Decodes a split, with the options that it was planned with. A split of text returns how it ended. */
export async function* readSplit(
  { file, part, after }: Split,
  options: ReadOptions,
): AsyncGenerator<FileBatch, Seam | undefined> {
  try {
    const { read } = await FORMATS[part.format]();
    return yield* read(part as never, options, file, after);
  } catch (error) {
    throw fileError(error, file);
  }
}

/** A split with this many stretches takes no further file, so that it is planned in a few milliseconds. */
const MANY_STRETCHES = 64;

export function hasRoom(part: SplitPart): boolean {
  return 'stretches' in part && part.rows < SPLIT_ROWS && part.decodedBytes < SPLIT_BYTES;
}

/** Adds a short part to one that has room, and says whether it did. Parts that are stored alike share their bindings. */
export function joinParts(first: SplitPart, next: SplitPart): boolean {
  if (!('stretches' in next) || next.bindings !== first.bindings || next.rows >= SPLIT_ROWS) return false;
  const joined = first as ColumnarPart;
  const { stretches } = joined;
  if (stretches.length >= MANY_STRETCHES && stretches.at(-1)?.file !== next.stretches[0].file) return false;
  stretches.push(...next.stretches);
  joined.rows += next.rows;
  joined.decodedBytes += next.decodedBytes;
  return true;
}
