import { rectY, ruleY } from '@observablehq/plot';
import { COLORS, type Figure } from './figure.js';
import { histogramOf } from './histogram.js';

/** `values` descend. `atLeast` holds each series' share at or above them: NaN where the series has no rows. */
export function distributionFigure(
  title: string,
  quantity: string,
  values: readonly number[],
  atLeast: Record<string, readonly number[]>,
): Figure[] {
  const series = Object.entries(atLeast).filter(([, shares]) => shares.length > 0 && shares.every(Number.isFinite));
  if (series.length === 0) return [];
  const { isLog, edges, shares } = histogramOf(
    values,
    series.map(([, shares]) => shares),
  );
  const bars = (heights: number[], index: number) =>
    rectY(heights, { x1: edges.slice(0, -1), x2: edges.slice(1), y: heights, fill: COLORS[index], fillOpacity: 0.6 });
  return [
    {
      title,
      x: isLog ? { label: `${quantity} (log scale)`, type: 'log' } : { label: quantity },
      y: { label: series.length > 1 ? 'share of the class' : 'share of the rows', tickFormat: '~%' },
      marks: [...shares.map(bars), ruleY([0])],
      legend: series.map(([name]) => name),
      footnotes: ['Approximate. The end bars also hold what lies beyond them.'],
    },
  ];
}
