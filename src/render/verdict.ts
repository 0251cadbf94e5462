// What a reader is told first: whether the gates held, and why not.
import { type Gate, isOfInput } from '../plan/gate.js';
import { overallEstimates } from './estimates.js';
import { leftOut } from './fit.js';
import { counted, formatBriefly, formatCount, formatSlice, formatText, nameFirst, present } from './format.js';
import { describeEach, ROLES, type Scorecard, type ShownGate } from './scorecard.js';

const MAX_REASONS = 10;
const METRICS_NAMED = 6;
const SLICES_NAMED = 3;
const REASON_LENGTH = 300;

export interface VerdictSummary {
  /** Absent without gates. */
  passed?: boolean;
  headline: string;
  reasons: string[];
}

export const passMark = (passed: boolean) => (passed ? 'passed' : 'FAILED');

/** A few digits, and more where rounding would put the value on the limit or past it. */
export function digitsAgainstLimit(value: number, { name, limit }: Gate): string {
  if (name === 'rows' || value === 0) return formatCount(value);
  const keepsSide = (text: string) => Math.sign(Number(text.replaceAll(',', '')) - limit) === Math.sign(value - limit);
  const brief = formatBriefly(value);
  if (!Number.isFinite(value) || keepsSide(brief)) return brief;
  return [5, 6, 8, 12].map((digits) => value.toPrecision(digits)).find(keepsSide) ?? String(value);
}

/** Slices have commas of their own, so semicolons part them. */
function listSlices<Slice>(slices: readonly Slice[], name: (slice: Slice) => string): string {
  const names = nameFirst(SLICES_NAMED, slices, name);
  return names.map((text, index) => (index === SLICES_NAMED ? `and ${text}` : text)).join('; ');
}

function describeSubject({ side, end, isOfDifference }: ShownGate, [baseline, candidate]: string[]): string {
  if (isOfDifference) return `${end ? `the ${end} end of the interval of ` : ''}${candidate} - ${baseline}`;
  const whose = side ? `the ${side}'s` : 'the';
  return end ? `the ${end} end of ${whose} interval` : `${whose} value`;
}

/** An `exact` line has every digit, and calls the models as gates do. */
function describeFailure(gate: ShownGate, { evaluation, comparison, models }: Scorecard, exact: boolean): string {
  const { value, bounds, failures, judged, implied, isRelative } = gate;
  const reason = gate.reason && formatText(gate.reason, REASON_LENGTH);
  const failed = `${formatText(gate.gate)} failed`;
  // A minus sign between the conditions of two sets of rows would be hard to read.
  const subject = describeSubject(gate, exact || comparison?.twoSides ? ROLES : models.map(({ name }) => name));
  const amount = (each: number) => `${exact ? each : digitsAgainstLimit(each, gate)}${isRelative ? '%' : ''}`;
  const scale = isRelative && !isOfInput(gate) ? " of the baseline's value" : '';

  if (failures === undefined) {
    if (Number.isNaN(value))
      return `${failed}: ${subject} is undefined${reason ? ` (${reason.replace(/^undefined: /, '')})` : ''}`;
    const found = bounds ? `lies between ${amount(bounds[0])} and ${amount(bounds[1])}` : `is ${amount(value)}`;
    const remedy = implied ? '. To allow more dropped rows, add a gate of your own on droppedShare' : '';
    return `${failed}: ${subject} ${found}${scale}${remedy}`;
  }
  if (failures.length === 0) return `${failed}: ${reason}`;
  const named = listSlices(failures, ({ by }) => formatSlice(by));
  const share = `${formatCount(failures.length)} of ${counted(judged ?? failures.length, 'slice')}`;
  const worst = `${failures.length > 1 ? 'at worst, ' : ''}${subject} is ${amount(failures[0].value)}${scale}`;
  // A sketch's slice can fail by its bounds, with a value that would pass.
  const bounded = evaluation.bounds?.[gate.name] ? ', and both of its bounds must pass' : '';
  return `${failed} for ${named} (${share}): ${worst}${bounded}${reason ? `. Also, ${reason}` : ''}`;
}

/** A line for each failed gate. */
export function describeFailures(cards: Scorecard[], exact = true): string[] {
  return describeEach(cards, (card) =>
    card.gates.flatMap((gate) => (gate.passed ? [] : describeFailure(gate, card, exact))),
  );
}

/** A line for each gate that left slices unjudged, whether or not it held. It names the worst, with their reasons. */
export function describeUnjudged(cards: Scorecard[]): string[] {
  const describe = ({ gate, unjudged = [] }: ShownGate) => {
    const named = listSlices(unjudged, ({ by, reason }) => `${formatSlice(by)} (${formatText(reason, REASON_LENGTH)})`);
    return named ? `${formatText(gate)} could not judge ${named}` : [];
  };
  return describeEach(cards, ({ gates }) => gates.flatMap(describe));
}

/** Such as "new is better than old in rocAuc, and worse in pcoc." Without intervals, it says nothing. */
function describeChange(card: Scorecard): string | undefined {
  const marked = overallEstimates(card).filter(({ mark }) => mark);
  if (marked.length === 0) return undefined;
  const [better, worse] = ['better', 'worse'].map((wanted) => {
    const metrics = marked.filter(({ mark }) => mark === wanted);
    const names = nameFirst(METRICS_NAMED, metrics, ({ metric }) => formatText(metric));
    return present(names.slice(0, -1).join(', '), names.at(-1)).join(' and ');
  });
  const [baseline, candidate] = card.models.map(({ name }) => name);
  const start = `On all rows, ${candidate} is`;
  if (better) return `${start} better than ${baseline} in ${better}${worse && `, and worse in ${worse}`}.`;
  if (worse) return `${start} worse than ${baseline} in ${worse}.`;
  return `${start} not clearly better or worse than ${baseline} in any metric.`;
}

/** Of one scorecard, or of all those of a plan. */
export function describeVerdict(cards: Scorecard[]): VerdictSummary | undefined {
  const { length } = cards.flatMap(({ gates }) => gates);
  const change = cards.length === 1 && !cards[0].entry ? describeChange(cards[0]) : undefined;
  if (length === 0) return change ? { headline: change, reasons: [] } : undefined;

  const failures = describeFailures(cards, false);
  const passed = failures.length === 0;
  const all = length === 2 ? 'both' : `all ${length}`;
  const count = length === 1 ? 'the gate' : `${passed ? all : `${failures.length} of ${length}`} gates`;
  const sentences = (lines: string[]) => lines.slice(0, MAX_REASONS).map((line) => `${line}.`);
  const more = leftOut(MAX_REASONS, failures.length, 'failed gates');
  return {
    passed,
    headline: passed ? `PASSED: ${count} held` : `FAILED: ${count} did not hold`,
    reasons: present(sentences(failures), more, sentences(describeUnjudged(cards)), change),
  };
}
