// A Parquet schema as fields (LogicalTypes.md and parquet.thrift in apache/parquet-format).
import type { StoredType } from '../../../columns/arrow/layout.js';
import type { Meaning } from '../../../columns/vector.js';
import type { SchemaField } from '../bindings.js';
import { damaged, list, struct, type Thrift, text } from './thrift.js';

/** How the values of one column of the file are stored. */
export interface Leaf {
  /** Among all the file's columns. */
  position: number;
  type: StoredType | 'Boolean' | 'Bytes';
  /** The bytes of a value, or 0 where they differ. */
  size: number;
  /** Undefined for a type that cannot be read. */
  meaning: Meaning | undefined;
  /** The highest levels: those of a value that is there, and of the innermost list. */
  definition: number;
  repetition: number;
}

export interface ParquetField extends SchemaField<ParquetField> {
  /** From this definition level on, the field is not null. A list has an item from the next one on. */
  definition: number;
  leaf?: Leaf;
}

const [REQUIRED, REPEATED] = [0, 2];
const [BOOLEAN, INT32, INT64, INT96, FLOAT, DOUBLE, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY] = Array(8).keys();
const MAX_DEPTH = 200;

const present = struct({}, {});
const UNIT = struct({}, { 3: [1, present], 6: [2, present], 9: [3, present] });
/** A unit is read as its decimal places of a second. */
const TIME = struct({}, { isUtc: 1, scale: [2, (thrift) => Number(Object.keys(UNIT(thrift))[0])] });
/** A union of annotations, of which a field has one at most. */
const LOGICAL = struct(
  {},
  {
    text: [1, present],
    map: [2, present],
    list: [3, present],
    decimal: [5, struct({}, { scale: 1 })],
    date: [6, present],
    time: [7, TIME],
    timestamp: [8, TIME],
    integer: [10, struct({}, { bits: 1, isSigned: 2 })],
    json: [12, present],
    uuid: [14, present],
    float16: [15, present],
    variant: [16, present],
    geometry: [17, present],
    geography: [18, present],
  },
);
const ELEMENT = struct(
  {},
  { type: 1, size: 2, repetition: 3, name: [4, text], count: 5, converted: 6, scale: 7, logical: [10, LOGICAL] },
);

type Annotation = ReturnType<typeof LOGICAL> & { bson?: object; interval?: object };
type Element = ReturnType<typeof ELEMENT> & { name: string; logical: Annotation; children: Element[] };

/** The older annotations by their numbers, as those that replaced them. */
const CONVERTED: Record<number, Annotation | undefined> = {
  0: { text: {} },
  1: { map: {} },
  2: { map: {} },
  3: { list: {} },
  5: { decimal: {} },
  6: { date: {} },
  9: { timestamp: { scale: 3 } },
  10: { timestamp: { scale: 6 } },
  13: { integer: { bits: 32, isSigned: 0 } },
  14: { integer: { bits: 64, isSigned: 0 } },
  19: { json: {} },
  20: { bson: {} },
  21: { interval: {} },
};

function findMeaning({ type, size, scale = 0, logical }: Element, inVariant: boolean): Meaning | undefined {
  const { decimal, time, timestamp } = logical;
  if (logical.bson || logical.interval || logical.geometry || logical.geography) return undefined;
  if (type === INT96) return { as: 'int96' };
  if (type === BOOLEAN) return { as: 'boolean' };
  if (type === FLOAT || type === DOUBLE) return { as: 'number' };
  if (decimal) return { as: 'decimal', scale: decimal.scale ?? scale };
  if (type === INT32 || type === INT64) {
    if (!time && !timestamp) return { as: logical.date ? 'date' : 'number' };
    const { scale, isUtc } = time ?? timestamp ?? {};
    if (!scale) return undefined;
    return time ? { as: 'time', scale } : { as: 'timestamp', scale, isLocal: isUtc === 0 };
  }
  if (type === FIXED_LEN_BYTE_ARRAY && size === 2 && logical.float16) return { as: 'float16' };
  if (type === FIXED_LEN_BYTE_ARRAY && size === 16 && logical.uuid) return { as: 'uuid' };
  return { as: logical.json ? 'json' : logical.text ? 'text' : inVariant ? 'raw' : 'binary' };
}

