// The extra steps for comparing two sets of rows.
import { option, RanksumError } from '../../errors.js';
import { addTally, emptyTally } from '../../partial/tally.js';
import type { Side } from '../../plan/job.js';
import { type NamedSlice, orderSlices } from '../../read/slice-order.js';
import type { ReadTarget } from './reading.js';

export function describeSide(side: Side): string {
  return side[side.role].join(' and ');
}

export function onSide({ code, wording }: RanksumError, { role }: Side): RanksumError {
  const name = `${role}Where`;
  return new RanksumError(code, `on the side of ${option(name)}, ${wording}`, { option: name });
}

/** A slice, with its number in each of some targets. It has none where a target has no rows in it. */
export interface SharedSlice extends Pick<NamedSlice, 'by'> {
  numbers: (number | undefined)[];
}

/** The slices of one target, or the union of two sides' slices, in the order of a report. */
export function alignSlices(targets: readonly ReadTarget[]): SharedSlice[] {
  const [{ plan, slices }] = targets;
  if (targets.length === 1) return slices.map(({ by, slice }) => ({ by, numbers: [slice] }));
  const countsOnly = { ...plan.recipe, states: [] };
  const both = emptyTally(countsOnly);
  for (const { reading } of targets) addTally(both, reading.tally, countsOnly);
  const known = targets.map((own) => new Map(own.slices.map(({ by, slice }) => [JSON.stringify(by), slice])));
  return orderSlices(both, plan.crosses, plan.models[0].settings.cut).map(({ by }) => ({
    by,
    numbers: known.map((numbers) => numbers.get(JSON.stringify(by))),
  }));
}
