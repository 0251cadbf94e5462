import type { Spelling } from '../errors.js';
import { explainRows } from '../explain/explain.js';
import { resolveSearch } from '../explain/options.js';
import type { AllOptions } from '../options/types.js';
import type { Explanation } from '../results.js';
import { type Paths, withFiles } from './files.js';

export function explanationOfFiles(paths: Paths, options: AllOptions, spelling?: Spelling): Promise<Explanation> {
  const [jobOptions, limits] = resolveSearch(options, true);
  return withFiles(paths, jobOptions, (evaluation, supervisor) =>
    explainRows(evaluation, supervisor, limits, spelling),
  );
}
