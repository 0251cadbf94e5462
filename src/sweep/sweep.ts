import type { Visit } from '../kernel/sort/bins.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { MetricOptions } from '../options/types.js';
import { probabilityBands, quantileBands, scoreBands, tieBands, uniformBands } from './bands.js';
import { points } from './curves.js';
import { placements } from './placements.js';
import { type Pairs, RankSum } from './rank-sum.js';
import type { SweepReader } from './reader.js';
import { gains, middle } from './shares.js';
import {
  bestFBeta,
  cheapestPoint,
  fprAtRecall,
  negativePrecisionSum,
  partialArea,
  precisionAtRecall,
  precisionSum,
  recallAtFpr,
  recallAtPrecision,
  topHits,
  widestGap,
} from './step-readers.js';

const readers = {
  precisionSum,
  negativePrecisionSum,
  partialArea,
  topHits,
  widestGap,
  recallAtFpr,
  recallAtPrecision,
  precisionAtRecall,
  fprAtRecall,
  bestFBeta,
  cheapestPoint,
  quantileBands,
  tieBands,
  uniformBands,
  scoreBands,
  probabilityBands,
  gains,
  middle,
  points,
  placements,
};

export type ReaderName = keyof typeof readers;
export type FindingOf<Name extends ReaderName> = ReturnType<(typeof readers)[Name]['read']>;

export interface Query<Name extends ReaderName = ReaderName> {
  reader: Name;
  parameter: number;
  /** Ascending, for a reader of bands. */
  edges?: readonly number[];
  /** Set where no leave-out needs it. */
  isOfWhole?: boolean;
}

/** All that one pass over a histogram is asked. Plain data. */
export interface Questions {
  queries: Query[];
  options: MetricOptions;
  /** If not, bins hold whole counts, even where rows have `weights`, and the AUC is exact. */
  weighted: boolean;
  /** The number of folds, if each one's leave-out is wanted too. */
  folds?: number;
  /** With folds, where weights are not counts: the number of rows. It sets how finely half-samples read the scores. */
  rows?: number;
}

/** What metrics of order are read from. */
export interface Swept {
  totals: ClassWeights;
  auc(): number;
  find<Name extends ReaderName>(query: Query<Name>): FindingOf<Name>;
}

/** The sweeps of the half-samples, and that of all rows to set them against. See ./halves.ts. */
export interface Halves {
  pooled: Swept;
  sweeps: readonly Swept[];
}

/** Whether a finding can jump with a single row, so that half-samples measure its spread in place of the jackknife. */
export function jumps(query: Query | undefined): boolean {
  return query !== undefined && query.reader !== 'precisionSum';
}

/** What a sweep found in one score range. Plain data. */
export interface RangeFindings extends Pairs {
  /** By query; empty if the range is. */
  findings: unknown[];
  end: ClassWeights;
}

export function sameQuery(a: Query, b: Query): boolean {
  const [ours, theirs] = [a.edges ?? [], b.edges ?? []];
  const sameEdges = ours.length === theirs.length && ours.every((edge, at) => edge === theirs[at]);
  return a.reader === b.reader && a.parameter === b.parameter && sameEdges;
}

/** The one pass over sorted bins that every metric of order is read from. */
export class Sweep implements Swept {
  /** Where the questions have folds. */
  leaveOuts: { without(fold: number): Swept } | undefined;
  /** Where the questions have folds, and a query that jumps. */
  halves: Halves | undefined;
  readonly totals: ClassWeights;
  readonly #questions: Questions;
  readonly #rankSum: RankSum;
  #findings: unknown[] = [];

  /** `above` is the weight above the range that this sweep is given. */
  constructor(questions: Questions, totals: ClassWeights, above?: ClassWeights) {
    this.totals = totals;
    this.#questions = questions;
    this.#rankSum = new RankSum(questions.weighted ? totals : undefined);
    if (above) this.#rankSum.restart(above.negative, above.positive);
    if (questions.queries.length === 0 && !questions.weighted) this.visit.pairs = this.#rankSum.addPairs;
  }

  readonly visit: Visit = (bins) => {
    const { queries, options } = this.#questions;
    if (queries.length > 0) {
      const steps = bins.steps(this.#rankSum.fp, this.#rankSum.tp);
      const context = { totals: this.totals, options, bins };
      this.#join(
        queries.map(({ reader, parameter, edges }) => readers[reader].read(steps, parameter, { ...context, edges })),
      );
    }
    this.#rankSum.add(bins);
  };

  #join(below: unknown[]): void {
    const above = this.#findings;
    if (above.length === 0) this.#findings = below;
    if (above.length === 0 || below.length === 0) return;
    for (const [index, { reader, parameter }] of this.#questions.queries.entries()) {
      above[index] = (readers[reader] as SweepReader<unknown>).join(above[index], below[index], parameter);
    }
  }

  /** The weights above the next window. */
  get above(): ClassWeights {
    return { negative: this.#rankSum.fp, positive: this.#rankSum.tp };
  }

  range(): RangeFindings {
    const { counted, weighted } = this.#rankSum;
    return { counted, weighted, findings: this.#findings, end: this.above };
  }

  /** Takes the next range down from another sweep. */
  append({ counted, weighted, findings, end }: RangeFindings): void {
    this.#rankSum.counted += counted;
    this.#rankSum.weighted += weighted;
    this.#rankSum.fp = end.negative;
    this.#rankSum.tp = end.positive;
    this.#join(findings);
  }

  /** Takes the next range down from a sweep of counted pairs that began at zero, and adds its weights to the totals. */
  appendCounted({ counted, end }: Pick<RangeFindings, 'counted' | 'end'>): void {
    this.#rankSum.addPairs(counted, end.negative, end.positive);
    Object.assign(this.totals, this.above);
  }

  /** The sweep of all other folds' rows. It has the AUC, and the findings that do not jump. */
  without(fold: number): Swept {
    return this.leaveOuts?.without(fold) as Swept;
  }

  auc(): number {
    return this.#rankSum.auc();
  }

  find<Name extends ReaderName>(query: Query<Name>): FindingOf<Name> {
    return this.#findings[this.#questions.queries.findIndex((asked) => sameQuery(asked, query))] as FindingOf<Name>;
  }
}
