import type { Batch } from '../../columns/batch.js';
import type { PathStep } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { Quote } from '../../kernel/text/tokens.js';
import type { Places } from './places.js';
import type { Scratch } from './scratch.js';

export type { ColumnRequest, Quote };

export type Format = 'csv' | 'tsv' | 'jsonl' | 'parquet' | 'arrow' | 'npy' | 'trec';

/** What is known of an input that holds a run or its judgments, and so may have columns without names. */
export interface RankingInput {
  holds: 'run' | 'judgments';
  /** The job's names for the query, the item, and the score or the grade. */
  group: string;
  item: string;
  value: string;
}

export interface ReadOptions {
  columns: ColumnRequest[];
  /** For each target, the columns with a condition that its rows must meet. Rows that no target wants may be skipped. */
  filters?: number[][];
  format?: Format;
  ranking?: RankingInput;
  delimiter?: string;
  /** The delimiter was given for another input, so this one may have any other. */
  mayDiffer?: boolean;
  quote?: Quote;
  /** A label that `TextDecoder` knows. */
  encoding?: string;
  /** The bytes of a split of text, and of a piece of it. Only tests set these, to put edges everywhere. */
  sizes?: { split?: number; piece?: number };
  /** Whether the job names a time zone, be it UTC. */
  hasZone?: boolean;
  header: boolean;
  /** Whether the job may drop or fill a missing value. If not, a JSON field that the first rows lack is an unknown column. */
  keepMissing: boolean;
  /** The job's limit in bytes. A compressed page or buffer that cannot be held under it is refused. */
  memoryLimit?: number;
  /** With it, a batch's keys last only until the next batch is read. */
  scratch?: Scratch;
  /** Its numbers too. */
  lendsNumbers?: boolean;
  /** Whether the caller is likely to stop after the first rows, which then come as a short batch. */
  peeks?: boolean;
}

export interface FileBatch extends Batch {
  /** What `placeOf` goes by, as plain data. */
  places: Places;
}

/**
 * Where a requested column's values are: in a field of the file, or in the name of a `column=value` folder.
 * An optional column that the file lacks is null, and `found` has the names of those that it has. In a run of
 * ranks, those stand in for the scores.
 */
export type Binding<Field = number> =
  { field: Field; path?: PathStep[]; isRank?: true } | { constant: string | null; found?: readonly string[] };

/** What a format's planner yields. */
export interface PlannedPart<Part> {
  part: Part;
  /** The bytes of the stored file that this part and those before it stand for. */
  progress: number;
}

/** Where the records of a split of text really ended. Plain data. */
export interface Seam {
  /** Where the next record begins. */
  offset: number;
  line: number;
  /** Of a stream, the bytes from there to the end of the split. */
  rest?: Uint8Array;
  /** A record has shown that backslashes escape quotes. */
  hasEscapes?: boolean;
  /** Before any such record, a value was read that they would have changed. */
  keptBackslashes?: boolean;
  /** Where a split that was read without `after` supposed that it began. `line` then counts from there. */
  guess?: { offset: number; passedBackslash?: boolean };
}
