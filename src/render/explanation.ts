// What `explain` found, as an answer in sentences, with the tables behind it.
import { printable } from '../errors.js';
import type { ExplainedSegment, Explanation, MixChange } from '../results.js';
import type { Estimate } from './estimates.js';
import {
  counted,
  describeRows,
  digitsToFit,
  formatBriefly,
  formatCount,
  formatShare,
  formatSlice,
  formatText,
  present,
  signed,
} from './format.js';
import { type Grid, listGrid, tabulate } from './grids/grid.js';
import { estimateColumns } from './grids/metrics.js';
import { ROLES } from './scorecard.js';
import type { VerdictSummary } from './verdict.js';

const metricName = ({ metric }: Explanation): string => (metric === 'rocAuc' ? 'AUC' : formatText(metric));
const percent = (share: number): string => formatShare(share, 2);
const verb = (difference: number): string => (difference < 0 ? 'fell' : 'rose');
const fit = ({ low = NaN, high = NaN }) => digitsToFit({ low, high }, formatBriefly);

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

export function summarizeSearch({ filteredRows = 0, searched, names, ...counts }: Explanation): string {
  const filtered = filteredRows > 0 && `${counted(filteredRows, 'row')} filtered out`;
  const facts = present(describeRows(counts), filtered, `${counted(searched, 'segment')} searched`).join(', ');
  if (!names) return facts;
  return `${facts}; the baseline is ${formatText(names.baseline)}, and the candidate ${formatText(names.candidate)}`;
}

function segmentsGrid(explanation: Explanation): Grid {
  const { metric, segments, names, level } = explanation;
  const all = names && segments.length > 0 ? [{ ...explanation, by: undefined }] : [];
  const estimates = [...segments, ...all].map((line) => {
    const { by, rows, baseline = NaN, candidate = NaN, difference: value = NaN, low = NaN, high = NaN } = line;
    const interval = Number.isNaN(low) ? undefined : { low, high };
    const estimate: Estimate = { metric, value, interval, values: [baseline, candidate], mark: by && 'worse' };
    return { ...estimate, by, rows };
  });
  const sides = (names ? ROLES : ['others', 'segment']).map((name) => ({ name }));
  const grid = tabulate(`Where ${metricName(explanation)} is worse`, estimates, [
    { name: 'segment', kind: 'name', cell: ({ by }) => (by ? formatSlice(by) : 'all rows') },
    { name: 'rows', cell: ({ rows }) => formatCount(rows) },
    ...estimateColumns(sides, `${formatShare(level)} interval`, formatBriefly),
  ]);
  const footnotes = ["A segment's interval comes from units that had no part in finding it."];
  return { ...grid, footnotes, forest: { estimates, reference: 0 } };
}

/** One word for a POSIX shell, which takes nothing in single quotes as a command. */
function shellWord(text: string): string {
  const shown = printable(text);
  return /^\w[\w.=-]*$/.test(shown) ? shown : `'${shown.replaceAll("'", `'\\''`)}'`;
}

/** A missing value meets no condition, so it is first filled with a word that does. */
function selectingFlags({ by, where }: ExplainedSegment): string {
  const missing = Object.keys(by).flatMap((column) => (by[column] === null ? shellWord(`${column}=missing`) : []));
  const conditions = where.map((condition) => `--where ${shellWord(condition)}`);
  return [...conditions, ...missing.map((word) => `--fill ${word} --where ${word}`)].join(' ');
}

function mixGrid({ column, shares }: MixChange): Grid {
  const estimates = shares.map((share) => ({ share, value: 100 * (share.candidate - share.baseline) }));
  const grid = tabulate(`The mix of ${formatText(column)}`, estimates, [
    { name: 'value', kind: 'name', cell: ({ share }) => formatSlice({ [column]: share.value }) },
    { name: 'baseline', cell: ({ share }) => `${(100 * share.baseline).toFixed(1)}%` },
    { name: 'candidate', cell: ({ share }) => `${(100 * share.candidate).toFixed(1)}%` },
    { name: 'points', cell: ({ value }) => signed((points) => points.toFixed(1))(value) },
  ]);
  return { ...grid, forest: { estimates, reference: 0 } };
}

export function explanationGrids(explanation: Explanation): Grid[] {
  const flags = listGrid('Flags that select each segment', 'name', explanation.segments.map(selectingFlags));
  return [segmentsGrid(explanation), flags, ...explanation.mix.map(mixGrid)];
}
