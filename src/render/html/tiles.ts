import { type Grid, leftOut } from '../grids/grid.js';
import { card, escapeHtml } from './markup.js';

const MAX_TILES = 60;

/** One model's metrics as a tile each: its name, its value in large type, and the grid's other columns below. */
export function tilesCard({ title, header = [], rows, footnotes = [] }: Grid): string {
  const tiles = rows.slice(0, MAX_TILES).map(([name, value, ...others]) => {
    const details = others.map(
      (text, index) => text && `<dd>${escapeHtml(header[index + 2])} <span>${text}</span></dd>`,
    );
    return `<div><dt>${escapeHtml(name)}</dt><dd><b>${value}</b></dd>${details.join('')}</div>`;
  });
  return card(title, `<dl>${tiles.join('')}</dl>`, [...footnotes, ...leftOut(tiles.length, rows.length, 'metrics')]);
}
