import type { GateResult } from '../results.js';
import { counted, formatCount, formatSlice, formatText } from './format.js';
import { type GateParts, isOfDifference, partsOf } from './gate-parts.js';
import { entryName } from './models.js';
import { type Evaluation, entriesOf, isComparison, isPlan, type Result } from './result-kinds.js';

const SLICES_NAMED = 3;

/** Writes a value that a gate set against its limit. */
export type GateDigits = (value: number, parts: GateParts) => string;

function subjectOf(parts: GateParts, evaluation: Evaluation): string {
  const { side, end } = parts;
  if (isComparison(evaluation) && isOfDifference(parts)) {
    return end ? `the ${end} end of the interval of candidate - baseline` : 'candidate - baseline';
  }
  const whose = side ? `the ${side}'s` : 'the';
  return end ? `the ${end} end of ${whose} interval` : `${whose} value`;
}

function describeFailure(result: GateResult, evaluation: Evaluation, digits: GateDigits): string {
  const { gate, value, bounds, failures, judged, notJudged = 0 } = result;
  const parts = partsOf(gate);
  const failed = `${formatText(gate)} failed`;
  const subject = subjectOf(parts, evaluation);
  const amount = (each: number) => `${digits(each, parts)}${parts.isRelative ? '%' : ''}`;
  const scale = parts.isRelative ? " of the baseline's value" : '';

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
  const named = failures
    .slice(0, SLICES_NAMED)
    .map(({ by, value }, index) => `${amount(value)}${index === 0 ? scale : ''} for ${formatSlice(by)}`);
  const others = failures.length - named.length;
  if (others > 0) named.push(`and ${counted(others, 'more slice fails', 'more slices fail')}`);
  const share = `${formatCount(failures.length)} of ${counted(judged ?? failures.length, 'slice')}`;
  return `${failed} in ${share}: ${subject} is ${named.join('; ')}`;
}

/** A line for each failed gate. By default it has every digit, since a rounded value may seem to pass. */
export function describeFailures(result: Result, digits: GateDigits = String): string[] {
  if (isPlan(result)) {
    return entriesOf(result).flatMap((entry) =>
      describeFailures(entry.evaluation, digits).map((line) => `${entryName(entry)}: ${line}`),
    );
  }
  return (result.gates ?? []).filter(({ passed }) => !passed).map((gate) => describeFailure(gate, result, digits));
}
