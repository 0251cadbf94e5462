import { type Grid, leftOut } from '../grid.js';

const MAX_COLUMNS = 40;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function card(title: string, body: string, footnotes: readonly string[] = []): string {
  const small = footnotes.map((footnote) => `<p>${escapeHtml(footnote)}</p>`).join('');
  return `<section><h2>${escapeHtml(title)}</h2>${body}${small}</section>\n`;
}

function cellStyle(text: string, shade: number | undefined): string {
  if (shade !== undefined) return ` style="background:rgba(66,105,208,${(shade * 0.45).toFixed(2)})"`;
  return text === 'passed' || text === 'FAILED' || text === 'undefined' ? ` class="${text.toLowerCase()}"` : '';
}

function tableRow(cells: string[], shades?: number[]): string {
  const [name, ...values] = cells.slice(0, MAX_COLUMNS);
  const data = values.map((text, column) => `<td${cellStyle(text, shades?.[column])}>${escapeHtml(text)}</td>`);
  return `<tr><th>${escapeHtml(name)}</th>${data.join('')}</tr>`;
}

/** A grid as a card, with as many rows as fit in `maxBytes`. */
export function gridCard({ title, header, rows, shades, footnotes = [] }: Grid, maxBytes: number): string {
  const head = header ? `<thead>${tableRow(header)}</thead>` : '';
  const body: string[] = [];
  let bytes = Buffer.byteLength(head);
  for (const [index, cells] of rows.entries()) {
    const row = tableRow(cells, shades?.[index]);
    bytes += Buffer.byteLength(row);
    if (bytes > maxBytes) break;
    body.push(row);
  }
  return card(title, `<div class="scroll"><table>${head}<tbody>${body.join('')}</tbody></table></div>`, [
    ...footnotes,
    ...leftOut(body.length, rows.length, 'lines'),
    ...leftOut(MAX_COLUMNS, rows[0].length, 'columns'),
  ]);
}
