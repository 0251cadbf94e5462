// Passes over every row, which are several times as fast in the kernel as in JavaScript, the copies included.
// A pick is the position of a row's value among those that are stored, or −1 for a null.
import { bytesIn, type TypedArray } from '../../arrays.js';
import { heap, kernel, MemoryBlock, prepare, SCRATCH_AT, WINDOW_VALUES } from './memory.js';

/** Runs a kernel on one window after another, in scratch memory. It makes no block, so what is lent stays valid. */
function inWindows<Out extends TypedArray>(
  from: TypedArray | undefined,
  into: Out,
  run: (count: number, done: number) => void,
  resultAt = SCRATCH_AT,
): Out {
  prepare();
  const [target, size] = [bytesIn(into), into.BYTES_PER_ELEMENT];
  for (let done = 0; done < into.length; done += WINDOW_VALUES) {
    const count = Math.min(WINDOW_VALUES, into.length - done);
    if (from) heap.set(bytesIn(from.subarray(done, done + count)), SCRATCH_AT);
    run(count, done);
    target.set(heap.subarray(resultAt, resultAt + count * size), done * size);
  }
  return into;
}

type Words = Int32Array | Uint32Array;

/** Adds `base` to offsets, or to the picks that are not null. */
export function shift(words: Words, base: number, into: Words): void {
  if (base === 0) into.set(words);
  else inWindows(words, into, (count) => kernel.shift(SCRATCH_AT, count, base));
}

export function countUp(into: Words, first: number): void {
  inWindows(undefined, into, (count, done) => kernel.countUp(SCRATCH_AT, count, first + done));
}

/** The table of the last call stays in the kernel, since page after page points into one dictionary. */
let table: { isOf: WeakSet<TypedArray>; block: MemoryBlock } | undefined;
/** Room before a table for what a null becomes. */
const NULL_BYTES = 8;

function load(entries: TypedArray): MemoryBlock {
  table?.block.free();
  table = undefined;
  const block = MemoryBlock.of(bytesIn(entries), NULL_BYTES);
  table = { isOf: new WeakSet([entries]), block };
  return block;
}

/** The entries that the picks point to, which must not change later. For a null it gives NaN, or else −1. */
export function lookUp<Out extends TypedArray>(entries: Out, given: Int32Array, into: Out): Out {
  const size = entries.BYTES_PER_ELEMENT;
  // Loading may grow the memory, which empties picks that are lent, but leaves them where they are.
  const lentAt = given.buffer === heap?.buffer ? given.byteOffset : undefined;
  const at = (table?.isOf.has(entries) ? table.block : load(entries)).at + NULL_BYTES;
  // A float with all its bits set is NaN, so the bits of −1 serve for both.
  heap.fill(255, at - NULL_BYTES, at);
  const resultAt = SCRATCH_AT + 4 * WINDOW_VALUES;
  const lookUpWindow = size === 1 && entries.length < 16 ? kernel.lookUpFewBytes : kernel.lookUp;
  const run = (count: number, done: number): void =>
    lookUpWindow(resultAt, lentAt === undefined ? SCRATCH_AT : lentAt + 4 * done, count, at, size);
  return inWindows(lentAt === undefined ? given : undefined, into, run, resultAt);
}
