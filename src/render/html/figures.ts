import type { Curves, Report } from '../../results.js';
import { formatText } from '../format.js';
import { classSizes } from '../grids/confusion.js';
import { largest, leftOut } from '../grids/grid.js';
import { listModels, type ShownModel, titleFor } from '../models.js';
import type { ModelResult } from '../result-kinds.js';
import { calibrationFigure, gainsFigure, type Named, precisionRecallFigure, rocFigure } from './curve-figures.js';
import { distributionFigure } from './distribution-figure.js';
import { BASELINE_COLOR, COLORS, type Figure, type Series } from './figure.js';

/** The model under test has the same colour in every chart, and its baseline is grey. */
export function coloredModels(evaluation: ModelResult): (ShownModel & Series)[] {
  return listModels(evaluation).map((model, index, all) => ({
    ...model,
    color: index < all.length - 1 ? BASELINE_COLOR : COLORS[0],
  }));
}

function namedCurves<Source extends Series, Curve>(sources: Source[], pick: (source: Source) => Curve | undefined) {
  return sources.flatMap((source): Named<Curve>[] => {
    const curve = pick(source);
    return curve ? [{ name: source.name, color: source.color, curve }] : [];
  });
}

function curveFigures(sources: (Series & { curves?: Curves })[]): Figure[] {
  return [
    ...rocFigure(namedCurves(sources, ({ curves }) => curves?.roc)),
    ...precisionRecallFigure(namedCurves(sources, ({ curves }) => curves?.precisionRecall)),
    ...calibrationFigure(namedCurves(sources, ({ curves }) => curves?.calibration)),
  ];
}

function classFigures({ curves, confusion, classes = [] }: Report): Figure[] {
  const all = curves?.byClass ?? [];
  const supports = new Map(classes.map((row) => [row.class, row.support]));
  if (confusion)
    for (const [index, size] of classSizes(confusion).entries()) supports.set(confusion.classes[index], size);
  const sizes = all.map((entry) => supports.get(entry.class) ?? 0);
  const shown = largest(sizes, COLORS.length).map((index, rank) => ({
    name: formatText(all[index].class),
    color: COLORS[rank],
    curves: all[index],
  }));
  const footnotes = ['Each class against the rest.', ...leftOut(shown.length, all.length, 'classes, the largest')];
  return curveFigures(shown).map((figure) => ({ ...figure, footnotes }));
}

function distributionFigures({ roc, residuals }: Curves = {}): Figure[] {
  if (roc) {
    return distributionFigure('Scores by class', 'score', roc.thresholds, { negative: roc.fpr, positive: roc.tpr });
  }
  if (!residuals) return [];
  return distributionFigure('Residuals', 'prediction − target', residuals.residuals, { rows: residuals.share });
}

/** Models share a chart where each has one line in it, and get one each otherwise. */
export function modelFigures(evaluation: ModelResult): Figure[] {
  const models = coloredModels(evaluation);
  const ownFigures = (model: ShownModel) =>
    [...classFigures(model.report), ...distributionFigures(model.report.curves)].map((figure) => ({
      ...figure,
      title: titleFor(figure.title, model, models),
    }));
  return [
    ...curveFigures(models.map((model) => ({ ...model, curves: model.report.curves }))),
    ...gainsFigure(namedCurves(models, ({ report }) => report.gains)),
    ...models.flatMap(ownFigures),
  ];
}
