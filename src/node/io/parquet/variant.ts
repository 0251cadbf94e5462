// Parquet's variants as the objects that JSON would give (VariantEncoding.md and VariantShredding.md in
// apache/parquet-format).
import { pathKey } from '../../../columns/nested.js';
import { binaryText, listValues } from '../../../columns/values.js';
import { type Meaning, numberStore, objectStore, stringStore, toVector, type Vector } from '../../../columns/vector.js';
import { truncated } from '../../../errors.js';
import type { ParquetField } from './schema.js';

/** A value as it is stored: encoded, shredded into typed columns or, for an object, some of its fields each way. */
interface Stored {
  metadata: Uint8Array;
  value?: Uint8Array | null;
  typed_value?: unknown;
}

const [PRIMITIVE, SHORT_STRING, OBJECT] = [0, 1, 2];
const TYPE = { null: 0, true: 1, false: 2, int64: 6, double: 7, float: 14, binary: 15, string: 16, uuid: 20 };
/** By primitive type: the bytes of an integer or of a decimal's digits. */
const INTEGER_BYTES: Record<number, number | undefined> = { 3: 1, 4: 2, 5: 4 };
const DECIMAL_BYTES: Record<number, number | undefined> = { 8: 4, 9: 8, 10: 16 };
const TIMES: Record<number, Meaning | undefined> = {
  11: { as: 'date' },
  12: { as: 'timestamp', scale: 6 },
  13: { as: 'timestamp', scale: 6, isLocal: true },
  17: { as: 'time', scale: 6 },
  18: { as: 'timestamp', scale: 9 },
  19: { as: 'timestamp', scale: 9, isLocal: true },
};

const damaged = () => truncated('a variant cannot be decoded');
const asBuffer = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

function takeBytes(bytes: Buffer, at: number, length: number): Buffer {
  if (at + length > bytes.length) throw damaged();
  return bytes.subarray(at, at + length);
}

/** What these bytes would be in a column of their own. */
function readAs(meaning: Meaning, bytes: Buffer): unknown {
  return listValues(toVector(stringStore({ bytes, offsets: Uint32Array.of(0, bytes.length) }, meaning)))[0];
}

function readNames(metadata: Buffer): string[] {
  if ((metadata[0] & 15) !== 1) throw damaged();
  const size = (metadata[0] >> 6) + 1;
  const numberAt = (index: number): number => metadata.readUIntLE(1 + index * size, size);
  const start = 1 + (numberAt(0) + 2) * size;
  if (start > metadata.length) throw damaged();
  return Array.from({ length: numberAt(0) }, (_, name) =>
    metadata.toString('utf8', start + numberAt(name + 1), start + numberAt(name + 2)),
  );
}

function readPrimitive(type: number, bytes: Buffer): unknown {
  const [integer, decimal, time] = [INTEGER_BYTES[type], DECIMAL_BYTES[type], TIMES[type]];
  if (type <= TYPE.false) return type === TYPE.null ? null : type === TYPE.true;
  if (integer) return bytes.readIntLE(0, integer);
  if (type === TYPE.int64) return bytes.readBigInt64LE();
  if (type === TYPE.double) return bytes.readDoubleLE();
  if (type === TYPE.float) return bytes.readFloatLE();
  if (decimal) return readAs({ as: 'decimal', scale: bytes[0], littleEndian: true }, takeBytes(bytes, 1, decimal));
  if (type === TYPE.uuid) return readAs({ as: 'uuid' }, takeBytes(bytes, 0, 16));
  if (type === TYPE.binary || type === TYPE.string)
    return readAs({ as: type === TYPE.string ? 'text' : 'binary' }, takeBytes(bytes, 4, bytes.readUInt32LE()));
  if (!time) throw damaged();
  const ticks = time.as === 'date' ? Int32Array.of(bytes.readInt32LE()) : BigInt64Array.of(bytes.readBigInt64LE());
  return listValues(toVector(numberStore(ticks, time)))[0];
}

