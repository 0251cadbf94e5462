// Some slices' unsorted rows, on their way to another thread.
import type { TypedArray } from '../../arrays.js';
import { isShared } from '../../kernel/copy.js';
import { type Chunk, rowsIn } from '../../state/chunks.js';
import { PartIndex, type PartTable } from '../../state/part-index.js';
import { readScoreRows } from '../../state/scored-rows.js';
import type { Work } from '../../work.js';
import { type OrderQuestions, type OrderResults, SliceReader, sweepRows } from './order-slice.js';

/** Plain data. */
export interface OrderBundle {
  asked: OrderQuestions;
  parts: Chunk[] | PartTable;
  /** The slices' numbers within `parts`. */
  slices: number[];
  /** The rows of each, where their weights do not count them. */
  rows?: number[];
}

/** A message copies the rows that are not shared, so those must be few. */
const ROWS_PER_COPIED_ROW = 64;

/** Whether other threads can read the slices of a binary task where they are: slice 0, or else all the others. */
export function areSlicesShared(chunks: readonly Chunk[], ofAllRows = false): boolean {
  let [rows, copied] = [0, 0];
  for (const chunk of chunks.filter(({ parts }) => parts.some((part) => (part === 0) === ofAllRows))) {
    rows += rowsIn(chunk);
    if (!isShared((chunk.columns.scores as TypedArray).buffer)) copied += rowsIn(chunk);
  }
  return rows > ROWS_PER_COPIED_ROW * copied;
}

/** A bundle with a copy of the slices' rows, and the buffers that may be given away with it. */
export function copiedBundle(index: PartIndex, slices: number[], asked: OrderQuestions): [OrderBundle, ArrayBuffer[]] {
  const { classes } = asked;
  const chunk = index.gather(
    slices.flatMap((slice) => Array.from({ length: classes }, (_, own) => slice * classes + own)),
  );
  const bundle = { asked, parts: [chunk], slices: slices.map((_, slice) => slice) };
  return [bundle, Object.values(chunk.columns).map(({ buffer }) => buffer as ArrayBuffer)];
}

export function* readBundle({ asked, parts, slices, rows }: OrderBundle): Work<OrderResults> {
  const reader = new SliceReader(asked, slices.length);
  const index = new PartIndex(parts);
  for (const at of yield* reader.readShort(index, slices)) {
    const slice = slices[at];
    const rowsOf = (classes: number[]) => classes.flatMap((own) => readScoreRows(index, slice * asked.classes + own));
    yield* reader.read(at, (classes, ...rest) => sweepRows(rowsOf(classes), ...rest), rows?.[at]);
  }
  return reader.results;
}
