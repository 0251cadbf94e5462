// A vector's cells as JavaScript values, one by one: the slow, general form that every rare case can be read from.
import { truncated } from '../errors.js';
import { parseJson } from './json-text.js';
import { findTicks, timeFromTicks } from './time/stored.js';
import { type Meaning, NULL, type Numbers, type Store, type Vector } from './vector.js';

/** Stands for a cell of text whose bytes are not UTF-8. */
export const NOT_TEXT = Symbol('text that is not UTF-8');

/** Far above the 76 digits of Arrow's widest decimal. */
const MAX_SCALE = 1000;

const decoder = new TextDecoder('utf-8', { ignoreBOM: true, fatal: true });

/** Undefined if the bytes are not UTF-8. */
export function strictText(bytes: Uint8Array): string | undefined {
  try {
    return decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

function decimalText(unscaled: bigint, scale: number): string {
  if (Math.abs(scale) > MAX_SCALE) throw truncated('a decimal has an impossible scale');
  if (scale <= 0) return String(unscaled * 10n ** BigInt(-scale));
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, '0');
  return `${unscaled < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
}

function hexText(bytes: Uint8Array): string {
  return bytes.reduce((digits, byte) => digits + byte.toString(16).padStart(2, '0'), '');
}

/** Old writers store text as plain bytes. Other bytes are spelled in hexadecimal, so that no two ids become one. */
export function binaryText(bytes: Uint8Array): string {
  const text = strictText(bytes);
  return text !== undefined && text === text.trim() ? text : `0x${hexText(bytes)}`;
}

function halfValue(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const sign = bits >> 15 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25));
}

let halves: Float32Array | undefined;

/** The value of every float16, by its bits. */
export function halfValues(): Float32Array {
  halves ??= Float32Array.from({ length: 2 ** 16 }, (_, bits) => halfValue(bits));
  return halves;
}

type Getter = (index: number) => unknown;

function numberGetter(store: Numbers): Getter {
  const { values, meaning, width } = store;
  const ticks = findTicks(store);
  if (width !== undefined) return (entry) => values.subarray(entry * width, (entry + 1) * width);
  if (ticks) return (entry) => timeFromTicks(values[entry], ticks);
  if (meaning.as === 'boolean') return (entry) => values[entry] !== 0;
  if (meaning.as === 'decimal') return (entry) => decimalText(BigInt(values[entry]), meaning.scale);
  return (entry) => values[entry];
}

function jsonValue(bytes: Uint8Array): unknown {
  const value = parseJson(strictText(bytes) ?? '');
  if (value === undefined) throw truncated('a value of a JSON column is not JSON');
  return value;
}

function bytesValue(bytes: Uint8Array, meaning: Meaning): unknown {
  switch (meaning.as) {
    case 'raw':
      return bytes;
    case 'json':
      return jsonValue(bytes);
    case 'uuid':
      return hexText(bytes).replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
    case 'decimal': {
      const digits = hexText(meaning.littleEndian ? bytes.toReversed() : bytes);
      const bits = BigInt(`0x0${digits}`);
      return decimalText(meaning.isUnsigned ? bits : BigInt.asIntN(8 * bytes.length, bits), meaning.scale);
    }
    case 'binary':
      return binaryText(bytes);
    default:
      return strictText(bytes) ?? NOT_TEXT;
  }
}

function entryGetter(store: Store): Getter {
  switch (store.kind) {
    case 'numbers':
      return numberGetter(store);
    case 'strings': {
      const { bytes, offsets, meaning } = store;
      return (entry) => bytesValue(bytes.subarray(offsets[entry], offsets[entry + 1]), meaning);
    }
    case 'lists':
    case 'maps': {
      const { offsets } = store;
      const itemAt = cellGetter(store.items);
      const listAt = (entry: number): unknown[] => {
        const items = [];
        for (let item = offsets[entry]; item < offsets[entry + 1]; item++) items.push(itemAt(item));
        return items;
      };
      if (store.kind === 'lists') return listAt;
      return (entry) => new Map(listAt(entry).map((pair) => Object.values(pair ?? {}) as [unknown, unknown]));
    }
    case 'records': {
      const fields = store.fields.map(cellGetter);
      return (entry) => Object.fromEntries(store.names.map((name, index) => [name, fields[index](entry)]));
    }
    case 'objects':
      return (entry) => store.values[entry];
  }
}

/** Gives a row's value, or null. A time is a `Time`, and a decimal or a UUID is the text that a CSV file would hold. */
export function cellGetter({ store, picks, length }: Vector): Getter {
  const get = entryGetter(store);
  if (!picks) return get;
  if (store.length >= length) return (row) => (picks[row] === NULL ? null : get(picks[row]));
  // Many rows pick each entry, so it is made once.
  const made = new Array<unknown>(store.length);
  return (row) => {
    const entry = picks[row];
    if (entry === NULL) return null;
    made[entry] ??= get(entry);
    return made[entry];
  };
}

export function listValues(vector: Vector): unknown[] {
  const get = cellGetter(vector);
  return Array.from({ length: vector.length }, (_, row) => get(row));
}