class VariantReader {
  /** By `pathKey`: whether all the numbers there are in single precision. */
  readonly areSingle = new Map<string, boolean>();
  #metadata: Uint8Array | undefined;
  #names: string[] = [];
  /** Each value has a byte of its own, so damaged offsets cannot make more values than this. */
  #valuesLeft = 0;

  read(stored: Stored, field: ParquetField): unknown {
    if (stored.metadata !== this.#metadata) this.#names = readNames(asBuffer(stored.metadata));
    this.#metadata = stored.metadata;
    return this.#assemble(stored, field, []) ?? null;
  }

  #noted(value: unknown, isSingle: boolean, path: string[]): unknown {
    if (value !== null && (isSingle || typeof value !== 'object'))
      this.areSingle.set(pathKey(path), isSingle && this.areSingle.get(pathKey(path)) !== false);
    return value;
  }

  #decode(bytes: Buffer, path: string[]): unknown {
    if (bytes.length === 0 || this.#valuesLeft-- === 0) throw damaged();
    const [kind, header] = [bytes[0] & 3, bytes[0] >> 2];
    if (kind === PRIMITIVE) return this.#noted(readPrimitive(header, bytes.subarray(1)), header === TYPE.float, path);
    if (kind === SHORT_STRING) return this.#noted(readAs({ as: 'text' }, takeBytes(bytes, 1, header)), false, path);
    // A count, an object's field ids, each item's offset and one more, and then the items.
    const countBytes = header & (kind === OBJECT ? 16 : 4) ? 4 : 1;
    const [idBytes, offsetBytes] = [kind === OBJECT ? ((header >> 2) & 3) + 1 : 0, (header & 3) + 1];
    const length = bytes.readUIntLE(1, countBytes);
    const offsets = 1 + countBytes + length * idBytes;
    const start = offsets + (length + 1) * offsetBytes;
    if (start > bytes.length) throw damaged();
    const itemAt = (index: number): Buffer =>
      bytes.subarray(start + bytes.readUIntLE(offsets + index * offsetBytes, offsetBytes));
    if (kind !== OBJECT) return Array.from({ length }, (_, index) => this.#decode(itemAt(index), path));
    const entries = Array.from({ length }, (_, index) => {
      const name = this.#names[bytes.readUIntLE(1 + countBytes + index * idBytes, idBytes)];
      if (name === undefined) throw damaged();
      return [name, this.#decode(itemAt(index), [...path, name])];
    });
    return Object.fromEntries(entries);
  }

  /** Undefined for a field that its object lacks. Only the schema tells a stored pair from a user's own `value`. */
  #assemble(stored: Stored | null, { children }: ParquetField, path: string[]): unknown {
    const { value, typed_value: typed = null } = stored ?? {};
    this.#valuesLeft = value?.length ?? 0;
    const encoded = value ? this.#decode(asBuffer(value), path) : undefined;
    const field = children.find(({ name }) => name === 'typed_value');
    if (typed === null || !field) return encoded;
    if (field.leaf)
      return this.#noted(typed instanceof Uint8Array ? binaryText(typed) : typed, field.leaf.type === 'Float32', path);
    if (Array.isArray(typed)) return typed.map((item) => this.#assemble(item, field.children[0], path) ?? null);
    const shredded = field.children.map((child) => [
      child.name,
      this.#assemble((typed as Record<string, Stored>)[child.name], child, [...path, child.name]),
    ]);
    return { ...(encoded as object), ...Object.fromEntries(shredded.filter(([, item]) => item !== undefined)) };
  }
}

/** `stored` holds the records of a variant's field. */
export function decodeVariants(stored: Vector, field: ParquetField): Vector {
  const reader = new VariantReader();
  let values: unknown[];
  try {
    values = listValues(stored).map((row) => row && reader.read(row as Stored, field));
  } catch (error) {
    throw error instanceof RangeError || error instanceof TypeError ? damaged() : error;
  }
  const singlePaths = [...reader.areSingle].flatMap(([path, areSingle]) => (areSingle ? [path] : []));
  return toVector({ ...objectStore(values, singlePaths.includes(pathKey([])) ? 4 : undefined), singlePaths });
}
