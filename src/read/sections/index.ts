import type { Settings } from '../../options/settings.js';
import type { Include } from '../../options/types.js';
import { calibration } from './calibration.js';
import { classes } from './classes.js';
import { confusion } from './confusion.js';
import { curves } from './curves.js';
import { gains } from './gains.js';
import type { Section } from './section.js';
import { thresholdTable } from './threshold-table.js';
import { thresholds } from './thresholds.js';

export type SectionName = Include | 'thresholdTable';

/** In the order of a report's fields. */
export const SECTIONS: Record<SectionName, Section> = {
  confusion,
  thresholds,
  classes,
  thresholdTable,
  gains,
  calibration,
  curves,
};

/** The option that asks for a section, if one does. */
export function askedBy(
  name: SectionName,
  settings: Settings,
): 'thresholds' | 'include' | 'includeIfPossible' | undefined {
  if (name === 'thresholdTable') return settings.thresholds && 'thresholds';
  return (['include', 'includeIfPossible'] as const).find((list) => settings[list]?.includes(name));
}
