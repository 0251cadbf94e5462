import { NO_POSITIVES } from '../../metrics/metric.js';
import type { Settings } from '../../options/settings.js';
import type { Query } from '../../sweep/sweep.js';
import { orderNeed } from '../needs.js';
import { notesAbout, type Section, whyNoScoreTable } from './section.js';

function queryOf({ bins }: Settings): Query<'gains'> {
  return { reader: 'gains', parameter: bins };
}

export const gains: Section = {
  readsClasses: true,
  needs: (head) => whyNoScoreTable(head) ?? [orderNeed(head)],
  queries: ({ settings }) => [queryOf(settings)],

  fields(view, slice) {
    const { settings } = view.head;
    const [{ totals, find }] = view.swept(slice);
    const within = new Map(find(queryOf(settings))).set(settings.bins, totals.positive);
    const rows = Array.from({ length: settings.bins }, (_, bin) => {
      const share = (bin + 1) / settings.bins;
      const gain = Math.min(1, (within.get(bin + 1) as number) / totals.positive);
      return { share, gain, lift: gain / share };
    });
    return { gains: rows, notes: totals.positive > 0 ? [] : notesAbout('gains', NO_POSITIVES) };
  },
};
