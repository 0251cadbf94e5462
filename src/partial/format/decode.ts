import { damaged, quote } from '../../errors.js';
import { expectThat, isCount } from '../../state/checks.js';
import type { Work } from '../../work.js';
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
  tally: ['slices'],
  slices: ['slices', 'state', 'tally', 'end'],
  state: ['state', 'tally', 'end'],
};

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
