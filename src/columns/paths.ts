// A column's name may be a path into a nested field: `preds.click`, `probability[1]`, `scores["v1.2"]`.
import { quote, RanksumError } from '../errors.js';
import { toList } from './lists.js';

/** The key of a struct, an object or a map, or the position in a list, from 0. */
export type PathStep = string | number;

/** A field, by its position among the names, and the steps that lead on from it. */
export interface ColumnPath {
  field: number;
  path: PathStep[];
}

export const MAX_NAMES_LISTED = 50;

const STEP = /\.([^.[]+)|\[(\d+)\]|\["([^"]*)"\]|\['([^']*)'\]/gy;

/** Names for a message, as many as a reader can take in. */
export function listed(names: readonly string[]): string {
  const more = names.length > MAX_NAMES_LISTED ? ` and ${names.length - MAX_NAMES_LISTED} more` : '';
  return `${names.slice(0, MAX_NAMES_LISTED).map(quote).join(', ') || 'none'}${more}`;
}

/** A name without its letter case and spacing. */
export function folded(name: string): string {
  return name.trim().replace(/\s+/g, ' ').normalize().toLowerCase();
}

/** The steps that text such as `.click[1]` spells, if it is nothing but steps. */
function stepsOf(text: string): PathStep[] | undefined {
  const matches = [...text.matchAll(STEP)];
  if (matches.reduce((length, [match]) => length + match.length, 0) < text.length) return undefined;
  return matches.map(([, key, index, double, single]) => key ?? double ?? single ?? Number(index));
}

function positionsBy(names: readonly string[]): Map<string, number[]> {
  const positions = new Map<string, number[]>();
  for (const [position, name] of names.entries()) {
    if (!positions.get(name)?.push(position)) positions.set(name, [position]);
  }
  return positions;
}

/** The names of a table's fields. Make it once for a table: a search does not depend on how many there are. */
export class FieldNames {
  private readonly exact: Map<string, number[]>;
  private loose: Map<string, number[]> | undefined;

  constructor(readonly names: readonly string[]) {
    this.exact = positionsBy(names);
  }

  /** The field with this name, spelled exactly or, failing that, in another letter case or spacing. */
  find(name: string): number | undefined {
    let positions = this.exact.get(name);
    if (positions === undefined) {
      this.loose ??= positionsBy(this.names.map(folded));
      positions = this.loose.get(folded(name)) ?? [];
    }
    if (positions.length <= 1) return positions[0];
    const matches = positions.slice(0, MAX_NAMES_LISTED).map((position) => quote(this.names[position]));
    throw new RanksumError('INVALID_FILE', `more than one column has this name: ${matches.join(', ')}`, {
      column: name,
    });
  }

  /** The field with the whole name or, failing that, with the longest start of it that leaves a path. */
  findPath(name: string): ColumnPath | undefined {
    for (let end = name.length; end > 0; end--) {
      if (end < name.length && name[end] !== '.' && name[end] !== '[') continue;
      const path = stepsOf(name.slice(end));
      const field = path && this.find(name.slice(0, end));
      if (path && field !== undefined) return { field, path };
    }
    return undefined;
  }
}

function stepInto(value: unknown, step: PathStep): unknown {
  if (typeof step === 'number') {
    const list = toList(value);
    if (list) return step < list.length ? list.at(step) : undefined;
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const record = value as Record<PathStep | symbol, unknown>;
  if (record[Symbol.toStringTag] === 'Map') return (value as Map<PathStep, unknown>).get(step);
  // A row may be a class's instance or a proxy, so its fields need not be its own. Methods are not fields.
  return typeof record[step] === 'function' ? undefined : record[step];
}

/** The value at the end of a path, or undefined where it leads nowhere. A list may have any form that `toList` knows. */
export function follow(value: unknown, path: readonly PathStep[]): unknown {
  let reached = value;
  for (const step of path) reached = stepInto(reached, step);
  return reached;
}
