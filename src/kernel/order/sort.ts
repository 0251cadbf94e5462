import type { FloatArray } from '../../arrays.js';
import type { Work } from '../../work.js';
import { countRows } from '../sort/layout.js';
import { scoreIsNaN } from '../sort/scatter.js';
import type { Orderer } from './orderer.js';

/** Rows that keep a tag through the sort. */
export interface TaggedRows {
  scores: FloatArray;
  weights?: FloatArray;
  /** Puts a block's tags in ROW_TAGS. */
  tag(from: number, to: number): void;
}

/** Sorted records, with every row of their scores, and as many bytes at `spare` to work in. */
export interface Bucket {
  weighted: boolean;
  recordBytes: number;
  start: number;
  end: number;
  spare: number;
}

/** Up to this many rows are one bucket, since a plan would cost more than it saves. */
const UNPLANNED_ROWS = 2 ** 14;
/** A bucket of this many rows is sorted within the second-level cache. */
const BUCKET_ROWS = 2 ** 13;
/** Writing to more buckets at once costs as much as a second pass. */
const MANY_BUCKETS = 512;
const ROWS_BETWEEN_PAUSES = 2 ** 18;

/** Loads the scores a block at a time. `visitorOf` is called once for each chunk. */
function* loadBlocks(
  orderer: Orderer,
  chunks: readonly TaggedRows[],
  visitorOf: (chunk: TaggedRows, wide: boolean) => (from: number, to: number) => void,
): Work {
  const { at } = orderer;
  let unpaused = 0;
  for (const chunk of chunks) {
    const { scores } = chunk;
    const write = orderer.writerOf(scores, scores.BYTES_PER_ELEMENT);
    const visit = visitorOf(chunk, scores.BYTES_PER_ELEMENT === 8);
    for (let from = 0; from < scores.length; from += at.BLOCK_ROWS) {
      const to = Math.min(scores.length, from + at.BLOCK_ROWS);
      write(at.ROW_SCORES, from, to);
      visit(from, to);
      unpaused += to - from;
      if (unpaused < ROWS_BETWEEN_PAUSES) continue;
      yield 0;
      unpaused = 0;
    }
  }
}

/** The rows in each bucket. */
function* planBuckets(orderer: Orderer, chunks: readonly TaggedRows[], rows: number): Work<number[]> {
  const { at, wasm } = orderer;
  orderer.u32.fill(0, at.CELL_TABLE / 4, at.CELL_TABLE / 4 + at.TOP_CELLS);
  yield* loadBlocks(orderer, chunks, (_, wide) => (from, to) => wasm.countCells(wide, to - from));
  const buckets = wasm.planBuckets(Math.max(BUCKET_ROWS, rows / MANY_BUCKETS));
  return [...orderer.u32.subarray(at.CURSORS / 4, at.CURSORS / 4 + buckets)];
}

/**
 * Visits the rows as buckets of records, from the highest score down. The memory before `free` is left alone.
 * With `mayBeNarrow`, counted f32 scores get the records of 8 bytes, which only `countPairs` reads.
 */
export function* sortTagged(
  orderer: Orderer,
  chunks: readonly TaggedRows[],
  visit: (bucket: Bucket) => void,
  free = orderer.at.FREE,
  mayBeNarrow = false,
): Work {
  const { at, wasm } = orderer;
  const rows = countRows(chunks);
  if (rows === 0) return;
  const weighted = chunks.some(({ weights }) => weights !== undefined);
  const isNarrow = mayBeNarrow && chunks.every(({ scores }) => scores.BYTES_PER_ELEMENT === 4);
  const recordBytes = weighted ? 20 : isNarrow ? 8 : 12;
  const planned = rows > UNPLANNED_ROWS;
  const sizes = planned ? yield* planBuckets(orderer, chunks, rows) : [rows];
  orderer.reserve(free - at.FREE + (rows + Math.max(...sizes)) * recordBytes);
  let spare = free;
  for (const [bucket, size] of sizes.entries()) {
    orderer.u32[at.CURSORS / 4 + bucket] = spare;
    spare += size * recordBytes;
  }

  yield* loadBlocks(orderer, chunks, ({ weights, tag }, wide) => {
    const writeWeights = weighted ? orderer.weightWriterOf(weights) : undefined;
    return (from, to) => {
      tag(from, to);
      writeWeights?.(from, to);
      if (!wasm.scatter(wide, recordBytes, to - from, planned)) throw scoreIsNaN();
    };
  });

  let start = free;
  let unreported = 0;
  for (const size of sizes) {
    const end = start + size * recordBytes;
    wasm.sort(recordBytes, start, end, spare);
    visit({ weighted, recordBytes, start, end, spare });
    start = end;
    unreported += size;
    if (unreported < ROWS_BETWEEN_PAUSES) continue;
    // Progress counts each row twice, as the other sort reports it.
    yield 2 * unreported;
    unreported = 0;
  }
}
