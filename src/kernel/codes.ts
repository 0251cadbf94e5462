// Passes that make or read a code or a flag for each row, such as its slice. See assembly/codes.
import { arrayLike, type FloatArray, isBigIntArray, type TypedArray } from '../arrays.js';
import { rowsPerWindow, SharedKernel, WINDOW_ROWS, type Window } from './kernel.js';
import { isAffordable, writeDoubles } from './passes.js';
import { scratchWords } from './scratch.js';
import { type CodesKernels, codesWasm } from './wasm/codes.js';

const codeKernel = new SharedKernel(codesWasm);

/** The number of rows with each code. Every code is below `limit`. */
export function countCodes(codes: Uint32Array, limit: number): Uint32Array {
  return codeKernel.use((kernel) => {
    const counts = kernel.zeros(4 * limit);
    codeKernel.eachWindow(codes.length, ({ wasm, load, count }) => wasm.countCodes(load(codes), count, counts));
    return kernel.u32.slice(counts / 4, counts / 4 + limit);
  });
}

/** Adds each row's value, or else 1, to its code's total. Without codes, all go to the first. */
export function addByCode(totals: Float64Array, codes: Uint32Array | undefined, values?: Float64Array): void {
  codeKernel.use((kernel) => {
    const at = kernel.write(totals);
    codeKernel.eachWindow((codes ?? values)?.length ?? 0, ({ wasm, load, count }) =>
      wasm.addByCode(codes ? load(codes) : 0, values ? load(values) : 0, count, at),
    );
    kernel.read(at, totals);
  });
}

/**
 * Copies of the columns with their rows in the order of their codes. `firsts` is the place of each code's first row.
 * A column may have several values in a row.
 */
export function orderByCode(
  codes: Uint32Array,
  firsts: Uint32Array,
  columns: readonly TypedArray[],
  shared: boolean,
): TypedArray[] {
  const rows = codes.length;
  const widest = Math.max(...columns.map(({ length }) => length / rows));
  return codeKernel.use((kernel) => {
    const cursors = kernel.write(firsts);
    const outs = columns.map(({ byteLength }) => kernel.allocate(byteLength));
    const place = ({ wasm, load, count }: Window<CodesKernels>): void => {
      const places = load(codes);
      wasm.placeCodes(places, count, cursors);
      for (const [index, column] of columns.entries())
        codeKernel.use(() => wasm.put(load(column), column.byteLength / rows, places, count, outs[index]));
    };
    codeKernel.eachWindow(rows, place, rowsPerWindow(widest));
    return columns.map((column, index) => kernel.read(outs[index], arrayLike(column, column.length, shared)));
  });
}

/**
 * Each row's entry in a table, and the rows that have none: theirs is 0, or their code is negative or past its end.
 * The codes may be any integers of up to 32 bits.
 */
export function translateCodes(codes: Uint32Array, table: Uint32Array): { entries: Uint32Array; missed: Uint32Array } {
  return codeKernel.use((kernel) => {
    const tableAt = kernel.write(table);
    kernel.u32[tableAt / 4 + table.length] = 0;
    const missed = kernel.allocate(4 * codes.length);
    let found = 0;
    const entries = codeKernel.fill(scratchWords(codes.length), ({ wasm, part, from, count }, out) => {
      kernel.writeAs('u32', part(codes), out);
      found += wasm.translateCodes(out, count, tableAt, table.length, from, missed + 4 * found);
    });
    return { entries, missed: kernel.u32.slice(missed / 4, missed / 4 + found) };
  });
}

/** A copy in which no code is above `most`. */
export function capCodes(codes: Uint32Array, most: number): Uint32Array {
  return codeKernel.fill(new Uint32Array(codes.length), ({ kernel, wasm, part, count }, out) =>
    wasm.capCodes(kernel.write(part(codes), out), count, most),
  );
}

/** Each row's first × width + second, which must fit 32 bits. */
export function combineCodes(first: Uint32Array, second: Uint32Array, width: number): Uint32Array {
  return codeKernel.fill(scratchWords(first.length), ({ wasm, load, count }, out) =>
    wasm.combineCodes(load(first), load(second), count, width, out),
  );
}

/** Gives each value the number of the ascending edges that are at or below it. NaN gets `missing`. */
export function fillBins<Bins extends Uint16Array | Int32Array>(
  bins: Bins,
  values: FloatArray,
  edges: readonly number[],
  missing = edges.length + 1,
): Bins {
  const padded = new Float64Array(2 ** Math.ceil(Math.log2(edges.length + 2))).fill(Number.NaN);
  padded.set(edges);
  return codeKernel.fill(bins, ({ kernel, wasm, part, count }, out) => {
    const [valuesAt, edgesAt] = [writeDoubles(kernel, part(values)), kernel.write(padded)];
    wasm.findBins(valuesAt, count, edgesAt, padded.length, missing, bins.BYTES_PER_ELEMENT, out);
  });
}

/** 64-bit integers as 32-bit ones, if they fit. */
export function lowWords(values: BigInt64Array | BigUint64Array): Int32Array | undefined {
  const isSigned = values[Symbol.toStringTag] === 'BigInt64Array';
  const words = new Int32Array(values.length);
  const fits = codeKernel.eachWindow(values.length, ({ kernel, wasm, load, part, count }) => {
    const at = load(values);
    return wasm.lowWords(at, count, isSigned) === 1 && kernel.read(at, part(words));
  });
  return fits ? words : undefined;
}

