import type { Work } from '../../work.js';
import { sortWasm } from '../wasm/sort.js';
import { type BinKernels, Workspace, Workspaces } from './workspace.js';

export type { Steps } from './workspace.js';

interface Kernels extends BinKernels {
  encode(layout: number, count: number, low: number, high: number): number;
  scatter(layout: number, count: number): void;
  nextFull(from: number, buckets: number): number;
  addRowWeights(weighted: number, count: number, weights: number): void;
  addWeights(layout: number, records: number, count: number, weights: number): void;
  bin(layout: number, records: number, spare: number, count: number, bins: number): number;
  countPairs(layout: number, records: number, spare: number, count: number, bins: number): number;
  recordSteps(count: number, records: number): number;
}

type Constant = 'PLAN_CELLS' | 'MAX_BUCKETS' | 'ROW_SLOTS' | 'SLOT_CURSORS' | 'AREA_LIMITS' | 'BUCKET_WEIGHTS';

/** An instance of assembly/sort. */
export class Sorter extends Workspace<Kernels, Constant> {
  /** Those that lie at SLOT_CURSORS. */
  slotCursors: Uint16Array | undefined;

  constructor(module = sortWasm) {
    super(module);
  }
}

const idle = new Workspaces(() => new Sorter());

export function useSorter<Result>(use: (sorter: Sorter) => Result): Result {
  const sorter = idle.take();
  const result = use(sorter);
  idle.release(sorter);
  return result;
}

export function withSorter<Result>(use: (sorter: Sorter) => Work<Result>): Work<Result> {
  return idle.lend(use);
}
