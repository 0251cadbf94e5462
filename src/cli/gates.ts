import { InvalidArgumentError } from 'commander';
import { parseMetricName } from '../metrics/names.js';
import { isComparison } from '../render/result-kinds.js';
import type { Comparison, GateResult, Report } from '../results.js';
import { decimalOf } from './values.js';

const COMPARISONS = {
  '>=': (value: number, limit: number) => value >= limit,
  '<=': (value: number, limit: number) => value <= limit,
  '>': (value: number, limit: number) => value > limit,
  '<': (value: number, limit: number) => value < limit,
};

export interface Gate {
  metric: string;
  operator: keyof typeof COMPARISONS;
  limit: number;
}

export function addGate(text: string, earlier: Gate[] = []): Gate[] {
  const [, metric, operator, number = ''] = /^([^<>=\s]+)\s*([<>]=?)\s*(\S+)$/.exec(text.trim()) ?? [];
  const limit = decimalOf(number);
  if (Number.isNaN(limit)) {
    throw new InvalidArgumentError(
      "Expected a metric, one of >=, >, <= and <, and a number, in quotes to keep them from the shell: 'rocAuc>=0.7'.",
    );
  }
  parseMetricName(metric);
  return [...earlier, { metric, operator: operator as Gate['operator'], limit }];
}

/** An undefined value fails, since NaN compares false. A value with bounds must pass at both of them. */
export function judge(gates: readonly Gate[], result: Report | Comparison): GateResult[] {
  const values = isComparison(result) ? result.differences : result.metrics;
  return gates.map(({ metric, operator, limit }) => {
    const value = values[metric] ?? NaN;
    const bounds = result.bounds?.[metric];
    const passed = [value, ...(bounds ?? [])].every((each) => COMPARISONS[operator](each, limit));
    return { gate: `${metric}${operator}${limit}`, passed, value, bounds };
  });
}
