import { sortWasm } from '../wasm/sort.js';
import { type BinKernels, Workspace, Workspaces } from './workspace.js';

export type { Steps } from './workspace.js';

interface SortKernels extends BinKernels {
  encode(layout: number, count: number, low: number, high: number): number;
  scatter(layout: number, count: number): void;
  nextFull(from: number, buckets: number): number;
  addRowWeights(weighted: boolean, count: number, weights: number): void;
  addWeights(layout: number, records: number, count: number, weights: number): void;
  bin(layout: number, records: number, spare: number, count: number, bins: number): number;
  countPairs(layout: number, records: number, spare: number, count: number, bins: number): number;
  recordSteps(count: number, records: number): number;
}

type SortConstant = 'PLAN_CELLS' | 'MAX_BUCKETS' | 'ROW_SLOTS' | 'SLOT_CURSORS' | 'AREA_LIMITS' | 'BUCKET_WEIGHTS';

/** An instance of assembly/sort. */
export class Sorter extends Workspace<SortKernels, SortConstant> {
  /** The plan's table that was last copied to SLOT_CURSORS. */
  slotCursors: Uint16Array | undefined;

  constructor(module = sortWasm) {
    super(module);
  }
}

export const sorters = new Workspaces(() => new Sorter());
