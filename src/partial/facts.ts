// Small named facts about a target's rows that belong to no slice. They merge and are stored without code of their own.
import { RanksumError } from '../errors.js';

/**
 * By name, then by key: a count, which merging adds, or a set of bits, which merging unites. A name has one of the two.
 * A set of bits is never changed in place, so tallies may share it. docs/partial-format.md lists the names.
 */
export type Facts = Map<string, Map<string, number | Uint8Array>>;

/** The count, under the key '', of the rows from partials of formats 1 and 2. No other fact covers those rows. */
export const ROWS_WITHOUT_FACTS = 'rowsWithoutFacts';

/** The columns that had a key such as 7.0, which is read as 7. Each has one bit set, so that merges change nothing. */
export const RESPELLED_KEYS = 'respelledKeys';

function uniteBits(first: Uint8Array, second: Uint8Array): Uint8Array {
  const [shorter, longer] = first.length < second.length ? [first, second] : [second, first];
  return longer.map((byte, at) => byte | (shorter[at] ?? 0));
}

export function addFact(facts: Facts, name: string, key: string, value: number | Uint8Array): void {
  const entries = facts.get(name) ?? new Map<string, number | Uint8Array>();
  facts.set(name, entries);
  const known = entries.get(key);
  if (typeof value === 'number') entries.set(key, value + (typeof known === 'number' ? known : 0));
  else entries.set(key, known instanceof Uint8Array ? uniteBits(known, value) : value);
}

export function addFacts(into: Facts, from: Facts): void {
  for (const [name, entries] of from) for (const [key, value] of entries) addFact(into, name, key, value);
}

/** A fact's counts by key. */
export function readCounts(facts: Facts, name: string): Map<string, number> {
  return new Map(
    [...(facts.get(name) ?? [])].filter((entry): entry is [string, number] => typeof entry[1] === 'number'),
  );
}

export function readCount(facts: Facts, name: string, key = ''): number {
  const value = facts.get(name)?.get(key);
  return typeof value === 'number' ? value : 0;
}

/** A fact's sets of bits by key. */
export function readBits(facts: Facts, name: string): Map<string, Uint8Array> {
  const entries = [...(facts.get(name) ?? [])];
  return new Map(entries.filter((entry): entry is [string, Uint8Array] => typeof entry[1] !== 'number'));
}

/**
 * Partials of formats 1 and 2 kept ids and plain columns' keys as they were written. They cannot be respelled, since a
 * unit is stored only as its fold. So they do not merge with rows whose keys have been.
 */
export function admitSpellings(old: Facts, recent: Facts): void {
  const [column] = readBits(recent, RESPELLED_KEYS).keys();
  if (column === undefined || readCount(old, ROWS_WITHOUT_FACTS) === 0) return;
  const cause = 'keys such as 7.0 are now read as 7, but a partial of an earlier release has them as they were written';
  const reason = `${cause}, so one key would count as two: make that partial again`;
  throw new RanksumError('INVALID_PARTIAL', reason, { column });
}
