import { escapeCiCommands } from '../errors.js';
import { type Mark, SYMBOLS } from './estimates.js';
import { counted, formatBriefly, formatText } from './format.js';
import { type ColumnKind, countBytes, type Grid, type GridOptions, leftOut, writeWithin } from './grids/grid.js';
import { hasFailedSlice } from './grids/worst-slices.js';
import { escapeHtml } from './html/markup.js';
import { code, inCell, prose } from './markdown-text.js';
import { buildOutline, type Outline } from './outline.js';
import type { PlanEntry, Result } from './result-kinds.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_BYTES = 60_000;
const GRID_BYTES = 10_000;
const MAX_COLUMNS = 24;
const OPTIONS: GridOptions = { digits: formatBriefly, slices: 20, rows: 30, worstSlices: 5, looks: true };

function markCell(mark: string): string {
  if (mark === 'passed' || mark === 'FAILED') return mark === 'passed' ? '✅ passed' : '❌ **FAILED**';
  return mark && `${SYMBOLS[mark as Mark]} ${mark === 'worse' ? '**worse**' : mark}`;
}

const WRITERS: Record<ColumnKind, (text: string) => string> = {
  name: code,
  words: prose,
  number: String,
  mark: markCell,
};

function gridBody({ header, kinds, rows, footnotes = [] }: Grid): string {
  const tableRow = (cells: string[]) => `| ${cells.slice(0, MAX_COLUMNS).map(inCell).join(' | ')} |`;
  const isList = kinds.length === 1 && !header;
  const head = [
    tableRow(header?.map(prose) ?? kinds.map(() => '')),
    tableRow(kinds.map((kind) => (kind === 'number' ? '--:' : ':--'))),
  ];
  const body = writeWithin(GRID_BYTES, rows, (row) => {
    const cells = row.map((cell, column) => WRITERS[kinds[column]](cell));
    return isList ? `- ${cells[0]}` : tableRow(cells);
  });
  const small = [
    ...footnotes,
    ...leftOut(body.length, rows.length, 'lines'),
    ...leftOut(MAX_COLUMNS, kinds.length, 'columns'),
  ];
  const footer = small.length > 0 ? [`<sub>${prose(small.join(' '))}</sub>`] : [];
  return [[...(isList ? [] : head), ...body].join('\n'), ...footer].join('\n\n');
}

const gridBlock = (grid: Grid) => `#### ${prose(grid.title)}\n\n${gridBody(grid)}`;

/** The summary is HTML. Only after a blank line is the rest read as Markdown. */
const folded = (summary: string, blocks: string[]) =>
  [`<details><summary>${summary}</summary>`, ...blocks, '</details>'].join('\n\n');

function opening({ verdict, summary }: Outline, title: string): string[] {
  const name = code(formatText(title));
  const subtitle = prose(summary);
  const reasons = verdict?.reasons.map((reason) => `- ${prose(reason)}`).join('\n') ?? '';
  if (verdict?.passed === undefined)
    return [`### ${name}`, prose(verdict?.headline ?? ''), reasons, subtitle].filter(Boolean);
  return [`### ${verdict.passed ? '✅' : '❌'} ${verdict.headline}`, reasons, `${name}: ${subtitle}`].filter(Boolean);
}

/** As many blocks as fit, and a line that counts the rest. */
function blocksWithin<Item>(maxBytes: number, items: Item[], write: (item: Item) => string, what: string): string[] {
  const blocks = writeWithin(maxBytes, items, write);
  return [...blocks, ...leftOut(blocks.length, items.length, what)];
}

function entryBlock({ target, model, evaluation }: PlanEntry, maxBytes: number): string {
  const names = [target, model].map((name) => `<code>${escapeHtml(formatText(name))}</code>`).join(' / ');
  const summary = evaluation.passed === undefined ? names : `${evaluation.passed ? '✅' : '❌'} ${names}`;
  const outline = buildOutline(evaluation, OPTIONS);
  return folded(summary, withBody([prose(outline.summary)], outline, maxBytes));
}

/** The first blocks and then the outline's tables. The answer and the slices that failed are open, and the rest is folded. */
function withBody(first: string[], outline: Outline, maxBytes: number): string[] {
  const { gates, main, rankings, tables, notes, slices, entries } = outline;
  const blocks = [...first];
  const bytesLeft = () => maxBytes - countBytes(blocks.join('\n\n'));
  const fold = (summary: string, grids: Grid[], write: (grid: Grid) => string) => {
    if (grids.length > 0) blocks.push(folded(summary, blocksWithin(bytesLeft(), grids, write, 'tables')));
  };
  const open = [...main, ...rankings.filter(hasFailedSlice)];
  // The open tables leave at least one table's room for the gates and the notes.
  blocks.push(...blocksWithin(Math.max(bytesLeft() / 2, bytesLeft() - GRID_BYTES), open, gridBlock, 'tables'));
  fold('Gates', gates, gridBody);
  fold(counted(notes[0]?.rows.length ?? 0, 'note'), notes, gridBody);
  fold('Slices', [...rankings.filter((grid) => !open.includes(grid)), ...slices], gridBlock);
  fold('More tables', tables, gridBlock);
  const share = Math.max(bytesLeft() / entries.length - 1000, GRID_BYTES);
  return [...blocks, ...blocksWithin(bytesLeft(), entries, (entry) => entryBlock(entry, share), 'models in detail')];
}

/** A comment for a pull request: the verdict first, the details folded, and short enough to be accepted. */
export function layOutMarkdown(result: Result, title: string): string {
  const outline = buildOutline(result, OPTIONS);
  return escapeCiCommands(`${withBody(opening(outline, title), outline, MAX_BYTES).join('\n\n')}\n`);
}
