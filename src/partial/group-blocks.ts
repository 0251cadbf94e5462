import type { FloatArray } from '../arrays.js';
import { startsOfCodes } from '../columns/codes.js';
import { KeyTable } from '../columns/key-table.js';
import { countRows } from '../kernel/sort/layout.js';
import type { GroupRows } from './partial.js';

const BLOCK_BITS = 11;
const BLOCK_GROUPS = 1 << BLOCK_BITS;

/**
 * Some groups' rows, one group after another. A row is a pair: its score, then its grade or, where the labels are
 * binary, its weight, negated for a negative row. The next block reuses the arrays.
 */
export interface GroupBlock {
  pairs: Float64Array;
  /** Where each group starts, and at the end their total. A group may be empty. */
  starts: Uint32Array;
}

/** A slice may hold few of the job's groups. It then gets codes of its own, so that its cost follows its size. */
function codesOf(chunks: readonly GroupRows[], keyCount: number): { codes: Uint32Array[]; count: number } {
  if (countRows(chunks) >= keyCount) return { codes: chunks.map(({ groups }) => groups), count: keyCount };
  const table = new KeyTable();
  const codes = chunks.map(({ groups }) => groups.map((code) => table.ofInteger(code)));
  return { codes, count: table.list.count };
}

function isNarrow({ scores, grades, weights }: GroupRows): boolean {
  return [scores, grades, weights].every((column) => column?.BYTES_PER_ELEMENT !== 8);
}

function scatterToBlocks(
  rows: GroupRows,
  codes: Uint32Array,
  next: Uint32Array,
  pairs: FloatArray,
  members: Uint16Array,
): void {
  const { scores, grades, weights } = rows;
  // Bytes are binary labels.
  const binary = grades.BYTES_PER_ELEMENT === 1;
  for (let row = 0; row < codes.length; row++) {
    const at = next[codes[row] >>> BLOCK_BITS]++;
    members[at] = codes[row] & (BLOCK_GROUPS - 1);
    pairs[2 * at] = scores[row];
    pairs[2 * at + 1] = binary ? (2 * grades[row] - 1) * (weights ? weights[row] : 1) : grades[row];
  }
}

function scatterToGroups(mixed: FloatArray, members: Uint16Array, next: Uint32Array, pairs: Float64Array): void {
  for (let row = 0; row < members.length; row++) {
    const at = 2 * next[members[row]]++;
    pairs[at] = mixed[2 * row];
    pairs[at + 1] = mixed[2 * row + 1];
  }
}

/**
 * Puts rows in group order by two counting sorts: into blocks of groups, then within each block. One sort would miss
 * the cache on every row. Between the blocks it yields the rows that the first sort has handled.
 */
export function* groupBlocks(chunks: readonly GroupRows[], keyCount: number): Generator<GroupBlock | number> {
  const { codes, count } = codesOf(chunks, keyCount);
  const blocks = Math.ceil(count / BLOCK_GROUPS);
  const blockStarts = startsOfCodes(codes, blocks, BLOCK_BITS);
  const next = blockStarts.slice();
  const members = new Uint16Array(blockStarts[blocks]);
  const mixed = new (chunks.every(isNarrow) ? Float32Array : Float64Array)(2 * members.length);
  for (const [index, chunk] of chunks.entries()) {
    scatterToBlocks(chunk, codes[index], next, mixed, members);
    yield chunk.scores.length;
  }
  const mostRows = blockStarts.subarray(1).reduce((most, end, block) => Math.max(most, end - blockStarts[block]), 0);
  const pairs = new Float64Array(2 * mostRows);
  for (let block = 0; block < blocks; block++) {
    const [from, to] = blockStarts.subarray(block, block + 2);
    const starts = startsOfCodes([members.subarray(from, to)], Math.min(BLOCK_GROUPS, count - block * BLOCK_GROUPS));
    scatterToGroups(mixed.subarray(2 * from, 2 * to), members.subarray(from, to), starts.slice(), pairs);
    yield { pairs, starts };
  }
}
