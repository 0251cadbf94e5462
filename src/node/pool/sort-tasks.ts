import { sortBuckets } from '../../kernel/sort/buckets.js';
import type { Masses, ScoreRows } from '../../kernel/sort/layout.js';
import { type BucketRange, bucketsOf, type Partition, partition } from '../../kernel/sort/partition.js';
import type { BucketPlan } from '../../kernel/sort/plan.js';
import { useSorter, withSorter } from '../../kernel/sort/sorter.js';
import { type Questions, type RangeFindings, Sweep } from '../../sweep/sweep.js';
import { runNow } from '../../work.js';
import { useFastSharedCopy } from '../shared-copy.js';

useFastSharedCopy();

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
