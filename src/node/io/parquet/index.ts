// Plans which leaves and row groups of a Parquet file a job needs, and reads those.
import { numbersIn } from '../../../columns/arrow/layout.js';
import { mayMeet } from '../../../columns/conditions/proofs.js';
import { numberVector } from '../../../columns/vector.js';
import { quote, RanksumError } from '../../../errors.js';
import { bindFields, listBound } from '../bindings.js';
import { sharedBytes } from '../columnar/bytes.js';
import { type ColumnarPart, readRows } from '../columnar/rows.js';
import { chooseSplitRows, ReadRoom } from '../columnar/sizes.js';
import { type Extent, knownBytes } from '../extent.js';
import type { Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import type { FileBatch, Parts, ReadOptions } from '../types.js';
import { ChunkReader } from './chunk.js';
import { cutGroup } from './cuts.js';
import { countRows, type RowGroup, readChunk, readColumn, readFooter, type StoredGroup } from './footer.js';
import { openNested } from './nested.js';
import { loadAlp } from './page.js';
import { type Leaf, listLeaves, type ParquetField } from './schema.js';

export interface ParquetPart extends ColumnarPart<ParquetField, RowGroup> {
  format: 'parquet';
  /** Those of the fields, each once, in the order of a row group's chunks. */
  leaves: Leaf[];
}

type BoundLeaves = Pick<ParquetPart, 'fields' | 'leaves' | 'bindings'>;

const SMALLER_PAGES = 'write it with smaller pages or row groups';

function bindLeaves(schema: ParquetField[], input: Input, options: ReadOptions): BoundLeaves {
  const { fields: whole, bindings } = bindFields(options.columns, schema, input);
  const fields = [...whole];
  // A leaf's levels also say where the structs around it are null, so a path into them can begin at its end.
  for (const [, { field: position, path = [] }] of listBound(bindings)) {
    let field = whole[position];
    while (field.kind === 'struct' && field.children.length === 1 && path.shift() !== undefined)
      [field] = field.children;
    fields[position] = field;
  }
  for (const field of fields) {
    const [own, column] = [listLeaves(field), field.name];
    if (own.length === 0 || own.some(({ meaning }) => meaning === undefined))
      throw new RanksumError('INVALID_FILE', `the Parquet type of ${quote(column)} cannot be read`, { column });
  }
  return { fields, bindings, leaves: [...new Set(fields.flatMap(listLeaves))] };
}

/** By job: how its last file was bound. */
const lastBound = new WeakMap<ReadOptions, { schema: ParquetField[]; folders: string; bound: BoundLeaves }>();

/** The files of a folder mostly have one schema. They then share their bindings, and so may share a split. */
function bindLikeLast(schema: ParquetField[], input: Input, options: ReadOptions): BoundLeaves {
  const folders = JSON.stringify([...input.partition]);
  const last = lastBound.get(options);
  if (last?.schema === schema && last.folders === folders) return last.bound;
  let bound = bindLeaves(schema, input, options);
  if (last?.schema === schema && JSON.stringify(bound.bindings) === JSON.stringify(last.bound.bindings))
    bound = last.bound;
  lastBound.set(options, { schema, folders, bound });
  return bound;
}

/** Whether a row group's statistics show that none of its rows meets the job's conditions. */
function isRuledOut(group: StoredGroup, bound: BoundLeaves, { columns, filters }: ReadOptions): boolean {
  function failsAll(column: number): boolean {
    const [binding, { condition }] = [bound.bindings[column], columns[column]];
    const leaf = 'field' in binding && !binding.path?.length && bound.fields[binding.field].leaf;
    // Writers disagree on the order of anything but numbers, and some let a NaN in.
    if (!condition || !leaf || leaf.type === 'Bytes' || leaf.type === 'Boolean') return false;
    const { least, greatest } = readColumn(group, leaf)?.bounds?.() ?? {};
    if (least?.length !== leaf.size || greatest?.length !== leaf.size) return false;
    const range = numbersIn(Uint8Array.of(...least, ...greatest), leaf.type);
    return range[0] <= range[1] && !mayMeet(condition, numberVector(range, leaf.meaning));
  }
  return filters?.every((conditions) => conditions.some(failsAll)) ?? false;
}

/** A file from a stream is in memory, which every split must see without a copy of its own. */
function shareable(file: Extent): Extent {
  // A small file has been read whole already.
  if ('file' in file) return knownBytes(file) ?? file;
  const shared = sharedBytes(file.length);
  shared.set(file);
  return shared;
}

export async function* plan(source: ByteStream, input: Input, options: ReadOptions): Parts<ParquetPart> {
  const data = shareable(await source.takeRest());
  const { schema, groups } = readFooter(data);
  const bound = bindLikeLast(schema, input, options);
  const kept: RowGroup[] = [];
  let firstRow = 0;
  for (const group of groups) {
    const { rows } = group;
    // A group without rows need not say where its chunks are.
    if (rows === 0 && !bound.leaves.some((leaf) => readColumn(group, leaf)?.entries)) continue;
    const chunks = bound.leaves.map((leaf) => readChunk(data, group, leaf));
    if (!isRuledOut(group, bound, options)) kept.push({ file: input.name, firstRow, rows, chunks });
    firstRow += rows;
  }
  const keptRows = countRows(kept);
  input.skippedRows = firstRow - keptRows;
  let passed = 0;
  for (const group of kept) {
    const step = chooseSplitRows(group.rows);
    const rowBytes = group.chunks.reduce((sum, { bytesPerRow }) => sum + bytesPerRow, 0);
    if (step < group.rows) await loadAlp(group.chunks);
    for (const stretch of step < group.rows ? cutGroup(group, step, new ReadRoom(options, SMALLER_PAGES)) : [group]) {
      const { rows } = stretch;
      passed += rows;
      const part = { format: 'parquet' as const, ...bound, stretches: [stretch], rows, decodedBytes: rows * rowBytes };
      yield [part, source.progress() * (passed / keptRows)];
    }
  }
}

export async function* read(part: ParquetPart, options: ReadOptions): AsyncGenerator<FileBatch, undefined> {
  await loadAlp(part.stretches.flatMap(({ chunks }) => chunks));
  const room = new ReadRoom(options, SMALLER_PAGES);
  const slots = new Map(part.leaves.map((leaf, slot) => [leaf, slot]));
  yield* readRows(part, options, (field, { chunks }) => {
    const open = (leaf: Leaf): ChunkReader => new ChunkReader(chunks[slots.get(leaf) as number], room);
    return field.leaf ? open(field.leaf) : openNested(field, open, options);
  });
}
