import { quote, RanksumError } from '../../../errors.js';
import { RangeReader, sharedBytes } from '../columnar/bytes.js';
import { bindFields } from '../columnar/fields.js';
import type { Rows } from '../columnar/rows.js';
import { SPLIT_BYTES, SPLIT_ROWS, splitRowsOf } from '../columnar/sizes.js';
import type { Extent } from '../extent.js';
import type { Input } from '../inputs.js';
import type { Source } from '../source.js';
import type { Binding, PlannedPart, ReadOptions } from '../types.js';
import type { Stretch } from './column.js';
import { type RowGroup, readFooter } from './footer.js';
import type { Reading } from './page.js';
import { type Leaf, leavesOf, type ParquetField } from './schema.js';

/** Row groups that follow one another, or a stretch of a long one. */
export interface ParquetPart extends Rows {
  format: 'parquet';
  /** The whole file. */
  data: Extent;
  fields: ParquetField[];
  /** Those of the fields, each once, in the order of a stretch's chunks. */
  leaves: Leaf[];
  stretches: Stretch[];
  /** Whether it has an encoding that rare.ts decodes. */
  isRare: boolean;
}

type Columns = Pick<ParquetPart, 'fields' | 'leaves' | 'bindings'>;

function columnsOf(schema: ParquetField[], input: Input, options: ReadOptions): Columns {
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
    const own = leavesOf(field);
    if (own.length === 0 || own.some(({ meaning }) => meaning === undefined)) {
      throw new RanksumError('INVALID_FILE', `the Parquet type of ${quote(field.name)} cannot be read`, {
        column: field.name,
      });
    }
    for (const leaf of own) leaves.add(leaf);
  }
  return { fields, bindings, leaves: [...leaves] };
}

/** A file from a stream is in memory, which every split must see without a copy of its own. */
function shareable(file: Extent): Extent {
  if (!(file instanceof Uint8Array)) return file;
  const shared = sharedBytes(file.length);
  shared.set(file);
  return shared;
}

export async function readingOf(data: Extent, isRare: boolean, { memoryLimit }: ReadOptions): Promise<Reading> {
  return { bytes: new RangeReader(data), memoryLimit, held: 0, rare: isRare ? await import('./rare.js') : undefined };
}

const decodedBytesOf = ({ chunks }: RowGroup) => chunks.reduce((sum, chunk) => sum + chunk.decodedBytes, 0);

export async function* planParquet(
  source: Source,
  input: Input,
  options: ReadOptions,
): AsyncIterable<PlannedPart<ParquetPart>> {
  const data = shareable(await source.takeRest());
  let columns!: Columns;
  const groups = readFooter(data, (schema) => {
    columns = columnsOf(schema, input, options);
    return columns.leaves;
  });
  const isRare = groups.some(({ chunks }) => chunks.some(({ usesAlp }) => usesAlp));
  const totalRows = groups.reduce((sum, { rows }) => sum + rows, 0);
  let pending = { stretches: [] as Stretch[], firstRow: 0, rows: 0, decodedBytes: 0 };

  function add(stretch: Stretch, decodedBytes: number): void {
    pending.stretches.push(stretch);
    pending.rows += stretch.rows;
    pending.decodedBytes += decodedBytes;
  }

  function* flush(): Iterable<PlannedPart<ParquetPart>> {
    if (pending.rows === 0) return;
    const part: ParquetPart = { format: 'parquet', data, isRare, ...columns, ...pending };
    pending = { stretches: [], firstRow: part.firstRow + part.rows, rows: 0, decodedBytes: 0 };
    yield { part, progress: Math.round(source.progress() * (pending.firstRow / totalRows)) };
  }

  for (const group of groups) {
    const step = splitRowsOf(group.rows);
    if (group.rows >= 2 * SPLIT_ROWS) yield* flush();
    if (step === group.rows) {
      add(group, decodedBytesOf(group));
      if (pending.rows >= SPLIT_ROWS || pending.decodedBytes >= SPLIT_BYTES) yield* flush();
      continue;
    }
    const { stretchesOf } = await import('./cuts.js');
    for (const stretch of stretchesOf(await readingOf(data, isRare, options), columns.leaves, group, step)) {
      add(stretch, (decodedBytesOf(group) * stretch.rows) / group.rows);
      yield* flush();
    }
  }
  yield* flush();
}
