import { createRequire } from 'node:module';
import type { ParseResult } from 'papaparse';

// Importing a CommonJS package makes Node scan its source for exports first, on every thread.
const Papa: typeof import('papaparse') = createRequire(import.meta.url)('papaparse');

export type RowParser = (text: string) => ParseResult<string[]>;

/**
 * Parses text whose lines end in LF: all of its rows, or the first `limit`. Reuse the parser for a run of pieces.
 * Papa.parse would make one for each, and V8 allocates its methods in the old generation, where they keep every row
 * alive until a full collection: that triples the time.
 */
export function rowParser(delimiter: string, limit = 0): RowParser {
  // The "fast" mode splits twice, and is the slower one.
  const parser = new Papa.Parser({ delimiter, newline: '\n', fastMode: false, preview: limit });
  return (text) => parser.parse(text, 0, false);
}

export function isBlank(row: readonly string[]): boolean {
  const first = row[0].charCodeAt(0);
  return !(first > 32 && first < 127) && row.every((field) => field.trim() === '');
}
