import { checkClassCount, MAX_CONFUSION_CLASSES } from '../../columns/classes.js';
import { option, RanksumError } from '../../errors.js';
import { buildConfusion } from '../../metrics/class-table.js';
import { classWidth, decisionSpecs } from '../specs.js';
import type { ModelView } from '../view.js';
import { hasOnlyGrades, notesAbout, type Section } from './section.js';

/** A page shows no slice's matrix, so it only gets those that cost next to nothing. */
const FEW_CLASSES = 16;
/** A count in the report, and its text in the JSON. */
const COUNT_BYTES = 24;

function checkRoom({ reading }: ModelView, classes: number): void {
  checkClassCount(classes, true);
  const matrices = reading.slices.length * reading.models.length;
  if (matrices === 1 || matrices * classes ** 2 * COUNT_BYTES <= Math.max(reading.resources.limit, 2 ** 26)) return;
  const remedy = `raise ${option('memoryLimit')}, or use fewer slices`;
  throw new RanksumError(
    'LIMIT_EXCEEDED',
    `${matrices} confusion matrices of ${classes} classes are too many: ${remedy}`,
  );
}

export const confusion: Section = {
  readsClasses: true,

  needs(model, requests, isOptional) {
    const { settings, schema, index: modelIndex } = model;
    if (settings.task === 'regression' || schema.labelMatrix || hasOnlyGrades(model, requests)) return undefined;
    if (!(schema.scores[modelIndex] || schema.predicted[modelIndex])) return undefined;
    return isOptional && classWidth(model) > MAX_CONFUSION_CLASSES ? undefined : decisionSpecs(model, true);
  },

  fields(view, slice, isOptional) {
    const undecided = view.undecided(slice);
    if (undecided) return { notes: notesAbout('confusion', undecided) };
    const classes = view.decisions(slice).table.classes.length;
    if (isOptional && classes > (slice === 0 ? MAX_CONFUSION_CLASSES / 4 : FEW_CLASSES)) return {};
    if (!isOptional && slice === 0) checkRoom(view, classes);
    return { confusion: buildConfusion(view.decisions(slice).table, view.reading.tally.labels) };
  },
};
