import type { Batch } from '../../columns/batch.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { Quote } from '../../kernel/text/tokens.js';
import type { Places } from './places.js';
import type { Scratch } from './scratch.js';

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
  /** Holds a batch's keys, which then last only until the next batch is read. */
  scratch?: Scratch;
  /** The scratch memory holds a batch's numbers too. */
  lendsNumbers?: boolean;
  /** Whether the caller is likely to stop after the first rows, which then come as a short batch. */
  peeks?: boolean;
}

export interface FileBatch extends Batch {
  /** What `placeOf` goes by, as plain data. */
  places: Places;
}

/** Parts, each with the bytes of the stored file that it and those before it stand for. */
export type Parts<Part> = AsyncIterable<[part: Part, progress: number]>;
