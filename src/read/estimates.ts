// A metric's results for all slices, in arrays. The objects of a report are made from them last.
import type { Outcome } from '../metrics/metric.js';

/** The rows that a value rests on, where those are only some of the slice's. */
export interface Basis {
  /** By fold. */
  weights: ArrayLike<number>;
  /** What they are, for a note, such as "positive rows". */
  what: string;
  /** For a mean over classes: their number. The basis is then that of the rarest class. */
  classes?: number;
  /** For a per-group metric: the number of groups. A judged group with no list has weight, but no rows. */
  groups?: number;
}

/** One metric of one model. Plain data, so that another thread can fill it. */
export interface Estimates {
  /** By slice. */
  values: Float64Array;
  /** By slice: the outcome, where it says more than its value. Most short slices have one, so a map would be slow. */
  details: (Outcome | undefined)[];
  /** With intervals, a row for each slice: its value without each fold or, `inHalves`, on each half-sample. */
  replicates?: Float64Array;
  inHalves: boolean;
  /** By slice. A slice without a basis uses the sums of its positives and negatives. */
  bases: Map<number, Basis>;
}

export function emptyEstimates(slices: number): Estimates {
  const details = new Array(slices).fill(undefined);
  return { values: new Float64Array(slices), details, inHalves: false, bases: new Map() };
}

function saysMore(outcome: Outcome): boolean {
  for (const field in outcome) {
    const isBlank = field === 'notes' ? !outcome.notes?.length : outcome[field as keyof Outcome] === undefined;
    if (field !== 'value' && !isBlank) return true;
  }
  return false;
}

export function setOutcome({ values, details }: Estimates, slice: number, outcome: Outcome): void {
  values[slice] = outcome.value;
  details[slice] = saysMore(outcome) ? outcome : undefined;
}

export function getOutcome({ values, details }: Estimates, slice: number): Outcome {
  return details[slice] ?? { value: values[slice] };
}

/** A slice's replicates, to read or to write. They start as NaN. Every slice has the same number of them. */
export function getReplicates(estimates: Estimates, slice: number, count: number): Float64Array {
  estimates.replicates ??= new Float64Array(estimates.values.length * count).fill(Number.NaN);
  const width = estimates.replicates.length / estimates.values.length;
  return estimates.replicates.subarray(slice * width, (slice + 1) * width);
}

/** Takes what another thread has found. Its slice s is `slices[s]` here. */
export function copyEstimates(into: Estimates, from: Estimates, slices: readonly number[]): void {
  const count = (from.replicates?.length ?? 0) / slices.length;
  for (let at = 0; at < slices.length; at++) {
    into.values[slices[at]] = from.values[at];
    into.details[slices[at]] = from.details[at];
    if (count > 0) getReplicates(into, slices[at], count).set(getReplicates(from, at, count));
  }
  for (const [at, basis] of from.bases) into.bases.set(slices[at], basis);
  into.inHalves ||= from.inHalves;
}
