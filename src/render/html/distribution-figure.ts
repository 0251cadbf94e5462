import { formatShare } from '../format.js';
import { linearAxis, logAxis } from './axis.js';
import { COLORS, type Figure, type FigureShape, type Point } from './figure.js';
import { buildHistogram } from './histogram.js';

/** `values` descend. `atLeast` holds each series' share at or above them: NaN where the series has no rows. */
export function distributionFigure(
  title: string,
  quantity: string,
  values: readonly number[],
  atLeast: Record<string, readonly number[]>,
): Figure[] {
  const series = Object.entries(atLeast).filter(([, shares]) => shares.length > 0 && shares.every(Number.isFinite));
  if (series.length === 0) return [];
  const { isLog, edges, shares } = buildHistogram(
    values,
    series.map(([, shares]) => shares),
  );
  const [low, high] = [edges[0], edges[edges.length - 1]];
  const bars = (heights: number[], index: number): FigureShape => ({
    kind: 'area',
    color: COLORS[index],
    points: edges.flatMap((edge, bin): Point[] => [
      [edge, heights[bin - 1] ?? 0],
      [edge, heights[bin] ?? 0],
    ]),
  });
  return [
    {
      title,
      x: isLog
        ? { label: `${quantity} (log scale)`, ...logAxis(low, high) }
        : { label: quantity, ...linearAxis(low, high) },
      y: {
        label: series.length > 1 ? 'share of the class' : 'share of the rows',
        ...linearAxis(0, 1.05 * Math.max(...shares.flat()), 5, formatShare),
      },
      shapes: shares.map(bars),
      legend: series.map(([name], index) => ({ name, color: COLORS[index] })),
      footnotes: ['Approximate. The end bars also hold what lies beyond them.'],
    },
  ];
}
