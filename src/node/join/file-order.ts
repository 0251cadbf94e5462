import { option, printable, RanksumError } from '../../errors.js';
import type { JoinSource } from './sources.js';

/** The first file that was read before one with a lower number, if the files were read in the order of their names. */
function findOutOfOrder(names: readonly string[]): number {
  if (names.some((name, at) => at > 0 && name < names[at - 1])) return -1;
  const padded = names.map((name) => name.replace(/\d+/g, (digits) => digits.padStart(20, '0')));
  return padded.findIndex((name, at) => name > padded[at + 1]);
}

/**
 * A folder and a shell both put 10.csv before 2.csv, which pairs the wrong rows by position. That does no harm where every
 * input has as many files, out of order in the same place.
 */
export function checkFileOrder(sources: readonly JoinSource[]): void {
  const lists = sources.map(({ input }) => input.inputs.map(({ name }) => name));
  if (lists.every(({ length }) => length < 2)) return;
  const places = lists.map(findOutOfOrder);
  const faulty = places.findIndex((place) => place >= 0);
  if (faulty < 0 || lists.every(({ length }, at) => length === lists[0].length && places[at] === places[0])) return;
  const [file, next] = lists[faulty].slice(places[faulty]);
  const cause = `it is read before ${printable(next)}, so ${option('inOrder')} may pair the wrong rows`;
  const reason = `${cause}: pad the files' numbers with zeros, or list the files in their order`;
  throw new RanksumError('INVALID_FILE', reason, { file, option: 'inOrder' });
}
