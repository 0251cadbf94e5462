import { instantsAt, offsetAt } from './zones.js';

export const DAY = 86_400;
export const BILLION = 1_000_000_000n;

/** A point in time. It has no methods, so that a copy on another thread serves as well. */
export class Time {
  constructor(
    /**
     * An instant counts from 1970 in UTC. A local time is what a clock showed, with no word of its zone, and a date is
     * the local time of its midnight. A time of day counts from midnight.
     */
    readonly kind: 'instant' | 'local' | 'time of day',
    readonly seconds: number,
    readonly nanoseconds = 0,
  ) {}
}

/** The seconds from 1970 to a time, as a clock in the zone counts them. */
export function localSeconds({ kind, seconds }: Time, zone: string | undefined): number {
  return kind === 'instant' ? seconds + offsetAt(seconds, zone) : seconds;
}

/**
 * −1, 0 or 1 as the first time is before, at or after the second. There are two answers where one is a local time that
 * the zone's clocks showed twice.
 */
export function compareTimes(first: Time, second: Time, zone: string | undefined): number[] {
  const compare = (seconds: number): number => Math.sign(seconds || first.nanoseconds - second.nanoseconds);
  if (first.kind === second.kind) return [compare(first.seconds - second.seconds)];
  const instants = instantsAt((first.kind === 'local' ? first : second).seconds, zone);
  if (instants.length < 2) return [compare(localSeconds(first, zone) - localSeconds(second, zone))];
  return instants.map((instant) =>
    compare(first.kind === 'local' ? instant - second.seconds : first.seconds - instant),
  );
}

/** ISO 8601 to the second, with no zone. */
export function isoText(seconds: number): string {
  const date = new Date(1000 * seconds);
  // Databases store "infinity" as a count beyond any calendar.
  if (Number.isNaN(date.getTime())) return seconds < 0 ? '-infinity' : 'infinity';
  return date.toISOString().slice(0, -'.000Z'.length);
}

/**
 * The one spelling of a time as a key: ISO 8601 in the zone, with no trailing zeros. Midnight is the date alone, as
 * pandas writes it. Where clocks show an hour twice, its second round has the offset, so that no two instants become one key.
 */
export function timeText(time: Time, zone?: string): string {
  const local = localSeconds(time, zone);
  const text = isoText(local);
  if (text.endsWith('infinity')) return text;
  const fraction = time.nanoseconds === 0 ? '' : `.${String(time.nanoseconds).padStart(9, '0').replace(/0+$/, '')}`;
  if (time.kind === 'time of day') return text.slice(-'00:00:00'.length) + fraction;
  if (time.kind === 'instant' && instantsAt(local, zone)[1] === time.seconds) {
    const offset = local - time.seconds;
    return `${text}${fraction}${offset < 0 ? '-' : '+'}${isoText(Math.abs(offset)).slice(11, 16)}`;
  }
  return fraction ? text + fraction : text.replace('T00:00:00', '');
}
