// A step or a sink runs on the calling thread. One with a `remote` also has a counterpart that a worker makes from plain
// data, for one task's splits. What it has gathered is merged in the order of the input, or else thrown away.
import type { RowStep, Sink } from '../../run/scan.js';
import type { ReadOptions, Split } from '../io/index.js';

export interface OpenFiles {
  splits: AsyncIterable<Split>;
  /** Undefined where an input is a pipe. */
  totalBytes: number | undefined;
  options: ReadOptions;
}

/** Which step or sink a worker is to make, and from what: see `GATHERERS` in ./split.ts. */
export interface Remote {
  name: 'batches' | 'tallies' | 'pieces' | 'partners';
  data?: unknown;
}

/** A worker's step or sink. */
export interface Gatherer<Result> {
  /** Plain data. */
  result(): Result;
}

export interface FileStep<Result = unknown> extends RowStep {
  /** Absent where the step must see all rows in order. */
  remote?(): Remote;
  merge?(result: Result): void;
}

export interface FileSink<Result = unknown> extends Sink {
  /** Whether it keeps a batch's keys as they were read. Otherwise the next batch may reuse their memory. */
  keepsKeys?: boolean;
  /** Is told each split's place among the splits, before its rows are added. */
  startSplit?(number: number): void;
  /** Lets a task have several splits, up to this many bytes of the input. Otherwise each has one. */
  mostTaskBytes?(first: Split): number;
  /** Undefined where this thread had better read the task's splits. */
  remote?(first: Split): Remote | undefined;
  /** If it does not, this thread reads the splits again, and so finds the fault at its row. */
  accepts?(result: Result): boolean;
  /** A worker that guessed where its split began counted lines from there, so `linesBefore` is to be added to them. */
  merge?(result: Result, linesBefore: number): unknown;
}
