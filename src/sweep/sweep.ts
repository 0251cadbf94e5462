// The one pass over sorted scores, from the highest down, that every metric of order is read from.
import { scaleFor } from '../kernel/scale.js';
import type { Bins, Visit } from '../kernel/sort/bins.js';
import type { ClassWeights, ScoreRows } from '../kernel/sort/layout.js';
import { sortRows } from '../kernel/sort/sort.js';
import type { MetricOptions } from '../options/types.js';
import type { Sketch } from '../state/sketch-bins.js';
import type { Work } from '../work.js';
import { bandReaders } from './bands.js';
import { points } from './curves.js';
import { type SweepReader, sumReaders, thresholdReaders } from './readers.js';

/** A sweep is handed the readers that its queries name, so that a function's bundle can do without the others. */
export const READERS = /* @__PURE__ */ Object.assign({ points }, sumReaders, thresholdReaders, bandReaders);

export type ReaderName = keyof typeof READERS;
export type Readers = Partial<Record<ReaderName, SweepReader<unknown>>>;
export type Finding<Name extends ReaderName> = ReturnType<(typeof READERS)[Name]['read']>;

export interface Query<Name extends ReaderName = ReaderName> {
  reader: Name;
  /** The default is 1. */
  parameter?: number;
  /** Ascending, for a reader of bands. */
  edges?: readonly number[];
  /** Set where no interval needs it. */
  isOfWhole?: boolean;
}

/** All that one pass is asked. Plain data. */
export interface Questions {
  queries: Query[];
  options: MetricOptions;
  /** If not, bins hold whole counts, even where rows have `weights`, and the AUC is exact. */
  weighted: boolean;
  /** The number of folds, if replicates are wanted too. */
  folds?: number;
  /** With folds, where weights are not counts: the number of rows. It sets how finely half-samples read the scores. */
  rows?: number;
  /** Set where rows that have no positive need not be sorted. */
  needsPositives?: boolean;
}

/** What a pass has found, with each class's total weight. Plain data. */
export interface Swept extends ClassWeights {
  /** NaN with one class. */
  auc: number;
  queries: readonly Query[];
  /** By query. */
  findings: readonly unknown[];
  /** With folds: the sweep without each. It has the AUC, and the findings that do not jump. */
  leaveOuts?: Swept[];
  /** With folds and a query that jumps: the sweep of each half-sample, and of all rows pooled as those are. */
  halves?: { sweeps: Swept[]; pooled: Swept };
  /** Set where the bins were those of a sketch. */
  sketch?: Sketch & { weighted: boolean };
}

export const NOTHING_SWEPT: Swept = { negative: 0, positive: 0, auc: Number.NaN, queries: [], findings: [] };

export function needsNoSweep(chunks: readonly ScoreRows[], { needsPositives = false }: Questions): boolean {
  return needsPositives && !chunks.some(({ positives }) => positives.includes(1));
}

/** Whether a finding can jump with a single row, so that half-samples measure its spread in place of the jackknife. */
export function jumps(query: Query | undefined): boolean {
  return query !== undefined && query.reader !== 'precisionSum';
}

export function findQuery(queries: readonly Query[], { reader, parameter, edges }: Query): number {
  const hasEdges = (own?: readonly number[]): boolean =>
    own === edges || (own?.length === edges?.length && !own?.some((edge, at) => edge !== edges?.[at]));
  return queries.findIndex((own) => own.reader === reader && own.parameter === parameter && hasEdges(own.edges));
}

export function getFinding<Name extends ReaderName>({ queries, findings }: Swept, query: Query<Name>): Finding<Name> {
  return findings[findQuery(queries, query)] as Finding<Name>;
}

/** What has been found in one range of scores. Plain data. */
export interface RangeFindings {
  /** Twice the pairs in the right order, ties as half. Counted rows need a bigint from about 134 million on. */
  counted: bigint;
  /** The same of weighted rows, times both scales. */
  weighted: number;
  /** By query. Empty if the range is. */
  findings: unknown[];
  /** The weights down to its end. */
  end: ClassWeights;
}

