// What a metric gives for some rows: its value, or the reason why it has none.
import { type Domain, describeStray, PROBABILITIES } from '../columns/numbers.js';
import { type Failure, option, quote } from '../errors.js';
import type { Range } from '../kernel/passes.js';
import type { ClassWeights } from '../kernel/sort/layout.js';
import type { Settings } from '../options/settings.js';
import type { Note } from '../results.js';

/** The rows that a value rests on, where those are only some of the slice's. */
export interface Basis {
  /** By fold. */
  weights: number[];
  /** What they are, for a note, such as "positive rows". */
  what: string;
  /** For a mean over classes: their number. The basis is then that of the rarest class. */
  classes?: number;
  /** For a per-group metric: the number of groups. A judged group with no list has weight, but no rows. */
  groups?: number;
}

/** One fold's part of a weight, from the weight of the others. What is left by rounding counts as none. */
export function subtractOthers(total: number, others: number): number {
  return total - others > 1e-12 * total ? total - others : 0;
}

/** Plain data, so that another thread can find it. */
export interface Outcome {
  value: number;
  /** Of an operating point, on the scale of the scores as given. */
  threshold?: number;
  bounds?: [number, number];
  notes?: Omit<Note, 'metric'>[];
  /** Set where a value is outside the metric's domain. A function then throws. */
  outside?: Domain;
  /** Set for any other fault of the input. A function throws it, and so does a report if it names an option. */
  refusal?: Failure;

  // The rest is for its interval.
  /** Its value without each fold or, `inHalves`, on each half-sample. NaN where that has none. */
  replicates?: number[];
  inHalves?: boolean;
  /** Without one, a metric of two classes rests on the positives or negatives in the sums. */
  basis?: Basis;
  /** The values that it can take, where the rows or the options make them fewer than the metric declares. */
  range?: readonly [number, number];
  /** The most rows that it can rest on, where it reads only a few. */
  mostRows?: number;
}

export function undefinedBy(code: string, reason: string, count?: number): Outcome {
  return { value: Number.NaN, notes: [{ code, message: `undefined: ${reason}`, count }] };
}

/** The outcome for input that gives the metric no one meaning. */
export function refusedBy(code: string, reason: string, refusal: Omit<Failure, 'reason'>): Outcome {
  return { ...undefinedBy(code, reason), refusal: { ...refusal, reason } };
}

export const ONE_CLASS = undefinedBy('ONE_CLASS', 'all rows are of one class, and it needs some of each');
export const NO_POSITIVES = undefinedBy('NO_POSITIVES', 'no row is positive, and it needs at least one');

export function lacksClass({ negative, positive }: ClassWeights): Outcome | undefined {
  return negative > 0 && positive > 0 ? undefined : ONE_CLASS;
}

/** The outcome for values that leave a domain, if they do. It names the one that is furthest out. */
export function strays({ lowest, highest }: Range, domain: Domain): Outcome | undefined {
  if (lowest > highest || (domain.accepts(lowest) && domain.accepts(highest))) return undefined;
  const found = [highest, lowest].filter((value) => !domain.accepts(value));
  const [worst] = found.sort((a, b) => Math.abs(b - 0.5) - Math.abs(a - 0.5));
  const reason = `among the ${domain.column}, ${describeStray(domain, worst)}`;
  return { ...undefinedBy('OUT_OF_DOMAIN', reason), outside: domain };
}

/** The outcome for scores that are no probabilities, if they are not. */
export function checkProbabilities(range: Range, { logits }: Settings): Outcome | undefined {
  return logits ? undefined : strays(range, PROBABILITIES);
}

/** "1 row" or "2 rows". */
export function rowsText(count: number): string {
  return `${count} ${count === 1 ? 'row' : 'rows'}`;
}

/** What one class against the rest gives. `support` is the weight of its rows. */
export type ClassOutcome = [outcome: Outcome, support: number];

/** The mean of a metric over the classes: equal, or weighted by each class's rows. */
export function meanOverClasses({ average, classes }: Settings, byClass: readonly ClassOutcome[]): Outcome {
  let [total, sum, low, high] = [0, 0, 0, 0];
  for (const [index, [outcome, support]] of byClass.entries()) {
    const weight = average === 'weighted' ? support : 1;
    if (weight === 0) continue;
    if (outcome.outside) return outcome;
    if (Number.isNaN(outcome.value)) {
      const present = byClass.filter(([, own]) => own > 0);
      const wouldWeigh = present.length > 0 && present.every(([{ value }]) => !Number.isNaN(value));
      const remedy = wouldWeigh ? `: to leave out the classes without rows, set ${option('average', 'weighted')}` : '';
      return undefinedBy('ONE_CLASS', `no row, or every row, is of the class ${quote(classes?.[index])}${remedy}`);
    }
    total += weight;
    sum += weight * outcome.value;
    low += weight * (outcome.bounds?.[0] ?? Number.NaN);
    high += weight * (outcome.bounds?.[1] ?? Number.NaN);
  }
  if (total === 0) return NO_POSITIVES;
  return { value: sum / total, bounds: Number.isNaN(low) ? undefined : [low / total, high / total] };
}
