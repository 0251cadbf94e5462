import { sortBuckets } from '../kernel/buckets.js';
import type { Masses, ScoreRows } from '../kernel/layout.js';
import { type BucketRange, bucketsOf, type Partition, partition } from '../kernel/partition.js';
import type { BucketPlan } from '../kernel/plan.js';
import { useSorter, withSorter } from '../kernel/sorter.js';
import { type Questions, type RangeFindings, Sweep } from '../metrics/sweep.js';
import { runNow } from '../work.js';

export function partitionTask({
  plan,
  rows,
  slab,
}: {
  plan: BucketPlan;
  rows: ScoreRows;
  slab: ArrayBufferLike;
}): Partition {
  return useSorter((sorter) => partition(sorter, plan, [rows], slab));
}

export interface SweepJob {
  range: BucketRange;
  questions: Questions;
  totals: Masses;
  above: Masses;
}

export function sweepTask({ range, questions, totals, above }: SweepJob): RangeFindings {
  const sweep = new Sweep(questions, totals, above);
  runNow(withSorter((sorter) => sortBuckets(sorter, bucketsOf(range), sweep.visit)));
  return sweep.range();
}
