import { dot, line, ruleY } from '@observablehq/plot';
import type { CalibrationCurve, PrecisionRecallCurve, RocCurve } from '../../results.js';
import { COLORS, type Figure } from './figure.js';

/** Over all the lines of a chart. */
const MAX_POINTS = 3000;
const MAX_DOTS = 50;
/** Below this share of positives, precision hugs the floor of a linear axis. */
const RARE = 0.05;
const GUIDE = { stroke: '#9ca3af', strokeDasharray: '4 4', strokeWidth: 1 };

type Point = [x: number, y: number];

export interface Named<Curve> {
  name: string;
  curve: Curve;
}

/** The defined points, no more than a chart can show, with the first and the last among them. */
function pointsOf(xs: readonly number[], ys: readonly number[], lineCount: number): Point[] {
  const points = xs.map((x, index): Point => [x, ys[index]]).filter((point) => point.every(Number.isFinite));
  const stride = Math.ceil((points.length * lineCount) / MAX_POINTS);
  return points.filter((_, index) => index % stride === 0 || index === points.length - 1);
}

function diagonal(from: number, to: number) {
  return line([from, to], { x: (value) => value, y: (value) => value, ...GUIDE });
}

/** No figure where no curve has a point, as with one class. */
function figureOf(curves: Named<unknown>[], lines: Point[][], draw: () => Omit<Figure, 'legend'>): Figure[] {
  return lines.some((points) => points.length > 0) ? [{ ...draw(), legend: curves.map(({ name }) => name) }] : [];
}

export function rocFigure(curves: Named<RocCurve<number[]>>[]): Figure[] {
  const lines = curves.map(({ curve }) => pointsOf(curve.fpr, curve.tpr, curves.length));
  return figureOf(curves, lines, () => ({
    title: 'ROC curve',
    x: { label: 'false positive rate', domain: [0, 1] },
    y: { label: 'true positive rate', domain: [0, 1] },
    marks: [diagonal(0, 1), ...lines.map((points, index) => line(points, { stroke: COLORS[index] }))],
  }));
}

export function precisionRecallFigure(curves: Named<PrecisionRecallCurve<number[]>>[]): Figure[] {
  // Precision is 0 only while recall is, and such points enclose no area.
  const lines = curves.map(({ curve }) =>
    pointsOf(curve.recall, curve.precision, curves.length).filter(([recall]) => recall > 0),
  );
  return figureOf(curves, lines, () => {
    const baseRates = new Set(lines.flatMap((points) => points.at(-1)?.[1] ?? []));
    const isRare = Math.max(...baseRates) < RARE;
    const steps = (points: Point[], index: number) =>
      line(points.length > 0 ? [[0, points[0][1]], ...points] : [], { stroke: COLORS[index], curve: 'step-before' });
    return {
      title: 'Precision and recall',
      x: { label: 'recall', domain: [0, 1] },
      y: isRare ? { label: 'precision (log scale)', type: 'log', nice: true } : { label: 'precision', domain: [0, 1] },
      marks: [baseRates.size === 1 ? ruleY([...baseRates], GUIDE) : null, ...lines.map(steps)],
      footnotes: baseRates.size === 1 ? ['Dashed: the share of positives.'] : [],
    };
  });
}

export function calibrationFigure(curves: Named<CalibrationCurve<number[]>>[]): Figure[] {
  const lines = curves.map(({ curve }) => pointsOf(curve.predicted, curve.observed, curves.length));
  return figureOf(curves, lines, () => {
    const rates = lines.flat(2);
    const [least, most] = [Math.min(...rates), Math.max(...rates)];
    const isLog = least > 0 && most < 0.5 && most > 10 * least;
    const [from, to] = isLog ? [least / 1.3, most * 1.3] : [0, Math.min(1, most * 1.1) || 1];
    const axis = (label: string): Figure['x'] =>
      isLog ? { label: `${label} (log scale)`, type: 'log', domain: [from, to] } : { label, domain: [from, to] };
    return {
      title: 'Calibration',
      x: axis('mean prediction'),
      y: axis('observed rate'),
      marks: [
        diagonal(from, to),
        ...lines.map((points, index) => [
          line(points, { stroke: COLORS[index] }),
          points.length <= MAX_DOTS ? dot(points, { fill: COLORS[index] }) : null,
        ]),
      ],
      footnotes: ['Below the diagonal, the model predicts too much.'],
    };
  });
}
