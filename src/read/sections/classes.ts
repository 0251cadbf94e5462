// The sections that are read from a table of classes: the confusion matrix, and a row for each class.

import { checkClassCount, MAX_CONFUSION_CLASSES } from '../../columns/classes.js';
import { writeLabel } from '../../columns/labels.js';
import { option, RanksumError } from '../../errors.js';
import { buildClassReport, buildConfusion } from '../../metrics/class-table.js';
import { hasTwoClasses } from '../../options/settings.js';
import type { ClassReportRow } from '../../results.js';
import type { Query, Swept } from '../../sweep/sweep.js';
import { getFinding } from '../../sweep/sweep.js';
import { checkThreshold, openTables } from '../families/decisions.js';
import type { ModelFacts } from '../specs.js';
import { classWidth, decisionSpecs, orderSpec } from '../specs.js';
import type { ModelView, Section } from '../view.js';
import { explainTable, hasOnlyGrades } from './shared.js';

/** A page shows no slice's matrix, so it only gets those that cost next to nothing. */
const FEW_CLASSES = 16;
/** A count in the report, and its text in the JSON. */
const COUNT_BYTES = 24;

const hasScores = ({ schema, index }: ModelFacts): boolean => schema.scores[index];
const hasDecisions = (model: ModelFacts): boolean => hasScores(model) || model.schema.predicted[model.index];

function checkRoom({ slices, model, resources }: ModelView, classes: number): void {
  checkClassCount(classes, true);
  const matrices = slices.length * model.schema.scores.length;
  if (matrices === 1 || matrices * classes ** 2 * COUNT_BYTES <= Math.max(resources.limit, 2 ** 26)) return;
  const reason = `${matrices} confusion matrices of ${classes} classes are too many`;
  throw new RanksumError('LIMIT_EXCEEDED', `${reason}: raise ${option('memoryLimit')}, or use fewer slices`);
}

export const confusion: Section = {
  needs(model, requests, isOptional) {
    const isOfClasses =
      model.settings.task !== 'regression' && !model.schema.labelMatrix && !hasOnlyGrades(model, requests);
    const isTooWide = isOptional && classWidth(model) > MAX_CONFUSION_CLASSES;
    return isOfClasses && hasDecisions(model) && !isTooWide ? decisionSpecs(model, true) : undefined;
  },

  open(view, isOptional) {
    const [tables, lacksThreshold] = [openTables(view), checkThreshold(view)];
    return (slice) => {
      const [table, lack] = [tables(slice), lacksThreshold(slice)];
      if (lack) return explainTable('confusion', lack);
      if (isOptional && table.classes.length > (slice === 0 ? MAX_CONFUSION_CLASSES / 4 : FEW_CLASSES)) return {};
      if (!isOptional && slice === 0) checkRoom(view, table.classes.length);
      return { confusion: buildConfusion(table, view.labels) };
    };
  },
};

const OF_POSITIVES: Query<'precisionSum'> = { reader: 'precisionSum' };
const OF_NEGATIVES: Query<'negativePrecisionSum'> = { reader: 'negativePrecisionSum' };

/** A sketch gives bounds, which the table has no place for. */
const mayBeRanked = (model: ModelFacts): boolean => hasScores(model) && model.settings.mode === 'exact';

/** How well the scores put a class first. The negative one of two classes is ranked from the lowest score up. */
function rankClass(swept: Swept, isNegative: boolean): Pick<ClassReportRow, 'rocAuc' | 'averagePrecision'> {
  const [query, own] = isNegative ? [OF_NEGATIVES, swept.negative] : [OF_POSITIVES, swept.positive];
  const rocAuc = swept.negative > 0 && swept.positive > 0 ? swept.auc : Number.NaN;
  return { rocAuc, averagePrecision: own > 0 ? Math.min(1, getFinding(swept, query) / own) : Number.NaN };
}

export const classes: Section = {
  needs(model, _requests, isOptional) {
    const { settings, schema, meaning } = model;
    if (settings.task === 'regression') return 'is for classes, not the regression task';
    if (isOptional && hasTwoClasses(settings)) return undefined;
    if (schema.labelMatrix && meaning === 'soft') return 'needs labels of 0 or 1, not soft ones';
    if (!hasDecisions(model)) return 'needs scores or predicted labels';
    if (hasScores(model) && !hasTwoClasses(settings) && !settings.classes)
      return `needs ${option('classes')} to read the scores`;
    return decisionSpecs(model, false);
  },

  wishes: (model) => (mayBeRanked(model) ? [orderSpec(model)] : []),

  queries({ model, find }, ofSlices, isOptional) {
    if (!mayBeRanked(model) || !find(orderSpec(model)) || (isOptional && ofSlices)) return [];
    return hasTwoClasses(model.settings) ? [OF_POSITIVES, OF_NEGATIVES] : [OF_POSITIVES];
  },

  open(view, isOptional) {
    const [tables, lacksThreshold, { settings }] = [openTables(view), checkThreshold(view), view.model];
    const [isRanked, isBinary] = [classes.queries?.(view, false, isOptional).length !== 0, hasTwoClasses(settings)];
    return (slice) => {
      // A page shows no slice's classes.
      if (isOptional && slice > 0) return {};
      const lack = lacksThreshold(slice);
      if (lack) return explainTable('class', lack);
      const rows = buildClassReport(tables(slice), settings).map((row, own) => ({
        ...row,
        class: writeLabel(row.class, view.labels),
        ...(isRanked &&
          rankClass(view.sweeps[slice][isBinary ? 0 : own], isBinary && row.class !== (settings.positive ?? '1'))),
      }));
      return { classes: rows };
    };
  },
};
