// The rules of time zones, from Intl. A zone is an IANA name, or undefined for UTC. All counts are seconds.

const DAY = 86_400;
/** Intl knows no time beyond these. */
const LAST_DAY = 1e8 - 1;
const MOST_DAYS_KEPT = 2 ** 16;

/** A day in UTC: the offset at its start, and the offset from the instant of its one change on. */
type DayRule = [before: number, change: number, after: number];

/** Asking Intl takes microseconds, so its answers are kept by the day. */
const zones = new Map<string, { format: Intl.DateTimeFormat; days: Map<number, DayRule> }>();

function findZone(timeZone: string) {
  let zone = zones.get(timeZone);
  if (!zone || zone.days.size > MOST_DAYS_KEPT) {
    zone = { format: new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }), days: new Map() };
    zones.set(timeZone, zone);
  }
  return zone;
}

/** The one name that Intl has for a zone, or undefined if it knows none such. */
export function canonicalZone(name: string): string | undefined {
  try {
    return findZone(name).format.resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

function askOffset(format: Intl.DateTimeFormat, instant: number): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(1000 * instant)) ?? [];
  return (sign === '+' ? 1 : -1) * (3600 * Number(hours) + 60 * Number(minutes) + Number(seconds));
}

function askDay(format: Intl.DateTimeFormat, day: number): DayRule {
  let [low, high] = [day * DAY, (day + 1) * DAY];
  const [before, after] = [askOffset(format, low), askOffset(format, high)];
  while (before !== after && high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (askOffset(format, middle) === before) low = middle;
    else high = middle;
  }
  return [before, high, after];
}

/** How far the zone's clocks are ahead of UTC at an instant. */
export function offsetAt(instant: number, zone: string | undefined): number {
  const day = Math.floor(instant / DAY);
  if (zone === undefined || !(Math.abs(day) < LAST_DAY)) return 0;
  const { format, days } = findZone(zone);
  let rule = days.get(day);
  if (!rule) {
    rule = askDay(format, day);
    days.set(day, rule);
  }
  return instant < rule[1] ? rule[0] : rule[2];
}

/** The instants at which the zone's clocks showed a local time, in order: two where they went back, and none where they skipped it. */
export function instantsAt(local: number, zone: string | undefined): number[] {
  if (zone === undefined) return [local];
  const offsets = new Set([offsetAt(local - DAY, zone), offsetAt(local + DAY, zone)]);
  return [...offsets].filter((offset) => offsetAt(local - offset, zone) === offset).map((offset) => local - offset);
}
