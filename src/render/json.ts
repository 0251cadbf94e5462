import { printable } from '../errors.js';
import type { Result } from './result-kinds.js';

// JSON has no infinity, and null already means "undefined". Number() and Python's float() both read these strings.
const spellInfinity = (_key: string, value: unknown) =>
  value === Infinity || value === -Infinity ? String(value) : value;

export function toJson(result: Result): string {
  // JSON.stringify escapes only ASCII's controls. The others can only stand in a string, where \uXXXX is JSON's own escape.
  return `${JSON.stringify(result, spellInfinity, 2).replace(/[^\n -~]+/g, printable)}\n`;
}
