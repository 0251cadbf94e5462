import type { Curves, Report } from '../../results.js';
import { classSizes } from '../confusion-grid.js';
import { formatText } from '../format.js';
import { largest, leftOut } from '../grid.js';
import { calibrationFigure, type Named, precisionRecallFigure, rocFigure } from './curve-figures.js';
import { distributionFigure } from './distribution-figure.js';
import { COLORS, type Figure } from './figure.js';

function classFigures({ curves, confusion }: Report): Figure[] {
  const all = curves?.byClass ?? [];
  const sizeOf = new Map(confusion && classSizes(confusion).map((size, index) => [confusion.classes[index], size]));
  const sizes = all.map((entry) => sizeOf.get(entry.class) ?? 0);
  const shown = largest(sizes, COLORS.length).map((index) => ({ ...all[index], name: formatText(all[index].class) }));
  return [
    ...rocFigure(shown.map(({ name, roc }) => ({ name, curve: roc }))),
    ...precisionRecallFigure(shown.map(({ name, precisionRecall }) => ({ name, curve: precisionRecall }))),
  ].map((figure) => ({
    ...figure,
    footnotes: ['Each class against the rest.', ...leftOut(shown.length, all.length, 'classes, the largest')],
  }));
}

function distributionFigures({ roc, residuals }: Curves): Figure[] {
  if (roc)
    return distributionFigure('Scores by class', 'score', roc.thresholds, { negative: roc.fpr, positive: roc.tpr });
  if (!residuals) return [];
  return distributionFigure('Residuals', 'prediction − target', residuals.residuals, { rows: residuals.share });
}

/** Models share a chart where each has one line in it, and get one each otherwise. */
export function figuresOf(models: Record<string, Report>): Figure[] {
  const entries = Object.entries(models);
  const named = <Curve>(pick: (curves: Curves) => Curve | undefined): Named<Curve>[] =>
    entries.flatMap(([name, { curves = {} }]) => {
      const curve = pick(curves);
      return curve ? [{ name, curve }] : [];
    });
  const ownFigures = ([name, report]: [string, Report]) =>
    [...classFigures(report), ...distributionFigures(report.curves ?? {})].map((figure) =>
      entries.length > 1 ? { ...figure, title: `${figure.title}, ${name}` } : figure,
    );
  return [
    ...rocFigure(named(({ roc }) => roc)),
    ...precisionRecallFigure(named(({ precisionRecall }) => precisionRecall)),
    ...calibrationFigure(named(({ calibration }) => calibration)),
    ...entries.flatMap(ownFigures),
  ];
}
