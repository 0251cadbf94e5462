// Finds the slices that are points in time.
import type { SliceReport } from '../../results.js';
import { leftOut } from '../fit.js';
import { formatSlice, formatText, type Optional } from '../format.js';
import { type ChartAxis, linearAxis, paddedRange } from './axis.js';

const MIN_DATES = 3;
const MAX_DATES = 400;
/** The characters of labels that fit along a chart on a phone. */
const AXIS_CHARACTERS = 32;

/** ISO 8601, from a month down to a fraction of a second. */
const DATE = /^(\d{4}-\d\d(?:-\d\d)?)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

export interface Timeline {
  /** The column of dates, and then any that it is crossed with. */
  columns: string[];
  /** The latest dates, in the order of time. */
  dates: { text: string; time: number }[];
  /** A footnote on the earlier ones. */
  moreDates: Optional;
  /** One for each combination of the other columns' values. */
  series: { name: string; rows: number; points: { slice: number; time: number }[] }[];
}

/** NaN for anything but a date. A time without a zone is taken as UTC, so that the page is the same everywhere. */
function parseTime(text: string): number {
  const [, day, time = '00:00', zone = 'Z'] = DATE.exec(text) ?? [];
  return day ? Date.parse(`${day}T${time}${zone}`) : NaN;
}

/** The timeline of one cross, whose slices are at these positions, if each value of the column is a date or null. */
function buildTimeline(slices: SliceReport[], cross: number[], column: string): Timeline | undefined {
  const texts = new Set(cross.flatMap((slice) => slices[slice].by[column] ?? []));
  const all = Array.from(texts, (text) => ({ text, time: parseTime(text) }));
  if (all.length < MIN_DATES || all.some(({ time }) => Number.isNaN(time))) return undefined;
  const dates = all.sort((a, b) => a.time - b.time).slice(-MAX_DATES);
  const times = new Map<string | null, number>(dates.map(({ text, time }) => [text, time]));

  const series = new Map<string, Timeline['series'][number]>();
  for (const slice of cross) {
    const { [column]: date, ...others } = slices[slice].by;
    const time = times.get(date);
    if (time === undefined) continue;
    const id = JSON.stringify(others);
    const own = series.get(id) ?? { name: formatSlice(others), rows: 0, points: [] };
    own.rows += slices[slice].rows;
    own.points.push({ slice, time });
    series.set(id, own);
  }
  for (const { points } of series.values()) points.sort((a, b) => a.time - b.time);
  const columns = [...new Set([column, ...Object.keys(slices[cross[0]].by)])];
  const moreDates = leftOut(dates.length, all.length, 'dates, the latest');
  return { columns, dates, moreDates, series: [...series.values()] };
}

/** The first column of dates that is sliced alone, and the first that is crossed with other columns. */
export function findTimelines(slices: SliceReport[]): Timeline[] {
  const crosses = new Map<string, number[]>();
  for (const [slice, { by }] of slices.entries()) {
    const id = JSON.stringify(Object.keys(by));
    if (!crosses.get(id)?.push(slice)) crosses.set(id, [slice]);
  }
  const all = [...crosses.values()].flatMap((cross) =>
    Object.keys(slices[cross[0]].by).flatMap((column) => buildTimeline(slices, cross, column) ?? []),
  );
  return [true, false].flatMap((isAlone) => all.find(({ columns }) => (columns.length === 1) === isAlone) ?? []);
}

/** Its ticks are some of the dates themselves, so they suit hours, weeks and months in any zone. */
export function timeAxis({ dates, columns }: Timeline): ChartAxis {
  const { place } = linearAxis(paddedRange(dates.map(({ time }) => time)));
  const ticks: ChartAxis['ticks'] = [];
  for (const { text, time } of dates) {
    // A time of day leaves no room for the year.
    const label = text.length > 10 ? `${text.slice(5, 10)} ${text.slice(11, 16)}` : text;
    const last = ticks.at(-1);
    if (!last || place(time) - place(last.value) >= label.length / AXIS_CHARACTERS)
      ticks.push({ value: time, text: label });
  }
  return { label: formatText(columns[0]), place, ticks };
}
