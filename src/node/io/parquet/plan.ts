import { quote, RanksumError } from '../../../errors.js';
import { RangeReader, sharedBytes } from '../columnar/bytes.js';
import { bindFields } from '../columnar/fields.js';
import type { FileRows } from '../columnar/rows.js';
import { chooseSplitRows, SPLIT_BYTES, SPLIT_ROWS } from '../columnar/sizes.js';
import { type Extent, knownBytes } from '../extent.js';
import type { Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import type { Binding, PlannedPart, ReadOptions } from '../types.js';
import type { Stretch } from './column.js';
import { type RowGroup, readFooter } from './footer.js';
import type { PageContext } from './page.js';
import { type Leaf, listLeaves, type ParquetField } from './schema.js';

/** Row groups of one file or of several small ones, or a stretch of a long one. */
export interface ParquetPart extends Omit<FileRows, 'firstRow'> {
  format: 'parquet';
  fields: ParquetField[];
  /** Those of the fields, each once, in the order of a stretch's chunks. */
  leaves: Leaf[];
  stretches: Stretch[];
  /** Whether it has an encoding that rare.ts decodes. */
  isRare: boolean;
}

type PartColumns = Pick<ParquetPart, 'fields' | 'leaves' | 'bindings'>;

function columnsOf(schema: ParquetField[], input: Input, options: ReadOptions): PartColumns {
  const { fields: whole, bindings: bound } = bindFields(options.columns, schema, input);
  const fields = [...whole];
  // A leaf's levels also say where the structs around it are null, so a path into them can begin at its end.
  const bindings = bound.map((binding): Binding => {
    if (!('field' in binding) || binding.path === undefined) return binding;
    let [field, path] = [whole[binding.field], binding.path];
    while (field.kind === 'struct' && field.children.length === 1 && path.length > 0)
      [field, path] = [field.children[0], path.slice(1)];
    fields[binding.field] = field;
    return { field: binding.field, path };
  });
  const leaves = new Set<Leaf>();
  for (const field of fields) {
    const own = listLeaves(field);
    if (own.length === 0 || own.some(({ meaning }) => meaning === undefined)) {
      throw new RanksumError('INVALID_FILE', `the Parquet type of ${quote(field.name)} cannot be read`, {
        column: field.name,
      });
    }
    for (const leaf of own) leaves.add(leaf);
  }
  return { fields, bindings, leaves: [...leaves] };
}

/** What the last file with each schema gave. The files of a folder mostly have one schema, and then share one object. */
const lastColumns = new WeakMap<ParquetField[], { options: ReadOptions; folders: string; columns: PartColumns }>();

function findColumns(schema: ParquetField[], input: Input, options: ReadOptions): PartColumns {
  const folders = JSON.stringify([...input.partition]);
  const last = lastColumns.get(schema);
  if (last?.options === options && last.folders === folders) return last.columns;
  const columns = columnsOf(schema, input, options);
  lastColumns.set(schema, { options, folders, columns });
  return columns;
}

/** A file from a stream is in memory, which every split must see without a copy of its own. */
function shareable(file: Extent): Extent {
  // A small file has been read whole already.
  if (!(file instanceof Uint8Array)) return knownBytes(file) ?? file;
  const shared = sharedBytes(file.length);
  shared.set(file);
  return shared;
}

export async function readingOf({ file, data }: Stretch, isRare: boolean, options: ReadOptions): Promise<PageContext> {
  const { memoryLimit, lendsNumbers, scratch } = options;
  const numbers = lendsNumbers ? scratch : undefined;
  return {
    file,
    bytes: new RangeReader(data),
    memoryLimit,
    numbers,
    scratch,
    held: 0,
    rare: isRare ? await import('./rare.js') : undefined,
  };
}

const decodedBytesOf = ({ chunks }: RowGroup) => chunks.reduce((sum, chunk) => sum + chunk.decodedBytes, 0);

export async function* planParquet(
  source: ByteStream,
  input: Input,
  options: ReadOptions,
): AsyncIterable<PlannedPart<ParquetPart>> {
  const data = shareable(await source.takeRest());
  let columns!: PartColumns;
  const choose = (schema: ParquetField[]): Leaf[] => {
    columns = findColumns(schema, input, options);
    return columns.leaves;
  };
  const groups = readFooter(data, choose, options.filters !== undefined);
  const isRare = groups.some(({ chunks }) => chunks.some(({ usesAlp }) => usesAlp));
  const skipping = options.filters && (await import('./skipping.js'));
  let pending = { stretches: [] as Stretch[], rows: 0, decodedBytes: 0 };
  let passedRows = 0;

  function add(stretch: Stretch, decodedBytes: number): void {
    pending.stretches.push(stretch);
    pending.rows += stretch.rows;
    pending.decodedBytes += decodedBytes;
    passedRows += stretch.rows;
  }

  function* flush(): Iterable<PlannedPart<ParquetPart>> {
    if (pending.rows === 0) return;
    const part: ParquetPart = { format: 'parquet', isRare, ...columns, ...pending };
    pending = { stretches: [], rows: 0, decodedBytes: 0 };
    yield { part, progress: Math.round(source.progress() * (passedRows / keptRows)) };
  }

  const kept: [RowGroup, firstRow: number][] = [];
  let [allRows, keptRows] = [0, 0];
  for (const group of groups) {
    if (!skipping?.isSkipped(group, columns, options)) {
      kept.push([group, allRows]);
      keptRows += group.rows;
    }
    allRows += group.rows;
  }
  input.skippedRows = allRows - keptRows;

  for (const [group, firstRow] of kept) {
    const { rows, chunks } = group;
    const whole: Stretch = { file: input.name, data, firstRow, rows, chunks };
    const step = chooseSplitRows(rows);
    if (rows >= 2 * SPLIT_ROWS) yield* flush();
    if (step === rows) {
      add(whole, decodedBytesOf(group));
      if (pending.rows >= SPLIT_ROWS || pending.decodedBytes >= SPLIT_BYTES) yield* flush();
      continue;
    }
    const { stretchesOf } = await import('./cuts.js');
    for (const stretch of stretchesOf(await readingOf(whole, isRare, options), columns.leaves, whole, step)) {
      add(stretch, (decodedBytesOf(group) * stretch.rows) / rows);
      yield* flush();
    }
  }
  yield* flush();
}
