// What `cut` makes slices of, and how they are named.
import { DAY, isoText } from './time/time.js';

export const SPANS = ['hour', 'day', 'week', 'month'] as const;
export type Span = (typeof SPANS)[number];

/** The edges of ranges of a number, or a span of time. */
export type Cut = readonly number[] | Span;
export type Cuts = Readonly<Record<string, Cut>>;

/** Spans are numbered in 32 bits. Those from here on, some 100,000 years off, are a database's infinity. */
const ENDLESS = 2 ** 30;
/** 1 January 1970 was a Thursday. */
const DAYS_AFTER_MONDAY = 3;

export function findCut(cuts: Cuts | undefined, name: string): Cut | undefined {
  return cuts && Object.hasOwn(cuts, name) ? cuts[name] : undefined;
}

/** The names of the ranges, in ascending order. */
export function rangeNames(edges: readonly number[]): string[] {
  const inner = edges.slice(1).map((edge, index) => `[${edges[index]},${edge})`);
  return [`<${edges[0]}`, ...inner, `>=${edges.at(-1)}`];
}

/** A number for the span that holds a local time. Months go by their days, so several numbers have one name. */
export function spanNumber(seconds: number, span: Span): number {
  if (Math.abs(seconds) >= 3600 * ENDLESS) return Math.sign(seconds) * ENDLESS;
  if (span === 'hour') return Math.floor(seconds / 3600);
  const day = Math.floor(seconds / DAY);
  return span === 'week' ? 7 * Math.floor((day + DAYS_AFTER_MONDAY) / 7) - DAYS_AFTER_MONDAY : day;
}

export function spanName(number: number, span: Span): string {
  if (Math.abs(number) === ENDLESS) return isoText(number * Infinity);
  if (span === 'hour') return isoText(3600 * number).slice(0, -':00'.length);
  return isoText(DAY * number).slice(0, -(span === 'month' ? '-01T00:00:00' : 'T00:00:00').length);
}
