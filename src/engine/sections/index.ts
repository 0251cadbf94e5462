import type { Include } from '../../options/types.js';
import { confusion } from './confusion.js';
import { curves } from './curves.js';
import type { Section } from './section.js';
import { thresholds } from './thresholds.js';

/** By their names in `include`, in the order of a report's fields. */
export const SECTIONS: Partial<Record<Include, Section>> = { confusion, thresholds, curves };
