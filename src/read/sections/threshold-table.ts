import { roundThresholds, thresholdRows, thresholdsQuery } from '../../metrics/score-tables.js';
import { type HeadFacts, orderSpec } from '../specs.js';
import type { TargetReading } from '../view.js';
import { notesAbout, type Section, whyNoScoreTable } from './section.js';

function findCutoffs({ settings, model }: HeadFacts, { tally }: TargetReading): number[] {
  return roundThresholds(settings, tally.scoreBytes[model] ?? (settings.scoreType === 'f32' ? 4 : 8));
}

export const thresholdTable: Section = {
  readsClasses: true,
  needs: (head) => whyNoScoreTable(head) ?? [orderSpec(head)],
  queries: (head, { reading }) => [thresholdsQuery(findCutoffs(head, reading))],

  fields(view, slice) {
    const rows = thresholdRows(view.swept(slice)[0], findCutoffs(view.head, view.reading), view.head.settings);
    return Array.isArray(rows) ? { thresholdTable: rows } : { notes: notesAbout('threshold', rows) };
  },
};
