import type { Gate } from '../plan/gate.js';
import { describeFailures, describeUnjudged } from './failures.js';
import { formatBriefly, formatCount, formatText, nameFirst } from './format.js';
import { leftOut } from './grids/grid.js';
import { overallEstimates } from './grids/metrics.js';
import { modelNames } from './models.js';
import { isComparison, isExplanation, isPlan, type ModelResult, planEntries, type Result } from './result-kinds.js';

const MAX_REASONS = 10;
const METRICS_NAMED = 6;

/** What a reader is told first. */
export interface VerdictSummary {
  /** Absent without gates. */
  passed?: boolean;
  headline: string;
  reasons: string[];
}

/** A few digits, and more where rounding would put the value on the limit or past it. */
export function digitsAgainstLimit(value: number, { name, limit }: Gate): string {
  if (name === 'rows' || value === 0) return formatCount(value);
  const keepsSide = (text: string) => Math.sign(Number(text.replaceAll(',', '')) - limit) === Math.sign(value - limit);
  const brief = formatBriefly(value);
  if (!Number.isFinite(value) || keepsSide(brief)) return brief;
  return [5, 6, 8, 12].map((digits) => value.toPrecision(digits)).find(keepsSide) ?? String(value);
}

/** Such as "new is better than old in rocAuc, and worse in pcoc." Without intervals, it says nothing. */
function describeChange(evaluation: ModelResult): string[] {
  const marked = overallEstimates(evaluation).filter(({ mark }) => mark);
  if (marked.length === 0) return [];
  const [better, worse] = ['better', 'worse'].map((wanted) => {
    const metrics = marked.filter(({ mark }) => mark === wanted);
    const names = nameFirst(METRICS_NAMED, metrics, ({ metric }) => formatText(metric));
    return [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' and ');
  });
  const [baseline, candidate] = modelNames(evaluation);
  const start = `On all rows, ${candidate} is`;
  if (better) return [`${start} better than ${baseline} in ${better}${worse && `, and worse in ${worse}`}.`];
  if (worse) return [`${start} worse than ${baseline} in ${worse}.`];
  return [`${start} not clearly better or worse than ${baseline} in any metric.`];
}

export function describeVerdict(result: Result): VerdictSummary | undefined {
  if (isExplanation(result)) return undefined;
  const evaluations = isPlan(result) ? planEntries(result).map(({ evaluation }) => evaluation) : [result];
  const gates = evaluations.flatMap(({ gates = [] }) => gates);
  const change = isComparison(result) ? describeChange(result) : [];
  if (gates.length === 0) return change.length > 0 ? { headline: change[0], reasons: [] } : undefined;

  const failures = describeFailures(result, { digits: digitsAgainstLimit, names: modelNames });
  const passed = failures.length === 0;
  const all = gates.length === 2 ? 'both' : `all ${gates.length}`;
  const some = passed ? all : `${failures.length} of ${gates.length}`;
  const count = gates.length === 1 ? 'the gate' : `${some} gates`;
  return {
    passed,
    headline: passed ? `PASSED: ${count} held` : `FAILED: ${count} did not hold`,
    reasons: [
      ...failures.slice(0, MAX_REASONS).map((line) => `${line}.`),
      ...leftOut(MAX_REASONS, failures.length, 'failed gates'),
      ...describeUnjudged(result)
        .slice(0, MAX_REASONS)
        .map((line) => `${line}.`),
      ...change,
    ],
  };
}

export const passMark = (passed: boolean) => (passed ? 'passed' : 'FAILED');
