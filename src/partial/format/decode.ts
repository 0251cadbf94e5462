// Rebuilds tallies from their frames, and checks all that those say.
import { checkSliceCount, MAX_SLICES, type SliceValues, slicesFromList } from '../../columns/slices.js';
import { damaged, quote } from '../../errors.js';
import { isPlainObject } from '../../options/rules.js';
import type { Note } from '../../results.js';
import { expectThat, isCount, isTexts } from '../../state/checks.js';
import { stateKind } from '../../state/kinds.js';
import type { Work } from '../../work.js';
import { addFact } from '../facts.js';
import type { Recipe } from '../recipe.js';
import { COUNTS, emptyTally, growCounts, listStates, type Tally, weighedRows } from '../tally.js';
import { type Frame, type FrameReader, parseJson } from './frames.js';
import { upgradeVersion1, VERSION_1_FOLLOWERS } from './version-1.js';

/** The kinds of frame that may come after each kind. */
const FOLLOWERS = {
  header: ['tally'],
  tally: ['counts', 'bits', 'slices'],
  counts: ['counts', 'bits', 'slices'],
  bits: ['counts', 'bits', 'slices'],
  slices: ['slices', 'state', 'tally', 'end'],
  state: ['state', 'tally', 'end'],
};

/** The frames after the header and before the end. */
function* framesInOrder(frames: FrameReader, followers: Record<string, readonly string[]>): Generator<Frame> {
  for (let last = 'header'; ; ) {
    const frame = frames.read();
    const { kind } = frame.head;
    if (!followers[last].includes(kind))
      throw damaged(`a frame of the kind ${quote(kind)} follows one of the kind "${last}"`);
    if (kind === 'end') return;
    yield frame;
    last = kind;
  }
}

function isSlice(values: unknown, { crosses }: Recipe): values is SliceValues {
  const isValue = (entry: unknown): boolean =>
    Array.isArray(entry) && entry.length === 2 && (entry[1] === null || typeof entry[1] === 'string');
  if (!Array.isArray(values) || !values.every(isValue)) return false;
  return crosses.some((cross) => cross.length === values.length && cross.every((name, at) => values[at][0] === name));
}

function isNote(note: unknown): note is Note {
  const { code, message, count = 0 } = Object(note);
  return typeof code === 'string' && typeof message === 'string' && isCount(count);
}

function isOrigin(json: string): boolean {
  const isNames = (names: unknown): boolean =>
    isPlainObject(names) &&
    Object.entries(names).every(([role, name]) => (role === 'score' ? isTexts(name) : typeof name === 'string'));
  const { models } = Object(parseJson(json));
  return Array.isArray(models) && models.every(isNames);
}

/** Whether the labels can be those of one job. That they clash with another partial's is no damage. */
function areLabels(labels: unknown, { labels: { meaning, positive } }: Recipe): labels is string[] {
  if (!isTexts(labels)) return false;
  const others = labels.filter((label) => label !== (positive ?? '1'));
  const areNamed = positive !== undefined || others.every((label) => label === '0' || label === '-1');
  return areNamed && others.length <= (meaning === 'grade' ? 2 : 1);
}

/** One target's tally. It has a method for each kind of frame after the first. */
class TallyDecoder {
  readonly tally: Tally;
  readonly #recipe: Recipe;
  /** By their JSON, which finds one that comes twice. */
  readonly #slices = new Map<string, SliceValues>();
  /** Set where slices may still come after the states have begun. */
  readonly #mostSlices: number | undefined;

  constructor(recipe: Recipe, head: Frame['head'], mostSlices?: number) {
    const { labels, booleans, droppedRows, filteredRows, notes = [], origins = [], scoreBytes = [] } = head;
    expectThat(areLabels(labels, recipe) && typeof booleans === 'boolean', 'its labels are');
    expectThat(isCount(droppedRows) && (filteredRows === undefined || isCount(filteredRows)), 'its totals are');
    expectThat(Array.isArray(notes) && notes.every(isNote), 'its notes are');
    expectThat(isTexts(origins) && origins.every(isOrigin), "its columns' names are");
    expectThat(Array.isArray(scoreBytes) && scoreBytes.every((bytes) => [2, 4, 8].includes(bytes)), 'its scores are');
    this.#recipe = recipe;
    this.#mostSlices = mostSlices;
    const totals = { scoreBytes, droppedRows, filteredRows, notes, origins };
    this.tally = { ...emptyTally(recipe), labels: { binary: labels, booleans }, ...totals };
  }

