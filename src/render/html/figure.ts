import { type Markish, plot, type ScaleOptions } from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { card, escapeHtml } from './markup.js';

export const COLORS = [
  '#4269d0',
  '#e8743b',
  '#3ca951',
  '#a463f2',
  '#d1364e',
  '#19a7b5',
  '#c99700',
  '#ff8ab7',
  '#9c6b4e',
  '#6b7280',
];

export interface Figure {
  title: string;
  x: ScaleOptions;
  y: ScaleOptions;
  marks: Markish[];
  /** The name of each colour, in the order of COLORS. */
  legend: string[];
  footnotes?: string[];
}

function axis(scale: ScaleOptions): ScaleOptions {
  // Plot's own format for a log axis writes 0.001 as "1m".
  return { grid: true, ticks: 5, labelAnchor: 'center', labelArrow: 'none', tickFormat: '~g', ...scale };
}

/** A chart as static SVG. Users' text only enters the legend, so none of it passes through the DOM library. */
export function figureCard({ title, x, y, marks, legend, footnotes }: Figure): string {
  const { document } = parseHTML('<!doctype html><html></html>');
  const svg = plot({
    document,
    width: 360,
    height: 290,
    marginLeft: 72,
    marginBottom: 42,
    marginTop: 12,
    style: { fontSize: '12px' },
    ariaLabel: title,
    x: axis(x),
    y: axis(y),
    marks,
  });
  const keys = legend.map((name, index) => `<li><i style="background:${COLORS[index]}"></i>${escapeHtml(name)}</li>`);
  return card(title, `${svg.outerHTML}${keys.length > 1 ? `<ul>${keys.join('')}</ul>` : ''}`, footnotes);
}
