// Groups for input rows that are groups of their own: exploded rows, and queries with their lists of ids.

import { keyAt } from '../../columns/keys.js';
import { flattenLists } from '../../columns/parse/lists.js';
import type { Queries, TargetColumns } from '../../columns/types.js';
import { asCodes, countUp, pick, textVector, type Vector } from '../../columns/vector.js';
import { quote, RanksumError } from '../../errors.js';
import { KeyTable } from '../../kernel/keys/table.js';
import { mix } from '../../partial/draws.js';
import { modelColumn } from '../../partial/read-rows.js';

/** A byte of a key is a character from @ on, which holds six bits. */
const [SIX_BITS, AT_SIGNS] = [0x3f3f3f3f, 0x40404040];

/**
 * A key for each input row in the ascending `codes`: 72 random bits, and the row's number. So no other batch, on
 * any thread or in any partial, has the same. No value depends on these keys, and nor does a fold: see `foldByGroup`.
 */
function makeGroups(codes: Uint32Array): Vector {
  const inputRows = (codes.at(-1) ?? -1) + 1;
  const random = crypto.getRandomValues(new Uint32Array(3));
  const words = new Uint32Array(4 * inputRows);
  const offsets = new Uint32Array(inputRows + 1);
  for (let row = 0; row < inputRows; row++) {
    for (let at = 0; at < 3; at++) words[4 * row + at] = (random[at] & SIX_BITS) | AT_SIGNS;
    const digits = (row & 63) | (((row >> 6) & 63) << 8) | (((row >> 12) & 63) << 16) | ((row >> 18) << 24);
    words[4 * row + 3] = digits | AT_SIGNS;
    offsets[row + 1] = 16 * (row + 1);
  }
  return pick(textVector({ bytes: new Uint8Array(words.buffer), offsets }), codes);
}

/** Equal ids get equal codes, in whichever column they stand. */
function encodeIds(columns: readonly Vector[]): { codes: Uint32Array[]; count: number } {
  const table = new KeyTable();
  try {
    return { codes: columns.map((column) => table.add(column)), count: table.size };
  } finally {
    table.dispose();
  }
}

function repeatedId(ids: Vector, at: number, place: { row: number; column: string }): RanksumError {
  const reason = `the item ${quote(String(keyAt(ids, at)))} is twice in the list: keep only its first place`;
  return new RanksumError('INVALID_LABEL', reason, place);
}

/** The columns of exploded rows, each in the group of the input row that it came from. */
export function groupBySource(columns: TargetColumns, sources: Uint32Array): TargetColumns {
  const { items } = columns;
  // The state would also find a repeated item, but could not say which input row it is in.
  if (items) {
    const { codes, count } = encodeIds([items]);
    const lastSources = new Int32Array(count).fill(-1);
    for (let row = 0; row < sources.length; row++) {
      if (lastSources[codes[0][row]] === sources[row]) throw repeatedId(items, row, { row, column: 'items' });
      lastSources[codes[0][row]] = sources[row];
    }
  }
  return { ...columns, groups: makeGroups(sources) };
}

/** Gives each query one entry for each id in any of its lists. The last of the `lists` is of the relevant ids. */
function gradeIds(lists: readonly Vector[], queries: number): Queries {
  const flat = lists.map(flattenLists);
  const ids = flat.map(({ items }) => items);
  const { codes, count } = encodeIds(ids);
  const most = ids.reduce((sum, { length }) => sum + length, queries);
  const grades = new Uint8Array(most);
  const scores = lists.slice(1).map(() => new Float32Array(most).fill(-Infinity));
  const starts = new Uint32Array(queries + 1);
  /** By id: its last entry, which is of an earlier query if it lies before this one's start. */
  const entries = new Int32Array(count).fill(-1);
  for (let row = 0, end = 0; row < queries; row++) {
    for (let list = 0; list < flat.length; list++) {
      const { offsets } = flat[list];
      const own = codes[list];
      for (let at = offsets[row]; at < offsets[row + 1]; at++) {
        if (entries[own[at]] < starts[row]) entries[own[at]] = end++;
        const entry = entries[own[at]];
        if (list === scores.length) grades[entry] = 1;
        else if (scores[list][entry] === -Infinity) scores[list][entry] = offsets[row] - at;
        else throw repeatedId(ids[list], at, { row, column: modelColumn('scores', list) });
      }
    }
    // A query without any id still needs an entry, to be counted among the groups that have nothing relevant.
    if (end === starts[row]) end++;
    starts[row + 1] = end;
  }
  return { starts, grades, scores };
}

/** For each query, a number that follows from the places and grades of its ids. */
function hashQueries({ starts, grades }: Queries, scores: Float32Array): Float64Array {
  const hashes = new Float64Array(starts.length - 1);
  for (let row = 0; row < hashes.length; row++)
    for (let at = starts[row]; at < starts[row + 1]; at++) hashes[row] += mix(mix(scores[at] - 1) + grades[at]);
  return hashes;
}

/** The columns of rows that are queries. No metric reads a row's own score, so that is a hash, which decides its fold. */
export function withQueries(columns: TargetColumns, lists: readonly Vector[]): TargetColumns {
  const { count } = columns;
  const queries = gradeIds(lists, count);
  const scores = queries.scores.map((own) => hashQueries(queries, own));
  return { ...columns, queries, scores, groups: makeGroups(asCodes(countUp(count))) };
}
