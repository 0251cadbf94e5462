import { checkSliceCount, type SliceValues, slicesFromList } from '../../columns/slices.js';
import { isPlainObject } from '../../options/rules.js';
import type { Note } from '../../results.js';
import { expectThat, isCount, isTexts } from '../../state/checks.js';
import { stateKind } from '../../state/kinds.js';
import type { Decoder } from '../../state/state.js';
import type { Recipe } from '../recipe.js';
import { COUNTS, emptyTally, growCounts, type Tally, weighedRows } from '../tally.js';
import type { Frame } from './frames.js';

function isSlice(values: unknown, { crosses }: Recipe): values is SliceValues {
  const matches = (entry: unknown, name: string): boolean =>
    Array.isArray(entry) &&
    entry.length === 2 &&
    entry[0] === name &&
    (entry[1] === null || typeof entry[1] === 'string');
  return (
    Array.isArray(values) &&
    crosses.some((cross) => cross.length === values.length && cross.every((name, at) => matches(values[at], name)))
  );
}

function isNote(note: unknown): note is Note {
  const { code, message, count = 0 } = Object(note);
  return typeof code === 'string' && typeof message === 'string' && isCount(count);
}

function isOrigin(json: string): boolean {
  try {
    const isNames = (names: unknown): boolean =>
      isPlainObject(names) &&
      Object.entries(names).every(([role, name]) => (role === 'score' ? isTexts(name) : typeof name === 'string'));
    return JSON.parse(json).models.every(isNames);
  } catch {
    return false;
  }
}

/** Whether the labels can be those of one job. That they clash with another partial's is no damage. */
function areLabels(labels: unknown, { labels: { meaning, positive } }: Recipe): labels is string[] {
  if (!isTexts(labels)) return false;
  const others = labels.filter((label) => label !== (positive ?? '1'));
  const areNamed = positive !== undefined || others.every((label) => label === '0' || label === '-1');
  return areNamed && others.length <= (meaning === 'grade' ? 2 : 1);
}

/** Rebuilds a tally from what a stored partial of any version says, and checks it. */
export class TallyBuilder {
  readonly tally: Tally;
  readonly #recipe: Recipe;
  readonly #decoders = new Map<number, Decoder<unknown>>();
  readonly #slices: SliceValues[] = [];
  /** The same as JSON, to find one that comes twice. */
  readonly #ids = new Set<string>();

  constructor(recipe: Recipe, head: Frame['head']) {
    const { labels, booleans, droppedRows, filteredRows, notes = [], origins = [], scoreBytes = [] } = head;
    expectThat(areLabels(labels, recipe) && typeof booleans === 'boolean', 'its labels are');
    expectThat(isCount(droppedRows) && (filteredRows === undefined || isCount(filteredRows)), 'its totals are');
    expectThat(
      Array.isArray(notes) && notes.every(isNote) && isTexts(origins) && origins.every(isOrigin),
      'its notes are',
    );
    expectThat(Array.isArray(scoreBytes) && scoreBytes.every((bytes) => [2, 4, 8].includes(bytes)), 'its scores are');
    this.#recipe = recipe;
    this.tally = {
      ...emptyTally(recipe),
      labels: { binary: labels, booleans },
      scoreBytes,
      droppedRows,
      filteredRows,
      notes,
      origins,
    };
  }

  /** The first slice is that of all rows, and has no values. `counts` are in the order of COUNTS. Returns its number. */
  addSlice(values: unknown, counts: readonly unknown[]): number {
    const { tally } = this;
    const id = JSON.stringify(values);
    const slice = this.#slices.length;
    expectThat(slice === 0 ? id === '[]' : isSlice(values, this.#recipe) && !this.#ids.has(id), 'a slice is');
    const [rows] = counts as number[];
    expectThat(
      counts.every((count) => isCount(count) && count <= rows),
      "a slice's counts are",
    );
    checkSliceCount(slice);
    this.#ids.add(id);
    // The count is for the memory limit, which is checked while the states are read.
    tally.slices.count = this.#slices.push(values as SliceValues);
    growCounts(tally);
    for (const [index, name] of COUNTS.entries()) tally.counts[name][slice] = counts[index] as number;
    return slice;
  }

  /** The decoder of a state, for at most so many slices. */
  decoder(state: number, sliceCount = this.#slices.length): Decoder<unknown> {
    const spec = this.#recipe.states[state];
    const decoder = this.#decoders.get(state) ?? stateKind(spec).decoder(spec, sliceCount);
    this.#decoders.set(state, decoder);
    this.tally.states[state] = decoder.data;
    return decoder;
  }

  /** `filled` is a state that was given its data in another way. */
  finish(filled?: number): Tally {
    expectThat(this.#slices.length > 0, 'its slices are');
    this.tally.slices = slicesFromList(this.#slices);
    const rows = Float64Array.from(this.#slices, (_, slice) => weighedRows(this.tally, slice));
    for (const state of this.#recipe.states.keys()) if (state !== filled) this.decoder(state).finish(rows);
    return this.tally;
  }
}
