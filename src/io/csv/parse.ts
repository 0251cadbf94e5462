import { createRequire } from 'node:module';
import type { ParseResult } from 'papaparse';

// Importing a CommonJS package makes Node scan its source for exports first, on every thread.
const Papa: typeof import('papaparse') = createRequire(import.meta.url)('papaparse');

/** The rows of text whose lines end in LF: all of them, or the first `limit`. */
export function parseRows(text: string, delimiter: string, limit = 0): ParseResult<string[]> {
  // The "fast" mode splits twice, and is the slower one.
  return Papa.parse<string[]>(text, { delimiter, newline: '\n', fastMode: false, preview: limit });
}

export function isBlank(row: readonly string[]): boolean {
  const first = row[0].charCodeAt(0);
  return !(first > 32 && first < 127) && row.every((field) => field.trim() === '');
}
