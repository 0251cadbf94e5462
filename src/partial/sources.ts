// What a partial was made from, so that no row is merged twice.
import { type Condition, parseCondition } from '../columns/conditions/condition.js';
import { areDisjoint } from '../columns/conditions/proofs.js';
import { folded } from '../columns/paths.js';
import { option, printable, RanksumError } from '../errors.js';

/** Which of a source's rows one target took. */
export interface Filter {
  where: readonly string[];
  timeZone?: string;
  /** The columns whose missing values were filled, each with the value as text. */
  fill: Record<string, string>;
}

export interface SourceRecord {
  /** The fingerprint of a file's content, or the random id of an evaluator or a pipe. */
  id: string;
  /** A file's name, for messages. */
  name?: string;
  /** The values that a file's `column=value` folders give its rows. */
  folders?: Record<string, string | null>;
  /** By target. The files of one job share the list. Absent where every row was taken. */
  filters?: readonly Filter[];
}

export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

const parsed = new WeakMap<Filter, Condition[]>();

export function parseFilter(filter: Filter): Condition[] {
  const conditions = parsed.get(filter) ?? filter.where.map((text) => parseCondition(text, filter.timeZone));
  parsed.set(filter, conditions);
  return conditions;
}

function shareNoRow(first: Filter, second: Filter): boolean {
  // A joined column can be filled under a longer name than it is compared by, or the reverse.
  const bareName = (name: string): string | undefined => folded(name).split('.').at(-1);
  const fillOf = ({ fill }: Filter, column: string): string | undefined =>
    Object.entries(fill).find(([name]) => bareName(name) === bareName(column))?.[1];
  // A missing value that is filled in two ways can meet two conditions that no one value does.
  const isFilledAlike = ({ name }: Condition): boolean => {
    const [ours, theirs] = [fillOf(first, name), fillOf(second, name)];
    return ours === undefined || theirs === undefined || ours === theirs;
  };
  return areDisjoint(parseFilter(first).filter(isFilledAlike), parseFilter(second));
}

/** Whether two readings of the same content provably gave different rows. */
export function areDistinct(first: SourceRecord, second: SourceRecord): boolean {
  const theirs = new Map(Object.entries(second.folders ?? {}));
  if (Object.entries(first.folders ?? {}).some(([name, value]) => theirs.has(name) && theirs.get(name) !== value))
    return true;
  const [ours, others] = [first.filters, second.filters];
  return !!ours && !!others && ours.every((filter, target) => shareNoRow(filter, others[target]));
}

function mergedTwice(known: SourceRecord, added: SourceRecord): RanksumError {
  const refuse = (reason: string): RanksumError => new RanksumError('INVALID_PARTIAL', reason);
  if (added.name === undefined)
    return refuse(
      'the rows of one evaluator or pipe are in both partials, and would count twice: merge only the later one',
    );
  const alias = known.name === added.name ? '' : ` (also as ${printable(String(known.name))})`;
  const cause = `the rows of ${printable(added.name)}${alias} are in two partials, and would count twice`;
  const exclusive = `, or make them with ${option('where')} conditions on one column that no row can meet both of`;
  return refuse(`${cause}: leave one of the two out${known.filters || added.filters ? exclusive : ''}`);
}

export class Sources implements Iterable<SourceRecord> {
  readonly #byId = new Map<string, SourceRecord[]>();

  /** Throws if any of these sources may hold rows that were added already. */
  check(sources: Iterable<SourceRecord>): void {
    for (const added of sources) {
      const known = this.#byId.get(added.id)?.find((source) => !areDistinct(source, added));
      if (known) throw mergedTwice(known, added);
    }
  }

  add(sources: Iterable<SourceRecord>): void {
    for (const source of sources) this.#byId.set(source.id, [...(this.#byId.get(source.id) ?? []), source]);
  }

  *[Symbol.iterator](): Iterator<SourceRecord> {
    for (const sources of this.#byId.values()) yield* sources;
  }
}
