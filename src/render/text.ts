import { escapeCiCommands } from '../errors.js';
import { formatBriefly, formatNumber } from './format.js';
import { type Grid, type GridOptions, leftOut } from './grids/grid.js';
import { entryName } from './models.js';
import { buildOutline } from './outline.js';
import { isEvaluation, isReport, type Result, testedReport } from './result-kinds.js';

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

function layOutGrid({ title, header, kinds, rows, footnotes = [] }: Grid, { measure }: TextLayout): string {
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
  const hasIntervals = isEvaluation(result) && result.intervals !== undefined;
  const isJudged = hasIntervals || (isEvaluation(result) && result.gates?.some(({ failures }) => failures));
  const showsAll = isReport(result) && !isJudged && !isInPlan && result.slices.length <= FEW_SLICES;
  return {
    // Values with an interval are rounded to it. Six decimals would make those without one seem the most precise.
    digits: hasIntervals ? formatBriefly : formatNumber,
    rows: MAX_LINES,
    slices: details || showsAll ? MAX_LINES : 0,
    worstSlices: showsAll ? 0 : isInPlan && !details ? IN_PLAN : WORST_SLICES,
    looks: false,
  };
}

/** The paragraphs of a result, and whether details would add to them. */
function textBlocks(result: Result, layout: TextLayout, isInPlan = false): { blocks: string[]; hasMore: boolean } {
  const outline = buildOutline(result, gridOptions(result, layout.details, isInPlan));
  const { verdict, summary, gates, main, rankings, tables, notes, slices, entries } = outline;
  // A plan's own verdict has already given the reasons of its models.
  const opening = verdict && !isInPlan ? [[verdict.headline, ...verdict.reasons].join('\n  ')] : [];
  const grids = [gates, main, rankings, tables, notes, slices].flat();
  const blocks = [...opening, summary, ...grids.map((grid) => layOutGrid(grid, layout))];
  let hasMore = isEvaluation(result) && testedReport(result).slices.length > 0 && slices.length === 0;

  const shown = layout.details ? entries : entries.slice(0, IN_PLAN);
  for (const entry of shown) {
    const own = textBlocks(entry.evaluation, layout, true);
    blocks.push(`== ${entryName(entry)} ==\n${own.blocks.join('\n\n')}`);
    hasMore ||= own.hasMore;
  }
  blocks.push(...leftOut(shown.length, entries.length, 'models in detail'));
  return { blocks, hasMore: hasMore || shown.length < entries.length };
}

/** A result for a terminal: the verdict, the metrics and the worst slices. */
export function layOutText(result: Result, layout: TextLayout): string {
  const { blocks, hasMore } = textBlocks(result, layout);
  if (hasMore)
    blocks.push(
      `Add ${layout.detailsOption} for ${isEvaluation(result) ? 'every metric of every slice' : 'every model and slice'}.`,
    );
  return escapeCiCommands(`${blocks.join('\n\n')}\n`);
}
