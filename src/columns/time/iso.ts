// The times that tools write, which have one spelling as keys. ./spellings.ts reads those that people write too.
import { DAY, Time } from './time.js';

const ISO_TIME =
  /^(?:(\d{4})-(\d\d)-(\d\d)[T ])?(\d\d):(\d\d):(\d\d)(?:\.(\d{1,9}))?( ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)$/;

/** A time's fields as they were written. Without a date it is a time of day. */
export interface TimeFields {
  date?: [year: number, month: number, day: number];
  hours?: string | number;
  minutes?: string;
  seconds?: string;
  fraction?: string;
  /** Such as `Z`, `+02` or `-05:30`. */
  offset?: string;
}

/** Undefined where no calendar or clock has such fields. */
export function timeFromFields(fields: TimeFields): Time | undefined {
  const { date, hours = 0, minutes = '0', seconds = '0', fraction = '', offset } = fields;
  const clock = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds);
  if (Number(minutes) > 59 || Number(seconds) > 59 || clock > DAY - Number(!date)) return undefined;
  const nanoseconds = Number(fraction.slice(0, 9).padEnd(9, '0'));
  if (!date) return new Time('time of day', clock, nanoseconds);
  const midnight = new Date(0);
  midnight.setUTCFullYear(date[0], date[1] - 1, date[2]);
  // A Date takes 30 February for a day in March.
  if (midnight.getUTCMonth() !== date[1] - 1) return undefined;
  const local = midnight.getTime() / 1000 + clock;
  if (offset === undefined) return new Time('local', local, nanoseconds);
  const [, sign, aheadHours = 0, aheadMinutes = 0] = /([+-])(\d\d?):?(\d\d)?$/.exec(offset) ?? [];
  if (Number(aheadHours) > 23 || Number(aheadMinutes) > 59) return undefined;
  const ahead = (sign === '-' ? -1 : 1) * (3600 * Number(aheadHours) + 60 * Number(aheadMinutes));
  return new Time('instant', local - ahead, nanoseconds);
}

/** A timestamp or a time of day as pandas, polars, Spark or a database writes it. Undefined for any other text. */
export function parseIsoTime(text: string): Time | undefined {
  const [, year, month, day, hours, minutes, seconds, fraction, offset] = ISO_TIME.exec(text) ?? [];
  if (hours === undefined || (year === undefined && offset)) return undefined;
  const date: TimeFields['date'] = year === undefined ? undefined : [Number(year), Number(month), Number(day)];
  return timeFromFields({ date, hours, minutes, seconds, fraction, offset: offset.trim() || undefined });
}
