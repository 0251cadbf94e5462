import type { Settings } from '../../options/settings.js';
import { classes, confusion } from './classes.js';
import { curves } from './curves.js';
import { calibration, gains, thresholds, thresholdTable } from './scores.js';

/** In the order of a report's fields. */
export const SECTIONS = { confusion, thresholds, classes, thresholdTable, gains, calibration, curves };

export type SectionName = keyof typeof SECTIONS;

/** The option that asks for a section, if one does. */
export function askedBy(name: SectionName, settings: Settings) {
  if (name === 'thresholdTable') return settings.thresholds && ('thresholds' as const);
  return (['include', 'includeIfPossible'] as const).find((list) => settings[list]?.includes(name));
}
