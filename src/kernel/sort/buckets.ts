import type { Work } from '../../work.js';
import { Binner, type Visit } from './bins.js';
import type { RecordLayout } from './layout.js';
import { mergeRuns } from './merge.js';
import { type Page, PageWriter } from './pages.js';
import type { Sorter } from './sorter.js';

/** Some records' bytes: in a slab or, without one, in the sorter's memory. */
export interface RecordExtent {
  slab?: Uint8Array;
  start: number;
  end: number;
}

/** Partitioned rows, from the highest scores down. */
export interface Buckets {
  layout: RecordLayout;
  count: number;
  firstNegative: number;
  extentsOf(bucket: number): RecordExtent[];
  /** Where the sorter's memory is free, if not from FREE on. */
  free?: number;
}

/** A larger bucket is sorted in pieces, which bounds the memory to work in. Every record size divides this. */
const PIECE_BYTES = 30 * 2 ** 20;
const ROWS_BETWEEN_PAUSES = 2 ** 19;

function piecesOf(extents: RecordExtent[]): RecordExtent[][] {
  const pieces: RecordExtent[][] = [];
  let room = 0;
  for (const { slab, start, end } of extents) {
    for (let from = start; from < end; ) {
      if (room === 0) pieces.push([]);
      room ||= PIECE_BYTES;
      const bytes = Math.min(room, end - from);
      pieces[pieces.length - 1].push({ slab, start: from, end: from + bytes });
      room -= bytes;
      from += bytes;
    }
  }
  return pieces;
}

/** Visits the buckets' bins. Their records in the sorter's memory are overwritten. */
export function* sortBuckets(sorter: Sorter, buckets: Buckets, visit: Visit): Work {
  const { layout, free = sorter.at.FREE } = buckets;
  const binner = new Binner(sorter, layout, free);
  let unreported = 0;
  const sortPiece = (piece: RecordExtent[], negative: boolean, visitor: Visit): void => {
    const records = piece.reduce((bytes, { start, end }) => bytes + end - start, 0) / layout.recordBytes;
    binner.reserve(records);
    const inPlace = piece.length === 1 && !piece[0].slab;
    let to = free;
    for (const { slab = sorter.u8, start, end } of inPlace ? [] : piece) {
      sorter.writerOf(slab, 1)(to, start, end);
      to += end - start;
    }
    binner.sort(records, negative, visitor, inPlace ? piece[0].start : free);
    unreported += records;
  };

  for (let bucket = 0; bucket < buckets.count; bucket++) {
    const negative = bucket >= buckets.firstNegative;
    const pieces = piecesOf(buckets.extentsOf(bucket));
    if (pieces.length === 1) sortPiece(pieces[0], negative, visit);
    if (pieces.length > 1) {
      const runs: Page[][] = [];
      for (const piece of pieces) {
        const run: Page[] = [];
        const writer = new PageWriter(Infinity, (page) => run.push(page));
        sortPiece(piece, negative, writer.visit);
        writer.flush();
        runs.push(run);
        yield 0;
      }
      yield* mergeRuns(runs, visit);
    }
    if (unreported < ROWS_BETWEEN_PAUSES) continue;
    yield unreported;
    unreported = 0;
  }
}
