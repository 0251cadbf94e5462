const NANOSECONDS_PER_SECOND = 1_000_000_000n;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(?:Z| UTC|([+-]\d\d):?(\d\d)?)?$/;

/**
 * The one spelling of a moment: ISO 8601 in UTC, with no zone and no trailing zeros.
 * Midnight is the date alone, as pandas writes it to CSV.
 */
export function timestampText(nanoseconds: bigint): string {
  const fraction = ((nanoseconds % NANOSECONDS_PER_SECOND) + NANOSECONDS_PER_SECOND) % NANOSECONDS_PER_SECOND;
  const date = new Date(Number((nanoseconds - fraction) / 1_000_000n));
  // Databases store "infinity" as a count beyond any calendar.
  if (Number.isNaN(date.getTime())) return nanoseconds < 0n ? '-infinity' : 'infinity';
  const seconds = date.toISOString().slice(0, -'.000Z'.length);
  if (fraction === 0n) return seconds.replace('T00:00:00', '');
  return `${seconds}.${String(fraction).padStart(9, '0').replace(/0+$/, '')}`;
}

export function dateText(days: number): string {
  return timestampText(BigInt(days) * 86_400n * NANOSECONDS_PER_SECOND);
}

export function timeOfDayText(nanoseconds: bigint): string {
  return timestampText(nanoseconds).slice('1970-01-01T'.length) || '00:00:00';
}

/** The one spelling of a timestamp as pandas, polars, DuckDB or Spark writes it. Undefined for any other text. */
export function respellTimestamp(text: string): string | undefined {
  const [, date, time, fraction = '', zoneHours = '+00', zoneMinutes = '00'] = TIMESTAMP.exec(text) ?? [];
  if (date === undefined) return undefined;
  const milliseconds = Date.parse(`${date}T${time}${zoneHours}:${zoneMinutes}`);
  // Date.parse takes 30 February for a day in March.
  if (Number.isNaN(milliseconds) || !new Date(date).toISOString().startsWith(date)) return undefined;
  return timestampText(BigInt(milliseconds) * 1_000_000n + BigInt(fraction.padEnd(9, '0')));
}

const MOST_REMEMBERED = 2 ** 12;

/** The same function, keeping its first answers. Dates and prices repeat, and are slow to spell. */
export function remembering<Value, Answer>(spell: (value: Value) => Answer): (value: Value) => Answer {
  const known = new Map<Value, Answer>();
  return (value) => {
    let answer = known.get(value);
    if (answer === undefined) {
      answer = spell(value);
      if (known.size < MOST_REMEMBERED) known.set(value, answer);
    }
    return answer;
  };
}

/** The spelling of a `Date`'s time. An invalid date is a missing value. */
export function millisecondsText(milliseconds: number): string | null {
  return Number.isNaN(milliseconds) ? null : timestampText(BigInt(milliseconds) * 1_000_000n);
}
