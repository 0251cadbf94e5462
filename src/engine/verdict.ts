import type { Settings } from '../options/settings.js';
import type { GateResult, SliceKey, Verdict } from '../results.js';
import { intervalOf } from '../uncertainty/jackknife.js';
import { type Gate, holds } from './gate.js';
import type { Measured } from './report.js';
import type { Gates } from './requests.js';

/** All rows or a slice, as gates see them. */
export interface Judged {
  by: SliceKey;
  rows: number;
  /** What a gate without a model's name is of: the difference, where models are compared. */
  own: Measured;
  baseline?: Measured;
  candidate: Measured;
}

type Found = Pick<GateResult, 'value' | 'bounds'>;

/** What a gate sets against its limit. It is NaN where there is no value, or no interval for an end. */
function foundFor(gate: Gate, judged: Judged, level: number, droppedShare: number): Found {
  const { name, side, end, isRelative } = gate;
  if (name === 'rows') return { value: judged.rows };
  if (name === 'droppedShare') return { value: droppedShare * (isRelative ? 100 : 1) };
  const { values, bounds, spreads } = (side ? judged[side] : judged.own) as Measured;
  const spread = spreads[name];
  const value = end ? (spread ? intervalOf(spread, level)[end] : Number.NaN) : values[name];
  const scaled = (amount: number): number =>
    isRelative ? (100 * amount) / Math.abs((judged.baseline as Measured).values[name]) : amount;
  // What a sketch leaves open moves an interval's end as far as it moves the value.
  const ends = bounds?.[name]?.map((bound) => scaled(end ? bound + (value - values[name]) : bound));
  return ends ? { value: scaled(value), bounds: ends as [number, number] } : { value: scaled(value) };
}

/** A value with bounds must pass at both of them. */
function passes(gate: Gate, { value, bounds }: Found): boolean {
  return [value, ...(bounds ?? [])].every((each) => holds(gate, each));
}

function judgeEach(gate: Gate, slices: readonly Judged[], { level, minRows }: Settings): GateResult {
  const judged = slices.filter(
    (slice) => slice.rows >= minRows && !Number.isNaN(foundFor(gate, slice, level, 0).value),
  );
  // Bonferroni's rule: the chance that any of the intervals misses its true value is then at most 1 − level.
  const widened = 1 - (1 - level) / Math.max(1, judged.length);
  const worstFirst = judged
    .map((slice) => ({ by: slice.by, ...foundFor(gate, slice, widened, 0) }))
    .sort((a, b) => (gate.operator[0] === '>' ? a.value - b.value : b.value - a.value));
  const failures = worstFirst.filter((found) => !passes(gate, found)).map(({ by, value }) => ({ by, value }));
  return {
    gate: gate.text,
    passed: judged.length > 0 && failures.length === 0,
    value: worstFirst[0]?.value ?? Number.NaN,
    failures,
    judged: judged.length,
    notJudged: slices.length - judged.length,
  };
}

/** Nothing where there are no gates. */
export function verdictOf(
  { overall, each }: Gates,
  [all, ...slices]: readonly Judged[],
  settings: Settings,
  droppedRows: number,
): Verdict {
  const judgeAll = (gate: Gate): GateResult => {
    const found = foundFor(gate, all, settings.level, droppedRows / (all.rows + droppedRows));
    return { gate: gate.text, passed: passes(gate, found), ...found };
  };
  const gates = [...overall.map(judgeAll), ...each.map((gate) => judgeEach(gate, slices, settings))];
  return gates.length > 0 ? { passed: gates.every(({ passed }) => passed), gates } : {};
}
