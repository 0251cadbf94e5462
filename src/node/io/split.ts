import type { ArrowPart } from './arrow/plan.js';
import type { InputScope } from './columnar/dictionaries.js';
import type { CsvPart } from './csv/plan.js';
import type { JsonLinesPart } from './jsonl/plan.js';
import type { NestedJsonPart } from './nested-json.js';
import type { NpyPart } from './npy.js';
import type { ParquetPart } from './parquet/plan.js';
import type { Seam } from './types.js';

export type SplitPart = CsvPart | JsonLinesPart | ParquetPart | ArrowPart | NpyPart | NestedJsonPart;

/** A share of the input that can be decoded on its own, on any thread. Plain data. */
export interface Split {
  /** The first, if it has several. */
  file: string;
  /** Its share of `totalBytes`. */
  bytes: number;
  part: SplitPart;
  /** For what a thread keeps from one split to the next. */
  scope?: InputScope;
  /** How the split before it ended. Without this, a split of text guesses where it begins, and its lines are unknown. */
  after?: Seam;
}

/** A joined split is still a batch or two, and is planned in a few milliseconds. */
const JOINED = { stretches: 64, rows: 2 ** 18, decodedBytes: 2 ** 24 };

/** The two as one, if they are short and their columns are stored alike. */
function joinParts(first: ParquetPart, next: SplitPart): ParquetPart | undefined {
  if (next.format !== 'parquet' || next.leaves[0] !== first.leaves[0]) return undefined;
  if (next.bindings !== first.bindings && JSON.stringify(next.bindings) !== JSON.stringify(first.bindings))
    return undefined;
  const [rows, decodedBytes] = [first.rows + next.rows, first.decodedBytes + next.decodedBytes];
  if (rows > JOINED.rows || decodedBytes > JOINED.decodedBytes) return undefined;
  const stretches = [...first.stretches, ...next.stretches];
  return { ...first, rows, decodedBytes, stretches, isRare: first.isRare || next.isRare };
}

/** Joins the splits of small Parquet files, which are then read as the row groups of one file are. */
export async function* joinSmallFiles(splits: AsyncIterable<Split>): AsyncGenerator<Split> {
  let held: (Split & { part: ParquetPart }) | undefined;
  try {
    for await (const split of splits) {
      const { part } = split;
      const joined = held && joinParts(held.part, part);
      if (held && !joined) yield held;
      if (held && joined) held = { ...held, part: joined, bytes: held.bytes + split.bytes };
      else held = part.format === 'parquet' && part.rows < JOINED.rows ? { ...split, part } : undefined;
      if (held && held.part.stretches.length < JOINED.stretches) continue;
      yield held ?? split;
      held = undefined;
    }
  } catch (error) {
    // A fault in an earlier file's rows comes first.
    if (held) yield held;
    throw error;
  }
  if (held) yield held;
}