  counts({ head: { name, keys }, arrays: [counts] }: Frame): void {
    const fits = typeof name === 'string' && isTexts(keys) && counts instanceof Float64Array;
    expectThat(fits && counts.length === keys.length && counts.every((count) => count >= 0), 'a fact is');
    for (const [index, key] of keys.entries()) addFact(this.tally.facts, name, key, counts[index]);
  }

  bits({ head: { name, key }, arrays: [bits] }: Frame): void {
    expectThat(typeof name === 'string' && typeof key === 'string' && bits instanceof Uint8Array, 'a fact is');
    addFact(this.tally.facts, name, key, bits);
  }

  slices({ head: { slices }, arrays }: Frame): void {
    const fits = Array.isArray(slices) && arrays.every(({ length }) => length === slices.length);
    expectThat(fits && arrays.length === COUNTS.length, 'its slices are');
    const first = this.#slices.size;
    for (const values of slices) {
      // The first slice is that of all rows, and has no values.
      const id = JSON.stringify(values);
      expectThat(
        this.#slices.size === 0 ? id === '[]' : isSlice(values, this.#recipe) && !this.#slices.has(id),
        'a slice is',
      );
      this.#slices.set(id, values);
    }
    checkSliceCount(this.#slices.size - 1);
    // The count is for the memory limit, which is checked while the states are read.
    this.tally.slices.count = this.#slices.size;
    growCounts(this.tally);
    for (const [index, counts] of (arrays as Float64Array[]).entries()) {
      const areCounts = counts.every((count, at) => isCount(count) && count <= arrays[0][at]);
      expectThat(areCounts, "a slice's counts are");
      this.tally.counts[COUNTS[index]].set(counts, first);
    }
  }

  state({ head: { state, piece }, arrays }: Frame): void {
    expectThat(isCount(state) && state < this.tally.states.length && Object(piece) === piece, 'a state is');
    const [spec, sliceCount] = [this.#recipe.states[state], this.#mostSlices ?? this.#slices.size];
    stateKind(spec).decode(this.tally.states[state], { head: Object(piece), arrays }, spec, sliceCount);
  }

  finish(): Tally {
    const { tally } = this;
    expectThat(this.#slices.size > 0, 'its slices are');
    tally.slices = slicesFromList([...this.#slices.values()]);
    const rows = tally.counts.rows.map((_, slice) => weighedRows(tally, slice));
    for (const [kind, data, spec] of listStates(tally, this.#recipe)) kind.check(data, spec, rows);
    return tally;
  }
}

/**
 * Reads the frames after the header, through the end: a tally for each recipe. After each frame, `onGrowth` gets the
 * tallies so far, so that it can spill them.
 */
export function* decodeTallies(
  reader: FrameReader,
  recipes: readonly Recipe[],
  onGrowth: (tallies: Tally[]) => Work,
): Work<Tally[]> {
  const isOld = reader.version === 1;
  const frames = framesInOrder(reader, isOld ? VERSION_1_FOLLOWERS : FOLLOWERS);
  const decoders: TallyDecoder[] = [];
  for (const frame of isOld ? upgradeVersion1(frames, recipes[0].states) : frames) {
    const kind = frame.head.kind as 'tally' | 'counts' | 'bits' | 'slices' | 'state';
    if (kind === 'tally') {
      expectThat(decoders.length < recipes.length, 'the number of its targets is');
      decoders.push(new TallyDecoder(recipes[decoders.length], frame.head, isOld ? MAX_SLICES + 1 : undefined));
    } else decoders[decoders.length - 1][kind](frame);
    yield* onGrowth(decoders.map(({ tally }) => tally));
    yield 0;
  }
  expectThat(decoders.length === recipes.length, 'the number of its targets is');
  return decoders.map((decoder) => decoder.finish());
}
