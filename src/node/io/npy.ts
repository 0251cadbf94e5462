// NumPy's .npy (numpy/lib/format.py): a header that is a Python dict, and then the values, by rows or by columns.
import { arrayLike, type TypedArray } from '../../arrays.js';
import { isStoredType, numbersIn, type StoredType } from '../../columns/arrow/layout.js';
import { type Meaning, numberStore, toVector, type Vector } from '../../columns/vector.js';
import { quote, RanksumError, truncated } from '../../errors.js';
import { type Binding, bindColumns, listBound } from './bindings.js';
import { bytesOf, type Extent, sliceOf, withExtent } from './extent.js';
import { BatchBuilder } from './gather.js';
import type { Input } from './inputs.js';
import type { ByteStream } from './source.js';
import type { FileBatch, Parts, ReadOptions } from './types.js';

interface Dtype {
  type: StoredType;
  size: number;
  isBigEndian: boolean;
  meaning: Meaning;
}

export interface NpyPart {
  format: 'npy';
  dtype: Dtype;
  firstRow: number;
  rows: number;
  /** One block of whole rows or, in Fortran order, a block at the position of each column in use. */
  blocks: Extent[];
  /** The values that a block has in a row. */
  width: number;
  bindings: Binding[];
}

const MAGIC_BYTES = 6;
const MOST_HEADER_BYTES = 2 ** 16;
const MOST_COLUMNS = 2 ** 20;
const SPLIT_BYTES = 2 ** 23;
const KINDS: Record<string, string | undefined> = { b: 'Uint', i: 'Int', u: 'Uint', f: 'Float' };

function parseDtype(descr: string | undefined): Dtype {
  const [, order, kind = '', size] = /^([<>|=]?)([a-z])(\d+)$/.exec(descr ?? '') ?? [];
  const type = `${KINDS[kind]}${8 * Number(size)}`;
  if (!isStoredType(type)) {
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

export async function* plan(source: ByteStream, input: Input, options: ReadOptions): Parts<NpyPart> {
  const { dtype, shape, isFortran } = await readHeader(source);
  const [allRows, columns = 1] = shape;
  const names = Array.from({ length: columns }, (_, column) => String(column + 1));
  const bindings = bindColumns(options.columns, names, input, "; an array's columns go by number");
  const rowBytes = columns * dtype.size;
  const whole = isFortran ? await source.take(allRows * rowBytes) : undefined;
  const step = Math.ceil(SPLIT_BYTES / Math.max(8, rowBytes));
  for (let firstRow = 0; firstRow < allRows; firstRow += step) {
    const rows = Math.min(step, allRows - firstRow);
    const blocks = whole ? [] : [await source.take(rows * rowBytes)];
    for (const [, { field }] of whole ? listBound(bindings) : []) {
      const block = sliceOf(whole as Extent, (field * allRows + firstRow) * dtype.size, rows * dtype.size);
      // A view would take the whole array along to a worker.
      blocks[field] = block instanceof Uint8Array ? block.slice() : block;
    }
    const progress = source.progress() * (whole ? (firstRow + rows) / allRows : 1);
    yield [{ format: 'npy', dtype, firstRow, rows, blocks, width: whole ? 1 : columns, bindings }, progress];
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

export function* read(part: NpyPart, options: ReadOptions, file: string): Generator<FileBatch, undefined> {
  const { dtype, firstRow, rows, width, bindings } = part;
  const blocks = part.blocks.map((block) => readBlock(block, dtype));
  const readColumn = (column: number): Vector => {
    const values = width === 1 ? blocks[column] : arrayLike(blocks[0], rows);
    for (let row = 0; width > 1 && row < rows; row++) values[row] = blocks[0][row * width + column];
    return toVector(numberStore(values, dtype.meaning));
  };
  const batch = new BatchBuilder(bindings, options, rows).addAll(readColumn, false);
  yield batch.finish(rows, { unit: 'row', files: [file], starts: [0], shifts: [firstRow] });
}
