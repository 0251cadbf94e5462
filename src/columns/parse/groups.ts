import { isTypedArray } from '../../arrays.js';
import { RanksumError } from '../../errors.js';
import { flawAt } from '../flaws.js';
import type { Column, KeyColumn } from '../types.js';
import { numberStore, objectStore, toKeyColumn, toVector } from '../vector.js';
import { parseKeys } from './keys.js';

/** A function's groups as keys. It drops no row, so a bad one is an error at once. */
export function parseGroups(groups: Column): KeyColumn {
  const given = toVector(isTypedArray(groups) ? numberStore(groups) : objectStore(groups));
  const keys = parseKeys(given, { name: 'groups', role: 'group' });
  const row = keys.flaws?.codes.findIndex((code) => code > 0) ?? -1;
  const flaw = flawAt(keys.flaws, row);
  if (flaw) throw new RanksumError(flaw.code, flaw.reason, { row, column: 'groups' });
  return toKeyColumn(keys);
}
