import { escapeCiCommands } from '../errors.js';
import { keepFirst } from './fit.js';
import { formatBriefly, formatNumber, present } from './format.js';
import type { Grid, GridOptions } from './grids/grid.js';
import { buildOutline, type Outline, outlineScorecard, PARTS } from './outline.js';
import { nameEntry, type Result } from './scorecard.js';

const MAX_LINES = 10_000;
const WORST_SLICES = 10;
/** Without details, a plan shows this many models, and this many of each one's worst slices. */
const IN_PLAN = 5;
/** One model's table of this many slices is as quick to read as their ranking. */
const FEW_SLICES = 20;

export interface TextLayout {
  /** Whether to show every metric of every slice, and every model of a plan. */
  details: boolean;
  /** How the reader asks for that. */
  detailsOption: string;
  /** Gives the terminal cells that a text fills. */
  measure: (text: string) => number;
}

function layOutGrid({ title, header, kinds, rows, footnotes }: Grid, { measure }: TextLayout): string {
  const cells = header ? [header, ...rows] : rows;
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, measure(row[column])), 0));
  const align = (cell: string, column: number) => {
    const padding = ' '.repeat(widths[column] - measure(cell));
    return column === 0 || kinds[column] !== 'number' ? cell + padding : padding + cell;
  };
  const lines = [...cells.map((row) => row.map(align).join('  ')), ...footnotes];
  return [title, ...lines.map((line) => `  ${line}`.trimEnd())].join('\n');
}

function gridOptions(result: Result, details: boolean, isInPlan: boolean): GridOptions {
  const hasIntervals = 'intervals' in result && result.intervals !== undefined;
  const isPlain = 'metrics' in result && !hasIntervals && !result.gates?.some(({ failures }) => failures);
  const showsAll = isPlain && !isInPlan && result.slices.length <= FEW_SLICES;
  const worstSlices = isInPlan && !details ? IN_PLAN : WORST_SLICES;
  return {
    // Values with an interval are rounded to it. Six decimals would make those without one seem the most precise.
    digits: hasIntervals ? formatBriefly : formatNumber,
    rows: MAX_LINES,
    slices: details || showsAll ? MAX_LINES : 0,
    worstSlices: showsAll ? 0 : worstSlices,
    looks: false,
  };
}

const hidesSlices = ({ card, slices }: Outline) => Boolean(card?.tested.slices.length) && slices.length === 0;

/** A result for a terminal: the verdict, the metrics and the worst slices. */
export function layOutText(result: Result, layout: TextLayout): string {
  const { details, detailsOption } = layout;
  const outline = buildOutline(result, gridOptions(result, details, false));
  const { verdict, entries, card } = outline;
  const [shown, more] = keepFirst(details ? Infinity : IN_PLAN, entries, 'models in detail');
  const ofModels = shown.map((entry) => outlineScorecard(entry, gridOptions(entry.evaluation, details, true)));
  const body = (own: Outline) =>
    [own.summary, ...PARTS.flatMap((part) => own[part].map((grid) => layOutGrid(grid, layout)))].join('\n\n');
  const hasMore = more || [outline, ...ofModels].some(hidesSlices);
  const blocks = [
    verdict && [verdict.headline, ...verdict.reasons].join('\n  '),
    body(outline),
    // A plan's own verdict has already given the reasons of its models.
    ...ofModels.map((own, index) => `== ${nameEntry(shown[index])} ==\n${body(own)}`),
    more,
    hasMore && `Add ${detailsOption} for ${card ? 'every metric of every slice' : 'every model and slice'}.`,
  ];
  return escapeCiCommands(`${present(blocks).join('\n\n')}\n`);
}
