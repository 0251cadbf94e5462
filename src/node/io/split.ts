import type { ArrowPart } from './arrow/plan.js';
import type { CsvPart } from './csv/plan.js';
import type { JsonLinesPart } from './jsonl/plan.js';
import type { NestedJsonPart } from './nested-json.js';
import type { NpyPart } from './npy.js';
import type { ParquetPart } from './parquet/plan.js';
import type { Seam } from './types.js';

export type Part = CsvPart | JsonLinesPart | ParquetPart | ArrowPart | NpyPart | NestedJsonPart;

/** A share of the input that can be decoded on its own, on any thread. Plain data. */
export interface Split {
  file: string;
  /** Its share of `totalBytes`. */
  bytes: number;
  part: Part;
  /** How the split before it ended. Without this, a split of text guesses where it begins, and its lines are unknown. */
  after?: Seam;
}
