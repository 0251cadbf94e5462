// Tests candidates on the half of the units that had no part in finding them, with the metric itself.
import type { Request } from '../metrics/metric.js';
import type { Note } from '../results.js';
import type { Work } from '../work.js';
import { type Segment, TEST_HALF } from './blocks.js';
import { type Contrast, measure } from './measure.js';
import { balance, findShifts } from './mix.js';
import type { Search } from './search.js';
import type { Subject } from './subject.js';

/** The search half always offers some noise, so the search goes on until this many candidates have failed. */
const MOST_FAILURES = 3;

const UNJUDGED: Note = {
  code: 'NO_INTERVAL',
  message: 'a segment looks worse, but has no interval: it has too few units, or its errors have a heavy tail',
};

/** How much worse the candidate is, and by how much that might be less, and more. */
type Harm = Record<'harm' | 'less' | 'more', number>;

function findHarm(measured: Contrast, { metric: { direction } }: Request): Harm {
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
function* test(subject: Subject, within: Segment, outside: readonly Segment[], level: number): Work<Harm> {
  const selection = { half: TEST_HALF, within, outside };
  const reweightings = yield* balance(subject, selection, yield* findShifts(subject, selection));
  return findHarm(yield* measure(subject, { ...selection, reweightings }, level), subject.request);
}

/** The segment's values on the test half, if it is demonstrably worse there. `explained` are the segments before it. */
function* confirm(subject: Subject, segment: Segment, explained: Segment[], level: number): Work<Contrast | undefined> {
  const { request, isComparison, notes } = subject;
  // Rows that an earlier segment has explained are no evidence for this one.
  const { harm, less } = yield* test(subject, segment, explained, level);
  if (harm > 0 && Number.isNaN(less) && !notes.includes(UNJUDGED)) notes.push(UNJUDGED);
  if (!(harm > less)) return undefined;
  if (isComparison) {
    // Where all rows got worse, a segment must have got worse by more.
    const rest = yield* test(subject, [], [segment, ...explained], level);
    if (rest.harm > 0 && !(harm - rest.harm > Math.hypot(less, rest.more || 0))) return undefined;
  }
  const whole = yield* measure(subject, { half: TEST_HALF, within: segment }, level);
  const plain = findHarm(whole, request);
  return plain.harm > plain.less ? whole : undefined;
}

/** The candidates that are demonstrably worse, each with its values on the test half. */
export function* confirmSegments(subject: Subject, search: Search, top: number): Work<Map<Segment, Contrast>> {
  const most = top + MOST_FAILURES;
  // Bonferroni: with this level for each, all the candidates' intervals hold together at the level that was asked.
  const level = 1 - (1 - subject.request.options.level) / most;
  const confirmed = new Map<Segment, Contrast>();
  for (let tested = 0; tested < most && tested - confirmed.size < MOST_FAILURES; tested++) {
    const segment = yield* search.next();
    if (!segment) break;
    const measured = yield* confirm(subject, segment, [...confirmed.keys()], level);
    if (measured) confirmed.set(segment, measured);
  }
  return confirmed;
}
