import type { FloatArray } from '../arrays.js';
import { quote, RanksumError } from '../errors.js';
import { encodeKeys } from './codes.js';
import { KeyTable, textOfKey } from './key-table.js';
import { asLabel, isNumeric } from './keys.js';
import { admitLabel, readLabel, type SeenLabels } from './labels.js';
import type { Column } from './types.js';

export const MAX_CLASSES = 65536;
export const MAX_CONFUSION_CLASSES = 4096;

export interface ClassRules {
  /** The only classes there are, in column order. */
  classes?: readonly string[];
  /** Whether there may only be two, one of them `positive`. */
  binary: boolean;
  positive?: string;
  /** Whether a confusion matrix is wanted. */
  cells: boolean;
}

export function checkClassCount(count: number, cells: boolean): void {
  const limit = cells ? MAX_CONFUSION_CLASSES : MAX_CLASSES;
  if (count <= limit) return;
  const reason = `more than ${limit} classes${cells ? ' in a confusion matrix' : ''}: are these labels ids or scores?`;
  throw new RanksumError('LIMIT_EXCEEDED', reason);
}

/** Gives a batch's true and predicted labels codes in one list of classes. */
export class ClassCoder {
  readonly names: string[];
  readonly #table = new KeyTable();
  readonly #rules: ClassRules;
  readonly #seen: SeenLabels;

  constructor(rules: ClassRules, seen: SeenLabels) {
    this.#rules = rules;
    this.#seen = seen;
    this.names = [...(rules.classes ?? [])];
    for (const name of this.names) this.#table.ofText(name);
  }

  encode(values: Column, column: 'labels' | 'predicted'): Uint32Array {
    return encodeKeys(values, this.#table, {
      column,
      rename: column === 'labels' ? (text) => readLabel(text, this.#seen) : asLabel,
      admit: (code, row) => this.#admit(textOfKey(this.#table.list, code), row, column),
    });
  }

  #admit(name: string, row: number, column: string): void {
    const { classes, binary, positive, cells } = this.#rules;
    const place = { row, column };
    if (column === 'predicted' && isNumeric(name) && !Number.isInteger(Number(name))) {
      throw new RanksumError(
        'INVALID_LABEL',
        `the prediction ${name} is not a class: give a threshold for scores`,
        place,
      );
    }
    if (classes) {
      const listed = `${classes.slice(0, 10).map(quote).join(', ')}${classes.length > 10 ? ', …' : ''}`;
      throw new RanksumError('INVALID_LABEL', `the label ${quote(name)} is not one of the classes ${listed}`, place);
    }
    if (binary) admitLabel(name, this.#seen, positive, place);
    checkClassCount(this.names.push(name), cells);
  }
}

/** Each row's first highest column. */
export function highestColumns(matrix: FloatArray, width: number): Uint32Array {
  const columns = new Uint32Array(matrix.length / width);
  for (let row = 0, start = 0; row < columns.length; row++, start += width) {
    let best = 0;
    for (let column = 1; column < width; column++) if (matrix[start + column] > matrix[start + best]) best = column;
    columns[row] = best;
  }
  return columns;
}
