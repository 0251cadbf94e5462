import { listSlices } from '../../columns/slices.js';
import { pieceRanges } from '../../state/checks.js';
import { type Facts, readBits, readCounts } from '../facts.js';
import type { Recipe } from '../recipe.js';
import { COUNTS, listStates, type Tally } from '../tally.js';
import type { Frame } from './frames.js';

const SLICES_A_FRAME = 2048;

function* encodeFacts(facts: Facts): Generator<Frame> {
  for (const name of facts.keys()) {
    const counts = [...readCounts(facts, name)];
    for (const [from, to] of pieceRanges(counts.length)) {
      const some = counts.slice(from, to);
      const head = { kind: 'counts', name, keys: some.map(([key]) => key) };
      yield { head, arrays: [Float64Array.from(some, ([, count]) => count)] };
    }
    for (const [key, bits] of readBits(facts, name)) yield { head: { kind: 'bits', name, key }, arrays: [bits] };
  }
}

/** One target's frames. */
export function* encodeTally(tally: Tally, recipe: Recipe): Generator<Frame> {
  const { labels, scoreBytes, droppedRows, filteredRows, notes, origins, counts } = tally;
  const slices = listSlices(tally.slices);
  const totals = { labels: labels.binary, booleans: labels.booleans, droppedRows, filteredRows, notes, origins };
  yield { head: { kind: 'tally', ...totals, scoreBytes }, arrays: [] };
  yield* encodeFacts(tally.facts);
  for (const [from, to] of pieceRanges(slices.length, SLICES_A_FRAME)) {
    const arrays = COUNTS.map((name) => counts[name].subarray(from, to));
    yield { head: { kind: 'slices', slices: slices.slice(from, to) }, arrays };
  }
  for (const [state, [kind, data, spec]] of listStates(tally, recipe).entries())
    for (const { head, arrays } of kind.encode(data, spec))
      yield { head: { kind: 'state', state, piece: head }, arrays };
}
