import { Bench } from 'tinybench';

export interface Timing<Result> {
  /** The median time of a call. */
  ms: number;
  /** What the last call returned. */
  result: Result;
}

type Contender<Result> = () => Result | Promise<Result>;

const MOST_ROUNDS = 7;
const FEWEST_ROUNDS = 3;
const ROUND_MS = 30;
const BUDGET_MS = 5000;
// A call this long has warmed up within a small share of its time.
const SELF_WARMING_MS = 1000;

let fixedRounds: number | undefined;

/** Makes every race of this process take that many rounds. Without a number, slower contenders get fewer. */
export function fixRounds(rounds: number | undefined): void {
  fixedRounds = rounds;
}

export function method(): string {
  if (fixedRounds) return `Times are medians of ${fixedRounds} round${fixedRounds > 1 ? 's' : ''}, taken in turn.`;
  return (
    `Times are medians of ${FEWEST_ROUNDS} to ${MOST_ROUNDS} rounds, taken in turn after a warm-up; ` +
    `a call of over ${BUDGET_MS / 1000} s is timed once.`
  );
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

async function timeRound<Result>(contender: Contender<Result>): Promise<Timing<Result>> {
  let result: Result | undefined;
  const call = async () => {
    result = await contender();
    // A contender in another process gives tinybench its own time, as `overriddenDuration`.
    return result;
  };
  const bench = new Bench({ iterations: 1, time: ROUND_MS, warmup: false, throws: true });
  const [{ result: outcome }] = await bench.add('round', call, { async: true }).run();
  if (outcome.state !== 'completed') throw new Error(`A benchmark round ended as ${outcome.state}`);
  return { ms: outcome.latency.p50, result: result as Result };
}

function hasEnough(times: readonly number[]): boolean {
  if (fixedRounds) return times.length >= fixedRounds;
  const spent = times.reduce((sum, ms) => sum + ms, 0);
  return times[0] > BUDGET_MS || (times.length >= FEWEST_ROUNDS && spent > BUDGET_MS) || times.length >= MOST_ROUNDS;
}

/** Times the contenders in turn, round after round, so that a slow spell of the machine falls on them all. */
export async function race<Name extends string, Result>(
  contenders: Record<Name, Contender<Result>>,
): Promise<Record<Name, Timing<Result>>> {
  const lanes = (Object.keys(contenders) as Name[]).map((name) => ({ name, times: [] as number[] }));
  const timings = {} as Record<Name, Timing<Result>>;
  for (let round = 0; round <= (fixedRounds ?? MOST_ROUNDS); round++) {
    for (const { name, times } of lanes.filter((lane) => !hasEnough(lane.times))) {
      const { ms, result } = await timeRound(contenders[name]);
      if (round > 0 || ms > SELF_WARMING_MS) times.push(ms);
      timings[name] = { ms: median(times), result };
    }
  }
  return timings;
}

/** Throws unless `actual` is within the relative tolerance of `expected`: the speed of a wrong answer is no result. */
export function checkResult(what: string, actual: number, expected: number, tolerance = 1e-12): void {
  if (Object.is(actual, expected) || Math.abs(actual - expected) <= tolerance * Math.abs(expected)) return;
  throw new Error(`The results disagree: ${what} gave ${actual}, not ${expected}`);
}

/** Holds every contender's result to that of the first. */
export function checkAgreement(what: string, timings: Record<string, Timing<number>>, tolerance?: number): void {
  const [[firstName, first], ...others] = Object.entries(timings);
  for (const [name, { result }] of others) {
    checkResult(`${name} (beside ${firstName}, on ${what})`, result, first.result, tolerance);
  }
}
