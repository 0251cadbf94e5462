import { type BinKernels, Workspace, Workspaces } from '../sort/workspace.js';
import { orderWasm } from '../wasm/order.js';

/** Sorted records, from one address to another. */
type Records = [weighted: boolean, start: number, end: number];
/** The addresses of each row's rank by target and of its fold, and the factor of the weights. */
type RankedRows = [ranks: number, folds: number, scale: number];
type ClassScales = [negative: number, positive: number];

interface OrderKernels extends BinKernels {
  countCells(wide: boolean, count: number): void;
  planBuckets(mostRows: number): number;
  tagFolds(count: number): void;
  tagRows(count: number, first: number): void;
  scatter(wide: boolean, recordBytes: number, count: number, planned: boolean): number;
  countPairs(recordBytes: number, start: number, end: number, folds: number): number;
  sort(recordBytes: number, start: number, end: number, spare: number): void;
  gather(...records: Records): number;
  binsWithout(entries: number, fold: number): number;
  spreadEntries(from: number, count: number): void;
  startPooling(negative: number, positive: number, negativeGrain: number, positiveGrain: number): void;
  pool(from: number, entries: number): number;
  clearCells(): void;
  binsOfGroups(groups: number, factor: number): number;
  leaveOut(...args: [entries: number, folds: number, negatives: number, ...ClassScales, precisions: boolean]): void;
  addPlaces(...args: [...Records, places: number, factor: number, fp: number, tp: number]): void;
  rankTargets(...args: [...Records, ...RankedRows, distinct: number]): number;
  planTree(start: number, ranks: number, nodeBytes: number): number;
  countConcordant(...args: [...Records, spare: number, ...RankedRows]): void;
}

type FoldTable = `FOLD_${'INPUTS' | 'WEIGHTS' | 'SUMS' | 'ERRORS' | 'PRECISIONS'}`;

/** An instance of assembly/order. */
export type Orderer = Workspace<OrderKernels, 'TOP_CELLS' | 'CELL_TABLE' | 'ROW_FOLDS' | 'BINS' | FoldTable>;

export const orderers = new Workspaces<Orderer>(() => new Workspace(orderWasm));
