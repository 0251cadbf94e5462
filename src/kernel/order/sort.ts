// Sorts rows that keep a tag, which is their label with either their fold or their number.
import type { Work } from '../../work.js';
import { countRows, type ScoreRows, scoreIsNaN } from '../sort/layout.js';
import { type Sorter, Sorters } from '../sort/sorter.js';
import { type OrderKernels, orderWasm } from '../wasm/order.js';

export type Orderer = Sorter<OrderKernels>;

export const orderers = new Sorters(orderWasm);

/** An absent label or fold is 0. */
type TaggedRows = Pick<ScoreRows, 'scores'> & Partial<ScoreRows>;

interface Tagging {
  /** Tags each row of the one chunk with its number. */
  isNumbered?: boolean;
  /** The memory before this address is left alone. */
  free?: number;
  /** Lets unweighted f32 scores take records of 8 bytes, which only the kernels of pairs and places read. */
  mayBeNarrow?: boolean;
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

/** Loads the scores a block at a time. `open` is called once for each chunk, and returns the visitor of its blocks. */
function* loadBlocks(
  orderer: Orderer,
  chunks: readonly TaggedRows[],
  open: (chunk: TaggedRows, wide: boolean) => (from: number, to: number) => void,
): Work {
  const { at } = orderer;
  let unpaused = 0;
  for (const chunk of chunks) {
    const { scores } = chunk;
    const load = orderer.loader(scores, at.ROW_SCORES, scores.BYTES_PER_ELEMENT);
    const visit = open(chunk, scores.BYTES_PER_ELEMENT === 8);
    for (let from = 0; from < scores.length; from += at.BLOCK_ROWS) {
      const to = Math.min(scores.length, from + at.BLOCK_ROWS);
      load(from, to);
      visit(from, to);
      unpaused += to - from;
      if (unpaused < ROWS_BETWEEN_PAUSES) continue;
      yield 0;
      unpaused = 0;
    }
  }
}

/** Plans the buckets, and returns the rows in each. */
function* sizeBuckets(orderer: Orderer, chunks: readonly TaggedRows[], rows: number): Work<number[]> {
  const { at, wasm } = orderer;
  orderer.u32.fill(0, at.CELL_TABLE / 4, at.CELL_TABLE / 4 + at.TOP_CELLS);
  yield* loadBlocks(orderer, chunks, (_, wide) => (from, to) => wasm.countCells(wide, to - from));
  const buckets = wasm.planBuckets(Math.max(BUCKET_ROWS, rows / MANY_BUCKETS));
  return [...orderer.u32.subarray(at.CURSORS / 4, at.CURSORS / 4 + buckets)];
}

/** Visits the rows as buckets of records, from the highest score down. */
export function* sortTagged(
  orderer: Orderer,
  chunks: readonly TaggedRows[],
  visit: (bucket: Bucket) => void,
  { isNumbered, free = orderer.at.FREE, mayBeNarrow }: Tagging = {},
): Work {
  const { at, wasm } = orderer;
  const rows = countRows(chunks);
  if (rows === 0) return;
  const weighted = chunks.some(({ weights }) => weights !== undefined);
  const isNarrow = mayBeNarrow && chunks.every(({ scores }) => scores.BYTES_PER_ELEMENT === 4);
  const recordBytes = weighted ? 20 : isNarrow ? 8 : 12;
  const planned = rows > UNPLANNED_ROWS;
  const sizes = planned ? yield* sizeBuckets(orderer, chunks, rows) : [rows];
  orderer.reserve(free + (rows + Math.max(...sizes)) * recordBytes);
  let spare = free;
  for (const [bucket, size] of sizes.entries()) {
    orderer.u32[at.CURSORS / 4 + bucket] = spare;
    spare += size * recordBytes;
  }

  yield* loadBlocks(orderer, chunks, ({ positives, folds, weights }, wide) => {
    const loaders = [orderer.loader(positives, at.ROW_LABELS, 1)];
    if (!isNumbered) loaders.push(orderer.loader(folds, at.ROW_FOLDS, 2));
    if (weighted) loaders.push(orderer.weightLoader(weights));
    return (from, to) => {
      for (const load of loaders) load(from, to);
      if (isNumbered) wasm.tagRows(to - from, from);
      else wasm.tagFolds(to - from);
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
