import { admitLabel, type SeenLabels } from '../columns/labels.js';
import { ALL_ROWS, checkSliceCount } from '../columns/slices.js';
import { RanksumError } from '../errors.js';
import type { Note } from '../results.js';
import { kindOf } from '../state/kinds.js';
import { addFootprints, type Footprint } from '../state/state.js';
import { addFacts, type Facts } from './facts.js';
import type { Recipe } from './recipe.js';

/** What is counted of each slice's rows. `rows` includes those of weight 0, which are in no state and no other count. */
export const COUNTS = ['rows', 'zeroWeights', 'negativeGrades', 'otherLabels'] as const;
export type Counts = Record<(typeof COUNTS)[number], number[]>;

/** All that is known of one target's rows. Plain, mergeable data: a partial is a tally for each target of its job. */
export interface Tally {
  /** Each slice's number by its id, in that order. Slice 0 is all rows. */
  slices: Map<string, number>;
  /** The length of all those ids. */
  idLength: number;
  counts: Counts;
  labels: SeenLabels;
  /** By model: the fewest bytes that its scores were stored in, so that a later threshold can be rounded as they were. */
  scoreBytes: number[];
  droppedRows: number;
  /** Absent where no filter was applied. */
  filteredRows?: number;
  /** What reading the rows had to say. Those with the same code and message are one, and `{count}` in it is their total. */
  notes: Note[];
  /** Each different naming of the columns that its rows came from, as JSON. */
  origins: string[];
  facts: Facts;
  /** The data of each of the recipe's states. */
  states: unknown[];
}

export function zeroCounts(slices: number): Counts {
  const zeros = (): number[] => new Array(slices).fill(0);
  return { rows: zeros(), zeroWeights: zeros(), negativeGrades: zeros(), otherLabels: zeros() };
}

export function tallyOf(ids: readonly string[], counts: Counts, labels: SeenLabels, states: unknown[]): Tally {
  const slices = new Map<string, number>();
  let idLength = 0;
  for (const id of ids) {
    slices.set(id, slices.size);
    idLength += id.length;
  }
  return {
    slices,
    idLength,
    counts,
    labels,
    scoreBytes: [],
    droppedRows: 0,
    notes: [],
    origins: [],
    facts: new Map(),
    states,
  };
}

export function emptyTally({ states }: Recipe): Tally {
  const data = states.map((spec) => kindOf(spec).empty(spec));
  return tallyOf([ALL_ROWS], zeroCounts(1), { binary: [], booleans: false }, data);
}

/** The rows of a slice that are in the states. */
export function weighedRows({ counts }: Tally, slice = 0): number {
  return counts.rows[slice] - counts.zeroWeights[slice];
}

/** Every row that has been read. */
export function rowsRead({ counts, droppedRows, filteredRows = 0 }: Tally): number {
  return counts.rows[0] + droppedRows + filteredRows;
}

/** The labels of both. Where there may only be two, a third is refused. */
export function joinLabels(known: SeenLabels, added: SeenLabels, { labels: rules }: Recipe): SeenLabels {
  const labels = { binary: known.binary, booleans: known.booleans || added.booleans };
  if (rules.meaning !== 'grade') for (const label of added.binary) admitLabel(label, labels, rules.positive);
  else labels.binary = [...new Set([...known.binary, ...added.binary])].sort();
  return labels;
}

/** Throws if the two cannot be merged. */
export function admitTally(into: Tally, from: Tally, recipe: Recipe): void {
  joinLabels(into.labels, from.labels, recipe);
  let slices = into.slices.size - 1;
  for (const id of from.slices.keys()) if (!into.slices.has(id)) checkSliceCount(++slices);
  if (rowsRead(into) + rowsRead(from) > Number.MAX_SAFE_INTEGER)
    throw new RanksumError('LIMIT_EXCEEDED', 'more than 2^53 rows, which can no longer be counted exactly');
  for (const [index, spec] of recipe.states.entries()) kindOf(spec).admit?.(into.states[index], from.states[index]);
}

export function addNotes(notes: Note[], added: readonly Note[]): void {
  for (const note of added) {
    const known = notes.find(({ code, message }) => code === note.code && message === note.message);
    if (!known) notes.push({ ...note });
    else if (note.count !== undefined) known.count = (known.count ?? 0) + note.count;
  }
}

/** The number that each of another tally's slices has here. Those that are new are added. */
function addSlices(into: Tally, from: Tally): Uint32Array {
  const slices = new Uint32Array(from.slices.size);
  for (const [id, slice] of from.slices) {
    if (!into.slices.has(id)) {
      into.slices.set(id, into.slices.size);
      into.idLength += id.length;
    }
    slices[slice] = into.slices.get(id) as number;
  }
  return slices;
}

function addCounts(into: number[], from: readonly number[], slices: Uint32Array): void {
  for (let slice = 0; slice < slices.length; slice++) into[slices[slice]] = (into[slices[slice]] ?? 0) + from[slice];
}

/** Adds another tally, which stays as it is. It must have been admitted. */
export function addTally(into: Tally, from: Tally, recipe: Recipe): Tally {
  const slices = addSlices(into, from);
  for (const name of COUNTS) addCounts(into.counts[name], from.counts[name], slices);
  into.labels = joinLabels(into.labels, from.labels, recipe);
  if (from.scoreBytes.length > 0)
    into.scoreBytes = from.scoreBytes.map((bytes, model) => Math.min(bytes, into.scoreBytes[model] ?? bytes));
  into.droppedRows += from.droppedRows;
  if (from.filteredRows !== undefined) into.filteredRows = (into.filteredRows ?? 0) + from.filteredRows;
  addNotes(into.notes, from.notes);
  addFacts(into.facts, from.facts);
  for (const origin of from.origins) if (!into.origins.includes(origin)) into.origins.push(origin);
  for (const [index, spec] of recipe.states.entries())
    kindOf(spec).merge(into.states[index], from.states[index], slices, spec);
  return into;
}

/** A tally of the same rows that no later change to the other reaches. The rows themselves are shared. */
export function copyTally(tally: Tally, recipe: Recipe): Tally {
  return addTally(emptyTally(recipe), tally, recipe);
}

/** A slice's counts and its entry among the ids. The id itself is held again in the result. */
const SLICE_BYTES = 200;

export function footprintOf(tally: Tally, { states }: Recipe): Footprint {
  const footprint = addFootprints(
    states.map((spec, index) => kindOf(spec).footprint(tally.states[index], spec, tally.slices.size)),
  );
  footprint.heap += (tally.slices.size - 1) * SLICE_BYTES + 4 * tally.idLength;
  return footprint;
}
