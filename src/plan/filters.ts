// What `explode`, `where`, `fill` and `trials` ask of a target's rows, checked before any row is read.
import { type Condition, parseCondition } from '../columns/conditions/condition.js';
import { areDisjoint } from '../columns/conditions/proofs.js';
import { flawAt } from '../columns/flaws.js';
import { parseValue } from '../columns/parse/index.js';
import { folded } from '../columns/paths.js';
import type { ColumnRequest } from '../columns/request.js';
import type { TargetSchema } from '../columns/schema.js';
import type { Key } from '../columns/types.js';
import { option, quote } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import { hasTwoClasses, type Settings } from '../options/settings.js';
import type { AllOptions } from '../options/types.js';
import type { Target } from './job.js';

/** The index of the labels' column, for a target that reads none. */
export const NO_LABELS = -1;

/** Plain data. Columns go by their index among the requests. */
export interface RowRules {
  /** The columns that the target's states read, in ascending order. */
  uses: number[];
  where: (Condition & { column: number })[];
  /** The other side's conditions. No row of this side may meet them. Absent if it is proven that none can. */
  otherSide?: RowRules['where'];
  fill: [column: number, value: Key][];
  trials?: number;
  exploded?: number[];
  /** See `Shape.rowGroups`. */
  rowGroups?: TargetSchema['rowGroups'];
}

/** Whether a name in `fill` means the column that is read under another name. */
export type SameColumn = (filled: string, read: string) => boolean;

/** The requests of a job, as one target adds to them. */
export interface TargetRequests {
  readonly list: readonly ColumnRequest[];
  /** The columns that this target has requested so far. */
  readonly used: ReadonlySet<number>;
  /** The names in `fill` that some target reads. */
  readonly filled: Set<string>;
  readonly isSame: SameColumn;
  add(name: string, role: ColumnRequest['role'], listLength?: number, more?: Partial<ColumnRequest>): number;
}

export function choosesRows({ where, fill, trials }: RowRules): boolean {
  return where.length + fill.length > 0 || trials !== undefined;
}

function checkTrials({ item }: AllOptions, settings: Settings): void {
  if (!hasTwoClasses(settings))
    throw invalidOption(`${option('trials')} is for binary labels, not the ${settings.task} task`, 'trials');
  const { softLabels, positive = '1' } = settings;
  const clash = (softLabels && 'softLabels') || (positive !== '1' && 'positive') || (item !== undefined && 'item');
  if (clash) throw invalidOption(`give ${option('trials')} or ${option(clash)}, not both`, 'trials');
}

function findFills(name: string, value: Key, { list, used, isSame }: TargetRequests): RowRules['fill'] {
  const exact = [...used].filter((index) => folded(list[index].name) === folded(name));
  const columns = [...used].filter((index) => exact.includes(index) || isSame(name, list[index].name));
  for (const index of columns) {
    const flaw = flawAt(parseValue(value, list[index]).flaws, 0);
    if (flaw) throw invalidOption(`${option('fill')} cannot fill ${quote(name)}: ${flaw.reason}`, 'fill');
  }
  return columns.map((index) => [index, value]);
}

/** Call this after the target's other columns have been requested. */
export function bindRowRules(
  options: AllOptions,
  { models: [{ settings }], side }: Target,
  requests: TargetRequests,
): RowRules {
  if (options.trials !== undefined) checkTrials(options, settings);
  const trials = options.trials === undefined ? undefined : requests.add(options.trials, 'value');
  // The length of every exploded column is checked, also of one that no state reads.
  for (const name of [options.explode ?? []].flat())
    if (![...requests.used].some((index) => folded(requests.list[index].name) === folded(name)))
      requests.add(name, 'value', undefined, { lengthOnly: true });
  const uses = [...requests.used].sort((a, b) => a - b);
  const request = (texts: readonly string[] = [], from?: string): RowRules['where'] =>
    texts.map((text) => {
      const condition = parseCondition(text, settings.timeZone, from);
      return { ...condition, column: requests.add(condition.name, 'condition', undefined, { condition }) };
    });
  const where = [...request(options.where), ...request(side?.[side.role], `${side?.role}Where`)];
  const others = side?.role === 'candidate' ? request(side.baseline, 'baselineWhere') : undefined;
  const otherSide = others && !areDisjoint(where, others) ? others : undefined;
  const fill = Object.entries(options.fill ?? {}).flatMap(([name, value]) => {
    const fills = findFills(name, value, requests);
    if (fills.length > 0) requests.filled.add(name);
    return fills;
  });
  const lists = [...requests.used].filter((index) => requests.list[index].lists === 'exploded');
  const exploded = lists.length > 0 ? lists : undefined;
  const rowGroups =
    options.relevant !== undefined ? 'queries' : exploded && options.group === undefined ? 'exploded' : undefined;
  return { uses, where, otherSide, fill, trials, exploded, rowGroups };
}

/** A name in `fill` need not be read by every target. If no target reads it, it is taken for a misspelling. */
export function checkFilled(
  { fill = {} }: AllOptions,
  filled: ReadonlySet<string>,
  list: readonly ColumnRequest[],
): void {
  const stray = Object.keys(fill).find((name) => !filled.has(name));
  if (stray === undefined) return;
  const read = [...new Set(list.map(({ name }) => name))].slice(0, 20).map(quote).join(', ');
  throw invalidOption(
    `${option('fill')} names ${quote(stray)}, which is not among the columns that are read (${read})`,
    'fill',
  );
}
