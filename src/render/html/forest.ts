// A forest plot as a column of a table: a dot and its interval in each row, against a line of reference.
import type { Forest, Plotted } from '../grids/grid.js';
import { type ChartAxis, linearAxis, paddedRange, percent } from './axis.js';

/** The axis shows an interval whole unless it is this many times as wide as the usual one. */
const WIDEST = 4;

const intervalEnds = ({ value, interval }: Plotted) => (interval ? [interval.low, interval.high] : [value]);

/** A tiny slice's huge interval would squeeze the others to dots, so it runs off the axis. */
export function valuesToHold(estimates: Plotted[]): number[] {
  const widths = estimates
    .flatMap(({ interval }) => (interval ? interval.high - interval.low : []))
    .sort((a, b) => a - b);
  const widest = WIDEST * widths[widths.length >> 1];
  return estimates.flatMap((estimate) => {
    const { interval, value } = estimate;
    return interval && interval.high - interval.low > widest ? [value] : intervalEnds(estimate);
  });
}

function vertical(place: number, className: string): string {
  return `<line class="${className}" x1="${percent(place)}" x2="${percent(place)}" y2="100%"/>`;
}

function estimateMarks({ value, interval, mark }: Plotted, { place }: ChartAxis): string {
  if (Number.isNaN(value)) return '';
  const marks = [`<circle cx="${percent(place(value))}" cy="50%" r="4"/>`];
  if (interval) {
    const [low, high] = [place(interval.low), place(interval.high)];
    marks.unshift(`<line x1="${percent(low)}" x2="${percent(high)}" y1="50%" y2="50%"/>`);
    if (low < 0) marks.push('<text y="50%" dy=".32em">‹</text>');
    if (high > 1) marks.push('<text x="100%" y="50%" dy=".32em">›</text>');
  }
  return `<g class="estimate ${mark?.toLowerCase() ?? 'unmarked'}">${marks.join('')}</g>`;
}

/** The heading of the column, and then its cell in each row. */
export function forestColumn({ estimates, reference }: Forest): { heading: string; cells: string[] } {
  const svg = (body: string) => `<svg aria-hidden="true">${body}</svg>`;
  const shared =
    reference === undefined ? undefined : linearAxis(paddedRange([reference, ...valuesToHold(estimates)]), '', 5.5);
  const cells = estimates.map((estimate) => {
    if (!shared && !estimate.interval) return '';
    const axis = shared ?? linearAxis(paddedRange(intervalEnds(estimate).flatMap((end) => [end, -end])));
    const rules = shared?.ticks.map(({ value }) => vertical(axis.place(value), 'rule')) ?? [];
    if (!Number.isNaN(reference)) rules.push(vertical(axis.place(reference ?? 0), 'reference'));
    return svg(rules.join('') + estimateMarks(estimate, axis));
  });
  const labels = shared?.ticks.map(
    ({ value, text }) => `<text x="${percent(shared.place(value))}" y="65%">${text}</text>`,
  );
  return { heading: svg(labels?.join('') ?? '<text x="50%" y="65%">0</text>'), cells };
}
