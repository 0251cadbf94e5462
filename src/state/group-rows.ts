// Orders a batch's rows by a code, such as their slice.
import type { TypedArray } from '../arrays.js';
import { countCodes, orderByCode } from '../kernel/codes.js';
import { type ChunkColumns, chunkOfPart, type LoadedChunk, mapColumns } from './chunks.js';
import type { Rows } from './state.js';

/** Lists the codes that have rows, and replaces each one's count by the place of its first row. Returns their number. */
function listCodes(counts: Uint32Array, codes: Uint32Array, starts: Uint32Array): number {
  let found = 0;
  for (let code = 0; code < counts.length; code++) {
    if (counts[code] === 0) continue;
    codes[found] = code;
    starts[found + 1] = starts[found] + counts[code];
    counts[code] = starts[found++];
  }
  return found;
}

function countParts(rowCodes: Uint32Array, limit: number) {
  const firsts = countCodes(rowCodes, limit);
  const most = Math.min(limit, rowCodes.length);
  const [parts, starts] = [new Uint32Array(most), new Uint32Array(most + 1)];
  const found = listCodes(firsts, parts, starts);
  return {
    firsts,
    parts: parts.slice(0, found),
    starts: starts.slice(0, found + 1),
    copies: new Map<TypedArray, TypedArray>(),
  };
}

/** A batch's states group it by the same codes, and its models share all columns but their scores. */
const known = new WeakMap<Uint32Array, ReturnType<typeof countParts>>();

/** A chunk with a part for each of the rows' codes, which are below `limit` and must not change. The columns are copied. */
export function groupRows(
  rowCodes: Uint32Array,
  limit: number,
  columns: Partial<ChunkColumns> = {},
  shared = false,
): LoadedChunk {
  const counted = known.get(rowCodes) ?? countParts(rowCodes, limit);
  known.set(rowCodes, counted);
  const { firsts, parts, starts, copies } = counted;
  const fresh = [...new Set(Object.values(columns))].filter((column) => column && !copies.has(column)) as TypedArray[];
  if (fresh.length > 0)
    for (const [at, copy] of orderByCode(rowCodes, firsts, fresh, shared).entries()) copies.set(fresh[at], copy);
  return { parts, starts, columns: mapColumns(columns, (column) => copies.get(column) as TypedArray) };
}

/** A chunk of all of a batch's rows as slice 0, then one for each cross. `keep` gives what slice 0 holds of a column. */
export function chunksBySlice(
  { count, slicings, sliceCount, apart }: Rows,
  columns: Partial<ChunkColumns>,
  keep: (column: TypedArray) => TypedArray,
  shared = false,
): LoadedChunk[] {
  const sliced = slicings.map((slices) => groupRows(slices, sliceCount, columns, shared));
  return apart ? sliced : [chunkOfPart(0, count, mapColumns(columns, keep)), ...sliced];
}
