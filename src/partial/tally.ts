import { admitLabel, type SeenLabels } from '../columns/labels.js';
import { admitSlices, mergeSlices, noSlices, type Slices } from '../columns/slices.js';
import { RanksumError } from '../errors.js';
import { addByCode } from '../kernel/codes.js';
import type { Note } from '../results.js';
import { type StateSpec, stateKind } from '../state/kinds.js';
import { lengthen } from '../state/sectors.js';
import { addFootprints, type FillContext, type Footprint, type Rows, type StateKind } from '../state/state.js';
import { addFacts, admitSpellings, type Facts } from './facts.js';
import type { Recipe } from './recipe.js';
import { addCensus, type Census, startCensus } from './row-folds.js';
import { countBytes, takeWaiting, type Waiting } from './waiting.js';

/** What is counted of each slice's rows. `rows` includes those of weight 0, which are in no state and no other count. */
export const COUNTS = ['rows', 'zeroWeights', 'negativeGrades', 'otherLabels'] as const;
export type Counts = Record<(typeof COUNTS)[number], Float64Array>;

/** All that is known of one target's rows. Plain, mergeable data: a partial is a tally for each target of its job. */
export interface Tally {
  slices: Slices;
  counts: Counts;
  labels: SeenLabels;
  /** By model: the fewest bytes that its scores were stored in, so that a later threshold can be rounded as they were. */
  scoreBytes: number[];
  droppedRows: number;
  /** Absent where no filter was applied. */
  filteredRows?: number;
  /** Notes from reading the rows. Notes with the same code and message are merged, and `{count}` stands for their total. */
  notes: Note[];
  /** Each distinct set of column names that its rows were read from, as JSON. */
  origins: string[];
  facts: Facts;
  /** Only used where each row is its own unit. */
  census: Census;
  /** The data of each of the recipe's states. */
  states: unknown[];
  /** Rows that are counted, but are not in all the states yet. Call `settleTally` before reading the states. */
  waiting?: Waiting;
}

/** A tally with the recipe that it was made by. */
export type Held = readonly [Tally, Recipe];

export function emptyTally({ states }: Recipe): Tally {
  return {
    slices: noSlices(),
    counts: Object.fromEntries(COUNTS.map((name) => [name, new Float64Array(1)])) as Counts,
    labels: { binary: [], booleans: false },
    scoreBytes: [],
    droppedRows: 0,
    notes: [],
    origins: [],
    facts: new Map(),
    census: startCensus(),
    states: states.map((spec) => stateKind(spec).empty(spec)),
  };
}

/** Each of a tally's states: its kind, its data and its spec. */
export function listStates(tally: Tally, { states }: Recipe): [StateKind<StateSpec, unknown>, unknown, StateSpec][] {
  return states.map((spec, index) => [stateKind(spec), tally.states[index], spec]);
}

/** Gives the slices that are new their counts of 0. */
export function growCounts({ counts, slices }: Tally): void {
  for (const name of COUNTS) counts[name] = lengthen(counts[name], slices.count);
}

/** Adds rows to the states: to all of them, or to those whose `readsKeys` is as given. */
export function updateStates(
  tally: Tally,
  rows: Rows,
  recipe: Recipe,
  context: FillContext,
  readsKeys?: boolean,
): void {
  for (const [kind, data, spec] of listStates(tally, recipe))
    if (readsKeys === undefined || readsKeys === Boolean(kind.readsKeys)) kind.update(data, rows, spec, context);
}

/** Adds the rows that are waiting. They have been validated, so this finds no fault. */
export function settleTally(tally: Tally, recipe: Recipe): Tally {
  const { waiting } = tally;
  if (!waiting) return tally;
  tally.waiting = undefined;
  const rows = { ...takeWaiting(waiting), sliceCount: tally.slices.count };
  updateStates(tally, rows, recipe, { borrow: true, shared: waiting.shared }, false);
  return tally;
}

/** `added` are the bytes that some rows' scores were stored in, by model. */
export function narrowScoreBytes(tally: Tally, added: readonly number[]): void {
  if (added.length > 0)
    tally.scoreBytes = added.map((bytes, model) => Math.min(bytes, tally.scoreBytes[model] ?? bytes));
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

export function checkRowCount(rows: number): void {
  if (rows > Number.MAX_SAFE_INTEGER)
    throw new RanksumError('LIMIT_EXCEEDED', 'more than 2^53 rows, which can no longer be counted exactly');
}

/** Throws if the two cannot be merged. */
export function admitTally(into: Tally, from: Tally, recipe: Recipe): void {
  admitSpellings(into.facts, from.facts);
  admitSpellings(from.facts, into.facts);
  joinLabels(into.labels, from.labels, recipe);
  admitSlices(into.slices, from.slices);
  checkRowCount(rowsRead(into) + rowsRead(from));
  for (const [index, [kind, data]] of listStates(into, recipe).entries()) kind.admit?.(data, from.states[index]);
}

export function addNotes(notes: Note[], added: readonly Note[]): void {
  for (const note of added) {
    const known = notes.find(({ code, message }) => code === note.code && message === note.message);
    if (!known) notes.push({ ...note });
    else if (note.count !== undefined) known.count = (known.count ?? 0) + note.count;
  }
}

/** Adds another tally, which stays as it is. It must have been admitted. With `folds`, its fold f becomes `folds[f]`. */
export function addTally(into: Tally, from: Tally, recipe: Recipe, folds?: Uint16Array): Tally {
  settleTally(from, recipe);
  const slices = mergeSlices(into.slices, from.slices);
  growCounts(into);
  // Slice 0 counts all rows, so it shows where there is nothing to add.
  for (const name of COUNTS) if (from.counts[name][0] > 0) addByCode(into.counts[name], slices, from.counts[name]);
  into.labels = joinLabels(into.labels, from.labels, recipe);
  narrowScoreBytes(into, from.scoreBytes);
  into.droppedRows += from.droppedRows;
  if (from.filteredRows !== undefined) into.filteredRows = (into.filteredRows ?? 0) + from.filteredRows;
  addNotes(into.notes, from.notes);
  addFacts(into.facts, from.facts);
  addCensus(into.census, from.census);
  for (const origin of from.origins) if (!into.origins.includes(origin)) into.origins.push(origin);
  for (const [index, [kind, data, spec]] of listStates(into, recipe).entries())
    kind.merge(data, from.states[index], slices, spec, folds);
  return into;
}

/** A copy that later changes to the original do not affect. The two share their chunks of rows, which never change. */
export function copyTally(tally: Tally, recipe: Recipe): Tally {
  return addTally(emptyTally(recipe), tally, recipe);
}

/** A slice's counts and its entry in the index. */
const SLICE_BYTES = 200;

export function measureTally(tally: Tally, recipe: Recipe): Footprint {
  const parts = listStates(tally, recipe).map(([kind, data, spec]) => kind.footprint(data, spec, tally.slices.count));
  const footprint = addFootprints(parts);
  // A slice's values are held again in the index and in the result.
  footprint.heap += (tally.slices.count - 1) * SLICE_BYTES + 4 * tally.slices.bytes;
  if (tally.waiting) footprint.movable += countBytes(tally.waiting.room);
  return footprint;
}
