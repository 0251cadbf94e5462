import { pieceRanges } from '../../state/checks.js';
import { kindOf } from '../../state/kinds.js';
import type { Recipe } from '../recipe.js';
import { COUNTS, type Tally } from '../tally.js';
import type { Frame } from './frames.js';

const SLICES_A_FRAME = 2048;

/** One target's frames. */
export function* encodeTally(tally: Tally, recipe: Recipe): Generator<Frame> {
  const { labels, scoreBytes, droppedRows, filteredRows, notes, origins, counts } = tally;
  const ids = [...tally.slices.keys()];
  const totals = { labels: labels.binary, booleans: labels.booleans, droppedRows, filteredRows, notes, origins };
  yield { head: { kind: 'tally', ...totals, scoreBytes }, arrays: [] };
  for (const [from, to] of pieceRanges(ids.length, SLICES_A_FRAME)) {
    yield {
      head: { kind: 'slices', slices: ids.slice(from, to).map((id) => JSON.parse(id)) },
      arrays: COUNTS.map((name) => Float64Array.from(counts[name].slice(from, to))),
    };
  }
  for (const [state, spec] of recipe.states.entries()) {
    for (const { head, arrays } of kindOf(spec).encode(tally.states[state], spec))
      yield { head: { kind: 'state', state, piece: head }, arrays };
  }
}
