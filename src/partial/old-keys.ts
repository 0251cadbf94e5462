// Partials of formats 1 and 2 kept ids and plain columns' keys as they were written, where 7.0 is now 7. They cannot be
// respelled, since a unit is stored only as its fold. So they do not merge with rows whose keys have been.
import { RanksumError } from '../errors.js';
import { type Facts, ROWS_WITHOUT_FACTS, readBits, readCount } from './facts.js';

/** The columns that had such a key. Each has one bit set, so that batches and merges change nothing. */
export const RESPELLED_KEYS = 'respelledKeys';

export function admitSpellings(first: Facts, second: Facts): void {
  for (const [old, recent] of [
    [first, second],
    [second, first],
  ]) {
    if (readCount(old, ROWS_WITHOUT_FACTS) === 0) continue;
    const [column] = readBits(recent, RESPELLED_KEYS).keys();
    if (column === undefined) continue;
    const cause =
      'keys such as 7.0 are now read as 7, but a partial of an earlier release has them as they were written';
    throw new RanksumError('INVALID_PARTIAL', `${cause}, so one key would count as two: make that partial again`, {
      column,
    });
  }
}
