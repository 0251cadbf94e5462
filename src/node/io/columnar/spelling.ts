// Stored values one by one: the slow, general form. Those that JavaScript has no type for get the text that a CSV file
// would hold.
import { binaryText, decimalText } from '../../../columns/cells/stored-values.js';
import { dateText, timeOfDayText, timestampText } from '../../../columns/cells/time-text.js';
import { spellUuids } from '../../../kernel/parquet/spell.js';
import { type Meaning, NULL, type Store, type Strings, stringsOf, type Vector } from './vector.js';

const JULIAN_DAY_OF_1970 = 2_440_588;

function valueOfNumber(value: number | bigint, meaning: Meaning): unknown {
  switch (meaning.as) {
    case 'boolean':
      return value === 1;
    case 'date':
      return dateText(Number(value));
    case 'timestamp':
    case 'time':
      return (meaning.as === 'time' ? timeOfDayText : timestampText)(BigInt(value) * 10n ** BigInt(9 - meaning.scale));
    case 'decimal':
      return decimalText(BigInt(value), meaning.scale);
    default:
      return value;
  }
}

function valueOfBytes(bytes: Buffer, meaning: Meaning): unknown {
  switch (meaning.as) {
    case 'raw':
      return bytes;
    case 'json':
      return JSON.parse(bytes.toString().trim());
    case 'int96': {
      const days = BigInt(bytes.readInt32LE(8) - JULIAN_DAY_OF_1970);
      return timestampText(days * 86_400_000_000_000n + bytes.readBigUInt64LE());
    }
    case 'decimal': {
      const digits = (meaning.littleEndian ? Buffer.from(bytes).reverse() : bytes).toString('hex');
      return decimalText(BigInt.asIntN(8 * bytes.length, BigInt(`0x0${digits}`)), meaning.scale);
    }
    case 'binary':
      return binaryText(bytes);
    default:
      return bytes.toString();
  }
}

function isVisibleAscii(bytes: Uint8Array): boolean {
  for (let at = 0; at < bytes.length; at++) if (bytes[at] <= 32 || bytes[at] >= 127) return false;
  return true;
}

/** The strings as UTF-8 text, where that takes no value for each. */
export function asText(store: Strings): Strings | undefined {
  const { as } = store.meaning;
  if (as === 'uuid') return stringsOf(spellUuids(store.bytes), { as: 'text' });
  return as === 'text' || (as === 'binary' && isVisibleAscii(store.bytes)) ? store : undefined;
}

function getterOf(store: Store): (entry: number) => unknown {
  switch (store.kind) {
    case 'numbers':
      return (entry) => valueOfNumber(store.values[entry], store.meaning);
    case 'strings': {
      const { bytes, offsets, meaning } = (store.meaning.as === 'uuid' && asText(store)) || store;
      const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      return (entry) => valueOfBytes(buffer.subarray(offsets[entry], offsets[entry + 1]), meaning);
    }
    case 'lists':
    case 'maps': {
      const items = valuesOf(store.items);
      const listAt = (entry: number) => items.slice(store.offsets[entry], store.offsets[entry + 1]);
      if (store.kind === 'lists') return listAt;
      return (entry) => new Map(listAt(entry).map((pair) => Object.values(pair ?? {}) as [unknown, unknown]));
    }
    case 'records': {
      const fields = store.fields.map(valuesOf);
      return (entry) => Object.fromEntries(store.names.map((name, index) => [name, fields[index][entry]]));
    }
    case 'objects':
      return (entry) => store.values[entry];
  }
}

/** A value for each row. An entry that many rows pick is made once. */
export function valuesOf({ store, picks, length }: Vector): unknown[] {
  const get = getterOf(store);
  if (picks === undefined) return Array.from({ length }, (_, row) => get(row));
  if (store.length >= length) return Array.from(picks, (entry) => (entry === NULL ? null : get(entry)));
  const made = new Array<unknown>(store.length);
  return Array.from(picks, (entry) => {
    if (entry === NULL) return null;
    made[entry] ??= get(entry);
    return made[entry];
  });
}
