// Does all the long work of reading a job's tallies. What is left for a result is a few sums for each slice.
import { findCut, rangeNames } from '../columns/cut.js';
import { keyOrder } from '../columns/keys.js';
import { listSlices, type SliceValues } from '../columns/slices.js';
import { RanksumError } from '../errors.js';
import { rowsText } from '../metrics/metric.js';
import { type Tally, weighedRows } from '../partial/tally.js';
import { checkWeightKind } from '../partial/weight-kind.js';
import type { AucTest } from '../results.js';
import type { Work } from '../work.js';
import type { Agenda } from './agenda.js';
import { FAMILIES } from './families/index.js';
import { pairedTasks } from './paired.js';
import { runTasks, type Task } from './platform.js';
import { type Family, type Resources, SliceView, TargetReading } from './view.js';

export interface ReadTarget {
  agenda: Agenda;
  reading: TargetReading;
  /** The slices with weight, in the order of a report, without slice 0. */
  slices: { slice: number; values: SliceValues }[];
  /** By model: its paired test against the baseline, or why it has none. */
  tests: Map<number, AucTest | string>;
}

export function noRows(tally?: Tally): RanksumError {
  const { counts, droppedRows = 0, filteredRows = 0 } = tally ?? {};
  if (counts && counts.rows[0] > 0) return new RanksumError('EMPTY_INPUT', 'every row has a weight of zero');
  const causes = [];
  if (filteredRows > 0) causes.push(`the filter left out ${rowsText(filteredRows)}`);
  for (const { code, count } of tally?.notes ?? []) {
    if (code === 'SKIPPED_FILES')
      causes.push(`the filter left out the folders of ${count} file${count === 1 ? '' : 's'}`);
    if (code === 'ZERO_TRIALS') causes.push(`${rowsText(count ?? 0)} had 0 trials`);
  }
  const lone = tally?.notes.find(({ code }) => code === 'UNMATCHED_ROWS');
  if (droppedRows > 0)
    causes.push(`${causes.length > 0 ? 'the other' : 'all'} ${droppedRows} were dropped for missing values`);
  const join = lone ? `; ${lone.message.replace('{count}', String(lone.count))}` : '';
  return new RanksumError(
    'EMPTY_INPUT',
    `there are no rows${causes.length > 0 ? `: ${causes.join(', and ')}` : ''}${join}`,
  );
}

function listOrder(names: readonly string[]): (a: string, b: string) => number {
  const places = new Map(names.map((name, place) => [name, place]));
  return (a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0);
}

/** Cross by cross, ascending in each column, with null last. */
function orderedSlices(tally: Tally, { crosses, heads }: Agenda): ReadTarget['slices'] {
  if (crosses.length === 0) return [];
  const all = listSlices(tally.slices).map((values, slice) => ({ slice, values }));
  return crosses.flatMap((cross) => {
    const own = all.filter(
      ({ slice, values }) =>
        weighedRows(tally, slice) > 0 &&
        values.length === cross.length &&
        values.every(([name], at) => name === cross[at]),
    );
    const orders = cross.map((name, at) => {
      const cut = findCut(heads[0].settings.cut, name);
      return typeof cut === 'object'
        ? listOrder(rangeNames(cut))
        : keyOrder(own.flatMap(({ values }) => values[at][1] ?? []));
    });
    return own.sort((a, b) => {
      const at = cross.findIndex((_, index) => a.values[index][1] !== b.values[index][1]);
      const [first, second] = [a.values[at][1], b.values[at][1]];
      return first === null || second === null
        ? Number(first === null) - Number(second === null)
        : orders[at](first, second);
    });
  });
}

function openTarget(agenda: Agenda, tally: Tally, resources: Resources): ReadTarget {
  if (weighedRows(tally) === 0) throw noRows(tally);
  if (agenda.intervals) checkWeightKind(tally.facts, agenda.heads[0].settings, agenda.recipe);
  const slices = orderedSlices(tally, agenda);
  // In the order in which they are stored, which is the order on disk.
  const numbers = [0, ...slices.map(({ slice }) => slice).sort((a, b) => a - b)];
  const reading = new TargetReading([tally, agenda.recipe], agenda, numbers, resources);
  if (new SliceView(reading, agenda.heads[0], 0).sums.totals().sum('weight') === Infinity)
    throw new RanksumError(
      'INVALID_WEIGHT',
      'the weights add up to more than a float can hold: divide them all by one number',
      { column: 'weights' },
    );
  return { agenda, reading, slices, tests: new Map() };
}

function* tasksOf(targets: readonly ReadTarget[]): Iterable<Task> {
  for (const { agenda, reading, tests } of targets) {
    const { baseline } = agenda.target;
    if (baseline !== undefined && !agenda.untestable) yield* pairedTasks(reading, baseline, tests);
  }
  for (const family of Object.values<Family>(FAMILIES))
    for (const { reading } of targets) yield* reading.opened(family).tasks?.() ?? [];
}

export function* readTargets(
  agendas: readonly Agenda[],
  tallies: readonly Tally[],
  resources: Resources,
): Work<ReadTarget[]> {
  const targets = agendas.map((agenda, index) => openTarget(agenda, tallies[index], resources));
  yield* runTasks(tasksOf(targets), resources.workers?.threads ?? 1);
  return targets;
}
