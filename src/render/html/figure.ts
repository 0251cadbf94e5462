import { escapeHtml } from '../escape.js';
import type { Optional } from '../format.js';
import type { Scorecard } from '../scorecard.js';
import { type ChartAxis, clamped, percent } from './axis.js';
import { card } from './cards.js';

export const COLORS = [
  '#2f5fd0',
  '#e8743b',
  '#2f9e55',
  '#a463f2',
  '#d1364e',
  '#19a7b5',
  '#c99700',
  '#ff8ab7',
  '#9c6b4e',
  '#6b7280',
];
const GREY = '#8a93a3';

/** Paths are drawn in a square of this size, which is stretched to fit the chart. Text is outside it, and keeps its size. */
const SIDE = 1000;

export type Point = [x: number, y: number];

export interface FigureShape {
  /** A guide is a dashed line, and an area is closed and filled. */
  kind: 'line' | 'guide' | 'area' | 'band' | 'dots' | 'crosses';
  points: readonly Point[];
  color?: string;
}

export interface Series {
  name: string;
  color: string;
}

export interface Figure {
  title: string;
  x: ChartAxis;
  y: ChartAxis;
  shapes: FigureShape[];
  legend: Series[];
  footnotes?: Optional[];
}

/** The model under test has the same colour in every chart, and its baseline is grey. */
export function colorModels({ models }: Scorecard) {
  return models.map((model, index) => ({ ...model, color: index < models.length - 1 ? GREY : COLORS[0] }));
}

function path({ kind, points, color }: FigureShape, { x, y }: Figure): string {
  const corners = points.map(
    ([across, up]) => `${Math.round(SIDE * clamped(x.place(across)))} ${Math.round(SIDE * clamped(1 - y.place(up)))}`,
  );
  const distinct = corners.filter((corner, index) => corner !== corners[index - 1]);
  const paint = color ? ` ${kind === 'line' ? 'stroke' : 'fill'}="${color}"` : '';
  return distinct.length > 0 ? `<path class="${kind}"${paint} d="M${distinct.join(' ')}"/>` : '';
}

function symbols({ kind, points, color }: FigureShape, { x, y }: Figure): string {
  const each = points.map(([across, up]) => {
    const [left, top] = [percent(x.place(across)), percent(1 - y.place(up))];
    return kind === 'dots'
      ? `<circle cx="${left}" cy="${top}" r="3"/>`
      : `<text x="${left}" y="${top}" dy=".35em">✕</text>`;
  });
  return `<g class="${kind}"${color ? ` fill="${color}"` : ''}>${each.join('')}</g>`;
}

function axes({ x, y }: Figure): string {
  const across = x.ticks.map(({ value, text }) => {
    const at = percent(x.place(value));
    return `<line x1="${at}" x2="${at}" y2="100%"/><text x="${at}" y="100%" dy="16">${text}</text>`;
  });
  const up = y.ticks.map(({ value, text }) => {
    const at = percent(1 - y.place(value));
    return `<line y1="${at}" y2="${at}" x2="100%"/><text x="-6" y="${at}" dy=".35em">${text}</text>`;
  });
  return `<g class="axis">${across.join('')}<g text-anchor="end">${up.join('')}</g>
<text x="50%" y="100%" dy="34">${escapeHtml(x.label)}</text>
<svg y="50%" overflow="visible"><text transform="rotate(-90)" y="-50">${escapeHtml(y.label)}</text></svg></g>`;
}

export function swatch({ name, color }: Series): string {
  return `<i style="background:${color}"></i>${escapeHtml(name)}`;
}

export function figureCard(figure: Figure): string {
  const { title, shapes, legend, footnotes } = figure;
  const isSymbol = ({ kind }: FigureShape) => kind === 'dots' || kind === 'crosses';
  const paths = shapes.filter((shape) => !isSymbol(shape)).map((shape) => path(shape, figure));
  const points = shapes.filter(isSymbol).map((shape) => symbols(shape, figure));
  const chart = `<svg class="chart" role="img" aria-label="${escapeHtml(title)}">${axes(figure)}
<svg viewBox="0 0 ${SIDE} ${SIDE}" preserveAspectRatio="none" overflow="visible">${paths.join('')}</svg>${points.join('')}</svg>`;
  const keys = legend.map((series) => `<li>${swatch(series)}</li>`);
  return card(title, `${chart}${keys.length > 1 ? `<ul class="legend">${keys.join('')}</ul>` : ''}`, footnotes);
}
