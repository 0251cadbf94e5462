import { roundThresholds, thresholdRows, thresholdsQuery } from '../../metrics/score-tables.js';
import { type ModelFacts, orderSpec } from '../specs.js';
import type { TargetReading } from '../view.js';
import { notesAbout, type Section, whyNoScoreTable } from './section.js';

function findCutoffs({ settings, index: modelIndex }: ModelFacts, { tally }: TargetReading): number[] {
  return roundThresholds(settings, tally.scoreBytes[modelIndex] ?? (settings.scoreType === 'f32' ? 4 : 8));
}

export const thresholdTable: Section = {
  readsClasses: true,
  needs: (model) => whyNoScoreTable(model) ?? [orderSpec(model)],
  queries: (model, { reading }) => [thresholdsQuery(findCutoffs(model, reading))],

  fields(view, slice) {
    const rows = thresholdRows(view.swept(slice)[0], findCutoffs(view.model, view.reading), view.model.settings);
    return Array.isArray(rows) ? { thresholdTable: rows } : { notes: notesAbout('threshold', rows) };
  },
};
