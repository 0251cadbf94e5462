// What `explain` found, as an answer in sentences, with the tables behind it.

import { printable } from '../errors.js';
import type { ExplainedSegment, Explanation, MixChange } from '../results.js';
import type { Estimate } from './estimates.js';
import {
  counted,
  type Digits,
  digitsToFit,
  formatBriefly,
  formatCount,
  formatInterval,
  formatShare,
  formatSlice,
  formatText,
  signed,
} from './format.js';
import { type Grid, tabulate } from './grids/grid.js';
import { describeNotes } from './grids/notes.js';
import type { VerdictSummary } from './verdict.js';

const metricName = ({ metric }: Explanation): string => (metric === 'rocAuc' ? 'AUC' : formatText(metric));
const percent = (share: number): string => `${Number((100 * share).toPrecision(2))}%`;
const verb = (difference: number): string => (difference < 0 ? 'fell' : 'rose');
const fit = ({ low = NaN, high = NaN }: { low?: number; high?: number }): Digits =>
  digitsToFit({ low, high }, formatBriefly);

/** A change that is smaller than the margin of the overall difference cannot be told from none. */
function describeRemainder(change: number, explanation: Explanation): string {
  const { low = NaN, high = NaN } = explanation;
  if (Number.isNaN(change)) return 'is undefined';
  return Math.abs(change) <= (high - low) / 2
    ? 'is unchanged'
    : `${verb(change)} by ${fit(explanation)(Math.abs(change))}`;
}

function describeOverall(explanation: Explanation): string {
  const { value, baseline = NaN, candidate = NaN, difference = NaN, low = NaN, high = NaN } = explanation;
  const [name, digits] = [metricName(explanation), fit(explanation)];
  if (value !== undefined || Number.isNaN(difference)) return `${name} is ${formatBriefly(value ?? NaN)} on all rows.`;
  const values = `from ${digits(baseline)} to ${digits(candidate)}`;
  if (low <= 0 && high >= 0) return `${name} went ${values}, which is no clear change.`;
  return `${name} ${verb(difference)} by ${digits(Math.abs(difference))}, ${values}.`;
}

function describeSegment(segment: ExplainedSegment, explanation: Explanation): string {
  const { by, rows, baseline, candidate, difference, differenceWithout } = segment;
  const [start, digits] = [`In ${formatSlice(by)} (${percent(rows / explanation.rows)} of the rows)`, fit(segment)];
  if (differenceWithout === undefined)
    return `${start} it is ${digits(candidate)}, against ${digits(baseline)} in the other rows.`;
  const change = `it ${verb(difference)} from ${digits(baseline)} to ${digits(candidate)}`;
  return `${start} ${change}, and without those rows it ${describeRemainder(differenceWithout, explanation)}.`;
}

function describeMix({ column, differenceAtBaselineMix, shares: [most] }: MixChange, explanation: Explanation): string {
  const moved = `${formatSlice({ [column]: most.value })} went from ${percent(most.baseline)} to ${percent(most.candidate)} of the rows`;
  return `The mix of ${formatText(column)} changed: ${moved}. At the baseline's mix, ${metricName(explanation)} ${describeRemainder(differenceAtBaselineMix, explanation)}.`;
}

export function describeAnswer(explanation: Explanation): VerdictSummary {
  const { segments, mix, searched } = explanation;
  const found = segments.map((segment) => describeSegment(segment, explanation));
  const none = `None of the ${counted(searched, 'segment')} that were searched is demonstrably worse than the rest.`;
  return {
    headline: describeOverall(explanation),
    reasons: [...(found.length > 0 ? found : [none]), ...mix.map((change) => describeMix(change, explanation))],
  };
}

export function summarizeSearch({ rows, droppedRows, filteredRows, searched, names }: Explanation): string {
  const facts = [
    counted(rows, 'row'),
    droppedRows > 0 && `${counted(droppedRows, 'row')} dropped for a missing value`,
    filteredRows && `${counted(filteredRows, 'row')} filtered out`,
    `${counted(searched, 'segment')} searched`,
  ];
  const compared =
    names && `; the baseline is ${formatText(names.baseline)}, and the candidate ${formatText(names.candidate)}`;
  return facts.filter(Boolean).join(', ') + (compared ?? '');
}

