import { escapeCiCommands } from '../errors.js';
import { formatBriefly, formatNumber } from './format.js';
import type { Grid, GridOptions } from './grids/grid.js';
import { planGrid, planSummary } from './grids/plan.js';
import { entryName } from './models.js';
import { buildOutline, summarize } from './outline.js';
import { type Evaluation, isPlan, planEntries, type Result } from './result-kinds.js';
import { describeVerdict } from './verdict.js';

const OPTIONS: GridOptions = { digits: formatNumber, slices: 10_000, rows: 10_000, worstSlices: 10, looks: false };

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

/** The terminal cells that the text fills. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/\p{Mn}/gu, '').replace(WIDE, '..')].length;
}

function layOut({ title, header, kinds, rows, footnotes = [] }: Grid): string {
  const cells = header ? [header, ...rows] : rows;
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const aligned = (cell: string, column: number) => {
    const padding = ' '.repeat(widths[column] - widthOf(cell));
    return column === 0 || kinds[column] !== 'number' ? cell + padding : padding + cell;
  };
  const lines = [...cells.map((row) => row.map(aligned).join('  ')), ...footnotes];
  return [title, ...lines.map((line) => `  ${line}`.trimEnd())].join('\n');
}

function verdictBlock(result: Result): string[] {
  const verdict = describeVerdict(result);
  return verdict ? [[verdict.headline, ...verdict.reasons].join('\n  ')] : [];
}

function evaluationBlocks(evaluation: Evaluation): string[] {
  // Without intervals or gates, ranking the slices would only repeat a column of their table.
  const isJudged = evaluation.intervals !== undefined || evaluation.gates?.some(({ failures }) => failures);
  // Beside values rounded to their intervals, six decimals would make a slice too small for one seem the most precise.
  const digits = evaluation.intervals ? formatBriefly : OPTIONS.digits;
  const parts = buildOutline(evaluation, { ...OPTIONS, digits, worstSlices: isJudged ? OPTIONS.worstSlices : 0 });
  const { gates, metrics, test, worstSlices, tables, notes, slices } = parts;
  const grids = [gates, metrics, worstSlices, test, tables, notes, slices].flat();
  return [...verdictBlock(evaluation), summarize(evaluation), ...grids.map(layOut)];
}

export function toText(result: Result): string {
  const blocks = isPlan(result)
    ? [
        ...verdictBlock(result),
        planSummary(result),
        layOut(planGrid(result, OPTIONS)),
        ...planEntries(result).flatMap((entry) => [`== ${entryName(entry)} ==`, ...evaluationBlocks(entry.evaluation)]),
      ]
    : evaluationBlocks(result);
  return escapeCiCommands(`${blocks.join('\n\n')}\n`);
}
