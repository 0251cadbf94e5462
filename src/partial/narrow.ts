// Releases keep different states for the same options. Their partials merge on what both have kept.
import { MISTAKE } from '../state/class-counts.js';
import { type StateSpec, sameSpec, stateKind, stateName } from '../state/kinds.js';
import type { Piece } from '../state/state.js';
import type { Tally } from './tally.js';

/** The spec of what both specs keep, if they have anything in common. */
function intersectSpecs(ours: StateSpec, theirs: StateSpec): StateSpec | undefined {
  const narrowed = [ours, theirs].map((spec) => ({ ...spec }));
  if ('terms' in ours && 'terms' in theirs) {
    const terms = ours.terms.filter((term) => theirs.terms.includes(term));
    const decides = [ours, theirs].every((spec) => (spec.threshold ?? spec.scoreThreshold) !== undefined);
    for (const spec of narrowed)
      Object.assign(spec, { terms }, !decides && { threshold: undefined, scoreThreshold: undefined });
  }
  if ('confusion' in ours && 'confusion' in theirs)
    for (const spec of narrowed) Object.assign(spec, { confusion: ours.confusion && theirs.confusion });
  return sameSpec(narrowed[0], narrowed[1]) ? narrowed[0] : undefined;
}

export function intersectStates(ours: readonly StateSpec[], theirs: readonly StateSpec[]): StateSpec[] {
  return ours.flatMap((spec) => {
    const other = theirs.find((own) => stateName(own) === stateName(spec));
    return (other && intersectSpecs(spec, other)) ?? [];
  });
}

/** Cuts down the first array, if there is one: sums by term, or class counts. docs/partial-format.md has their layouts. */
function narrowPiece({ head, arrays }: Piece, from: StateSpec, to: StateSpec): Piece {
  const terms = 'terms' in from && 'terms' in to ? from.terms.map((term) => to.terms.includes(term)) : undefined;
  const isKept = (at: number): boolean =>
    terms ? terms[(at >> 1) % terms.length] : Number(arrays[0][at - (at % 4) + 1]) % 4 !== MISTAKE;
  return { head, arrays: arrays.map((values, index) => (index > 0 ? values : values.filter((_, at) => isKept(at)))) };
}

/** The tally with only the states `to`, which `intersectStates` gave. The two share all that they have in common. */
export function narrowTally(tally: Tally, from: readonly StateSpec[], to: readonly StateSpec[]): Tally {
  const states = to.map((spec) => {
    const index = from.findIndex((own) => stateName(own) === stateName(spec));
    if (sameSpec(from[index], spec)) return tally.states[index];
    // The state is cut down in its stored form, whose layout never changes.
    const kind = stateKind(spec);
    const data = kind.empty(spec);
    for (const piece of kind.encode(tally.states[index], from[index]))
      kind.decode(data, narrowPiece(piece, from[index], spec), spec, tally.slices.count);
    return data;
  });
  return { ...tally, states };
}
