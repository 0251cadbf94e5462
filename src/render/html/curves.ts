// The charts of a report's curves.
import type { Curves, GainsRow, Report } from '../../results.js';
import { keepLargest, keepSpaced } from '../fit.js';
import { formatText } from '../format.js';
import { classSizes } from '../grids/included.js';
import { type Scorecard, titleFor } from '../scorecard.js';
import { linearAxis, logAxis } from './axis.js';
import { COLORS, colorModels, type Figure, type FigureShape, type Point, type Series } from './figure.js';
import { distributionFigures } from './histogram.js';

/** Over all the lines of a chart. */
const MAX_POINTS = 2000;
const MAX_DOTS = 120;
/** Below this share of positives, precision hugs the floor of a linear axis. */
const RARE = 0.05;

/** A model or a class, which has a line in each chart. */
type Source = Series & Curves & { gains?: GainsRow[] };

interface Chart {
  /** The source's values along each axis, if it has this curve. */
  read(source: Source): [number[], number[]] | undefined;
  /** From its points to the corners of its line, where those differ. */
  trace?(points: Point[]): Point[];
  /** All of the figure but its lines. */
  frame(lines: FigureShape[]): Omit<Figure, 'legend'>;
}

const guide = (...points: Point[]): FigureShape => ({ kind: 'guide', points });

function unitSquare(title: string, across: string, up: string): Chart['frame'] {
  return () => ({ title, x: linearAxis([0, 1], across), y: linearAxis([0, 1], up), shapes: [guide([0, 0], [1, 1])] });
}

const ROC: Chart = {
  read: ({ roc }) => roc && [roc.fpr, roc.tpr],
  frame: unitSquare('ROC curve', 'false positive rate', 'true positive rate'),
};

const PRECISION_RECALL: Chart = {
  read: ({ precisionRecall: curve }) => curve && [curve.recall, curve.precision],
  trace(points) {
    // Precision is 0 only while recall is, and such points enclose no area.
    const found = points.filter(([recall]) => recall > 0);
    // Each precision holds from the recall before it, as in average precision.
    return found.flatMap((point, index): Point[] => [[found[index - 1]?.[0] ?? 0, point[1]], point]);
  },
  frame(lines) {
    const baseRates = lines.flatMap(({ points }) => points.at(-1)?.[1] ?? []);
    const [baseRate] = baseRates;
    const isShared = baseRates.every((rate) => Math.abs(rate - baseRate) <= 1e-9 * baseRate);
    const least = Math.min(...lines.flatMap(({ points }) => points.map(([, precision]) => precision)));
    const isRare = least > 0 && Math.max(...baseRates) < RARE;
    return {
      title: 'Precision and recall',
      x: linearAxis([0, 1], 'recall'),
      y: isRare ? logAxis([least / 1.5, 1], 'precision') : linearAxis([0, 1], 'precision'),
      shapes: isShared ? [guide([0, baseRate], [1, baseRate])] : [],
      footnotes: [isShared && 'Dashed: the share of positives.'],
    };
  },
};

const CALIBRATION: Chart = {
  read: ({ calibration: curve }) => curve && [curve.predicted, curve.observed],
  frame(lines) {
    const rates = lines.flatMap(({ points }) => points.flat());
    const [least, most] = [Math.min(...rates), Math.max(...rates)];
    const isLog = least > 0 && most < 0.5 && most > 10 * least;
    const [from, to] = isLog ? [least / 1.3, most * 1.3] : [0, Math.min(1, most * 1.1) || 1];
    const axis = isLog ? logAxis : linearAxis;
    const dots = rates.length / 2 <= MAX_DOTS ? lines.map((line): FigureShape => ({ ...line, kind: 'dots' })) : [];
    return {
      title: 'Calibration',
      x: axis([from, to], 'mean prediction'),
      y: axis([from, to], 'observed rate'),
      shapes: [guide([from, from], [to, to]), ...dots],
      footnotes: ['Below the diagonal, the model predicts too much.'],
    };
  },
};

const GAINS: Chart = {
  read: ({ gains }) =>
    gains && [
      [0, ...gains.map(({ share }) => share)],
      [0, ...gains.map(({ gain }) => gain)],
    ],
  frame: unitSquare('Cumulative gains', 'share taken from the top', 'share of the positives'),
};

/** A chart is left out where no curve has a point, as with one class. */
function drawCharts(sources: Source[]): Figure[] {
  return [ROC, PRECISION_RECALL, CALIBRATION, GAINS].flatMap(({ read, trace, frame }) => {
    const legend = sources.filter(read);
    const lines = legend.map((source): FigureShape => {
      const [xs, ys] = read(source) ?? [[], []];
      const defined = xs.map((x, index): Point => [x, ys[index]]).filter((point) => point.every(Number.isFinite));
      const [points] = keepSpaced(Math.floor(MAX_POINTS / legend.length), defined);
      return { kind: 'line', points: trace?.(points) ?? points, color: source.color };
    });
    if (lines.every(({ points }) => points.length === 0)) return [];
    const figure = frame(lines);
    return { ...figure, shapes: [...figure.shapes, ...lines], legend };
  });
}

function classFigures({ curves, confusion, classes = [] }: Report): Figure[] {
  const supports = new Map(classes.map((row) => [row.class, row.support]));
  if (confusion) for (const [at, size] of classSizes(confusion).entries()) supports.set(confusion.classes[at], size);
  const support = (own: { class: string }) => supports.get(own.class) ?? 0;
  const [shown, more] = keepLargest(COLORS.length, curves?.byClass ?? [], support, 'classes');
  const sources = shown.map((own, rank) => ({ ...own, name: formatText(own.class), color: COLORS[rank] }));
  return drawCharts(sources).map((figure) => ({ ...figure, footnotes: ['Each class against the rest.', more] }));
}

/** Models share a chart where each has one line in it, and get one each otherwise. */
export function curveFigures(card: Scorecard): Figure[] {
  const shared = colorModels(card).map(({ report, ...series }) => ({
    ...series,
    ...report.curves,
    gains: report.gains,
  }));
  const own = card.models.flatMap(({ name, report }) =>
    [...classFigures(report), ...distributionFigures(report.curves)].map((figure) => titleFor(card, name, figure)),
  );
  return [...drawCharts(shared), ...own];
}
