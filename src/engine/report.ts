import { keyOrder } from '../columns/keys.js';
import type { SliceKey } from '../columns/slices.js';
import { confusionOf } from '../metrics/class-table.js';
import type { Include } from '../options/types.js';
import type { Partial, Tally } from '../partial/partial.js';
import { sumOf } from '../partial/sums.js';
import type { Findings, Note, Report, SliceReport } from '../results.js';
import type { Query } from '../sweep/sweep.js';
import type { Work } from '../work.js';
import { checkReadable, hasWeight, type ReadContext, type Reading, readTally } from './reading.js';
import { curveQueries, curvesOf } from './report-curves.js';

const OPERATING_POINTS = ['recallAtFpr', 'recallAtPrecision', 'bestFBeta'];

function notesOf(tally: Tally, { outcomes }: Reading, { requests }: ReadContext): Note[] {
  const notes = outcomes.flatMap(({ value, note }, index): Note[] => {
    const overflow = Number.isNaN(value)
      ? { code: 'OVERFLOW', message: 'undefined: a sum is too large for a float' }
      : undefined;
    const { code, ...rest } = note ?? overflow ?? {};
    return code ? [{ code, metric: requests[index].label, ...rest } as Note] : [];
  });
  const count = sumOf(tally.sums, 'zeroWeights');
  if (count > 0)
    notes.push({ code: 'ZERO_WEIGHT', message: `left out ${count} of ${tally.rows} rows for a weight of zero`, count });
  return notes;
}

function findingsOf(tally: Tally, reading: Reading, context: ReadContext, include: readonly Include[]): Findings {
  const { requests, needs, settings, labels } = context;
  const named = requests.map(({ label, metric }, index) => ({ label, metric, ...reading.outcomes[index] }));
  const findings: Findings = {
    rows: tally.rows,
    metrics: Object.fromEntries(named.map(({ label, value }) => [label, value])),
    notes: notesOf(tally, reading, context),
  };
  if (settings.mode === 'sketch')
    findings.bounds = Object.fromEntries(named.flatMap(({ label, bounds }) => (bounds ? [[label, bounds]] : [])));
  const hasCells = needs.cells || needs.threshold !== undefined;
  if (include.includes('confusion') && reading.table && hasCells)
    findings.confusion = confusionOf(reading.table, labels);
  if (include.includes('thresholds')) {
    const points = named.filter(({ metric }) => OPERATING_POINTS.includes(metric.name));
    findings.thresholds = Object.fromEntries(points.map(({ label, threshold }) => [label, threshold ?? Number.NaN]));
  }
  return findings;
}

/** The slices cross by cross, ascending in each column, with null last. */
function orderedSlices(
  { slices }: Partial,
  crosses: readonly (readonly string[])[],
): { key: SliceKey; tally: Tally }[] {
  const all = [...slices].map(([id, tally]) => ({ key: JSON.parse(id) as SliceKey, tally }));
  return crosses.flatMap((cross) => {
    const own = all.filter(({ key }) => key.length === cross.length && key.every(([name], at) => name === cross[at]));
    const orders = cross.map((_, at) => keyOrder(own.flatMap(({ key }) => key[at][1] ?? [])));
    return own.sort((a, b) => {
      const at = cross.findIndex((_, index) => a.key[index][1] !== b.key[index][1]);
      const [first, second] = [a.key[at][1], b.key[at][1]];
      return first === null || second === null
        ? Number(first === null) - Number(second === null)
        : orders[at](first, second);
    });
  });
}

/** A partial's report, with the parts in `include` that it can serve. `extra` queries ride on the sweep of all rows. */
export function* buildReport(
  partial: Partial,
  context: ReadContext,
  include: readonly Include[],
  extra: Query[] = [],
): Work<{ report: Report; reading: Reading }> {
  const { overall, droppedRows } = partial;
  const { settings, needs } = context;
  checkReadable(overall, droppedRows);
  const withCurves = include.includes('curves') && needs.histograms !== undefined;
  const reading = yield* readTally(overall, context, withCurves ? [...curveQueries(context), ...extra] : extra);
  const { rows, notes, ...findings } = findingsOf(overall, reading, context, include);

  const slices: SliceReport[] = [];
  for (const { key, tally } of orderedSlices(partial, needs.crosses)) {
    if (!hasWeight(tally)) continue;
    slices.push({
      by: Object.fromEntries(key),
      ...findingsOf(tally, yield* readTally(tally, context), context, include),
    });
  }
  const report: Report = {
    task: settings.task,
    rows,
    droppedRows,
    exact: settings.mode !== 'sketch',
    ...findings,
    notes: [...context.notes.map((note) => ({ ...note })), ...notes],
    ...(withCurves ? { curves: curvesOf(overall, reading.sweeps, context) } : {}),
    slices,
  };
  return { report, reading };
}
