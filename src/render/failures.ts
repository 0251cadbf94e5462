import { type Gate, isOfInput, parseGate } from '../plan/gate.js';
import type { GateResult } from '../results.js';
import { isDistance } from './estimates.js';
import { counted, formatCount, formatSlice, formatText, nameFirst } from './format.js';
import { describeModels } from './models.js';
import { hasTwoSides, isComparison, type ModelResult, type Result } from './result-kinds.js';

const SLICES_NAMED = 3;
const REASON_LENGTH = 300;

export interface Wording {
  /** Writes a value that a gate set against its limit. */
  digits: (value: number, parts: Gate) => string;
  /** What the baseline and the candidate are called. */
  names: (evaluation: ModelResult) => string[];
}

/** Two sets of rows are always called so, since a minus sign between their conditions would be hard to read. */
const ROLES = ['baseline', 'candidate'];

/** With every digit, since a rounded value may seem to pass, and with the models called as gates call them. */
const EXACT: Wording = { digits: String, names: () => ROLES };

/** Whether a gate is on candidate − baseline. */
export function isOfDifference(gate: Gate, evaluation: ModelResult): boolean {
  return isComparison(evaluation) && gate.side === undefined && !isOfInput(gate);
}

function describeSubject(parts: Gate, evaluation: ModelResult, [baseline, candidate]: string[]): string {
  const { side, end } = parts;
  if (isOfDifference(parts, evaluation) && !isDistance(evaluation, parts.name)) {
    return `${end ? `the ${end} end of the interval of ` : ''}${candidate} - ${baseline}`;
  }
  const whose = side ? `the ${side}'s` : 'the';
  return end ? `the ${end} end of ${whose} interval` : `${whose} value`;
}

/** Slices have commas of their own, so semicolons part them. */
function listSlices<Slice>(slices: readonly Slice[], name: (slice: Slice) => string): string {
  const names = nameFirst(SLICES_NAMED, slices, name);
  return names.map((text, index) => (index === SLICES_NAMED ? `and ${text}` : text)).join('; ');
}

function describeFailure(result: GateResult, evaluation: ModelResult, { digits, names }: Wording): string {
  const { gate, value, bounds, failures, judged, implied } = result;
  const reason = result.reason && formatText(result.reason, REASON_LENGTH);
  const parts = parseGate(gate);
  const failed = `${formatText(gate)} failed`;
  const subject = describeSubject(parts, evaluation, hasTwoSides(evaluation) ? ROLES : names(evaluation));
  const amount = (each: number) => `${digits(each, parts)}${parts.isRelative ? '%' : ''}`;
  const scale = parts.isRelative && !isOfInput(parts) ? " of the baseline's value" : '';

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
  const isBounded = evaluation.bounds?.[parts.name] !== undefined;
  const more = `${isBounded ? ', and both of its bounds must pass' : ''}${reason ? `. Also, ${reason}` : ''}`;
  return `${failed} for ${named} (${share}): ${worst}${more}`;
}

/** A line for each failed gate. */
export function describeFailures(result: Result, wording = EXACT): string[] {
  return describeModels(result, (evaluation) =>
    (evaluation.gates ?? []).filter(({ passed }) => !passed).map((gate) => describeFailure(gate, evaluation, wording)),
  );
}

/** A line for each gate that left slices unjudged, whether or not it held. It names the worst, with their reasons. */
export function describeUnjudged(result: Result): string[] {
  return describeModels(result, ({ gates = [] }) =>
    gates.flatMap(({ gate, unjudged = [] }) => {
      const named = listSlices(
        unjudged,
        ({ by, reason }) => `${formatSlice(by)} (${formatText(reason, REASON_LENGTH)})`,
      );
      return named ? [`${formatText(gate)} could not judge ${named}`] : [];
    }),
  );
}