/** Integers in an array of 8 or 32 bits, if they fit one. Other arrays stay as they are. */
export function narrowest(values: TypedArray): TypedArray {
  const words = isBigIntArray(values) ? lowWords(values) : values;
  if (words?.[Symbol.toStringTag] !== 'Int32Array') return values;
  const areBytes = codeKernel.eachWindow(
    words.length,
    ({ wasm, load, count }) => wasm.bitsOfAll(load(words), count, 0) >>> 8 === 0,
  );
  return areBytes ? new Uint8Array(words as Int32Array) : words;
}

/** Rows numbered by their values, in order of first appearance. */
export interface Numbering {
  codes: Uint32Array;
  /** The first row with each code. */
  firstRows: Uint32Array;
}

/** The marks that lie before that of 0, so that small negative values such as −1 fit too. */
const NEGATIVE_MARKS = 128;

/** Numbers integers of up to 32 bits, if they are small enough to index an array of marks. */
export function numberSmall(values: TypedArray): Numbering | undefined {
  const [codes, firstRows] = [new Uint32Array(values.length), new Uint32Array(values.length)];
  return codeKernel.use((kernel) => {
    // The marks come last, since they grow with the highest value so far.
    const [words, firsts, marks] = [4 * WINDOW_ROWS, 4 * WINDOW_ROWS, 0].map((bytes) => kernel.allocate(bytes));
    let [cleared, known] = [0, 0];
    const areSmall = codeKernel.eachWindow(values.length, ({ wasm, part, from, count }) => {
      kernel.writeAs('u32', part(values) as Int32Array, words);
      const needed = (wasm.bitsOfAll(words, count, NEGATIVE_MARKS) >>> 0) + 1;
      if (!isAffordable(needed, values.length)) return false;
      kernel.reserve(marks + 4 * needed);
      kernel.u8.fill(0, marks + 4 * cleared, marks + 4 * needed);
      cleared = Math.max(cleared, needed);
      const added = wasm.renumber(words, count, from, marks + 4 * NEGATIVE_MARKS, known, firsts);
      known += kernel.read(firsts, firstRows.subarray(known, known + added)).length;
      return kernel.read(words, part(codes));
    });
    return areSmall ? { codes, firstRows: firstRows.subarray(0, known) } : undefined;
  });
}

/** For each value, the outcome for below, at or above the bound, or for NaN, which is 255 unless given. */
export function compareAll(
  values: TypedArray,
  bound: number | bigint,
  [below, at, above, ofNaN = 255]: readonly number[],
): Uint8Array {
  const outcomes = ofNaN | (below << 8) | (at << 16) | (above << 24);
  return codeKernel.fill(new Uint8Array(values.length), ({ wasm, load, count }, out) => {
    if (isBigIntArray(values)) wasm.compareLongs(load(values), count, BigInt(bound), outcomes, out);
    else wasm.compareDoubles(load(values, 'f64'), count, Number(bound), outcomes, out);
  });
}

/** 1 for each row where both flags are 1. */
export function keepBoth(first: Uint8Array, second: Uint8Array): Uint8Array {
  return codeKernel.fill(new Uint8Array(first.length), ({ wasm, load, count }, out) =>
    wasm.keepBoth(load(first), load(second), count, out),
  );
}

/** The rows whose flag is 1 and not 0. */
export function setRows(flags: Uint8Array): Uint32Array {
  const rows = new Uint32Array(flags.length);
  let found = 0;
  codeKernel.eachWindow(flags.length, ({ kernel, wasm, load, from, count }) => {
    const out = kernel.allocate(4 * count);
    const added = wasm.setRows(load(flags), count, from, out);
    kernel.read(out, rows.subarray(found, found + added));
    found += added;
  });
  return rows.subarray(0, found);
}

/** 1 for each entry of a list of offsets that ends where it starts, else 0. */
export function emptyEntries(offsets: Uint32Array): Uint8Array {
  return codeKernel.fill(new Uint8Array(offsets.length - 1), ({ kernel, wasm, from, count }, out) =>
    wasm.flagEmpty(kernel.write(offsets.subarray(from, from + count + 1)), count, out),
  );
}

/** A positive and a negative row for each row of counts, unless it would stand for none. `refuse` must throw. */
export function expandCounts(positives: Float64Array, trials: Float64Array, refuse: (row: number) => never) {
  const most = 2 * trials.length;
  const [rows, labels, repeats] = [new Uint32Array(most), new Uint8Array(most), new Float64Array(most)];
  let found = 0;
  codeKernel.eachWindow(trials.length, ({ kernel, wasm, load, from, count }) => {
    const areas = [4, 1, 8].map((bytes) => kernel.allocate(2 * count * bytes));
    const added = wasm.expandCounts(load(positives), load(trials), count, from, areas[0], areas[1], areas[2]);
    if (added < 0) refuse(from - 1 - added);
    for (const [at, out] of [rows, labels, repeats].entries())
      kernel.read(areas[at], out.subarray(found, found + added));
    found += added;
  });
  return { rows: rows.subarray(0, found), labels: labels.subarray(0, found), repeats: repeats.subarray(0, found) };
}
