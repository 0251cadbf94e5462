import { writeLabel } from '../../columns/labels.js';
import { option } from '../../errors.js';
import { buildClassReport } from '../../metrics/decisions.js';
import type { OrderMetric, Request } from '../../metrics/metric.js';
import { parseRequest } from '../../metrics/names.js';
import { hasTwoClasses } from '../../options/settings.js';
import type { ClassReportRow } from '../../results.js';
import type { Query, Swept } from '../../sweep/sweep.js';
import { decisionSpecs, type HeadFacts, orderSpec } from '../specs.js';
import type { HeadView, TargetReading } from '../view.js';
import { notesAbout, type Section } from './section.js';

const OF_POSITIVES: Query<'precisionSum'> = { reader: 'precisionSum', parameter: 1 };
const OF_NEGATIVES: Query<'negativePrecisionSum'> = { reader: 'negativePrecisionSum', parameter: 0 };

/** A sketch gives bounds, which the table has no place for. */
function mayBeRanked({ schema, model, settings }: HeadFacts): boolean {
  return schema.scores[model] && settings.mode === 'exact';
}

function isRanked(head: HeadFacts, reading: TargetReading): boolean {
  return mayBeRanked(head) && reading.find(orderSpec(head)) !== undefined;
}

type OrderValues = Pick<ClassReportRow, 'rocAuc' | 'averagePrecision'>;

/** How well the scores put each class first. The negative one of two classes is ranked from the lowest score up. */
function rankingsOf(view: HeadView, slice: number): (name: string, index: number) => OrderValues {
  const { settings } = view.head;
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

  needs(head, _requests, isOptional) {
    const { settings, schema, model, meaning } = head;
    if (settings.task === 'regression') return 'is for classes, not the regression task';
    if (isOptional && hasTwoClasses(settings)) return undefined;
    if (schema.labelMatrix && meaning === 'soft') return 'needs labels of 0 or 1, not soft ones';
    if (!schema.scores[model] && !schema.predicted[model]) return 'needs scores or predicted labels';
    if (schema.scores[model] && !hasTwoClasses(settings) && !settings.classes)
      return `needs ${option('classes')} to read the scores`;
    return decisionSpecs(head, false);
  },

  wishes: (head) => (mayBeRanked(head) ? [orderSpec(head)] : []),

  queries(head, { reading, slice }, isOptional) {
    if (!isRanked(head, reading) || (isOptional && slice > 0)) return [];
    return hasTwoClasses(head.settings) ? [OF_POSITIVES, OF_NEGATIVES] : [OF_POSITIVES];
  },

  fields(view, slice, isOptional) {
    const { head, reading } = view;
    // A page shows no slice's classes.
    if (isOptional && slice > 0) return {};
    const undecided = view.undecided(slice);
    if (undecided) return { notes: notesAbout('class', undecided) };
    const rankingOf = isRanked(head, reading) ? rankingsOf(view, slice) : undefined;
    return {
      classes: buildClassReport(view.decisions(slice).table, head.settings).map((row, index) => ({
        ...row,
        class: writeLabel(row.class, reading.tally.labels),
        ...rankingOf?.(row.class, index),
      })),
    };
  },
};
