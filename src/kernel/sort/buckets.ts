import type { Work } from '../../work.js';
import type { Binner, RecordExtent, Visit } from './bins.js';
import { mergeRuns } from './merge.js';
import { type Page, PageWriter } from './pages.js';

/** A larger bucket is sorted in pieces, which bounds the memory to work in. Every record size divides this. */
const PIECE_BYTES = 30 * 2 ** 20;
const ROWS_BETWEEN_PAUSES = 2 ** 19;

function cutPieces(extents: RecordExtent[]): RecordExtent[][] {
  const pieces: RecordExtent[][] = [];
  let room = 0;
  for (const { memory, start, end } of extents) {
    for (let from = start; from < end; ) {
      if (room === 0) pieces.push([]);
      room ||= PIECE_BYTES;
      const bytes = Math.min(room, end - from);
      pieces[pieces.length - 1].push({ memory, start: from, end: from + bytes });
      room -= bytes;
      from += bytes;
    }
  }
  return pieces;
}

/** Visits the bins of buckets that go from the highest scores down. Those from `firstNegative` on are below 0. */
export function* sortBuckets(binner: Binner, buckets: RecordExtent[][], firstNegative: number, visit: Visit): Work {
  let unreported = 0;
  for (const [bucket, extents] of buckets.entries()) {
    const pieces = cutPieces(extents);
    if (pieces.length === 1) unreported += binner.sort(pieces[0], bucket >= firstNegative, visit);
    if (pieces.length > 1) {
      const runs = pieces.map((): Page[] => []);
      for (const [index, piece] of pieces.entries()) {
        const writer = new PageWriter(Infinity, (page) => runs[index].push(page));
        unreported += binner.sort(piece, bucket >= firstNegative, writer.visit);
        writer.flush();
        yield 0;
      }
      yield* mergeRuns(runs, visit);
    }
    if (unreported < ROWS_BETWEEN_PAUSES) continue;
    yield unreported;
    unreported = 0;
  }
}
