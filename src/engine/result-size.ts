// What a result will take of the JS heap, so that one that cannot fit is refused before it is built.
import type { Tally } from '../partial/tally.js';
import type { Agenda, AgendaHead } from './agenda.js';

// Measured on V8, for one model on one slice.
const SLICE_BYTES = 700;
/** A value, with its share of the notes on values that are undefined. */
const METRIC_BYTES = 70;
/** An interval or a pair of bounds, or the note that there is none. */
const INTERVAL_BYTES = 170;
/** A value without one fold, which a metric of order keeps for every slice until the result is whole. */
const LEAVE_OUT_BYTES = 10;
/** A class's row in the table of classes, and what its sweep found. */
const CLASS_BYTES = 500;
/** A comparison adds this share for the differences, and so does a gate on each slice for what it judges. */
const EXTRA_SHARE = 0.2;

function headBytes({ requests, sections, settings, folds }: AgendaHead, { intervals, target, gates }: Agenda): number {
  const metricBytes = METRIC_BYTES + (intervals || settings.mode === 'sketch' ? INTERVAL_BYTES : 0);
  const copies = 1 + EXTRA_SHARE * (Number(target.baseline !== undefined) + Number(gates.each.length > 0));
  const leaveOuts = intervals ? folds * requests.filter(({ metric }) => metric.family === 'order').length : 0;
  const listsClasses = sections.some(({ name, isOptional }) => name === 'classes' && !isOptional);
  const classes = listsClasses ? (settings.classes?.length ?? 2) : 0;
  return copies * (SLICE_BYTES + metricBytes * requests.length) + LEAVE_OUT_BYTES * leaveOuts + CLASS_BYTES * classes;
}

/** Each list has a tally for each agenda, or none. Their slices overlap, so only the most numerous count. */
export function resultBytes(agendas: readonly Agenda[], ...lists: (readonly Tally[])[]): number {
  let bytes = 0;
  for (const [index, agenda] of agendas.entries()) {
    const slices = Math.max(...lists.map((tallies) => tallies[index]?.slices.size ?? 1)) - 1;
    if (slices > 0) for (const head of agenda.heads) bytes += slices * headBytes(head, agenda);
  }
  return bytes;
}
