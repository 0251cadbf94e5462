import type { CheckResult, Comparison, Explanation, Report } from '../results.js';

/** One model's result: its report, or its comparison with a baseline. */
export type ModelResult = Report | Comparison;
export type Result = ModelResult | CheckResult | Explanation;

export const isPlan = (result: Result): result is CheckResult => 'targets' in result;
export const isExplanation = (result: Result): result is Explanation => 'segments' in result;
export const isComparison = (result: Result): result is Comparison => 'differences' in result;

export const hasTwoSides = (result: Result): result is Comparison & { twoSides: true } => 'twoSides' in result;
export const isReport = (result: Result): result is Report => 'metrics' in result;
export const isEvaluation = (result: Result): result is ModelResult => isReport(result) || isComparison(result);

export interface PlanEntry {
  target: string;
  model: string;
  evaluation: ModelResult;
}

export function planEntries({ targets }: CheckResult): PlanEntry[] {
  return Object.entries(targets).flatMap(([target, models]) =>
    Object.entries(models).map(([model, evaluation]) => ({ target, model, evaluation })),
  );
}

/** The report of the model under test. */
export const testedReport = (evaluation: ModelResult): Report =>
  isComparison(evaluation) ? evaluation.candidate : evaluation;