function findStorage({ type, size = 0, logical }: Element, meaning: Meaning | undefined): [Leaf['type'], size: number] {
  const isUnsigned = logical.integer?.isSigned === 0 && Number(logical.integer.bits) >= 32;
  if (type === BOOLEAN) return ['Boolean', 1];
  if (type === INT32) return [isUnsigned ? 'Uint32' : 'Int32', 4];
  if (type === INT64) return [isUnsigned ? 'Uint64' : 'Int64', 8];
  if (type === INT96) return ['Bytes', 12];
  if (type === FLOAT) return ['Float32', 4];
  if (type === DOUBLE) return ['Float64', 8];
  if (type === BYTE_ARRAY) return ['Bytes', 0];
  if (type !== FIXED_LEN_BYTE_ARRAY || size <= 0) throw damaged();
  return [meaning?.as === 'float16' ? 'Float16' : 'Bytes', size];
}

/** Reads the list of a schema's elements, and returns the file's fields. */
export function readSchema(thrift: Thrift): ParquetField[] {
  const elements = list(ELEMENT)(thrift).reverse();
  let leaves = 0;

  function takeTree(depth: number): Element {
    const element = elements.pop();
    if (element === undefined || depth > MAX_DEPTH) throw damaged();
    const children: Element[] = [];
    while (children.length < Number(element.count)) children.push(takeTree(depth + 1));
    return { name: '', ...element, logical: { ...CONVERTED[element.converted ?? -1], ...element.logical }, children };
  }

  /** An element, whatever its own repetition, whose levels are known. */
  function toContent(element: Element, definition: number, repetition: number, inVariant: boolean): ParquetField {
    const { name, logical, children } = element;
    if (children.length === 0 && element.type !== undefined) {
      const meaning = findMeaning(element, inVariant);
      const [type, size] = findStorage(element, meaning);
      const leaf = { position: leaves++, type, size, meaning, definition, repetition };
      const kind = meaning?.as === 'json' ? 'any' : meaning?.as === 'text' ? 'text' : 'value';
      return { name, kind, children: [], definition, leaf };
    }
    const [only] = children;
    if (children.length === 1 && only.repetition === REPEATED && (logical.map || logical.list)) {
      // Older writers repeat the item itself, where newer ones wrap it in a group.
      const isWrapped = only.children.length === 1 && only.name !== 'array' && only.name !== `${name}_tuple`;
      const levels = [definition + 1, repetition + 1, inVariant] as const;
      const item = isWrapped ? toField(only.children[0], ...levels) : toContent(only, ...levels);
      return { name, kind: logical.map && only.children.length === 2 ? 'map' : 'list', children: [item], definition };
    }
    const inner = children.map((child) => toField(child, definition, repetition, inVariant || !!logical.variant));
    return { name, kind: logical.variant ? 'any' : 'struct', children: inner, definition };
  }

  /** An element under a parent with these levels. */
  function toField(element: Element, definition: number, repetition: number, inVariant: boolean): ParquetField {
    const own = element.repetition;
    if (own !== REPEATED) return toContent(element, definition + Number(own !== REQUIRED), repetition, inVariant);
    const item = toContent(element, definition + 1, repetition + 1, inVariant);
    return { name: element.name, kind: 'list', children: [item], definition };
  }

  return takeTree(0).children.map((child) => toField(child, 0, 0, false));
}

export function listLeaves({ leaf, children }: ParquetField): Leaf[] {
  return leaf ? [leaf] : children.flatMap(listLeaves);
}
