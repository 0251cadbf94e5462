// An Arrow schema as fields (Schema.fbs in apache/arrow), each with the place of its buffers in a record batch.

import type { Meaning } from '../../../columns/vector.js';
import { RanksumError, truncated } from '../../../errors.js';
import { isNumberType, type NumberType } from '../columnar/arrays.js';
import type { SchemaField } from '../columnar/fields.js';
import type { FlatTable } from './flatbuffer.js';

/** How a field's values are stored. `size` is the bytes of a value or an offset, or the items of a list. */
export type FieldLayout =
  | { as: 'null' | 'booleans' | 'struct' }
  | { as: 'numbers'; type: NumberType; size: number; meaning: Meaning }
  | { as: 'fixed' | 'strings' | 'views'; size: number; meaning: Meaning }
  | { as: 'list' | 'fixed list'; size: number }
  | { as: 'union'; isDense: boolean; ids: number[] }
  | { as: 'dictionary'; type: NumberType; size: number; id: number; entries: ArrowField }
  | { as: 'unreadable'; reason: string };

export interface ArrowField extends SchemaField<ArrowField> {
  layout: FieldLayout;
  /** Its position among a batch's nodes. */
  node: number;
  /** That of its first buffer, and their number, without the data buffers of views, whose number each batch gives. */
  buffer: number;
  buffers: number;
  viewsBefore: number;
}

/** The members of the union Type, from 1, with their buffers. */
const TYPES = Object.entries({
  Null: 0,
  Int: 2,
  FloatingPoint: 2,
  Binary: 3,
  Utf8: 3,
  Bool: 2,
  Decimal: 2,
  Date: 2,
  Time: 2,
  Timestamp: 2,
  Interval: 2,
  List: 2,
  Struct: 1,
  Union: 1,
  FixedSizeBinary: 2,
  FixedSizeList: 1,
  Map: 2,
  Duration: 2,
  LargeBinary: 3,
  LargeUtf8: 3,
  LargeList: 2,
  RunEndEncoded: 0,
  BinaryView: 2,
  Utf8View: 2,
  ListView: 3,
  LargeListView: 3,
});
const SCHEMA = { endianness: 0, fields: 1 };
const FIELD = { name: 0, typeId: 2, type: 3, dictionary: 4, children: 5, metadata: 6 };
const PAIR = { key: 0, value: 1 };
/** The canonical extension types whose stored values would be read as something else. */
const EXTENSIONS = new Map<string | undefined, Meaning>([
  ['arrow.uuid', { as: 'uuid' }],
  ['arrow.json', { as: 'json' }],
  ['arrow.bool8', { as: 'boolean' }],
]);
const VERSION_5 = 4;
const MAX_DEPTH = 200;

const damaged = () => truncated('its Arrow schema cannot be decoded');

function numbers(
  kind: string,
  bits: number,
  meaning: Meaning = { as: 'number' },
): Extract<FieldLayout, { as: 'numbers' }> {
  const type = `${kind}${bits}`;
  if (!isNumberType(type)) throw damaged();
  return { as: 'numbers', type, size: bits / 8, meaning };
}

const integers = (type: FlatTable) => numbers(type.integer(1, 1) ? 'Int' : 'Uint', type.integer(0, 4));

/** The decimal places of a second. */
function scaleOf(type: FlatTable, absent: number): number {
  const unit = type.integer(0, 2, absent);
  if (unit < 0 || unit > 3) throw damaged();
  return 3 * unit;
}

function layoutOf(name: string, type: FlatTable | undefined, children: number): FieldLayout {
  const meaning: Meaning = { as: name.includes('Utf8') ? 'text' : 'binary' };
  const size = name.startsWith('Large') ? 8 : 4;
  if (type === undefined || (/List$|Map/.test(name) && children !== 1)) throw damaged();
  switch (name.replace('Large', '')) {
    case 'Null':
      return { as: 'null' };
    case 'Bool':
      return { as: 'booleans' };
    case 'Struct':
      return { as: 'struct' };
    case 'Int':
      // polars writes integers of 128 bits, which the format does not have.
      return type.integer(0, 4) === 128
        ? {
            as: 'fixed',
            size: 16,
            meaning: { as: 'decimal', scale: 0, littleEndian: true, isUnsigned: !type.integer(1, 1) },
          }
        : integers(type);
    case 'FloatingPoint':
      return numbers('Float', 16 << type.integer(0, 2), { as: type.integer(0, 2) === 0 ? 'float16' : 'number' });
    case 'Duration':
      return numbers('Int', 64);
    case 'Date':
      return type.integer(0, 2, 1) === 0
        ? numbers('Int', 32, { as: 'date' })
        : numbers('Int', 64, { as: 'timestamp', scale: 3, isLocal: true });
    case 'Time':
      return numbers('Int', type.integer(1, 4, 32), { as: 'time', scale: scaleOf(type, 1) });
    case 'Timestamp':
      return numbers('Int', 64, { as: 'timestamp', scale: scaleOf(type, 0), isLocal: !type.text(1) });
    case 'Decimal': {
      const [decimal, bits] = [
        { as: 'decimal', scale: type.integer(1, 4), littleEndian: true } as const,
        type.integer(2, 4, 128),
      ];
      return bits === 128 || bits === 256
        ? { as: 'fixed', size: bits / 8, meaning: decimal }
        : numbers('Int', bits, decimal);
    }
    case 'FixedSizeBinary':
      return { as: 'fixed', size: type.integer(0, 4) >>> 0, meaning };
    case 'Binary':
    case 'Utf8':
      return { as: 'strings', size, meaning };
    case 'BinaryView':
    case 'Utf8View':
      return { as: 'views', size: 16, meaning };
    case 'List':
    case 'Map':
      return { as: 'list', size };
    case 'FixedSizeList':
      return { as: 'fixed list', size: type.integer(0, 4) >>> 0 };
    case 'Union':
      return { as: 'union', isDense: type.integer(0, 2) === 1, ids: [...type.integers(1, [4], 4)] };
    default:
      return { as: 'unreadable', reason: `has the Arrow type ${name}, which cannot be read: cast it to a plain type` };
  }
}

