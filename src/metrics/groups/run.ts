import type { TypedArray } from '../../arrays.js';
import { option, quote, RanksumError } from '../../errors.js';
import { GroupKernel } from '../../kernel/groups.js';
import { KeyTable } from '../../kernel/keys/table.js';
import {
  APART,
  countCrosses,
  countRows,
  cut,
  cutRanges,
  encodeKeys,
  FOLDS,
  GRADES,
  GROUPS,
  ITEMS,
  type KeyedRowsSpec,
  type LoadedChunk,
  measurePartitions,
  SCORES,
  WEIGHTS,
  writeColumn,
} from '../../state/keyed-rows-chunks.js';
import type { Work } from '../../work.js';
import type { GroupTask } from './tasks.js';

/** What a task's groups add to the means: cells, as src/kernel/groups.ts describes them. */
export interface GroupTotals {
  cells: Float64Array;
}

/** Partitions are read together up to this many rows, which fit the cache. */
const BLOCK_ROWS = 2 ** 15;

function readBlock(parts: LoadedChunk[], spec: KeyedRowsSpec, kernel: GroupKernel, table: KeyTable): void {
  const column = (place: number) => (out: TypedArray) => writeColumn(parts, place, spec, out);
  const ifAny = (place: number) => (parts.some(({ columns }) => columns[place]) ? column(place) : undefined);
  const columns = (first: number, length: number) => Array.from({ length }, (_, index) => column(first + index));
  const keysIn = (place: typeof GROUPS | typeof ITEMS) => {
    table.clear();
    return { codes: encodeKeys(parts, place, table), count: table.size };
  };
  const groups = keysIn(GROUPS);
  const fault = kernel.add({
    groups: groups.codes,
    groupCount: groups.count,
    items: spec.items ? keysIn(ITEMS) : undefined,
    grades: column(GRADES),
    scores: columns(SCORES, spec.models),
    slices: columns(SCORES + spec.models, countCrosses(parts, spec)),
    weights: ifAny(WEIGHTS),
    folds: ifAny(FOLDS),
    apart: ifAny(APART),
  });
  if (!fault) return;

  const quoted = (place: typeof GROUPS | typeof ITEMS) => quote(table.text(keysIn(place).codes[fault.row]));
  if (fault.kind === 'item') {
    const remedy = 'keep one row for each item of a group, and give each shard only the judgments of its own groups';
    const reason = `the item ${quoted(ITEMS)} is twice in the group ${quoted(GROUPS)}: ${remedy}`;
    throw new RanksumError('INVALID_LABEL', reason, { option: 'item' });
  }
  const remedy = `set ${option('unit')} to the group, or to a column that has one value in each group`;
  throw new RanksumError(
    'INVALID_LABEL',
    `a group spans units: ${quoted(GROUPS)} has rows in more than one, so ${remedy}`,
    {
      option: 'unit',
    },
  );
}

export function* runGroupTask({ spec, questions, sliceCount, parts, rows }: GroupTask): Work<GroupTotals> {
  const mostLists = rows * (1 + countCrosses(parts, spec));
  const kernel = new GroupKernel({ questions, models: spec.models, folds: spec.folds, sliceCount, mostLists });
  const table = new KeyTable();
  try {
    const sizes = measurePartitions(parts).rows;
    for (const [from, to] of cutRanges(sizes, BLOCK_ROWS)) {
      const block = to - from === sizes.length ? parts : cut(parts, from, to);
      readBlock(block, spec, kernel, table);
      yield countRows(block);
    }
    return { cells: kernel.cells() };
  } finally {
    table.dispose();
    kernel.release();
  }
}
