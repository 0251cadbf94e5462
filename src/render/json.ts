import { printable } from '../errors.js';
import type { Comparison, Report } from '../results.js';

// JSON has no infinity, and null already means "undefined". Number() and Python's float() both read these strings.
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity || value === -Infinity ? String(value) : value;

export function toJson(result: Report | Comparison): string {
  const lines = JSON.stringify(result, spellInfinity, 2).split('\n');
  // What is left to spell out can only stand inside a string, where \uXXXX is JSON's own escape.
  return `${lines.map(printable).join('\n')}\n`;
}
