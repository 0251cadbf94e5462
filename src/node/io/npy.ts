// NumPy's .npy (numpy/lib/format.py): a header that is a Python dict, and then the values, by rows or by columns.
import { arrayLike, type TypedArray } from '../../arrays.js';
import { type Meaning, numberStore, toVector, type Vector } from '../../columns/vector.js';
import { quote, RanksumError, truncated } from '../../errors.js';
import { BatchBuilder } from './batch.js';
import { bindColumns, listBoundFields } from './bindings.js';
import { isNumberType, type NumberType, numbersIn } from './columnar/arrays.js';
import { bytesOf, type Extent, sliceOf, withExtent } from './extent.js';
import type { Input } from './inputs.js';
import type { ByteStream } from './source.js';
import type { Binding, FileBatch, PlannedPart, ReadOptions } from './types.js';

interface Dtype {
  type: NumberType;
  size: number;
  isBigEndian: boolean;
  meaning: Meaning;
}

export interface NpyPart {
  format: 'npy';
  dtype: Dtype;
  firstRow: number;
  rows: number;
  /** The rows, each of `width` values. In Fortran order there is a block for each column in use, and its width is 1. */
  blocks: Extent[];
  width: number;
  bindings: Binding<{ block: number; column: number }>[];
}

const MAGIC_BYTES = 6;
const MOST_HEADER_BYTES = 2 ** 16;
const MOST_COLUMNS = 2 ** 20;
const SPLIT_BYTES = 2 ** 23;
const KINDS: Record<string, string | undefined> = { b: 'Uint', i: 'Int', u: 'Uint', f: 'Float' };

function parseDtype(descr: string | undefined): Dtype {
  const [, order, kind = '', size] = /^([<>|=]?)([a-z])(\d+)$/.exec(descr ?? '') ?? [];
  const type = `${KINDS[kind]}${8 * Number(size)}`;
  if (!isNumberType(type)) {
    const found = descr === undefined ? 'records' : `the dtype ${quote(descr)}`;
    const remedy = 'cast it with astype(float), or write it as Parquet';
    throw new RanksumError('INVALID_FILE', `an array must hold numbers or booleans, not ${found}: ${remedy}`);
  }
  const as = kind === 'b' ? 'boolean' : type === 'Float16' ? 'float16' : 'number';
  return { type, size: Number(size), isBigEndian: order === '>', meaning: { as } };
}

async function readHeader(source: ByteStream): Promise<{ dtype: Dtype; shape: number[]; isFortran: boolean }> {
  const [version] = bytesOf(await source.take(MAGIC_BYTES + 2)).subarray(MAGIC_BYTES);
  if (version < 1 || version > 3) throw new RanksumError('INVALID_FILE', `version ${version} of .npy is unknown`);
  const lengthBytes = version === 1 ? 2 : 4;
  const length = bytesOf(await source.take(lengthBytes)).readUIntLE(0, lengthBytes);
  const header = length > MOST_HEADER_BYTES ? '' : bytesOf(await source.take(length)).toString('latin1');
  const dtype = parseDtype(/['"]descr['"]\s*:\s*(?:['"]([^'"]*)|\[)/.exec(header)?.[1]);
  const order = /['"]fortran_order['"]\s*:\s*(True|False)/.exec(header)?.[1];
  // Python 2 wrote an L after a long integer.
  const sizes = /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/.exec(header)?.[1];
  if (order === undefined || sizes === undefined) throw truncated('its header cannot be decoded');
  const shape = Array.from(sizes.matchAll(/\d+/g), Number);
  if (shape.length < 1 || shape.length > 2 || shape[1] === 0 || shape[1] > MOST_COLUMNS) {
    const reason = `an array must have one dimension, or rows of 1 to ${MOST_COLUMNS} columns, not the shape (${shape.join(', ')})`;
    throw new RanksumError('INVALID_FILE', `${reason}: reshape it`);
  }
  return { dtype, shape, isFortran: order === 'True' };
}

export async function* planNpy(
  source: ByteStream,
  input: Input,
  options: ReadOptions,
): AsyncIterable<PlannedPart<NpyPart>> {
  const { dtype, shape, isFortran } = await readHeader(source);
  const [allRows, columns = 1] = shape;
  const names = Array.from({ length: columns }, (_, column) => String(column + 1));
  const bound = bindColumns(options.columns, names, input, "; an array's columns go by number");
  const used = listBoundFields(bound);
  const blockOfColumn = new Map(used.map((column, block) => [column, block]));
  const bindings = bound.map((binding): NpyPart['bindings'][number] => {
    if (!('field' in binding)) return binding;
    const block = blockOfColumn.get(binding.field) as number;
    return { ...binding, field: isFortran ? { block, column: 0 } : { block: 0, column: binding.field } };
  });
  const rowBytes = columns * dtype.size;
  const start = source.progress();
  const whole = isFortran ? await source.take(allRows * rowBytes) : undefined;
  const step = Math.ceil(SPLIT_BYTES / Math.max(8, rowBytes));
  for (let firstRow = 0; firstRow < allRows; firstRow += step) {
    const rows = Math.min(step, allRows - firstRow);
    const blocks = whole
      ? used
          .map((column) => sliceOf(whole, (column * allRows + firstRow) * dtype.size, rows * dtype.size))
          // A view would take the whole array along to a worker.
          .map((block) => (block instanceof Uint8Array ? block.slice() : block))
      : [await source.take(rows * rowBytes)];
    const share = whole ? (firstRow + rows) / allRows : 1;
    const part: NpyPart = { format: 'npy', dtype, firstRow, rows, blocks, width: whole ? 1 : columns, bindings };
    yield { part, progress: Math.round(start + share * (source.progress() - start)) };
  }
  if ((await source.peek(1)).length > 0)
    throw new RanksumError('INVALID_FILE', 'more follows the array: save each array in a file of its own');
}

function readBlock(block: Extent, { type, size, isBigEndian }: Dtype): TypedArray {
  const bytes = Buffer.allocUnsafeSlow(block.length);
  withExtent(block, (fill) => fill(bytes, 0));
  if (isBigEndian && size > 1) bytes[`swap${8 * size}` as 'swap16']();
  return numbersIn(bytes, type);
}

function takeColumn(values: TypedArray, width: number, column: number): TypedArray {
  if (width === 1) return values;
  const taken = arrayLike(values, values.length / width);
  for (let row = 0; row < taken.length; row++) taken[row] = values[row * width + column];
  return taken;
}

export function* readNpy(file: string, part: NpyPart, options: ReadOptions): Generator<FileBatch, undefined> {
  const { dtype, firstRow, rows, width, bindings } = part;
  const blocks = part.blocks.map((block) => readBlock(block, dtype));
  const batch = new BatchBuilder(bindings, options, { file, firstRow });
  batch.add(
    rows,
    ({ block, column }): Vector => toVector(numberStore(takeColumn(blocks[block], width, column), dtype.meaning)),
  );
  yield* batch.finish();
}
