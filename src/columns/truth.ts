// Reads a batch's labels in the forms that its states need.

import { type FloatArray, filled, isBytes } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';
import { findRange, flagLabels } from '../kernel/passes.js';
import type { ClassRules } from './classes.js';
import { plainKeys } from './keys.js';
import { readPositives, type SeenLabels } from './labels.js';
import { shortestFloat32 } from './number-text.js';
import { checkFloats, GRADES, SOFT_TARGETS, TARGETS, toFloats } from './numbers.js';
import { asFloats, rowNumbers, rowsWhere, rowWidth, type Vector } from './vector.js';

export interface LabelRules extends ClassRules {
  /** What a label is: a class, a 0 or 1 for each class, a grade of relevance, a probability, or a regression target. */
  meaning: 'class' | 'multilabel' | 'grade' | 'soft' | 'value';
  /** Whether a state reads each row as positive or not. */
  positives: boolean;
  /** Whether a state reads the label as a number. */
  targets: boolean;
  relevantFrom?: number;
  missingLabels?: 'skip';
}

/** Among the positives of a multilabel task, a cell that has no label. The states leave it out of its class. */
const UNLABELLED = 2;

export interface Truth {
  positives?: Uint8Array;
  /** Absent where grades or soft labels are all 0 or 1, since the positives then say it all. */
  targets?: FloatArray;
  /** 1 for each row whose grade was below 0. */
  negativeGrades?: Uint8Array;
  /** 1 for each row whose grade or soft label is neither 0 nor 1. */
  otherLabels?: Uint8Array;
  /** How many cells are `UNLABELLED`. */
  unlabelled?: number;
}

/** The positives, if the labels are just two classes. That is quicker, and a confusion matrix can then name them. */
function asTwoClasses(labels: Vector, { meaning }: LabelRules, seen: SeenLabels): Uint8Array | undefined {
  // Grades may be 0 in one batch and −1 in another, which two classes may not.
  const own: SeenLabels = { binary: meaning === 'grade' ? [] : seen.binary, booleans: false };
  try {
    const positives = readPositives(labels, undefined, own);
    seen.binary = [...new Set([...seen.binary, ...own.binary])].sort();
    seen.booleans ||= own.booleans;
    // As a grade, −1 has to be counted.
    return meaning === 'grade' && own.binary.includes('-1') ? undefined : positives;
  } catch (error) {
    if (error instanceof RanksumError) return undefined;
    throw error;
  }
}

/** An f32 meets a bound as the decimal that a CSV file would show for it. Only the nearest f32 could do otherwise. */
function spellNearest(grades: FloatArray, bound: number): FloatArray {
  const nearest = Math.fround(bound);
  if (grades.BYTES_PER_ELEMENT === 8 || nearest === bound || nearest === 0 || !grades.includes(nearest)) return grades;
  const decimal = shortestFloat32(nearest);
  return new Float64Array(grades).map((grade) => (grade === nearest ? decimal : grade));
}

function readGrades(labels: Vector, { relevantFrom = Number.MIN_VALUE }: LabelRules): Truth {
  const grades = spellNearest(toFloats(plainKeys(labels), GRADES), relevantFrom);
  if (checkFloats(grades, GRADES) >= 0) return { targets: grades, ...flagLabels(grades, relevantFrom) };
  const targets = grades.map((grade) => Math.max(0, grade));
  const negativeGrades = filled(new Uint8Array(grades.length), (row) => Number(grades[row] < 0));
  return { targets, negativeGrades, ...flagLabels(targets, relevantFrom) };
}

function readSoftLabels(labels: Vector, width: number): Truth {
  const targets = toFloats(plainKeys(labels), SOFT_TARGETS, width);
  checkFloats(targets, SOFT_TARGETS, width);
  return width > 1 ? { targets } : { targets, ...flagLabels(targets, 1) };
}

/** A row-major matrix that says with 0 or 1 whether each row is of each class. With `hasGaps`, NaN is `UNLABELLED`. */
export function readLabelMatrix(
  matrix: Vector,
  classes: readonly string[],
  column: string,
  hasGaps = false,
): Uint8Array {
  const values = rowNumbers(matrix);
  if (isBytes(values) && findRange(values).highest <= 1) return values;
  const { positives, otherLabels } = flagLabels(asFloats(values), 1);
  for (let cell = otherLabels.indexOf(1); cell >= 0; cell = otherLabels.indexOf(1, cell + 1)) {
    positives[cell] = UNLABELLED;
    if (hasGaps && Number.isNaN(values[cell])) continue;
    const reason = `expected 0 or 1 for the class ${quote(classes[cell % classes.length])}, found ${quote(values[cell])}`;
    throw new RanksumError('INVALID_LABEL', reason, { column, row: Math.floor(cell / classes.length) });
  }
  return positives;
}

/** The cells that have a label. Undefined where all have. */
export function labelledCells(positives: Uint8Array): Uint32Array | undefined {
  return positives.includes(UNLABELLED)
    ? rowsWhere(positives.length, (cell) => positives[cell] !== UNLABELLED)
    : undefined;
}

/** All is validated but that regression targets are finite, which the sums find out on their way. */
export function readTruth(labels: Vector, rules: LabelRules, seen: SeenLabels): Truth {
  const { meaning } = rules;
  if (meaning === 'value') return { targets: toFloats(plainKeys(labels), TARGETS) };
  if (meaning === 'multilabel') {
    const hasGaps = rules.missingLabels === 'skip';
    const positives = readLabelMatrix(labels, rules.classes ?? [], 'labels', hasGaps);
    const labelled = hasGaps ? labelledCells(positives) : undefined;
    return { positives, unlabelled: labelled && positives.length - labelled.length };
  }
  if (!rules.positives && !rules.targets) return {};
  if (meaning === 'class') return { positives: readPositives(labels, rules.positive, seen) };
  const width = rowWidth(labels);
  const positives = width === 1 && rules.relevantFrom === undefined && asTwoClasses(labels, rules, seen);
  if (positives) return { positives };
  return meaning === 'grade' ? readGrades(labels, rules) : readSoftLabels(labels, width);
}
