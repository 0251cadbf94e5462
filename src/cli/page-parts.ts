// A page draws from parts of a report that nobody may have asked for. The job makes them, and only the page shows them.
import type { Include } from '../options/types.js';
import { isComparison, isEvaluation, isPlan, planEntries, type Result } from '../render/result-kinds.js';

export const PAGE_PARTS = ['confusion', 'curves', 'classes'] as const satisfies Include[];

/** Gives the parts that the user asked for: in a plan, those of a target. */
export type AskedParts = (target?: string) => readonly Include[] | undefined;

/** Changes the result in place. */
export function removePageParts(result: Result, asked: AskedParts, target?: string): void {
  if (isPlan(result)) for (const entry of planEntries(result)) removePageParts(entry.evaluation, asked, entry.target);
  if (!isEvaluation(result)) return;
  const unasked = PAGE_PARTS.filter((part) => !asked(target)?.includes(part));
  for (const report of isComparison(result) ? [result.baseline, result.candidate] : [result]) {
    for (const findings of [report, ...report.slices])
      for (const part of unasked) Reflect.deleteProperty(findings, part);
  }
}
