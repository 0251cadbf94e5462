import { writeLabel } from '../../columns/labels.js';
import { option } from '../../errors.js';
import { buildClassReport } from '../../metrics/decisions.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { parseRequest } from '../../metrics/names.js';
import { hasTwoClasses } from '../../options/settings.js';
import type { ClassReportRow } from '../../results.js';
import type { Query, Swept } from '../../sweep/sweep.js';
import { decisionSpecs, type ModelFacts, orderSpec } from '../specs.js';
import type { ModelView, TargetReading } from '../view.js';
import { notesAbout, type Section } from './section.js';

const OF_POSITIVES: Query<'precisionSum'> = { reader: 'precisionSum', parameter: 1 };
const OF_NEGATIVES: Query<'negativePrecisionSum'> = { reader: 'negativePrecisionSum', parameter: 0 };

/** A sketch gives bounds, which the table has no place for. */
function mayBeRanked({ schema, index: modelIndex, settings }: ModelFacts): boolean {
  return schema.scores[modelIndex] && settings.mode === 'exact';
}

function isRanked(model: ModelFacts, reading: TargetReading): boolean {
  return mayBeRanked(model) && reading.find(orderSpec(model)) !== undefined;
}

type OrderValues = Pick<ClassReportRow, 'rocAuc' | 'averagePrecision'>;

/** How well the scores put each class first. The negative one of two classes is ranked from the lowest score up. */
function rankingsOf(view: ModelView, slice: number): (name: string, index: number) => OrderValues {
  const { settings } = view.model;
  const sweeps = view.swept(slice);
  const whole = { ...settings, maxFpr: undefined, multiClass: undefined };
  const [auc, precision] = ['rocAuc', 'averagePrecision'].map(
    (name) => parseRequest(name, whole) as Request<OrderMetric>,
  );
  const rankingOf = (swept: Swept): OrderValues => ({
    rocAuc: auc.metric.finish(swept, auc).value,
    averagePrecision: precision.metric.finish(swept, precision).value,
  });
  if (!hasTwoClasses(settings)) return (_name, index) => rankingOf(sweeps[index]);
  const [swept] = sweeps;
  const averagePrecision = Math.min(1, swept.find(OF_NEGATIVES) / swept.totals.negative);
  return (name) => (name === (settings.positive ?? '1') ? rankingOf(swept) : { ...rankingOf(swept), averagePrecision });
}

export const classes: Section = {
  readsClasses: true,

  needs(model, _requests, isOptional) {
    const { settings, schema, index: modelIndex, meaning } = model;
    if (settings.task === 'regression') return 'is for classes, not the regression task';
    if (isOptional && hasTwoClasses(settings)) return undefined;
    if (schema.labelMatrix && meaning === 'soft') return 'needs labels of 0 or 1, not soft ones';
    if (!schema.scores[modelIndex] && !schema.predicted[modelIndex]) return 'needs scores or predicted labels';
    if (schema.scores[modelIndex] && !hasTwoClasses(settings) && !settings.classes)
      return `needs ${option('classes')} to read the scores`;
    return decisionSpecs(model, false);
  },

  wishes: (model) => (mayBeRanked(model) ? [orderSpec(model)] : []),

  queries(model, { reading, slice }, isOptional) {
    if (!isRanked(model, reading) || (isOptional && slice > 0)) return [];
    return hasTwoClasses(model.settings) ? [OF_POSITIVES, OF_NEGATIVES] : [OF_POSITIVES];
  },

  fields(view, slice, isOptional) {
    const { model, reading } = view;
    // A page shows no slice's classes.
    if (isOptional && slice > 0) return {};
    const undecided = view.undecided(slice);
    if (undecided) return { notes: notesAbout('class', undecided) };
    const rankingOf = isRanked(model, reading) ? rankingsOf(view, slice) : undefined;
    return {
      classes: buildClassReport(view.decisions(slice).table, model.settings).map((row, index) => ({
        ...row,
        class: writeLabel(row.class, reading.tally.labels),
        ...rankingOf?.(row.class, index),
      })),
    };
  },
};
