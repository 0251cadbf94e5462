import type { FloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { ClassCoder, type ClassRules, highestColumns } from './classes.js';
import { encodeKeys } from './codes.js';
import { type KeyList, KeyTable } from './key-table.js';
import { readPositives, type SeenLabels } from './labels.js';
import { checkFloats, GRADES, SCORES, SOFT_TARGETS, TARGETS, toFloats, WEIGHTS } from './numbers.js';
import { readSlicing, type Slicing } from './slices.js';
import type { Column, Columns } from './types.js';

/** Validated rows. The scores and soft targets of a multiclass task are row-major matrices. */
export interface Rows {
  scores?: FloatArray;
  weights?: FloatArray;
  positives?: Uint8Array;
  /** The labels as numbers. */
  targets?: FloatArray;
  /** Codes in the batch's `classes`. */
  truth?: Uint32Array;
  predicted?: Uint32Array;
  groups?: Uint32Array;
}

export interface Batch {
  count: number;
  rows: Rows;
  classes: string[];
  slicings: Slicing[];
  hasZeroWeights: boolean;
}

const TARGET_DOMAINS = { values: TARGETS, grades: GRADES, soft: SOFT_TARGETS };

/** The forms in which a job wants its columns. */
export interface BatchRules extends ClassRules {
  positives: boolean;
  targets?: keyof typeof TARGET_DOMAINS;
  truth: boolean;
  predicted?: 'given' | 'highest';
  groups: boolean;
  crosses: readonly (readonly string[])[];
  scoreType?: 'f32' | 'f64';
  evalSampleRate?: number;
}

/** What reading a batch adds to. */
export interface Vocabulary {
  labels: SeenLabels;
  groupKeys: KeyList;
}

function upweightNegatives(weights: FloatArray | undefined, positives: Uint8Array, rate: number): Float64Array {
  const corrected = new Float64Array(positives.length);
  for (let row = 0; row < corrected.length; row++) {
    corrected[row] = (weights?.[row] ?? 1) / (positives[row] ? 1 : rate);
    if (corrected[row] < Infinity) continue;
    throw new RanksumError('INVALID_WEIGHT', 'the weight overflows once divided by evalSampleRate', {
      row,
      column: 'weights',
    });
  }
  return corrected;
}

/** The scan for NaN among the scores and for regression targets that are not finite. */
export function checkValues({ scores, targets }: Rows, count: number): void {
  if (targets) checkFloats(targets, TARGETS, targets.length / count);
  if (scores) checkFloats(scores, SCORES, scores.length / count);
}

/** Reads measured columns that have rows. All is validated but what `checkValues` does, which costs a pass of its own. */
export function readBatch(columns: Columns, count: number, rules: BatchRules, known: Vocabulary): Batch {
  const rows: Rows = {};
  const { labels } = columns;
  if (rules.positives) rows.positives = readPositives(labels, rules.positive, known.labels);
  if (rules.targets) {
    const domain = TARGET_DOMAINS[rules.targets];
    rows.targets = toFloats(labels, domain, labels.length / count);
    if (domain !== TARGETS) checkFloats(rows.targets, domain, labels.length / count);
  }
  if (columns.scores) {
    const scores = toFloats(columns.scores, SCORES, columns.scores.length / count);
    rows.scores = rules.scoreType === 'f32' && scores.BYTES_PER_ELEMENT === 8 ? new Float32Array(scores) : scores;
  }

  let classes: string[] = [];
  if (rules.truth) {
    const coder = new ClassCoder(rules, known.labels);
    rows.truth = coder.encode(labels, 'labels');
    if (rules.predicted === 'given') rows.predicted = coder.encode(columns.predicted as Column, 'predicted');
    if (rules.predicted === 'highest') rows.predicted = highestColumns(rows.scores as FloatArray, coder.names.length);
    classes = coder.names;
  }

  if (columns.weights) rows.weights = toFloats(columns.weights, WEIGHTS);
  const hasZeroWeights = rows.weights !== undefined && checkFloats(rows.weights, WEIGHTS) === 0;
  if (rules.evalSampleRate !== undefined) {
    rows.weights = upweightNegatives(rows.weights, rows.positives as Uint8Array, rules.evalSampleRate);
  }
  if (rules.groups)
    rows.groups = encodeKeys(columns.groups as Column, KeyTable.of(known.groupKeys), { column: 'groups' });
  const slicings = rules.crosses.map((cross) => readSlicing(columns.by ?? {}, cross, count));
  return { count, rows, classes, slicings, hasZeroWeights };
}
