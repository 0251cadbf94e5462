import { type BinKernels, Workspace, Workspaces } from '../sort/workspace.js';
import { orderWasm } from '../wasm/order.js';

interface Kernels extends BinKernels {
  countCells(wide: boolean, count: number): void;
  planBuckets(mostRows: number): number;
  tagFolds(count: number): void;
  tagRows(count: number, first: number): void;
  scatter(wide: boolean, recordBytes: number, count: number, planned: boolean): number;
  countPairs(recordBytes: number, records: number, end: number, folds: number): number;
  sort(recordBytes: number, records: number, end: number, spare: number): void;
  gather(weighted: boolean, records: number, end: number): number;
  binsWithout(entries: number, fold: number): number;
  spreadEntries(from: number, count: number): void;
  startPooling(negative: number, positive: number, negativeGrain: number, positiveGrain: number): void;
  pool(from: number, entries: number): number;
  clearCells(): void;
  binsOfGroups(groups: number, factor: number): number;
  leaveOut(
    entries: number,
    folds: number,
    negatives: number,
    negativeScale: number,
    positiveScale: number,
    precisions: boolean,
  ): void;
  addPlaces(
    weighted: boolean,
    records: number,
    end: number,
    places: number,
    factor: number,
    fp: number,
    tp: number,
  ): void;
  rankTargets(
    weighted: boolean,
    records: number,
    end: number,
    ranks: number,
    folds: number,
    scale: number,
    distinct: number,
  ): number;
  planTree(start: number, ranks: number, nodeBytes: number): number;
  countConcordant(
    weighted: boolean,
    records: number,
    end: number,
    spare: number,
    ranks: number,
    folds: number,
    scale: number,
  ): void;
}

type Constant =
  'TOP_CELLS' | 'CELL_TABLE' | 'ROW_FOLDS' | 'BINS' | `FOLD_${'INPUTS' | 'WEIGHTS' | 'SUMS' | 'ERRORS' | 'PRECISIONS'}`;

/** An instance of assembly/order. */
export type Orderer = Workspace<Kernels, Constant>;

export const orderers = new Workspaces<Orderer>(() => new Workspace(orderWasm));
