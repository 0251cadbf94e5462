// What only shows once all rows have passed the joins: the rows on either side that found no partner.
import { option, type Place, printable, RanksumError } from '../../errors.js';
import type { Tally } from '../../partial/tally.js';
import type { Plan } from '../../plan/plan.js';
import type { Note } from '../../results.js';
import { addCount } from '../../run/rows/step.js';
import { recordMatches } from '../../run/unused-labels.js';
import { describePlace, type JoinedTable } from './joined-table.js';
import { unequalCounts } from './look-up.js';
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
  const lists = sources.map(({ input }) => Array.from(input.plan.inputs, ({ name }) => name));
  const places = lists.map(findOutOfOrder);
  const faulty = places.findIndex((place) => place >= 0);
  if (faulty < 0 || lists.every(({ length }, at) => length === lists[0].length && places[at] === places[0])) return;
  const [file, next] = lists[faulty].slice(places[faulty]);
  const cause = `it is read before ${printable(next)}, so ${option('inOrder')} may pair the wrong rows`;
  const reason = `${cause}: pad the files' numbers with zeros, or list the files in their order`;
  throw new RanksumError('INVALID_FILE', reason, { file, option: 'inOrder' });
}

/** A joined model that retrieved more items than the job's own lists hold would be judged without them. */
export function checkWholeLists(table: JoinedTable, { inputs: { requests, targets } }: Plan): void {
  const { answers, keys } = table.join;
  const hasScores = answers.some((index) => requests[index].role === 'score');
  const isByItem = keys.some(({ name }) => name === requests[targets[0].items as number].name);
  const [first] = hasScores && isByItem ? table.unusedRows() : [];
  if (first === undefined) return;
  const cause = "this retrieved item is not among the job's own rows, so its model would be judged without it";
  const remedy = `compare the two with ${option('baselineRun')} and ${option('candidateRun')}`;
  throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`, { ...table.placeOf(first), option: 'join' });
}

/**
 * Refuses labels that no row has matched, since a model could leave out its hard rows. A shard only records which it
 * has matched. Where folders were skipped, their rows may be the matches.
 */
function checkLabels(table: JoinedTable, own: JoinSource, plan: Plan, shardTallies: Tally[] | undefined): void {
  const { join, keyless, digest, used } = table;
  const all = join.rows + keyless;
  const isExempt = own.input.plan.notes.some(({ code }) => code === 'SKIPPED_FILES');
  for (const [target, inputs] of plan.inputs.targets.entries()) {
    if (!inputs.labels.some((index) => join.answers.includes(index))) continue;
    if (shardTallies) recordMatches(shardTallies[target].facts, digest, all, isExempt ? undefined : used);
    if (shardTallies || isExempt || plan.targets[target].models[0].settings.unusedLabels === 'ignore') continue;
    const unused = table.unusedRows();
    if (unused.length + keyless === 0) continue;
    const first = describePlace(unused.length > 0 ? table.placeOf(unused[0]) : (table.firstKeyless as Place));
    const cause = `no row matches ${unused.length + keyless} of these ${all} labels, such as that at ${first}`;
    const remedy = `give each a prediction or, if they are not meant to be scored, set ${option('unusedLabels', 'ignore')}`;
    throw new RanksumError('INVALID_FILE', `${cause}: ${remedy}`, { file: join.path, option: 'unusedLabels' });
  }
}

/** Refuses a table's rows without a partner where they matter, and otherwise counts them. */
export function checkUnmatched(table: JoinedTable, own: JoinSource, plan: Plan, shardTallies?: Tally[]): Note[] {
  const { join, rows, sought } = table;
  if (join.index) checkLabels(table, own, plan, shardTallies);
  else if (rows !== sought) {
    const reason = `it has ${rows} rows, but ${printable(own.path)} ends after ${sought}, so this one has no partner`;
    throw unequalCounts(reason, table.placeOf(sought));
  }
  const [notes, path]: [Note[], string] = [[], printable(join.path)];
  addCount({ notes }, 'UNMATCHED_ROWS', `rows with no partner in ${path}`, table.lone);
  // What one shard leaves unused, another may use.
  const unused = shardTallies ? 0 : table.unusedRows().length + table.keyless;
  addCount({ notes }, 'UNUSED_ROWS', `rows of ${path} that no row was joined to`, unused);
  return notes;
}
