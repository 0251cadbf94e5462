import type { Mark } from '../estimates.js';
import { type ColumnKind, countBytes, type Grid, leftOut, writeWithin } from '../grids/grid.js';
import { forestColumn } from './forest.js';
import { badge, card, escapeHtml } from './markup.js';

const MAX_COLUMNS = 40;

function tableCell(tag: 'th' | 'td', kind: ColumnKind, content: string, shade?: number): string {
  const look = kind === 'number' ? '' : ` class="${kind}"`;
  const tint = shade ? ` style="background:rgba(47,95,208,${(shade * 0.45).toFixed(2)})"` : '';
  return `<${tag}${look}${tint}>${content}</${tag}>`;
}

const countDecimals = (text: string) => /^[+-]?[\d,]+\.(\d+)$/.exec(text)?.[1].length;

/** Rows differ in their digits. Blanks as wide as a digit line up the decimal points. */
function alignDecimals(rows: string[][], kinds: ColumnKind[]): string[][] {
  const most = kinds.map((_, column) => Math.max(...rows.map((texts) => countDecimals(texts[column]) ?? 0)));
  const blanks = (text: string, column: number) => most[column] - (countDecimals(text) ?? most[column]);
  return rows.map((texts) =>
    texts.map((text, column) => (kinds[column] === 'number' ? text + '\u2007'.repeat(blanks(text, column)) : text)),
  );
}

/** On a phone, a `stacked` table keeps each row's mark in sight by giving the row several lines. */
function tableClass(kinds: ColumnKind[], forest: Grid['forest']): string {
  if (forest) return forest.reference === undefined ? 'stacked own-scales' : 'stacked forest';
  return kinds[1] === 'mark' || (kinds.at(-1) === 'mark' && kinds[1] === 'number') ? 'stacked' : 'plain';
}

/** A grid as a card, with as many rows as fit in `maxBytes`. */
export function gridCard(
  { title, header, kinds, rows, shades, forest, footnotes = [] }: Grid,
  maxBytes: number,
): string {
  const plot = forest && forestColumn(forest);
  const tableRow = (cells: string[], drawing: string | undefined, look = '') => {
    // The plot stands before the mark that sums it up.
    const at = kinds.includes('mark') ? kinds.indexOf('mark') : kinds.length;
    const all = drawing === undefined ? cells : cells.toSpliced(at, 0, `<td class="plot">${drawing}</td>`);
    return `<tr${look}>${all.join('')}</tr>`;
  };
  const headings = header
    ?.slice(0, MAX_COLUMNS)
    .map((name, column) => tableCell('th', kinds[column], escapeHtml(name)));
  const head = headings ? `<thead>${tableRow(headings, plot?.heading)}</thead>` : '';
  const body = writeWithin(maxBytes - countBytes(head), alignDecimals(rows, kinds), (texts, index) => {
    const cells = texts.slice(0, MAX_COLUMNS).map((text, column) => {
      const content = kinds[column] === 'mark' && text ? badge(text as Mark) : escapeHtml(text);
      return tableCell(column === 0 ? 'th' : 'td', kinds[column], content, shades?.[index][column - 1]);
    });
    const hasFailed = texts.some((text, column) => kinds[column] === 'mark' && text === 'FAILED');
    return tableRow(cells, plot?.cells[index], hasFailed ? ' class="failing"' : texts[0] ? '' : ' class="more"');
  });
  const table = `<table class="${tableClass(kinds, forest)}">${head}<tbody>${body.join('')}</tbody></table>`;
  return card(title, `<div class="scroll">${table}</div>`, [
    ...footnotes,
    ...(forest?.legend ? [forest.legend] : []),
    ...leftOut(body.length, rows.length, 'lines'),
    ...leftOut(MAX_COLUMNS, kinds.length, 'columns'),
  ]);
}
