// What a job takes of the JS heap besides its states, so that a result that cannot fit is refused before it is built.
import type { Settings } from '../../options/settings.js';
import type { Census } from '../../partial/row-folds.js';
import type { Tally } from '../../partial/tally.js';
import type { ModelPlan, TargetPlan } from '../../plan/plan.js';

// Measured on V8, for one model on one slice.
const SLICE_BYTES = 700;
/** A value, with its share of the notes on values that are undefined. */
const METRIC_BYTES = 70;
/** An interval or a pair of bounds, or the note that there is none. */
const INTERVAL_BYTES = 170;
/** A value without one fold, which a metric keeps for every slice until the result is whole. */
const LEAVE_OUT_BYTES = 10;
/** A row of a slice's table, and what its sweep found for it. */
const TABLE_ROW_BYTES = 400;
/** A comparison adds this share for the differences, and so does a gate on each slice for what it judges. */
const EXTRA_SHARE = 0.2;

/** The rows of a slice's table. The confusion matrices check their own room, once their classes are known. */
function countTableRows(name: string, { classes, bins, binEdges, thresholds }: Settings): number {
  const rows: Record<string, number | undefined> = {
    classes: classes?.length ?? 2,
    calibration: binEdges?.length ?? bins,
    gains: bins,
    thresholdTable: thresholds?.length,
  };
  return rows[name] ?? 0;
}

function modelBytes(
  { requests, sections, settings, folds }: ModelPlan,
  { intervals, baseline, side, gates }: TargetPlan,
): number {
  const metricBytes = METRIC_BYTES + (intervals || settings.mode === 'sketch' ? INTERVAL_BYTES : 0);
  const copies = 1 + EXTRA_SHARE * (Number((baseline ?? side) !== undefined) + Number(gates.each.length > 0));
  const leaveOuts = intervals ? folds * requests.length : 0;
  const rows = sections.reduce(
    (sum, { name, isOptional }) => sum + (isOptional ? 0 : countTableRows(name, settings)),
    0,
  );
  return copies * (SLICE_BYTES + metricBytes * requests.length) + LEAVE_OUT_BYTES * leaveOuts + TABLE_ROW_BYTES * rows;
}

/**
 * Estimates the result's size. Each list has a tally for each plan, or is empty. Their slices overlap, so the
 * largest count is used.
 */
export function resultBytes(plans: readonly TargetPlan[], ...lists: (readonly Tally[])[]): number {
  let bytes = 0;
  for (const [index, plan] of plans.entries()) {
    const slices = Math.max(...lists.map((tallies) => tallies[index]?.slices.count ?? 1)) - 1;
    if (slices > 0) for (const model of plan.models) bytes += slices * modelBytes(model, plan);
  }
  return bytes;
}

/** The bytes of one entry of a census, and those that do not count against the limit, so that a few targets always fit. */
const [CENSUS_BYTES, FREE_CENSUS_BYTES] = [60, 2 ** 26];

export function censusBytes(censuses: readonly Census[]): number {
  const entries = censuses.reduce((sum, { counts }) => sum + (counts?.size ?? 0), 0);
  return Math.max(0, CENSUS_BYTES * entries - FREE_CENSUS_BYTES);
}
