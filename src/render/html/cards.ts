// The page's cards: a grid as a table, or as tiles.
import { escapeHtml } from '../escape.js';
import { type Mark, SYMBOLS } from '../estimates.js';
import { countBytes, keepFirst, leftOut, writeWithin } from '../fit.js';
import { type Optional, present } from '../format.js';
import type { ColumnKind, Grid } from '../grids/grid.js';
import { forestColumn } from './forest.js';

const MAX_COLUMNS = 40;
const MAX_TILES = 60;

export function card(title: string, body: string, footnotes: Optional[] = []): string {
  const small = escapeHtml(present(footnotes).join(' '));
  return `<section><h2>${escapeHtml(title)}</h2>${body}${small && `<p>${small}</p>`}</section>\n`;
}

export function badge(mark: Mark): string {
  return `<span class="badge ${mark.toLowerCase().replace(' ', '-')}">${SYMBOLS[mark]} ${mark}</span>`;
}

function tableCell(tag: 'th' | 'td', kind: ColumnKind, content: string, shade?: number): string {
  const look = kind === 'number' ? '' : ` class="${kind}"`;
  const tint = shade ? ` style="background:rgba(47,95,208,${(shade * 0.45).toFixed(2)})"` : '';
  return `<${tag}${look}${tint}>${content}</${tag}>`;
}

const countDecimals = (text: string) => /^[+-]?[\d,]+\.(\d+)$/.exec(text)?.[1].length;

/** On a phone, a `stacked` table keeps each row's mark in sight by giving the row several lines. */
function tableClass({ kinds, forest }: Grid): string {
  if (forest) return forest.reference === undefined ? 'stacked own-scales' : 'stacked forest';
  return kinds[1] === 'mark' || (kinds.at(-1) === 'mark' && kinds[1] === 'number') ? 'stacked' : 'plain';
}

/** As many rows as fit in `maxBytes`. */
export function gridCard(grid: Grid, maxBytes: number): string {
  const { title, header, kinds, rows, shades, forest, footnotes } = grid;
  const plot = forest && forestColumn(forest);
  const tableRow = (cells: string[], drawing: string | undefined, look = '') => {
    // The plot stands before the mark that sums it up.
    const at = kinds.includes('mark') ? kinds.indexOf('mark') : kinds.length;
    if (drawing !== undefined) cells.splice(at, 0, `<td class="plot">${drawing}</td>`);
    return `<tr${look}>${cells.join('')}</tr>`;
  };
  const decimals = kinds.map((_, column) => Math.max(...rows.map((texts) => countDecimals(texts[column]) ?? 0)));
  const content = (text: string, column: number) => {
    if (kinds[column] !== 'number') return kinds[column] === 'mark' && text ? badge(text as Mark) : escapeHtml(text);
    // Rows differ in their digits. Blanks as wide as a digit line up the decimal points.
    return escapeHtml(text) + '\u2007'.repeat(decimals[column] - (countDecimals(text) ?? decimals[column]));
  };
  const writeRow = (texts: string[], index: number) => {
    const cell = (text: string, column: number) =>
      tableCell(column === 0 ? 'th' : 'td', kinds[column], content(text, column), shades?.[index][column - 1]);
    const hasFailed = texts.some((text, column) => kinds[column] === 'mark' && text === 'FAILED');
    const [look] = present(hasFailed && ' class="failing"', !texts[0] && ' class="more"');
    return tableRow(texts.slice(0, MAX_COLUMNS).map(cell), plot?.cells[index], look);
  };
  const headings = header?.slice(0, MAX_COLUMNS).map((name, at) => tableCell('th', kinds[at], escapeHtml(name)));
  const head = headings ? `<thead>${tableRow(headings, plot?.heading)}</thead>` : '';
  const [body, more] = writeWithin(maxBytes - countBytes(head), rows, writeRow, 'lines');
  const table = `<table class="${tableClass(grid)}">${head}<tbody>${body.join('')}</tbody></table>`;
  const small = [...footnotes, forest?.legend, more, leftOut(MAX_COLUMNS, kinds.length, 'columns')];
  return card(title, `<div class="scroll">${table}</div>`, small);
}

/** One model's metrics as a tile each: its name, its value in large type, and the grid's other columns below. */
export function tilesCard({ title, header = [], rows, footnotes }: Grid): string {
  const [shown, more] = keepFirst(MAX_TILES, rows, 'metrics');
  const tiles = shown.map(([name, value, ...others]) => {
    const details = others.map(
      (text, at) => text && `<dd>${escapeHtml(header[at + 2])} <span>${escapeHtml(text)}</span></dd>`,
    );
    return `<div><dt>${escapeHtml(name)}</dt><dd><b>${escapeHtml(value)}</b></dd>${details.join('')}</div>`;
  });
  return card(title, `<dl>${tiles.join('')}</dl>`, [...footnotes, more]);
}
