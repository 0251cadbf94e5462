// An Arrow file's schema as fields (Schema.fbs in apache/arrow), each with the place of its buffers in a record batch.
import {
  ARROW_TYPES,
  type ArrowLayout,
  type ArrowType,
  codesLayout,
  damagedSchema,
  findLayout,
} from '../../../columns/arrow/layout.js';
import { RanksumError } from '../../../errors.js';
import type { SchemaField } from '../bindings.js';
import type { FlatTable } from './flatbuffer.js';

/** What the fields before one take of a record batch. Each field of views has data buffers too, which a batch counts. */
type Before = Record<'nodes' | 'buffers' | 'views', number>;

export interface ArrowField extends SchemaField<ArrowField> {
  layout: ArrowLayout;
  before: Before;
  buffers: number;
  dictionary?: { id: number; entries: ArrowField };
  /** Why it cannot be read. That does no harm unless a job uses it. */
  refusal?: string;
}

const SCHEMA = { endianness: 0, fields: 1 };
const FIELD = { name: 0, typeId: 2, type: 3, dictionary: 4, children: 5, metadata: 6 };
const DICTIONARY = { id: 0, codes: 1 };
const PAIR = { key: 0, value: 1 };
/** Each type's parameters, with their positions, their bytes and any default. */
const PARAMETERS: Record<string, Record<string, [field: number, size: number, absent?: number]>> = {
  Int: { bitWidth: [0, 4], isSigned: [1, 1] },
  FloatingPoint: { precision: [0, 2] },
  Decimal: { scale: [1, 4], bitWidth: [2, 4, 128] },
  Date: { unit: [0, 2, 1] },
  Time: { unit: [0, 2, 1], bitWidth: [1, 4, 32] },
  Timestamp: { unit: [0, 2] },
  FixedSizeBinary: { byteWidth: [0, 4] },
  FixedSizeList: { listSize: [0, 4] },
  Union: { mode: [0, 2] },
};
const VERSION_5 = 4;
const MAX_DEPTH = 200;

function readType(name: string, table: FlatTable | undefined): ArrowType {
  if (table === undefined) throw damagedSchema();
  const parameters = Object.entries(PARAMETERS[name] ?? {}).map(([key, place]) => [key, table.integer(...place)]);
  const timezone = name === 'Timestamp' ? table.text(1) : undefined;
  return { ...Object.fromEntries(parameters), timezone, typeIds: name === 'Union' ? table.integers(1, [4], 4) : [] };
}

function countBuffers(type: string, layout: ArrowLayout): number {
  if (layout.as === 'union') return layout.isDense ? 2 : 1;
  if (layout.as === 'struct' || layout.as === 'fixed lists') return 1;
  if (layout.as === 'strings' || type.endsWith('ListView')) return 3;
  return type === 'Null' || type === 'RunEndEncoded' ? 0 : 2;
}

/** The layout with the meaning of the field's extension type, where its stored values would be read as something else. */
function withExtension(layout: ArrowLayout, field: FlatTable): ArrowLayout {
  if (!('meaning' in layout)) return layout;
  const pairs = field.tables(FIELD.metadata);
  const read = (key: string) =>
    pairs.find((pair) => pair.text(PAIR.key) === `ARROW:extension:${key}`)?.text(PAIR.value);
  const [name, stored] = [read('name'), `${layout.as} ${layout.size}`];
  if (name === 'arrow.json' && layout.meaning.as === 'text') return { ...layout, meaning: { as: 'json' } };
  if (name === 'arrow.uuid' && stored === 'fixed 16') return { ...layout, meaning: { as: 'uuid' } };
  if (name === 'arrow.bool8' && stored === 'numbers 1') return { ...layout, meaning: { as: 'boolean' } };
  const frequency = name === 'pandas.period' && /"freq": ?"([\w-]+)"/.exec(read('metadata') ?? '')?.[1];
  return frequency && stored === 'numbers 8' ? { ...layout, meaning: { as: 'period', frequency } } : layout;
}

function findKind(layout: ArrowLayout, children: ArrowField[]): ArrowField['kind'] {
  const { as } = layout;
  if (as === 'struct' || as === 'union' || as === 'null') return as === 'struct' ? as : 'any';
  if (as === 'booleans' || 'meaning' in layout) {
    const meaning = 'meaning' in layout && layout.meaning.as;
    return meaning === 'json' ? 'any' : meaning === 'text' ? 'text' : 'value';
  }
  const isPairs = children[0]?.kind === 'struct' && children[0].children.length === 2;
  if (children.length !== 1 || (as === 'maps' && !isPairs)) throw damagedSchema();
  return as === 'maps' ? 'map' : 'list';
}

/** `bytes` is the length of the metadata. Its tables may be shared, so it also bounds the fields that are made of them. */
export function readSchema(schema: FlatTable, version: number, bytes: number): ArrowField[] {
  const bigEndian = 'big-endian Arrow cannot be read: write it as Parquet, or as little-endian Arrow';
  if (schema.integer(SCHEMA.endianness, 2) !== 0) throw new RanksumError('INVALID_FILE', bigEndian);
  let left = bytes;

  /** It moves `next` past the field. After an unknown type, `next.buffers` is NaN. */
  function readField(table: FlatTable, next: Before, depth: number, isEntries = false): ArrowField {
    const name = table.text(FIELD.name);
    left -= 4 + name.length / 16;
    if (left < 0 || depth > MAX_DEPTH) throw damagedSchema();
    const field: ArrowField = {
      name,
      kind: 'any',
      children: [],
      layout: { as: 'null' },
      before: { ...next },
      buffers: 2,
    };
    const encoding = !isEntries && table.table(FIELD.dictionary);
    if (encoding) {
      // The entries are in a batch of their own.
      const entries = readField(table, { nodes: 0, buffers: 0, views: 0 }, depth, true);
      const codes = encoding.table(DICTIONARY.codes);
      field.layout = codesLayout(codes ? readType('Int', codes) : { isSigned: 1, bitWidth: 32 });
      field.dictionary = { id: encoding.integer(DICTIONARY.id, 8), entries };
      if (entries.children.length === 0) field.kind = entries.kind;
    } else {
      const typeId = table.integer(FIELD.typeId, 1);
      const type = ARROW_TYPES[typeId - 1];
      const layout = type && findLayout({ ...readType(type, table.table(FIELD.type)), typeId });
      if (layout) field.layout = withExtension(layout, table);
      else if (type) field.refusal = `has the Arrow type ${type}, which cannot be read: cast it to a plain type`;
      else field.refusal = 'has an unknown Arrow type';
      field.buffers = type ? countBuffers(type, field.layout) : NaN;
      // Before version 5, a union had a validity buffer too, which is passed over.
      if (type === 'Union' && version < VERSION_5) field.before.buffers = ++next.buffers;
    }
    if (Number.isNaN(next.buffers)) field.refusal = 'follows a column of an unknown Arrow type: put it first';
    next.nodes++;
    next.buffers += field.buffers;
    if (field.layout.as === 'views') next.views++;
    if (encoding) return field;
    field.children = table.tables(FIELD.children).map((child) => readField(child, next, depth + 1));
    return field.refusal ? field : { ...field, kind: findKind(field.layout, field.children) };
  }

  const next = { nodes: 0, buffers: 0, views: 0 };
  return schema.tables(SCHEMA.fields).map((table) => readField(table, next, 0));
}
