// Per-group metrics are read in tasks, each of which holds whole groups and may run on another thread.
import type { TypedArray } from '../arrays.js';
import { option, quote, RanksumError } from '../errors.js';
import { isShared, makeCopier } from '../kernel/copy.js';
import { GroupKernel, type GroupQuestion } from '../kernel/groups.js';
import { KeyTable } from '../kernel/keys/table.js';
import { columnOrDefault, type LoadedChunk, mapColumns } from '../state/chunks.js';
import type { KeyedRows } from '../state/keyed-rows.js';
import {
  countRows,
  cutPartitions,
  cutRanges,
  encodeKeys,
  type KeyedRowsSpec,
  listColumns,
  measurePartitions,
} from '../state/keyed-rows-chunks.js';
import { chunksToRead } from '../state/keyed-rows-fill.js';
import type { Work } from '../work.js';

/** Some whole groups and what is asked of them, as plain data. */
export interface GroupTask {
  spec: KeyedRowsSpec;
  questions: GroupQuestion[];
  sliceCount: number;
  parts: LoadedChunk[];
  rows: number;
  /** The buffers that were made for this task alone. */
  transfer: ArrayBuffer[];
}

interface TaskLimits {
  sliceCount: number;
  /** About how many tasks to make, at the least. With 1, they are for this thread, and hold views in place of copies. */
  tasks: number;
  /** About how many bytes a task may take. */
  taskBytes: number;
}

/** A partition is read at once, which takes about this much for each row beside the row itself. */
const READING_BYTES = 32;
/** A task's rows are read from disk, copied to be posted, and linger as garbage on both threads. */
const TASK_COPIES = 4;
const ALWAYS_ALLOWED_BYTES = 2 ** 28;
/** Partitions are read together up to this many rows, which fit the cache. */
const BLOCK_ROWS = 2 ** 15;

/** Posting a view would copy all of its buffer, so those that are not shared are copied into one that can be moved. */
function detach(parts: LoadedChunk[]): ArrayBuffer[] {
  const isOwn = (column: TypedArray): boolean => !isShared(column.buffer);
  const roomFor = (column: TypedArray) => Math.ceil(column.byteLength / 8) * 8;
  const own = parts.flatMap(({ columns }) => Object.values(columns).filter(isOwn));
  const bytes = new Uint8Array(own.reduce((size, column) => size + roomFor(column), 0));
  let at = 0;
  for (const part of parts) {
    part.columns = mapColumns(part.columns, (column) => {
      if (!isOwn(column)) return column;
      const copy = Reflect.construct(column.constructor, [bytes.buffer, at, column.length]);
      makeCopier(column)(0, column.length, bytes, at);
      at += roomFor(column);
      return copy;
    });
  }
  return own.length > 0 ? [bytes.buffer] : [];
}

/** Cuts the rows into tasks. Each is loaded only when it is asked for. */
export function* groupTasks(
  data: KeyedRows,
  spec: KeyedRowsSpec,
  questions: GroupQuestion[],
  { sliceCount, tasks, taskBytes }: TaskLimits,
): Iterable<GroupTask> {
  const chunks = chunksToRead(data);
  const { rows, bytes } = measurePartitions(chunks);
  for (const [partition, count] of rows.entries()) {
    const needed = bytes[partition] + READING_BYTES * count;
    if (needed <= 2 * Math.max(taskBytes, ALWAYS_ALLOWED_BYTES)) continue;
    const size = `${count} rows, in ${Math.ceil(needed / 2 ** 20)} MB`;
    const reason = `the largest groups must be read at once, and have ${size}: raise ${option('memoryLimit')}`;
    throw new RanksumError('LIMIT_EXCEEDED', reason, { option: 'memoryLimit' });
  }
  const total = bytes.reduce((sum, size) => sum + size, 0);
  for (const [from, to] of cutRanges(bytes, Math.min(taskBytes / TASK_COPIES, total / tasks))) {
    const parts = cutPartitions(chunks, from, to);
    yield { spec, questions, sliceCount, parts, rows: countRows(parts), transfer: tasks > 1 ? detach(parts) : [] };
  }
}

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

/** Gives what the groups add to the means: cells, as src/kernel/groups.ts describes them. */
export function* runGroupTask({ spec, questions, sliceCount, parts, rows }: GroupTask): Work<Float64Array> {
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
    return kernel.cells();
  } finally {
    table.dispose();
    kernel.release();
  }
}
