// A Parquet schema as fields (LogicalTypes.md and parquet.thrift in apache/parquet-format).

import type { Meaning } from '../../../columns/vector.js';
import type { NumberType } from '../columnar/arrays.js';
import type { SchemaField } from '../columnar/fields.js';
import { damaged, type Struct, type Thrift } from './thrift.js';

/** How the values of one column of the file are stored. */
export interface Leaf {
  /** Among all the file's columns. */
  position: number;
  type: NumberType | 'Boolean' | 'Bytes';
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

interface Element {
  name: string;
  /** By the ids below. */
  fields: Struct;
  children: Element[];
}

const [TYPE, TYPE_LENGTH, REPETITION, NAME, CHILDREN, CONVERTED, SCALE, LOGICAL] = [1, 2, 3, 4, 5, 6, 7, 10];
const [REQUIRED, REPEATED] = [0, 2];
const [BOOLEAN, INT32, INT64, INT96, FLOAT, DOUBLE, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY] = Array(8).keys();
/** The older annotations, and the members of the union that replaced them. */
const OLD = {
  text: 0,
  map: 1,
  pairs: 2,
  list: 3,
  decimal: 5,
  date: 6,
  millis: 9,
  micros: 10,
  uint32: 13,
  uint64: 14,
  json: 19,
  bson: 20,
  interval: 21,
};
const NEW = {
  text: 1,
  map: 2,
  list: 3,
  decimal: 5,
  date: 6,
  time: 7,
  timestamp: 8,
  integer: 10,
  json: 12,
  uuid: 14,
  float16: 15,
  variant: 16,
  geometry: 17,
  geography: 18,
};
const MAX_DEPTH = 200;

function readElement(thrift: Thrift): Element {
  const element: Element = { name: '', fields: [], children: [] };
  for (let id = thrift.field(0); id !== 0; id = thrift.field(id)) {
    if (id === NAME) element.name = thrift.text();
    else if (id === LOGICAL) element.fields[id] = thrift.struct();
    else if (id > 0 && id <= SCALE) element.fields[id] = thrift.number();
    else thrift.skip();
  }
  return element;
}

function logicalOf({ fields }: Element, member: number): Struct | undefined {
  return (fields[LOGICAL] as Struct | undefined)?.[member] as Struct | undefined;
}

function meaningOf(element: Element, inVariant: boolean): Meaning | undefined {
  const { [TYPE]: type, [CONVERTED]: old, [SCALE]: scale = 0, [TYPE_LENGTH]: size } = element.fields;
  const logical = (member: number) => logicalOf(element, member);
  if (old === OLD.bson || old === OLD.interval || logical(NEW.geometry) || logical(NEW.geography)) return undefined;
  if (type === INT96) return { as: 'int96' };
  if (type === BOOLEAN) return { as: 'boolean' };
  if (type === FLOAT || type === DOUBLE) return { as: 'number' };
  if (logical(NEW.decimal) || old === OLD.decimal)
    return { as: 'decimal', scale: Number(logical(NEW.decimal)?.[1] ?? scale) };
  if (type === INT32 || type === INT64) {
    // The unit is a union of milliseconds, microseconds and nanoseconds.
    const unit = (logical(NEW.time) ?? logical(NEW.timestamp))?.[2];
    const digits = Array.isArray(unit)
      ? 3 * unit.findIndex(Boolean)
      : old === OLD.millis
        ? 3
        : old === OLD.micros
          ? 6
          : 0;
    if (digits < 0 || digits > 9) return undefined;
    if (logical(NEW.time)) return { as: 'time', scale: digits };
    // The first field of the annotation says whether the time is adjusted to UTC, as every older one is.
    if (digits > 0) return { as: 'timestamp', scale: digits, isLocal: logical(NEW.timestamp)?.[1] === 0 };
    return { as: logical(NEW.date) || old === OLD.date ? 'date' : 'number' };
  }
  if (type === FIXED_LEN_BYTE_ARRAY && size === 2 && logical(NEW.float16)) return { as: 'float16' };
  if (type === FIXED_LEN_BYTE_ARRAY && size === 16 && logical(NEW.uuid)) return { as: 'uuid' };
  if (logical(NEW.json) || old === OLD.json) return { as: 'json' };
  if (logical(NEW.text) || old === OLD.text) return { as: 'text' };
  return { as: inVariant ? 'raw' : 'binary' };
}

function storageOf(element: Element, meaning: Meaning | undefined): [Leaf['type'], size: number] {
  const { [TYPE]: type, [CONVERTED]: old, [TYPE_LENGTH]: size } = element.fields;
  const integer = logicalOf(element, NEW.integer);
  const isUnsigned = old === OLD.uint32 || old === OLD.uint64 || (integer?.[2] === 0 && Number(integer[1]) >= 32);
  if (type === BOOLEAN) return ['Boolean', 1];
  if (type === INT32) return [isUnsigned ? 'Uint32' : 'Int32', 4];
  if (type === INT64) return [isUnsigned ? 'Uint64' : 'Int64', 8];
  if (type === INT96) return ['Bytes', 12];
  if (type === FLOAT) return ['Float32', 4];
  if (type === DOUBLE) return ['Float64', 8];
  if (type === BYTE_ARRAY) return ['Bytes', 0];
  if (type !== FIXED_LEN_BYTE_ARRAY || !(Number(size) > 0)) throw damaged();
  return [meaning?.as === 'float16' ? 'Float16' : 'Bytes', Number(size)];
}

/** Reads the list of a schema's elements, and returns the file's fields. */
export function readSchema(thrift: Thrift): ParquetField[] {
  const elements: Element[] = [];
  thrift.list(() => elements.push(readElement(thrift)));
  let next = 0;
  let leaves = 0;

  function tree(depth: number): Element {
    const element = elements[next++];
    if (element === undefined || depth > MAX_DEPTH) throw damaged();
    while (element.children.length < Number(element.fields[CHILDREN])) element.children.push(tree(depth + 1));
    return element;
  }

  /** An element, whatever its own repetition, whose levels are known. */
  function contentOf(element: Element, definition: number, repetition: number, inVariant: boolean): ParquetField {
    const { name, fields, children } = element;
    if (children.length === 0 && fields[TYPE] !== undefined) {
      const meaning = meaningOf(element, inVariant);
      const [type, size] = storageOf(element, meaning);
      const kind = meaning?.as === 'json' ? 'any' : meaning?.as === 'text' ? 'text' : 'value';
      return {
        name,
        kind,
        children: [],
        definition,
        leaf: { position: leaves++, type, size, meaning, definition, repetition },
      };
    }
    const [only] = children;
    if (children.length === 1 && only.fields[REPETITION] === REPEATED) {
      const isMap = logicalOf(element, NEW.map) || fields[CONVERTED] === OLD.map || fields[CONVERTED] === OLD.pairs;
      if (isMap || logicalOf(element, NEW.list) || fields[CONVERTED] === OLD.list) {
        // Older writers repeat the item itself, where newer ones wrap it in a group.
        const isWrapped = only.children.length === 1 && only.name !== 'array' && only.name !== `${name}_tuple`;
        const item = (isWrapped ? fieldOf : contentOf)(
          isWrapped ? only.children[0] : only,
          definition + 1,
          repetition + 1,
          inVariant,
        );
        return { name, kind: isMap && only.children.length === 2 ? 'map' : 'list', children: [item], definition };
      }
    }
    const isVariant = logicalOf(element, NEW.variant) !== undefined;
    const inner = children.map((child) => fieldOf(child, definition, repetition, inVariant || isVariant));
    return { name, kind: isVariant ? 'any' : 'struct', children: inner, definition };
  }

  /** An element under a parent with these levels. */
  function fieldOf(element: Element, definition: number, repetition: number, inVariant: boolean): ParquetField {
    const own = element.fields[REPETITION];
    if (own !== REPEATED) return contentOf(element, definition + Number(own !== REQUIRED), repetition, inVariant);
    const item = contentOf(element, definition + 1, repetition + 1, inVariant);
    return { name: element.name, kind: 'list', children: [item], definition };
  }

  return tree(0).children.map((child) => fieldOf(child, 0, 0, false));
}

export function listLeaves({ leaf, children }: ParquetField): Leaf[] {
  return leaf ? [leaf] : children.flatMap(listLeaves);
}
