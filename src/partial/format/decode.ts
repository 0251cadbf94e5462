import { damaged, quote } from '../../errors.js';
import { expectThat, isCount, isTexts } from '../../state/checks.js';
import type { Work } from '../../work.js';
import { addFact } from '../facts.js';
import type { Recipe } from '../recipe.js';
import { COUNTS, type Tally } from '../tally.js';
import type { Frame, FrameReader } from './frames.js';
import { TallyBuilder } from './tally-builder.js';

/** It is called with the tallies so far after each frame, so that it can spill them. */
export type OnGrowth = (tallies: Tally[]) => Work;

/** The frames after the header and before the end. `followers` has the kinds that may come after each kind. */
export function* framesInOrder(frames: FrameReader, followers: Record<string, readonly string[]>): Generator<Frame> {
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

const FOLLOWERS = {
  header: ['tally'],
  tally: ['counts', 'bits', 'slices'],
  counts: ['counts', 'bits', 'slices'],
  bits: ['counts', 'bits', 'slices'],
  slices: ['slices', 'state', 'tally', 'end'],
  state: ['state', 'tally', 'end'],
};

function addCounts({ facts }: Tally, { head: { name, keys }, arrays: [counts] }: Frame): void {
  const fits = typeof name === 'string' && isTexts(keys) && counts instanceof Float64Array;
  expectThat(fits && counts.length === keys.length && counts.every((count) => count >= 0), 'a fact is');
  for (const [index, key] of keys.entries()) addFact(facts, name, key, counts[index]);
}

function addBits({ facts }: Tally, { head: { name, key }, arrays: [bits] }: Frame): void {
  expectThat(typeof name === 'string' && typeof key === 'string' && bits instanceof Uint8Array, 'a fact is');
  addFact(facts, name, key, bits);
}

function addSlices(builder: TallyBuilder, { head: { slices }, arrays }: Frame): void {
  const fits = Array.isArray(slices) && arrays.every(({ length }) => length === slices.length);
  expectThat(fits && arrays.length === COUNTS.length, 'its slices are');
  for (const [index, values] of slices.entries()) {
    builder.addSlice(
      values,
      arrays.map((counts) => counts[index]),
    );
  }
}

/** Reads the frames after the header, through the end: a tally for each recipe. */
export function* decodeTallies(frames: FrameReader, recipes: readonly Recipe[], onGrowth: OnGrowth): Work<Tally[]> {
  const builders: TallyBuilder[] = [];
  for (const frame of framesInOrder(frames, FOLLOWERS)) {
    const { head, arrays } = frame;
    if (head.kind === 'tally') {
      expectThat(builders.length < recipes.length, 'the number of its targets is');
      builders.push(new TallyBuilder(recipes[builders.length], head));
    }
    const builder = builders[builders.length - 1];
    if (head.kind === 'counts') addCounts(builder.tally, frame);
    if (head.kind === 'bits') addBits(builder.tally, frame);
    if (head.kind === 'slices') addSlices(builder, frame);
    if (head.kind === 'state') {
      const { state, piece } = head;
      expectThat(isCount(state) && state < builder.tally.states.length && Object(piece) === piece, 'a state is');
      builder.decoder(state).add({ head: piece as Record<string, unknown>, arrays });
    }
    yield* onGrowth(builders.map(({ tally }) => tally));
    yield 0;
  }
  expectThat(builders.length === recipes.length, 'the number of its targets is');
  return builders.map((builder) => builder.finish());
}
