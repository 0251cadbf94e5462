import type { Comparison, Report } from '../results.js';
import type { Grid } from './grid.js';
import { outlineOf, type Verdict } from './outline.js';

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;

/** The terminal cells that the text fills. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  return [...text.replace(/\p{Mn}/gu, '').replace(WIDE, '..')].length;
}

function layOut({ title, header, rows, footnotes = [] }: Grid): string {
  const cells = header ? [header, ...rows] : rows;
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, widthOf(row[column])), 0));
  const aligned = (cell: string, column: number) => {
    const padding = ' '.repeat(widths[column] - widthOf(cell));
    return column === 0 ? cell + padding : padding + cell;
  };
  const lines = [...cells.map((row) => row.map(aligned).join('  ')), ...footnotes];
  return [title, ...lines.map((line) => `  ${line}`.trimEnd())].join('\n');
}

export function toTable(result: Report | Comparison, verdicts: readonly Verdict[] = []): string {
  const { summary, headline, details } = outlineOf(result, verdicts);
  return `${[summary, ...headline.map(layOut), ...details.map(layOut)].join('\n\n')}\n`;
}
