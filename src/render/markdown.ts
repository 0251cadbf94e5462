import { escapeCiCommands } from '../errors.js';
import type { Mark } from './estimates.js';
import { counted, formatBriefly, formatText } from './format.js';
import { type ColumnKind, type Grid, type GridOptions, leftOut } from './grids/grid.js';
import { failedFirst, planGrid, planSummary } from './grids/plan.js';
import { hasFailedSlice } from './grids/worst-slices.js';
import { escapeHtml } from './html/markup.js';
import { code, inCell, prose } from './markdown-text.js';
import { SYMBOLS } from './marks.js';
import { buildOutline, summarize } from './outline.js';
import { type Evaluation, isPlan, type Result } from './result-kinds.js';
import { describeVerdict } from './verdict.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;
const GRID_LENGTH = 10_000;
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
  const lines = isList
    ? []
    : [
        tableRow(header?.map(prose) ?? kinds.map(() => '')),
        tableRow(kinds.map((kind) => (kind === 'number' ? '--:' : ':--'))),
      ];
  let [shown, length] = [0, 0];
  for (const row of rows) {
    const cells = row.map((cell, column) => WRITERS[kinds[column]](cell));
    const line = isList ? `- ${cells[0]}` : tableRow(cells);
    length += line.length;
    if (length > GRID_LENGTH) break;
    shown++;
    lines.push(line);
  }
  const small = [
    ...footnotes,
    ...leftOut(shown, rows.length, 'lines'),
    ...leftOut(MAX_COLUMNS, kinds.length, 'columns'),
  ];
  const footer = small.length > 0 ? [`<sub>${prose(small.join(' '))}</sub>`] : [];
  return [lines.join('\n'), ...footer].join('\n\n');
}

const gridBlock = (grid: Grid) => `#### ${prose(grid.title)}\n\n${gridBody(grid)}`;

/** The summary is HTML. Only after a blank line is the rest read as Markdown. */
const folded = (summary: string, blocks: string[]) =>
  [`<details><summary>${summary}</summary>`, ...blocks, '</details>'].join('\n\n');

function opening(result: Result, title: string, summary: string): string[] {
  const verdict = describeVerdict(result);
  const name = code(formatText(title));
  const subtitle = prose(summary);
  if (verdict?.passed === undefined) return [`### ${name}`, ...(verdict ? [prose(verdict.headline)] : []), subtitle];
  const reasons = verdict.reasons.map((reason) => `- ${prose(reason)}`).join('\n');
  return [`### ${verdict.passed ? '✅' : '❌'} ${verdict.headline}`, reasons, `${name}: ${subtitle}`].filter(Boolean);
}

/** As many blocks as fit in `length`, and a line that counts the rest. */
function fitted<Item>(items: Item[], writeBlock: (item: Item) => string, length: number, what: string): string[] {
  const blocks: string[] = [];
  let left = length;
  for (const item of items) {
    const block = writeBlock(item);
    left -= block.length + 2;
    if (left < 0) break;
    blocks.push(block);
  }
  return [...blocks, ...leftOut(blocks.length, items.length, what)];
}

const lengthOf = (blocks: string[]) => blocks.join('\n\n').length;

/** What decides is open, and the rest is folded. */
function evaluationBlocks(evaluation: Evaluation, length: number): string[] {
  const { gates, metrics, worstSlices, test, tables, notes, slices } = buildOutline(evaluation, OPTIONS);
  const failing = worstSlices.filter(hasFailedSlice);
  const others = worstSlices.filter((grid) => !failing.includes(grid));
  const open = fitted([...metrics, ...failing], gridBlock, length / 2, 'tables');
  const folds = Object.entries({
    Gates: gates,
    [counted(notes[0]?.rows.length ?? 0, 'note')]: notes,
    Slices: [...others, ...slices],
    'More tables': [...test, ...tables],
  }).filter(([, grids]) => grids.length > 0);
  const blocks = [...open];
  for (const [summary, grids] of folds) {
    const writeBlock = [...gates, ...notes].includes(grids[0]) ? gridBody : gridBlock;
    blocks.push(folded(summary, fitted(grids, writeBlock, length - lengthOf(blocks), 'tables')));
  }
  return blocks;
}

/** A comment for a pull request: the verdict first, the details folded, and short enough to be accepted. */
export function toMarkdown(result: Result, title: string): string {
  const blocks = opening(result, title, isPlan(result) ? planSummary(result) : summarize(result));
  if (isPlan(result)) {
    blocks.push(gridBlock(planGrid(result, OPTIONS)));
    const entries = failedFirst(result);
    const left = MAX_LENGTH - lengthOf(blocks);
    const share = Math.max(left / entries.length - 1000, GRID_LENGTH);
    const entryBlock = ({ target, model, evaluation }: (typeof entries)[number]) => {
      const names = [target, model].map((name) => `<code>${escapeHtml(formatText(name))}</code>`).join(' / ');
      const summary = evaluation.passed === undefined ? names : `${evaluation.passed ? '✅' : '❌'} ${names}`;
      return folded(summary, [prose(summarize(evaluation)), ...evaluationBlocks(evaluation, share)]);
    };
    blocks.push(...fitted(entries, entryBlock, left, 'models in detail'));
  } else {
    blocks.push(...evaluationBlocks(result, MAX_LENGTH - lengthOf(blocks)));
  }
  return escapeCiCommands(`${blocks.join('\n\n')}\n`);
}