function toEstimate(
  { difference = NaN, low = NaN, high = NaN }: Partial<ExplainedSegment>,
  mark?: Estimate['mark'],
): Estimate {
  return {
    value: difference,
    interval: Number.isNaN(low) ? undefined : { low, high, standardError: NaN, method: 'jackknife' },
    values: [],
    harm: 0,
    mark,
  };
}

function segmentsGrid(explanation: Explanation): Grid {
  const { segments, names, level, rows } = explanation;
  const all = names && segments.length > 0 ? [{ ...explanation, by: undefined }] : [];
  const lines: (Partial<ExplainedSegment> & { rows: number })[] = [...segments, ...all];
  const number = (name: string, field: 'baseline' | 'candidate' | 'difference') => ({
    name,
    cell(line: (typeof lines)[number]): string {
      const digits = fit(line);
      return line[field] === undefined ? '' : (field === 'difference' ? signed(digits) : digits)(line[field]);
    },
  });
  const interval = ({ low = NaN, high = NaN }) =>
    Number.isNaN(low) ? '' : formatInterval({ low, high }, signed(fit({ low, high })));
  return {
    title: `Where ${metricName(explanation)} is worse`,
    ...tabulate(lines, [
      { name: 'segment', kind: 'name', cell: ({ by }) => (by ? formatSlice(by) : 'all rows') },
      { name: 'rows', cell: (line) => formatCount(line.by ? line.rows : rows) },
      number(names ? 'baseline' : 'others', 'baseline'),
      number(names ? 'candidate' : 'segment', 'candidate'),
      number('difference', 'difference'),
      { name: `${formatShare(level)} interval`, cell: interval },
    ]),
    footnotes: ["A segment's interval comes from units that had no part in finding it."],
    forest: { estimates: lines.map((line) => toEstimate(line, line.by && 'worse')), reference: 0 },
  };
}

/** One word for a POSIX shell, which takes nothing in single quotes as a command. */
function shellWord(text: string): string {
  const shown = printable(text);
  return /^\w[\w.=-]*$/.test(shown) ? shown : `'${shown.replaceAll("'", `'\\''`)}'`;
}

/** A missing value meets no condition, so it is first filled with a word that does. */
function selectingFlags({ by, where }: ExplainedSegment): string {
  const missing = Object.keys(by).flatMap((column) => (by[column] === null ? shellWord(`${column}=missing`) : []));
  const flags = [
    ...where.map((condition) => `--where ${shellWord(condition)}`),
    ...missing.map((word) => `--fill ${word} --where ${word}`),
  ];
  return flags.join(' ');
}

function mixGrids({ mix }: Explanation): Grid[] {
  return mix.map(({ column, shares }) => {
    const changes = shares.map(({ baseline, candidate }) => 100 * (candidate - baseline));
    return {
      title: `The mix of ${formatText(column)}`,
      ...tabulate(
        [...shares.entries()],
        [
          { name: 'value', kind: 'name', cell: ([, { value }]) => formatSlice({ [column]: value }) },
          { name: 'baseline', cell: ([, { baseline }]) => `${(100 * baseline).toFixed(1)}%` },
          { name: 'candidate', cell: ([, { candidate }]) => `${(100 * candidate).toFixed(1)}%` },
          { name: 'points', cell: ([index]) => signed((points) => points.toFixed(1))(changes[index]) },
        ],
      ),
      forest: { estimates: changes.map((difference) => toEstimate({ difference })), reference: 0 },
    };
  });
}

export function explanationGrids(explanation: Explanation): { main: Grid[]; notes: Grid[] } {
  const flags: Grid = {
    title: 'Flags that select each segment',
    kinds: ['name'],
    rows: explanation.segments.map((segment) => [selectingFlags(segment)]),
  };
  const notes = describeNotes(explanation).map((line) => [line]);
  return {
    main: [segmentsGrid(explanation), flags, ...mixGrids(explanation)],
    notes: [{ title: 'Notes', kinds: ['words'], rows: notes }],
  };
}
