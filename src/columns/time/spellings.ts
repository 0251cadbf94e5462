// Every spelling of a time that `where` and `cut` take.
import { quote } from '../../errors.js';
import { parseIsoTime, type TimeFields, timeFromFields } from './iso.js';
import type { Time } from './time.js';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? +)?';
const DATES = [
  /^(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)(?![\d.])/,
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4})(?![\d.])/,
  new RegExp(`^${WEEKDAY}(?<day>\\d\\d?)\\.?[ /-](?<month>[a-z]{3,9})\\.?,?[ /-](?<year>\\d{4})`, 'i'),
  new RegExp(`^${WEEKDAY}(?<month>[a-z]{3,9})\\.? +(?<day>\\d\\d?),? (?<year>\\d{4})`, 'i'),
];
const CLOCK =
  '(?<hours>\\d\\d?)(?::(?<minutes>\\d\\d)(?::(?<seconds>\\d\\d)(?:[.,](?<fraction>\\d+))?)?)?\\s?(?<half>[ap]m)?';
const OFFSET = ' ?(?<offset>Z|UTC|GMT|(?:UTC|GMT)?[+-]\\d\\d?(?::?\\d\\d)?)(?: ?UTC|\\[[\\w/+-]+\\])?';
const AFTER_DATE = new RegExp(`^(?:(?:T|,? +)${CLOCK}(?:${OFFSET})?)?$`, 'i');
const TIME_OF_DAY = new RegExp(`^(?=\\d\\d?:)${CLOCK}$`, 'i');
const DAY_OR_MONTH_FIRST = /^\d\d?([/-])\d\d?\1\d\d(?:\d\d)?(?:$|[ ,T])/;
const SHORT_YEAR = /^(?:[0-3]\d\.[01]\d\.|\d\d?[ -]([a-z]{3})[ -])\d\d(?:$|[ ,])/i;
const NAMED_MONTH = /^([a-z]{3,9}\.? |\d\d\/)(\d{4})$/i;
const MONTH = /^(\d{4})-(\d\d)$/;

export const WRITE_ISO = 'write it as 2026-03-15 or 2026-03-15T09:30';

/** From 1, or 0 for a word that is no month. */
function monthNumber(month: string): number {
  return /\d/.test(month) ? Number(month) : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
}

function timeFromMatch(match: RegExpExecArray | null, date?: TimeFields['date']): Time | undefined {
  if (!match) return undefined;
  const { half, hours, ...fields } = match.groups as Record<string, string | undefined>;
  if (half === undefined) return timeFromFields({ ...fields, date, hours });
  const afternoon = half.toLowerCase() === 'pm' ? 12 : 0;
  return Number(hours) > 12 ? undefined : timeFromFields({ ...fields, date, hours: (Number(hours) % 12) + afternoon });
}

/** The time that text spells. For text that is plainly meant as one, but cannot be read, the reason. Otherwise undefined. */
export function parseTime(text: string): Time | string | undefined {
  const time = parseIsoTime(text) ?? timeFromMatch(TIME_OF_DAY.exec(text));
  if (time) return time;
  if (DAY_OR_MONTH_FIRST.test(text))
    return `the date ${quote(text)} could have its day or its month first: ${WRITE_ISO}`;
  const short = SHORT_YEAR.exec(text);
  if (short && (short[1] === undefined || monthNumber(short[1]) > 0))
    return `the date ${quote(text)} could have its day or its year first: ${WRITE_ISO}`;
  const named = NAMED_MONTH.exec(text);
  if (named) return timeFromFields({ date: [Number(named[2]), monthNumber(named[1].replace(/\W+$/, '')), 1] });
  for (const form of DATES) {
    const match = form.exec(text);
    if (!match) continue;
    const { year, month, day } = match.groups as Record<string, string>;
    if (!/\d/.test(month) && monthNumber(month) === 0) continue;
    const date: TimeFields['date'] = [Number(year), monthNumber(month), Number(day)];
    const rest = text.slice(match[0].length);
    // A name that only begins with a date, such as that of a run, is text.
    if (/^[^ ,T]/.test(rest)) return undefined;
    return timeFromMatch(AFTER_DATE.exec(rest), date) ?? `${quote(text)} is not a valid time: ${WRITE_ISO}`;
  }
  return undefined;
}

/** The first day of a month such as `2026-03`. That may also be plain text, such as the season `2011-12`. */
export function parseMonth(text: string): Time | undefined {
  const [, year, month] = MONTH.exec(text) ?? [];
  return year === undefined ? undefined : timeFromFields({ date: [Number(year), Number(month), 1] });
}

/** Why a number is no time. */
export function numberIsNoTime(number: number | bigint): string {
  // The days from 1900 to 1927 and to 2173.
  const isSerial = number >= 1e4 && number < 1e5;
  const found = isSerial ? "a spreadsheet's serial number for a date, or another number" : 'a number';
  return `${number} is ${found}, not a time: ${WRITE_ISO}`;
}
