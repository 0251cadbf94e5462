import { isTypedArray } from '../arrays.js';
import { isArrowVector } from './arrow-types.js';
import { parseJson } from './json-text.js';
import type { Column } from './types.js';

export interface List {
  length: number;
  at(index: number): unknown;
}

/** How Spark ML stores a vector. */
interface SparkVector {
  type?: unknown;
  size?: unknown;
  indices?: unknown;
  values?: unknown;
}

const SPARSE = 0;
const DENSE = 1;

export function isColumn(value: unknown): value is Column {
  return Array.isArray(value) || isTypedArray(value);
}

function sparkList({ type, size, indices, values }: SparkVector): List | undefined {
  if (!isColumn(values)) return undefined;
  if (type === DENSE) return values;
  if (type !== SPARSE || typeof size !== 'number' || !isColumn(indices)) return undefined;
  const stored = new Map(Array.from(indices, (index, position) => [index, values[position]]));
  const fits = indices.every((index) => Number.isInteger(index) && Number(index) >= 0 && Number(index) < size);
  if (!fits || stored.size !== values.length) return undefined;
  return { length: size, at: (index) => (stored.has(index) ? stored.get(index) : 0) };
}

/** Python and DuckDB write [0.1, 0.9], and NumPy [0.1 0.9]. */
function textList(text: string): List | undefined {
  if (!text.startsWith('[') || !text.endsWith(']')) return undefined;
  const items = text.slice(1, -1).trim();
  return items === '' ? [] : items.split(items.includes(',') ? ',' : /\s+/);
}

/** The items of a cell that holds a list in any of its forms. */
export function toList(cell: unknown): List | undefined {
  if (typeof cell === 'string') return textList(cell.trim());
  if (isColumn(cell)) return cell;
  if (isArrowVector(cell)) return { length: cell.length, at: (index) => cell.get(index) };
  return typeof cell === 'object' && cell !== null ? sparkList(cell) : undefined;
}

const ITEM = /\s*(?:("(?:[^"\\]|\\.)*")|'([^']*)'|([^,]+))\s*,?/gy;

/** What stands between the brackets of a list, or the braces of one from PostgreSQL. */
export function inBrackets(text: string): string | undefined {
  return /^\[.*\]$|^\{.*\}$/s.test(text) ? text.slice(1, -1).trim() : undefined;
}

/** The items between brackets, which may be quoted. Without commas and quotes, spaces part them unless all `isOneItem`. */
export function splitItems(inner: string, isOneItem: (text: string) => boolean): string[] {
  if (inner !== '' && !/[,"']/.test(inner) && !isOneItem(inner)) return inner.split(/\s+/);
  return Array.from(
    inner.matchAll(ITEM),
    ([, double, single, bare]) => single ?? bare ?? (parseJson(double) as string) ?? double,
  );
}