/** The layout with the meaning of the field's extension type, if it has one that suits it. */
function withExtension(layout: FieldLayout, field: FlatTable): FieldLayout {
  const read = (key: string): string | undefined =>
    field
      .tables(FIELD.metadata)
      .find((pair) => pair.text(PAIR.key) === `ARROW:extension:${key}`)
      ?.text(PAIR.value);
  const name = read('name');
  const frequency = name === 'pandas.period' ? /"freq": ?"([\w-]+)"/.exec(read('metadata') ?? '')?.[1] : undefined;
  if (frequency && layout.as === 'numbers' && layout.type === 'Int64')
    return { ...layout, meaning: { as: 'period', frequency } };
  const meaning = EXTENSIONS.get(name);
  if (!meaning || !('meaning' in layout)) return layout;
  const isText = layout.meaning.as === 'text';
  const suits =
    meaning.as === 'json'
      ? isText
      : meaning.as === 'uuid'
        ? layout.as === 'fixed' && layout.size === 16
        : layout.as === 'numbers' && layout.size === 1;
  return suits ? { ...layout, meaning } : layout;
}

function kindOf(name: string, layout: FieldLayout, [first]: ArrowField[]): ArrowField['kind'] {
  if (layout.as === 'dictionary') return layout.entries.children.length > 0 ? 'any' : layout.entries.kind;
  if (layout.as === 'list' && name === 'Map' && (first.kind !== 'struct' || first.children.length !== 2))
    throw damaged();
  if (layout.as === 'list' || layout.as === 'fixed list') return name === 'Map' ? 'map' : 'list';
  if (layout.as === 'struct') return 'struct';
  if (layout.as === 'union' || layout.as === 'unreadable' || layout.as === 'null') return 'any';
  if ('meaning' in layout && layout.meaning.as === 'json') return 'any';
  return name.includes('Utf8') ? 'text' : 'value';
}

/** `bytes` is the length of the metadata. Its tables may be shared, so it also bounds the fields that are made of them. */
export function fieldsOf(schema: FlatTable, version: number, bytes: number): ArrowField[] {
  if (schema.integer(SCHEMA.endianness, 2) !== 0) {
    throw new RanksumError(
      'INVALID_FILE',
      'big-endian Arrow cannot be read: write it as Parquet, or as little-endian Arrow',
    );
  }
  let left = bytes;
  const start = () => ({ node: 0, buffer: 0, viewsBefore: 0, isLost: false });

  /** `next` counts what the fields before it take. A dictionary's entries are in a batch of their own. */
  function fieldOf(table: FlatTable, next: ReturnType<typeof start>, depth: number, isEntries = false): ArrowField {
    const name = table.text(FIELD.name);
    left -= 4 + name.length / 16;
    if (left < 0 || depth > MAX_DEPTH) throw damaged();
    const { isLost, ...place } = next;
    const [typeName, own] = TYPES[table.integer(FIELD.typeId, 1) - 1] ?? [];
    const dictionary = isEntries ? undefined : table.table(FIELD.dictionary);
    const inner = dictionary ? [] : table.tables(FIELD.children);
    let layout: FieldLayout = { as: 'unreadable', reason: 'has an unknown Arrow type' };
    let buffers = own ?? 0;
    if (dictionary) {
      const codes = dictionary.table(1);
      const { type, size } = codes ? integers(codes) : numbers('Int', 32);
      layout = {
        as: 'dictionary',
        type,
        size,
        id: dictionary.integer(0, 8),
        entries: fieldOf(table, start(), depth, true),
      };
      buffers = 2;
    } else if (typeName === undefined) {
      next.isLost = true;
    } else {
      layout = withExtension(layoutOf(typeName, table.table(FIELD.type), inner.length), table);
      // Before version 5, a union had a validity buffer too.
      if (layout.as === 'union') buffers += Number(layout.isDense) + Number(version < VERSION_5);
    }
    next.node++;
    next.buffer += buffers;
    if (layout.as === 'views') next.viewsBefore++;
    const children = inner.map((child) => fieldOf(child, next, depth + 1));
    if (isLost) layout = { as: 'unreadable', reason: 'follows a column of an unknown Arrow type: put it first' };
    return { name, kind: kindOf(typeName ?? '', layout, children), children, layout, buffers, ...place };
  }

  const next = start();
  return schema.tables(SCHEMA.fields).map((table) => fieldOf(table, next, 0));
}

/** The field and those inside it that are stored in the same batch. */
export function partsOf(field: ArrowField): ArrowField[] {
  return [field, ...field.children.flatMap(partsOf)];
}
