import { escapeCiCommands } from '../errors.js';
import { code, escapeHtml, inCell, prose } from './escape.js';
import { type Mark, SYMBOLS } from './estimates.js';
import { countBytes, leftOut, writeWithin } from './fit.js';
import { counted, formatBriefly, formatText, present } from './format.js';
import type { ColumnKind, Grid, GridOptions } from './grids/grid.js';
import { hasFailedSlice } from './grids/slices.js';
import { buildOutline, type Outline, outlineScorecard } from './outline.js';
import { entryNames, type Result, type Scorecard } from './scorecard.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_BYTES = 60_000;
const GRID_BYTES = 10_000;
const MAX_COLUMNS = 24;
const OPTIONS: GridOptions = { digits: formatBriefly, slices: 20, rows: 30, worstSlices: 5, looks: true };

const tick = (passed: boolean) => (passed ? '✅' : '❌');

function writeMark(mark: string): string {
  const symbol = mark === 'passed' || mark === 'FAILED' ? tick(mark === 'passed') : SYMBOLS[mark as Mark];
  return mark && `${symbol} ${mark === 'worse' || mark === 'FAILED' ? `**${mark}**` : mark}`;
}

const WRITERS: Record<ColumnKind, (text: string) => string> = {
  name: code,
  words: prose,
  number: String,
  mark: writeMark,
};

function gridBody({ header, kinds, rows, footnotes }: Grid): string {
  const tableRow = (cells: string[]) => `| ${cells.slice(0, MAX_COLUMNS).map(inCell).join(' | ')} |`;
  const isList = kinds.length === 1 && !header;
  const head = [header?.map(prose) ?? kinds.map(() => ''), kinds.map((kind) => (kind === 'number' ? '--:' : ':--'))];
  const writeRow = (row: string[]) => {
    const cells = row.map((cell, column) => WRITERS[kinds[column]](cell));
    return isList ? `- ${cells[0]}` : tableRow(cells);
  };
  const [body, more] = writeWithin(GRID_BYTES, rows, writeRow, 'lines');
  const small = present(footnotes, more, leftOut(MAX_COLUMNS, kinds.length, 'columns')).join(' ');
  return present(!isList && head.map(tableRow), body).join('\n') + (small && `\n\n<sub>${prose(small)}</sub>`);
}

const gridBlock = (grid: Grid) => `#### ${prose(grid.title)}\n\n${gridBody(grid)}`;

/** The summary is HTML. Only after a blank line is the rest read as Markdown. */
const folded = (summary: string, blocks: string[]) =>
  [`<details><summary>${summary}</summary>`, ...blocks, '</details>'].join('\n\n');

function opening({ verdict, summary }: Outline, title: string): string[] {
  const name = code(formatText(title));
  const reasons = verdict?.reasons.map((reason) => `- ${prose(reason)}`).join('\n');
  if (verdict?.passed === undefined)
    return present(`### ${name}`, verdict && prose(verdict.headline), reasons, prose(summary));
  return present(`### ${tick(verdict.passed)} ${verdict.headline}`, reasons, `${name}: ${prose(summary)}`);
}

function entryBlock(card: Scorecard, maxBytes: number): string {
  const { passed } = card.evaluation;
  const names = entryNames(card).map((name) => `<code>${escapeHtml(name)}</code>`);
  const summary = present(passed !== undefined && tick(passed), names.join(' / ')).join(' ');
  const outline = outlineScorecard(card, OPTIONS);
  return folded(summary, withBody([prose(outline.summary)], outline, maxBytes));
}

/** The first blocks and then the outline's tables. The answer and the slices that failed are open, and the rest is folded. */
function withBody(first: string[], outline: Outline, maxBytes: number): string[] {
  const { gates, main, rankings, tables, notes, slices, entries } = outline;
  const blocks = [...first];
  const bytesLeft = () => maxBytes - countBytes(blocks.join('\n\n'));
  const fold = (summary: string, grids: Grid[], write: (grid: Grid) => string) => {
    if (grids.length > 0) blocks.push(folded(summary, present(...writeWithin(bytesLeft(), grids, write, 'tables'))));
  };
  const open = [...main, ...rankings.filter(hasFailedSlice)];
  // The open tables leave at least one table's room for the gates and the notes.
  const room = Math.max(bytesLeft() / 2, bytesLeft() - GRID_BYTES);
  blocks.push(...present(...writeWithin(room, open, gridBlock, 'tables')));
  fold('Gates', gates, gridBody);
  fold(counted(notes[0]?.rows.length ?? 0, 'note'), notes, gridBody);
  fold('Slices', [...rankings.filter((grid) => !open.includes(grid)), ...slices], gridBlock);
  fold('More tables', tables, gridBlock);
  const share = Math.max(bytesLeft() / entries.length - 1000, GRID_BYTES);
  return present(blocks, ...writeWithin(bytesLeft(), entries, (entry) => entryBlock(entry, share), 'models in detail'));
}

/** A comment for a pull request: the verdict first, the details folded, and short enough to be accepted. */
export function layOutMarkdown(result: Result, title: string): string {
  const outline = buildOutline(result, OPTIONS);
  return escapeCiCommands(`${withBody(opening(outline, title), outline, MAX_BYTES).join('\n\n')}\n`);
}
