// Plans a Parquet file: which of its leaves a job needs, and which of its row groups.
import { numbersIn } from '../../../columns/arrow/layout.js';
import { mayMeet } from '../../../columns/conditions/proofs.js';
import { numberVector } from '../../../columns/vector.js';
import { quote, RanksumError } from '../../../errors.js';
import { bindFields, listBound } from '../bindings.js';
import { sharedBytes } from '../columnar/bytes.js';
import { chooseSplitRows } from '../columnar/sizes.js';
import { type Extent, knownBytes } from '../extent.js';
import type { Input } from '../inputs.js';
import type { ByteStream } from '../source.js';
import type { Parts, ReadOptions } from '../types.js';
import type { Stretch } from './column.js';
import { cutGroup } from './cuts.js';
import { Footer, type RowGroup } from './footer.js';
import { openPages, type ParquetPart } from './read.js';
import { listLeaves, type ParquetField } from './schema.js';

export { read } from './read.js';

type BoundLeaves = Pick<ParquetPart, 'fields' | 'leaves' | 'bindings'>;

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
function isRuledOut(
  { chunks }: RowGroup,
  footer: Footer,
  bound: BoundLeaves,
  { columns, filters }: ReadOptions,
): boolean {
  function failsAll(column: number): boolean {
    const [binding, { condition }] = [bound.bindings[column], columns[column]];
    const leaf = 'field' in binding && !binding.path?.length && bound.fields[binding.field].leaf;
    // Writers disagree on the order of anything but numbers, and some let a NaN in.
    if (!condition || !leaf || leaf.type === 'Bytes' || leaf.type === 'Boolean') return false;
    const { least, greatest } = footer.readBounds(chunks[bound.leaves.indexOf(leaf)]);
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

const countRows = (groups: RowGroup[]): number => groups.reduce((sum, { rows }) => sum + rows, 0);

export async function* plan(source: ByteStream, input: Input, options: ReadOptions): Parts<ParquetPart> {
  const data = shareable(await source.takeRest());
  const footer = new Footer(data);
  const bound = bindLikeLast(footer.schema, input, options);
  const groups = footer.readGroups(bound.leaves);
  const kept = groups.filter((group) => !isRuledOut(group, footer, bound, options));
  const keptRows = countRows(kept);
  input.skippedRows = countRows(groups) - keptRows;
  let passed = 0;
  for (const group of kept) {
    const whole: Stretch = { file: input.name, data, ...group };
    const step = chooseSplitRows(group.rows);
    const rowBytes = group.chunks.reduce((sum, chunk) => sum + chunk.decodedBytes, 0) / group.rows;
    const pages = step < group.rows && (await openPages([whole], options));
    for (const stretch of pages ? cutGroup(pages, bound.leaves, whole, step) : [whole]) {
      const { rows } = stretch;
      passed += rows;
      const part = { format: 'parquet' as const, ...bound, stretches: [stretch], rows, decodedBytes: rows * rowBytes };
      yield [part, source.progress() * (passed / keptRows)];
    }
  }
}
