// apache-arrow's vectors as our own, from their buffers. The library's `toArray` would give 0 for a null, and its `get`
// rounds times.
import { bytesIn, type TypedArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { type ArrowArray, decodeArrow } from './arrow/decode.js';
import { type ArrowType, codesLayout, findLayout } from './arrow/layout.js';
import type { ArrowVector } from './arrow-types.js';
import type { PathStep } from './paths.js';
import { listValues } from './values.js';
import { floatPrecision, objectVector, type Precision, type Store, type Vector } from './vector.js';

/** One chunk of a vector, as apache-arrow holds it. Only the bitmaps of a slice still count from `offset`. */
interface Chunk extends Partial<Record<'nullBitmap' | 'valueOffsets' | 'values' | 'typeIds', TypedArray>> {
  type: ArrowType & { indices?: ArrowType; children?: { name: string }[] };
  length: number;
  offset: number;
  nullCount: number;
  variadicBuffers?: Uint8Array[];
  children: Chunk[];
  dictionary: ArrowVector;
}

export function isListVector({ type }: ArrowVector): boolean {
  return findLayout(type as ArrowType)?.as.endsWith('lists') ?? false;
}

/** Batch after batch points into one dictionary, which the library never changes. */
const dictionaries = new WeakMap<ArrowVector, Vector>();

function readDictionary(dictionary: ArrowVector): Vector {
  let entries = dictionaries.get(dictionary);
  if (!entries) {
    const chunks = readArrowVector(dictionary);
    const precision = Math.min(8, ...chunks.map(({ store }) => floatPrecision(store))) as Precision;
    entries = chunks.length === 1 ? chunks[0] : objectVector(chunks.flatMap(listValues), precision);
    entries = { ...entries, store: { ...entries.store, isDictionary: true } as Store };
    dictionaries.set(dictionary, entries);
  }
  return entries;
}

function toArray(chunk: Chunk): ArrowArray {
  const { type, valueOffsets, values, variadicBuffers = [] } = chunk;
  const layout = type.indices ? codesLayout(type.indices) : findLayout(type);
  if (!layout)
    throw new RanksumError('INVALID_OPTION', `the Arrow type ${type} cannot be read: cast it to a plain type`);
  const first = layout.as === 'union' ? chunk.typeIds : chunk.nullBitmap;
  const buffers = valueOffsets ? [first, valueOffsets, values] : [first, values, ...variadicBuffers];
  return {
    layout,
    mayHaveNulls: chunk.nullCount > 0,
    firstBit: chunk.offset,
    buffers: buffers.length,
    bytes: (buffer, start, length) => bytesIn(buffers[buffer] as TypedArray).subarray(start, start + length),
    names: type.children?.map(({ name }) => name) ?? [],
    child: (index) => toArray(chunk.children[index]),
    dictionary: () => readDictionary(chunk.dictionary),
  };
}

/** A vector for each chunk. With a path, only what that leads through is read. */
export function readArrowVector(vector: ArrowVector, path: readonly PathStep[] = []): Vector[] {
  return (vector.data as Chunk[]).map((chunk) => decodeArrow(toArray(chunk), 0, chunk.length, path));
}
