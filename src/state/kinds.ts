import { classCounts } from './class-counts.js';
import { classSums } from './class-sums.js';
import { histogram } from './histogram.js';
import { keptRows } from './kept-rows.js';
import { keyedRows } from './keyed-rows.js';
import { moments } from './moments.js';
import { searchRows } from './search-rows.js';
import { sketch } from './sketch.js';
import type { StateKind } from './state.js';
import { sums } from './sums.js';

/** Every kind of state, in the order in which they are filled. The sums come first, since they find a NaN. */
export const KINDS = { sums, classSums, moments, classCounts, histogram, sketch, keyedRows, keptRows, searchRows };

export type StateSpec = Parameters<(typeof KINDS)[keyof typeof KINDS]['empty']>[0];

export type DataOf<Spec extends StateSpec> = ReturnType<(typeof KINDS)[Spec['kind']]['empty']>;

export function stateKind({ kind }: StateSpec): StateKind<StateSpec, unknown> {
  return KINDS[kind] as StateKind<StateSpec, unknown>;
}

const ORDER = Object.keys(KINDS);

/** Specs with the same name are of one state. Names sort in the order of KINDS. */
export function stateName(spec: StateSpec): string {
  const { model = '', of = '', sliced = '' } = spec as { model?: number; of?: string; sliced?: boolean };
  return `${ORDER.indexOf(spec.kind)} ${model} ${of} ${sliced}`;
}

/** Joins two specs: lists are united, a flag is on if either has it on, and other values come from the second. */
export function joinSpecs<Spec extends StateSpec>(first: Spec, second: Spec): Spec {
  const joined: Record<string, unknown> = { ...first };
  for (const field in second) {
    const [known, value] = [joined[field], second[field]];
    if (Array.isArray(value)) joined[field] = [...new Set([...(known as string[]), ...value])].sort();
    else if (value !== undefined && value !== known) joined[field] = known === true || value;
  }
  return joined as unknown as Spec;
}

/** A spec as JSON that is equal for equal specs. */
export function specToJson(spec: StateSpec): Record<string, unknown> {
  const fields = Object.entries(spec).filter(([, value]) => value !== undefined);
  const written = fields.map(([field, value]) => [field, Math.abs(value) === Infinity ? String(value) : value]);
  return Object.fromEntries(written.sort(([a], [b]) => (a < b ? -1 : 1)));
}

export function sameSpec(first: StateSpec, second: StateSpec): boolean {
  return JSON.stringify(specToJson(first)) === JSON.stringify(specToJson(second));
}
