// A shorter way to a metric of order on a few rows, where filling and reading a tally takes longer than the sort.

import { readPositives } from '../columns/labels.js';
import { SCORES, toFloats } from '../columns/numbers.js';
import type { NumberColumn, TargetColumns } from '../columns/types.js';
import type { AskedHead } from '../engine/view.js';
import { RanksumError } from '../errors.js';
import { sweepScores } from '../sweep/scores.js';
import { runNow } from '../work.js';

const MOST_ROWS = 2 ** 14;

/**
 * The value of a call without options. Undefined for anything but two classes of sound rows with a defined result,
 * so that every error and warning still comes from the engine.
 */
export function smallCallValue(
  { requests: [request], settings }: AskedHead,
  columns: TargetColumns,
): number | undefined {
  const { metric } = request;
  const { count, labels, weights, groups } = columns;
  const isSmall = count > 0 && count <= MOST_ROWS && !weights && !groups;
  if (!isSmall || metric.family !== 'order' || settings.task !== 'binary') return undefined;
  try {
    const scores = toFloats(columns.scores[0] as NumberColumn, SCORES);
    const positives = readPositives(labels, undefined, { binary: [], booleans: false });
    const query = metric.query(request);
    const questions = { queries: query ? [query] : [], options: settings, weighted: false };
    const { value } = metric.finish(
      runNow(sweepScores({ chunks: [{ scores, positives }], runs: [] }, questions)),
      request,
    );
    return Number.isNaN(value) ? undefined : value;
  } catch (error) {
    if (error instanceof RanksumError) return undefined;
    throw error;
  }
}
