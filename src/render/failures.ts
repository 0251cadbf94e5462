import { type Gate, isOfInput, parseGate } from '../engine/gate.js';
import type { GateResult } from '../results.js';
import { counted, formatCount, formatSlice, formatText } from './format.js';
import { entryName } from './models.js';
import { type Evaluation, isComparison, isPlan, planEntries, type Result } from './result-kinds.js';

const SLICES_NAMED = 3;

export interface Wording {
  /** Writes a value that a gate set against its limit. */
  digits: (value: number, parts: Gate) => string;
  /** What the baseline and the candidate are called. */
  names: (evaluation: Evaluation) => string[];
}

/** With every digit, since a rounded value may seem to pass, and with the models called as gates call them. */
const EXACT: Wording = { digits: String, names: () => ['baseline', 'candidate'] };

/** Whether a gate is on candidate − baseline. */
export function isOfDifference(gate: Gate, evaluation: Evaluation): boolean {
  return isComparison(evaluation) && gate.side === undefined && !isOfInput(gate);
}

function describeSubject(parts: Gate, evaluation: Evaluation, [baseline, candidate]: string[]): string {
  const { side, end } = parts;
  if (isOfDifference(parts, evaluation)) {
    return `${end ? `the ${end} end of the interval of ` : ''}${candidate} - ${baseline}`;
  }
  const whose = side ? `the ${side}'s` : 'the';
  return end ? `the ${end} end of ${whose} interval` : `${whose} value`;
}

function describeFailure(result: GateResult, evaluation: Evaluation, { digits, names }: Wording): string {
  const { gate, value, bounds, failures, judged, notJudged = 0 } = result;
  const parts = parseGate(gate);
  const failed = `${formatText(gate)} failed`;
  const subject = describeSubject(parts, evaluation, names(evaluation));
  const amount = (each: number) => `${digits(each, parts)}${parts.isRelative ? '%' : ''}`;
  const scale = parts.isRelative && !isOfInput(parts) ? " of the baseline's value" : '';

  if (failures === undefined) {
    if (Number.isNaN(value)) return `${failed}: ${subject} is undefined`;
    const found = bounds ? `lies between ${amount(bounds[0])} and ${amount(bounds[1])}` : `is ${amount(value)}`;
    return `${failed}: ${subject} ${found}${scale}`;
  }
  if (failures.length === 0) {
    if (notJudged === 0) return `${failed}: there is no slice to judge`;
    const lack = `fewer rows than --min-rows, or no ${parts.end ? 'interval' : 'value'}`;
    return `${failed}: no slice was judged, since ${counted(notJudged, 'slice has', 'slices have')} ${lack}`;
  }
  const named = failures.slice(0, SLICES_NAMED).map(({ by }) => formatSlice(by));
  if (failures.length > named.length) named.push(`and ${formatCount(failures.length - named.length)} more`);
  const share = `${formatCount(failures.length)} of ${counted(judged ?? failures.length, 'slice')}`;
  const worst = `${failures.length > 1 ? 'at worst, ' : ''}${subject} is ${amount(failures[0].value)}${scale}`;
  // A sketch's slice can fail by its bounds, with a value that would pass.
  const isBounded = evaluation.bounds?.[parts.name] !== undefined;
  return `${failed} for ${named.join('; ')} (${share}): ${worst}${isBounded ? ', and both of its bounds must pass' : ''}`;
}

/** A line for each failed gate. */
export function describeFailures(result: Result, wording = EXACT): string[] {
  if (isPlan(result)) {
    return planEntries(result).flatMap((entry) =>
      describeFailures(entry.evaluation, wording).map((line) => `${entryName(entry)}: ${line}`),
    );
  }
  return (result.gates ?? []).filter(({ passed }) => !passed).map((gate) => describeFailure(gate, result, wording));
}
