import { bytesIn, isTypedArray } from '../arrays.js';
import { option, type Place, quote, RanksumError } from '../errors.js';
import { findRange } from '../kernel/passes.js';
import { asLabel, keyAt, keyText, plainKeys } from './keys.js';
import { numberVector, type Objects, rowNumbers, type Vector } from './vector.js';

/** The labels met so far. */
export interface SeenLabels {
  /** The two classes of a binary task, or as many of them as have appeared. */
  binary: string[];
  /** Whether labels were written as true and false, so that a report can write them the same way. */
  booleans: boolean;
}

export function readLabel(text: string, seen: SeenLabels): string {
  const label = asLabel(text);
  if (label !== text) seen.booleans = true;
  return label;
}

export function writeLabel(label: string, { booleans }: SeenLabels): string {
  return booleans && (label === '0' || label === '1') ? String(label === '1') : label;
}

/** What to do with labels that have several values in a row. One-hot labels look like those of a multilabel task. */
export const ADVICE_ON_LISTS = `if they are one-hot, give each row's class in their place, with ${option('task', 'multiclass')}; if a row may have several classes, set ${option('task', 'multilabel')}`;

export function describeStranger(label: unknown, classes: readonly string[]): string {
  const listed = `${classes.slice(0, 10).map(quote).join(', ')}${classes.length > 10 ? ', …' : ''}`;
  return `the label ${quote(label)} is not one of the classes ${listed}`;
}

function findFault(label: string, binary: readonly string[], positive: string | undefined): string | undefined {
  if (binary.includes(label)) return undefined;
  const ofMany = `for more than two classes, set ${option('task', 'multiclass')}`;
  if (binary.length === 2)
    return `a third label, ${quote(label)}, beside ${binary.map(quote).join(' and ')}: ${ofMany}`;
  if (positive === undefined && !['0', '1', '-1'].includes(label)) {
    return `the label ${quote(label)} is not 0/1, false/true or -1/1: name the positive label with ${option('positive')} or, ${ofMany}`;
  }
  const other = binary.find((known) => known !== (positive ?? '1'));
  if (other === undefined || label === (positive ?? '1')) return undefined;
  return `the labels include ${quote(other)} and ${quote(label)}, and neither is the positive label, ${quote(positive ?? '1')}: ${ofMany}`;
}

/** Adds a label to those of a binary task, or refuses it. */
export function admitLabel(label: string, seen: SeenLabels, positive: string | undefined, place?: Place): void {
  const fault = findFault(label, seen.binary, positive);
  if (fault) throw new RanksumError('INVALID_LABEL', fault, place);
  if (!seen.binary.includes(label)) seen.binary = [...seen.binary, label].sort();
}

/** Bytes of 0 and 1 are their own positives. Anything else is left to the general loop, which finds a fault's row. */
function admitBytes(labels: Uint8Array, seen: SeenLabels): boolean {
  const { lowest, highest } = findRange(labels);
  if (highest > 1 || seen.binary.some((label) => label !== '0' && label !== '1')) return false;
  for (const label of [lowest, highest]) admitLabel(String(label), seen, undefined);
  return true;
}

/** 1 for each positive row, else 0. */
export function readPositives(given: Vector, positive: string | undefined, seen: SeenLabels): Uint8Array {
  const labels = given.store.kind === 'numbers' ? numberVector(rowNumbers(given)) : given;
  const { values } = labels.store as Objects;
  if (
    isTypedArray(values) &&
    values.BYTES_PER_ELEMENT === 1 &&
    (positive ?? '1') === '1' &&
    admitBytes(bytesIn(values), seen)
  )
    return bytesIn(values);
  const cells = labels.picks ?? values ?? plainKeys(labels);
  const positives = new Uint8Array(labels.length);
  // The last cell of each class. NaN equals nothing.
  let yes: unknown = Number.NaN;
  let no: unknown = Number.NaN;
  for (let row = 0; row < positives.length; row++) {
    const cell = cells[row];
    let isPositive = Number(cell === yes);
    if ((isPositive | Number(cell === no)) === 0) {
      const place = { row, column: 'labels' };
      const label = readLabel(keyText(keyAt(labels, row), place), seen);
      admitLabel(label, seen, positive, place);
      isPositive = Number(label === (positive ?? '1'));
      if (isPositive) yes = cell;
      else no = cell;
    }
    positives[row] = isPositive;
  }
  return positives;
}
