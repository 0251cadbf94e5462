import { option, quote, RanksumError } from '../../errors.js';
import { GroupKernel } from '../../kernel/groups.js';
import { KeyTable } from '../../kernel/keys/table.js';
import { columnOrDefault, type LoadedChunk } from '../../state/chunks.js';
import {
  countRows,
  cutPartitions,
  cutRanges,
  encodeKeys,
  type KeyedRowsSpec,
  listColumns,
  measurePartitions,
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
  const column = (name: string) => parts.map((part) => columnOrDefault(part, name));
  const ifAny = (name: string) => (parts.some(({ columns }) => columns[name]) ? column(name) : []);
  const numberKeys = (name: 'groups' | 'items') => {
    table.clear();
    return { codes: encodeKeys(parts, name, table), count: table.size };
  };
  const fault = kernel.add({
    groups: numberKeys('groups'),
    items: spec.items ? numberKeys('items') : undefined,
    grades: column('grades'),
    scores: listColumns(parts, 'scores').flatMap(column),
    slices: listColumns(parts, 'slices').flatMap(column),
    weights: ifAny('weights'),
    folds: ifAny('folds'),
    apart: ifAny('apart'),
  });
  if (!fault) return;

  const quoted = (name: 'groups' | 'items') => quote(table.text(numberKeys(name).codes[fault.row]));
  if (fault.kind === 'item') {
    const remedy = 'keep one row for each item of a group, and give each shard only the judgments of its own groups';
    const reason = `the item ${quoted('items')} is twice in the group ${quoted('groups')}: ${remedy}`;
    throw new RanksumError('INVALID_LABEL', reason, { option: 'item' });
  }
  const remedy = `set ${option('unit')} to the group, or to a column that has one value in each group`;
  const reason = `a group spans units: ${quoted('groups')} has rows in more than one, so ${remedy}`;
  throw new RanksumError('INVALID_LABEL', reason, { option: 'unit' });
}

export function* runGroupTask({ spec, questions, sliceCount, parts, rows }: GroupTask): Work<GroupTotals> {
  const mostLists = rows * (1 + listColumns(parts, 'slices').length);
  const kernel = new GroupKernel({ questions, models: spec.models, folds: spec.folds, sliceCount, mostLists });
  const table = new KeyTable();
  try {
    const sizes = measurePartitions(parts).rows;
    for (const [from, to] of cutRanges(sizes, BLOCK_ROWS)) {
      const block = to - from === sizes.length ? parts : cutPartitions(parts, from, to);
      readBlock(block, spec, kernel, table);
      yield countRows(block);
    }
    return { cells: kernel.cells() };
  } finally {
    table.dispose();
    kernel.release();
  }
}
