// Rebuilds sources and tallies from their frames, and checks all that those say.
import { checkSliceCount, type SliceValues, slicesFromList } from '../../columns/slices.js';
import { RanksumError } from '../../errors.js';
import { isPlainObject } from '../../options/rules.js';
import { OPTIONS } from '../../options/table.js';
import type { Note } from '../../results.js';
import { expectThat, isCount, isTable, isTexts } from '../../state/checks.js';
import { stateKind } from '../../state/kinds.js';
import type { Work } from '../../work.js';
import { addFact, ROWS_WITHOUT_FACTS } from '../facts.js';
import type { Recipe } from '../recipe.js';
import { type Filter, parseFilter, type SourceRecord } from '../sources.js';
import { COUNTS, emptyTally, growCounts, listStates, rowsRead, type Tally, weighedRows } from '../tally.js';
import { type Frame, type FrameReader, parseJson } from './frames.js';
import { upgradeVersion1 } from './version-1.js';

function isFilter(json: unknown): json is Filter {
  const { where, timeZone, fill } = Object(json);
  const hasZone = timeZone === undefined || OPTIONS.timeZone.rule.accepts(timeZone);
  try {
    return isTexts(where) && hasZone && isPlainObject(fill) && Boolean(parseFilter(json as Filter));
  } catch (error) {
    if (error instanceof RanksumError) return false;
    throw error;
  }
}

function isSource(json: unknown): json is SourceRecord {
  const { id, name = '', folders = {} } = Object(json);
  return typeof id === 'string' && typeof name === 'string' && isPlainObject(folders);
}

/** Reads the frames of sources that come next. */
export function decodeSources(frames: FrameReader, targets: number): SourceRecord[] {
  return [...frames.each('sources')].flatMap(({ head: { filters, sources } }) => {
    const areFilters =
      filters === undefined || (Array.isArray(filters) && filters.length === targets && filters.every(isFilter));
    expectThat(areFilters && Array.isArray(sources) && sources.every(isSource), 'its sources are');
    return sources.map(({ id, name, folders }) => ({ id, name, folders, filters }));
  });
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
function areLabels(labels: string[], { labels: { meaning, positive } }: Recipe): boolean {
  const others = labels.filter((label) => label !== (positive ?? '1'));
  const areNamed = positive !== undefined || others.every((label) => label === '0' || label === '-1');
  return areNamed && others.length <= (meaning === 'grade' ? 2 : 1);
}

function startTally({ head }: Frame, recipe: Recipe): Tally {
  const { labels, booleans, droppedRows, filteredRows, notes = [], origins = [], scoreBytes = [] } = head;
  expectThat(isTexts(labels) && areLabels(labels, recipe) && typeof booleans === 'boolean', 'its labels are');
  expectThat(isCount(droppedRows) && (filteredRows === undefined || isCount(filteredRows)), 'its totals are');
  expectThat(Array.isArray(notes) && notes.every(isNote), 'its notes are');
  expectThat(isTexts(origins) && origins.every(isOrigin), "its columns' names are");
  expectThat(Array.isArray(scoreBytes) && scoreBytes.every((bytes) => [2, 4, 8].includes(bytes)), 'its scores are');
  const totals = { scoreBytes, droppedRows, filteredRows, notes, origins };
  return { ...emptyTally(recipe), labels: { binary: labels, booleans }, ...totals };
}

function decodeFact({ facts }: Tally, { head: { kind, name, key, keys }, arrays: [values] }: Frame): void {
  if (kind === 'bits') {
    expectThat(typeof name === 'string' && typeof key === 'string' && values instanceof Uint8Array, 'a fact is');
    addFact(facts, name, key, values);
  } else {
    const fits = typeof name === 'string' && isTexts(keys) && isTable(values, 1) && values.length === keys.length;
    expectThat(fits && values.every((count) => count >= 0), 'a fact is');
    for (const [index, own] of keys.entries()) addFact(facts, name, own, values[index]);
  }
}

function isSlice(values: unknown, { crosses }: Recipe): values is SliceValues {
  const isValue = (entry: unknown): boolean =>
    Array.isArray(entry) && entry.length === 2 && (entry[1] === null || typeof entry[1] === 'string');
  if (!Array.isArray(values) || !values.every(isValue)) return false;
  return crosses.some((cross) => cross.length === values.length && cross.every((name, at) => values[at][0] === name));
}

/** `known` has the slices so far by their JSON, which finds one that comes twice. */
function decodeSlices(
  tally: Tally,
  { head: { slices }, arrays }: Frame,
  recipe: Recipe,
  known: Map<string, SliceValues>,
): void {
  const fits = Array.isArray(slices) && arrays.every(({ length }) => length === slices.length);
  expectThat(fits && arrays.length === COUNTS.length, 'its slices are');
  const first = known.size;
  for (const values of slices) {
    // The first slice is that of all rows, and has no values.
    const id = JSON.stringify(values);
    expectThat(known.size === 0 ? id === '[]' : isSlice(values, recipe) && !known.has(id), 'a slice is');
    known.set(id, values);
  }
  checkSliceCount(known.size - 1);
  // The count is for the memory limit, which is checked while the states are read.
  tally.slices.count = known.size;
  growCounts(tally);
  for (const [index, counts] of (arrays as Float64Array[]).entries()) {
    expectThat(
      counts.every((count, at) => isCount(count) && count <= arrays[0][at]),
      "a slice's counts are",
    );
    tally.counts[COUNTS[index]].set(counts, first);
  }
}

function decodePiece({ states, slices }: Tally, { head: { state, piece }, arrays }: Frame, recipe: Recipe): void {
  expectThat(isCount(state) && state < states.length && isPlainObject(piece), 'a state is');
  const spec = recipe.states[state];
  stateKind(spec).decode(states[state], { head: piece, arrays }, spec, slices.count);
}

/** The frames that follow a tally's first, in the order in which they must come. */
function* readBody(frames: FrameReader): Iterable<Frame> {
  yield* frames.each('counts', 'bits');
  yield* frames.each('slices');
  yield* frames.each('state');
}

/** Reads a tally for each recipe. After each frame, `onGrowth` gets the tallies so far, so that it can spill them. */
export function* decodeTallies(
  frames: FrameReader,
  recipes: readonly Recipe[],
  onGrowth: (tallies: Tally[]) => Work,
): Work<Tally[]> {
  const isFirstVersion = frames.version === 1;
  const tallies: Tally[] = [];
  for (const recipe of recipes) {
    const tally = startTally(frames.read(isFirstVersion ? 'totals' : 'tally'), recipe);
    const slices = new Map<string, SliceValues>();
    tallies.push(tally);
    for (const frame of isFirstVersion ? upgradeVersion1(frames, recipe.states) : readBody(frames)) {
      if (frame.head.kind === 'state') decodePiece(tally, frame, recipe);
      else if (frame.head.kind === 'slices') decodeSlices(tally, frame, recipe, slices);
      else decodeFact(tally, frame);
      yield* onGrowth(tallies);
      yield 0;
    }
    expectThat(slices.size > 0, 'its slices are');
    tally.slices = slicesFromList([...slices.values()]);
    const rows = tally.counts.rows.map((_, slice) => weighedRows(tally, slice));
    for (const [kind, data, spec] of listStates(tally, recipe)) kind.check(data, spec, rows);
    if (frames.version < 3) addFact(tally.facts, ROWS_WITHOUT_FACTS, '', rowsRead(tally));
  }
  frames.end();
  return tallies;
}
