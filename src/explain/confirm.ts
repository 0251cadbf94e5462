// Tests candidates on the half of the units that had no part in finding them, with the metric itself.
import type { Request } from '../metrics/metric.js';
import type { Note } from '../results.js';
import type { Work } from '../work.js';
import { type Segment, TEST_HALF } from './blocks.js';
import type { Dimension } from './dimensions.js';
import type { Measure, Measured } from './measure.js';
import type { Mix } from './mix.js';
import { findCandidates, type Search } from './search.js';

/** The search half always offers some noise, so the search goes on until this many candidates have failed. */
const MOST_FAILURES = 3;

const UNJUDGED: Note = {
  code: 'NO_INTERVAL',
  message: 'a segment looks worse, but has no interval: it has too few units, or its errors have a heavy tail',
};

export interface Context {
  request: Request;
  dimensions: readonly Dimension[];
  measure: Measure;
  /** Only for two sets of rows. */
  mix?: Mix;
  isComparison: boolean;
  notes: Note[];
}

/** How much worse the candidate is, and by how much that might be less, and more. */
interface Harm {
  harm: number;
  less: number;
  more: number;
}

function findHarm(measured: Measured, { metric: { direction } }: Request): Harm {
  const { baseline, candidate, difference, low, high, margins } = measured;
  if (direction === 'one' && (baseline - 1) * (candidate - 1) < 0) {
    const margin = margins[0] + margins[1];
    return { harm: Math.abs(candidate - 1) - Math.abs(baseline - 1), less: margin, more: margin };
  }
  const higherIsWorse = direction === 'lower' || (direction === 'one' && baseline + candidate > 2);
  const [down, up] = [difference - low, high - difference];
  return higherIsWorse ? { harm: difference, less: down, more: up } : { harm: -difference, less: up, more: down };
}

/** On the test half, and at the same mix on both sides. */
function* test(context: Context, within: Segment, outside: readonly Segment[], level: number): Work<Measured> {
  const { measure, mix, isComparison } = context;
  const selection = { half: TEST_HALF, within, outside };
  const reweightings = mix && (yield* mix.balance(selection, yield* mix.shifts(selection)));
  const others = isComparison ? undefined : { half: TEST_HALF, outside: [within, ...outside] };
  return yield* measure({ ...selection, reweightings }, others, level);
}

/** The segment's values on the test half, if it is demonstrably worse there. `explained` are the segments before it. */
function* confirm(context: Context, segment: Segment, explained: Segment[], level: number): Work<Measured | undefined> {
  const { request, measure, isComparison, notes } = context;
  // Rows that an earlier segment has explained are no evidence for this one.
  const { harm, less } = findHarm(yield* test(context, segment, explained, level), request);
  if (harm > 0 && Number.isNaN(less) && !notes.includes(UNJUDGED)) notes.push(UNJUDGED);
  if (!(harm > less)) return undefined;
  if (isComparison) {
    // Where all rows got worse, a segment must have got worse by more.
    const rest = findHarm(yield* test(context, [], [segment, ...explained], level), request);
    if (rest.harm > 0 && !(harm - rest.harm > Math.hypot(less, rest.more || 0))) return undefined;
  }
  const others = isComparison ? undefined : { half: TEST_HALF, outside: [segment] };
  const whole = yield* measure({ half: TEST_HALF, within: segment }, others, level);
  const plain = findHarm(whole, request);
  return plain.harm > plain.less ? whole : undefined;
}

/** The segments that are demonstrably worse, each with its interval, and the number that were tried. */
export function* findSegments(context: Context, search: Search, top: number): Work<[Map<Segment, Measured>, number]> {
  const most = top + MOST_FAILURES;
  // Bonferroni: with this level for each, all the candidates' intervals hold together at the level that was asked.
  const level = 1 - (1 - context.request.options.level) / most;
  const confirmed = new Map<Segment, Measured>();
  let offered = 0;
  const searched = yield* findCandidates(search, function* (segment) {
    const measured = yield* confirm(context, segment, [...confirmed.keys()], level);
    if (measured) confirmed.set(segment, measured);
    return ++offered < most && offered - confirmed.size < MOST_FAILURES;
  });
  return [confirmed, searched];
}
