import type { TypedArray } from '../../arrays.js';
import type { Key, KeyColumn } from '../types.js';
import { plainKeys } from './plain.js';

type TypedArrayClass = new (length: number) => TypedArray;

export function concatenate(given: KeyColumn[]): KeyColumn {
  if (given.length === 1) return given[0];
  const runs = given.map(plainKeys);
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const classes = new Set<unknown>(runs.map((run) => run.constructor));
  if (classes.has(Int32Array)) classes.delete(Uint8Array);
  let offset = 0;
  if (classes.size === 1 && !classes.has(Array)) {
    const [Typed] = classes as Set<TypedArrayClass>;
    const column = new Typed(length);
    for (const run of runs) {
      column.set(run as never, offset);
      offset += run.length;
    }
    return column;
  }
  const keys = new Array<Key | null | undefined>(length);
  for (const run of runs) for (let index = 0; index < run.length; index++) keys[offset++] = run[index];
  return keys;
}
