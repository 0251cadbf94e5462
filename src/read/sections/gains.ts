import { NO_POSITIVES } from '../../metrics/metric.js';
import { gainsQuery, gainsRows } from '../../metrics/score-tables.js';
import { orderSpec } from '../specs.js';
import { notesAbout, type Section, whyNoScoreTable } from './section.js';

export const gains: Section = {
  readsClasses: true,
  needs: (model) => whyNoScoreTable(model) ?? [orderSpec(model)],
  queries: ({ settings }) => [gainsQuery(settings)],

  fields(view, slice) {
    const [swept] = view.swept(slice);
    const notes = swept.totals.positive > 0 ? [] : notesAbout('gains', NO_POSITIVES);
    return { gains: gainsRows(swept, view.model.settings), notes };
  },
};
