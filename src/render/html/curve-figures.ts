import type { CalibrationCurve, PrecisionRecallCurve, RocCurve } from '../../results.js';
import { thinned } from '../grids/grid.js';
import { linearAxis, logAxis } from './axis.js';
import type { Figure, FigureShape, Point, Series } from './figure.js';

/** Over all the lines of a chart. */
const MAX_POINTS = 2000;
const MAX_DOTS = 120;
/** Below this share of positives, precision hugs the floor of a linear axis. */
const RARE = 0.05;

export interface Named<Curve> extends Series {
  curve: Curve;
}

/** The defined points, no more than a chart can show. */
function definedPoints(xs: readonly number[], ys: readonly number[], lineCount: number): readonly Point[] {
  const points = xs.map((x, index): Point => [x, ys[index]]).filter((point) => point.every(Number.isFinite));
  return thinned(points, Math.floor(MAX_POINTS / lineCount));
}

const unitAxis = (label: string) => ({ label, ...linearAxis(0, 1) });
const guide = (...points: Point[]): FigureShape => ({ kind: 'guide', points });

/** No figure where no curve has a point, as with one class. */
function lineFigure(legend: Series[], lines: (readonly Point[])[], frame: () => Omit<Figure, 'legend'>): Figure[] {
  if (lines.every((points) => points.length === 0)) return [];
  const figure = frame();
  const shapes = lines.map((points, index): FigureShape => ({ kind: 'line', points, color: legend[index].color }));
  return [{ ...figure, shapes: [...figure.shapes, ...shapes], legend }];
}

export function rocFigure(curves: Named<RocCurve<number[]>>[]): Figure[] {
  const lines = curves.map(({ curve }) => definedPoints(curve.fpr, curve.tpr, curves.length));
  return lineFigure(curves, lines, () => ({
    title: 'ROC curve',
    x: unitAxis('false positive rate'),
    y: unitAxis('true positive rate'),
    shapes: [guide([0, 0], [1, 1])],
  }));
}

/** Each precision holds from the recall before it, as in average precision. */
function steps(points: readonly Point[]): Point[] {
  return points.flatMap(([recall, precision], index): Point[] => [
    [points[index - 1]?.[0] ?? 0, precision],
    [recall, precision],
  ]);
}

export function precisionRecallFigure(curves: Named<PrecisionRecallCurve<number[]>>[]): Figure[] {
  // Precision is 0 only while recall is, and such points enclose no area.
  const lines = curves.map(({ curve }) =>
    steps(definedPoints(curve.recall, curve.precision, curves.length).filter(([recall]) => recall > 0)),
  );
  return lineFigure(curves, lines, () => {
    const baseRates = lines.flatMap((points) => points.at(-1)?.[1] ?? []);
    const [baseRate] = baseRates;
    const isShared = baseRates.every((rate) => Math.abs(rate - baseRate) <= 1e-9 * baseRate);
    const least = Math.min(...lines.flat().map(([, precision]) => precision));
    const isRare = least > 0 && Math.max(...baseRates) < RARE;
    return {
      title: 'Precision and recall',
      x: unitAxis('recall'),
      y: isRare ? { label: 'precision (log scale)', ...logAxis(least / 1.5, 1) } : unitAxis('precision'),
      shapes: isShared ? [guide([0, baseRate], [1, baseRate])] : [],
      footnotes: isShared ? ['Dashed: the share of positives.'] : [],
    };
  });
}

export function calibrationFigure(curves: Named<CalibrationCurve<number[]>>[]): Figure[] {
  const lines = curves.map(({ curve }) => definedPoints(curve.predicted, curve.observed, curves.length));
  return lineFigure(curves, lines, () => {
    const rates = lines.flat(2);
    const [least, most] = [Math.min(...rates), Math.max(...rates)];
    const isLog = least > 0 && most < 0.5 && most > 10 * least;
    const [from, to] = isLog ? [least / 1.3, most * 1.3] : [0, Math.min(1, most * 1.1) || 1];
    const axis = (label: string) =>
      isLog ? { label: `${label} (log scale)`, ...logAxis(from, to) } : { label, ...linearAxis(from, to) };
    const dots = lines.map((points, index): FigureShape => ({ kind: 'dots', points, color: curves[index].color }));
    return {
      title: 'Calibration',
      x: axis('mean prediction'),
      y: axis('observed rate'),
      shapes: [guide([from, from], [to, to]), ...(lines.flat().length <= MAX_DOTS ? dots : [])],
      footnotes: ['Below the diagonal, the model predicts too much.'],
    };
  });
}

export function gainsFigure(curves: Named<{ share: number; gain: number }[]>[]): Figure[] {
  const lines = curves.map(({ curve }) =>
    definedPoints([0, ...curve.map(({ share }) => share)], [0, ...curve.map(({ gain }) => gain)], curves.length),
  );
  return lineFigure(curves, lines, () => ({
    title: 'Cumulative gains',
    x: unitAxis('share taken from the top'),
    y: unitAxis('share of the positives'),
    shapes: [guide([0, 0], [1, 1])],
  }));
}