export class Sweep {
  readonly range: RangeFindings;
  readonly #questions: Questions;
  /** By query. */
  readonly #readers: SweepReader<unknown>[];
  readonly #totals: ClassWeights;
  /** Powers of two that keep a product of weights finite. */
  readonly #scales: ClassWeights;

  /** `above` is the weight above the range of scores that this sweep is given. */
  constructor(questions: Questions, totals: ClassWeights, readers: Readers, above = { negative: 0, positive: 0 }) {
    this.range = { counted: 0n, weighted: 0, findings: [], end: { ...above } };
    this.#questions = questions;
    this.#readers = questions.queries.map(({ reader }) => readers[reader] as SweepReader<unknown>);
    this.#totals = totals;
    const { negative, positive } = questions.weighted ? totals : { negative: 1, positive: 1 };
    this.#scales = { negative: scaleFor(negative), positive: scaleFor(positive) };
    if (questions.queries.length === 0 && !questions.weighted) this.visit.pairs = this.addPairs;
  }

  readonly visit: Visit = (bins) => {
    const { queries, options } = this.#questions;
    if (queries.length > 0) {
      const steps = bins.steps(this.range.end.negative, this.range.end.positive);
      const read = ({ parameter = 1, edges = [] }: Query, at: number): unknown =>
        this.#readers[at].read(steps, { parameter, edges, totals: this.#totals, options, bins });
      this.#join(queries.map(read));
    }
    this.#countPairs(bins);
  };

  #countPairs(bins: Bins): void {
    const within = bins.rankSum(this.#scales.negative, this.#scales.positive);
    const { negative, positive } = bins;
    if (this.#questions.weighted || 2 * negative * positive < 2 ** 53) this.addPairs(within, negative, positive);
    // Past 2^53 the window's own count has been rounded.
    else if (bins.count === 1) this.addPairs(BigInt(negative) * BigInt(positive), negative, positive);
    else bins.visitHalves((half) => this.#countPairs(half));
  }

  /** Takes the next scores down by the pairs among them, times both scales, and by their weights. */
  readonly addPairs = (within: number | bigint, negative: number, positive: number): void => {
    const [range, scales] = [this.range, this.#scales];
    if (!this.#questions.weighted) range.counted += BigInt(within) + 2n * BigInt(range.end.positive) * BigInt(negative);
    else range.weighted += Number(within) + 2 * (range.end.positive * scales.positive) * (negative * scales.negative);
    range.end.negative += negative;
    range.end.positive += positive;
  };

  #join(below: unknown[]): void {
    const { findings } = this.range;
    for (const [at, finding] of below.entries()) {
      const { parameter } = this.#questions.queries[at];
      findings[at] = at < findings.length ? this.#readers[at].join(findings[at], finding, parameter) : finding;
    }
  }

  /** Takes the next range down from another sweep, which was told the weight above it. */
  append({ counted, weighted, findings, end }: RangeFindings): void {
    this.range.counted += counted;
    this.range.weighted += weighted;
    this.range.end = end;
    this.#join(findings);
  }

  finish(): Swept {
    const [{ counted, weighted, findings, end }, scales] = [this.range, this.#scales];
    const auc = this.#questions.weighted
      ? Math.min(1, weighted / (2 * (end.negative * scales.negative) * (end.positive * scales.positive)))
      : Number(counted) / Number(2n * BigInt(end.negative) * BigInt(end.positive));
    // Where only pairs are counted, the totals need not be known beforehand.
    const { negative, positive } = this.visit.pairs ? end : this.#totals;
    return { negative, positive, auc, queries: this.#questions.queries, findings };
  }
}

/** Sweeps unsorted rows, without folds. A bundle that has only this carries no other kernel than the sort. */
export function* sweepRows(chunks: readonly ScoreRows[], questions: Questions, readers: Readers = {}): Work<Swept> {
  if (needsNoSweep(chunks, questions)) return NOTHING_SWEPT;
  let sweep!: Sweep;
  yield* sortRows(chunks, (totals) => {
    sweep = new Sweep(questions, totals, readers);
    return sweep.visit;
  });
  return sweep.finish();
}
