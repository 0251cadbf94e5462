// Some slices' unsorted rows, on their way to another thread.
import type { TypedArray } from '../../arrays.js';
import { isShared } from '../../kernel/copy.js';
import { type Chunk, rowsIn } from '../../state/chunks.js';
import { countExtents, PartIndex } from '../../state/part-index.js';
import { scoreRowsOf } from '../../state/scored-rows.js';
import type { Work } from '../../work.js';
import { type OrderQuestions, type SliceOrder, SliceReader, sweepRows } from './order-slice.js';

/** Plain data. */
export interface OrderBundle {
  asked: OrderQuestions;
  chunks: Chunk[];
  /** As the chunks number them. */
  slices: number[];
  /** The rows of each, where their masses do not count them. */
  rows?: number[];
}

/** A message copies the chunks' indexes, and any rows that are not shared. Both must be few beside the rows. */
const ROWS_PER_COPIED_ENTRY = 64;

/** The chunks that hold the slices of a binary task, if other threads can read them where they are. */
export function sharedChunks({ chunks }: PartIndex): Chunk[] | undefined {
  const sliced = chunks.filter(({ parts }) => parts.some((part) => part > 0));
  let [rows, copied] = [0, 0];
  for (const chunk of sliced) {
    rows += rowsIn(chunk);
    copied += isShared((chunk.columns.scores as TypedArray).buffer) ? chunk.parts.length : rowsIn(chunk);
  }
  return rows > ROWS_PER_COPIED_ENTRY * copied ? sliced : undefined;
}

/** A bundle with a copy of the slices' rows, and the buffers that may be given away with it. */
export function copiedBundle(index: PartIndex, slices: number[], asked: OrderQuestions): [OrderBundle, ArrayBuffer[]] {
  const { classes } = asked;
  const parts = new Uint32Array(slices.length * classes).map((_, part) => part);
  const starts = new Uint32Array(parts.length + 1);
  const extents = Array.from(parts, (part) => {
    const found = index.extentsOf(slices[Math.floor(part / classes)] * classes + (part % classes));
    starts[part + 1] = starts[part] + countExtents(found);
    return found;
  });
  const columns = index.gather(extents.flat());
  const bundle = { asked, chunks: [{ parts, starts, columns }], slices: slices.map((_, slice) => slice) };
  return [bundle, Object.values(columns).map(({ buffer }) => buffer as ArrayBuffer)];
}

export function* readBundle({ asked, chunks, slices, rows }: OrderBundle): Work<SliceOrder[]> {
  const reader = new SliceReader(asked);
  const index = new PartIndex(chunks);
  const orders: SliceOrder[] = [];
  for (const [at, slice] of slices.entries()) {
    const rowsOf = (classes: number[]) => classes.flatMap((own) => scoreRowsOf(index, slice * asked.classes + own));
    orders.push(yield* reader.read((classes, ...rest) => sweepRows(rowsOf(classes), ...rest), rows?.[at]));
  }
  return orders;
}
