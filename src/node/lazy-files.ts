// Importing the package must load no reader, so these load theirs when they are called.

import type { CompareOptions, FileOptions } from '../options/types.js';
import type { Comparison, Report } from '../results.js';

/** The report of files, folders or `-` for standard input, decoded on the worker pool. */
export async function evaluateFiles(paths: string | readonly string[], options?: FileOptions): Promise<Report> {
  return (await import('./files.js')).evaluateFiles(paths, options);
}

/** Two models' reports on the same rows, their differences, and DeLong's paired test. */
export async function compareFiles(paths: string | readonly string[], options: CompareOptions): Promise<Comparison> {
  return (await import('./files.js')).compareFiles(paths, options);
}
