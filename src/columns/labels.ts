import { isBytes } from '../arrays.js';
import { type Place, quote, RanksumError } from '../errors.js';
import { byteRangeOf } from '../kernel/sums/scan.js';
import { asLabel, keyText } from './keys.js';
import type { Column } from './types.js';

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

function faultOf(label: string, binary: readonly string[], positive: string | undefined): string | undefined {
  if (binary.includes(label)) return undefined;
  if (binary.length === 2) return `a third label, ${quote(label)}, beside ${binary.map(quote).join(' and ')}`;
  if (positive === undefined && !['0', '1', '-1'].includes(label)) {
    return `the label ${quote(label)} is not 0/1, false/true or -1/1: name the positive label with the positive option`;
  }
  const other = binary.find((known) => known !== (positive ?? '1'));
  if (other === undefined || label === (positive ?? '1')) return undefined;
  return `the labels include ${quote(other)} and ${quote(label)}, and neither is the positive label, ${quote(positive ?? '1')}`;
}

/** Adds a label to those of a binary task, or refuses it. */
export function admitLabel(label: string, seen: SeenLabels, positive: string | undefined, place?: Place): void {
  const fault = faultOf(label, seen.binary, positive);
  if (fault) throw new RanksumError('INVALID_LABEL', fault, place);
  if (!seen.binary.includes(label)) seen.binary = [...seen.binary, label].sort();
}

/** Bytes of 0 and 1 are their own positives. Anything else is left to the general loop, which finds a fault's row. */
function admitBytes(labels: Uint8Array, seen: SeenLabels): boolean {
  const { lowest, highest } = byteRangeOf(labels);
  if (highest > 1 || seen.binary.some((label) => label !== '0' && label !== '1')) return false;
  for (const label of [lowest, highest]) admitLabel(String(label), seen, undefined);
  return true;
}

/** 1 for each positive row, else 0. */
export function readPositives(labels: Column, positive: string | undefined, seen: SeenLabels): Uint8Array {
  if (isBytes(labels) && (positive ?? '1') === '1' && admitBytes(labels, seen)) {
    // A plain view, since a Buffer's `slice` would not copy.
    return new Uint8Array(labels.buffer, labels.byteOffset, labels.length);
  }
  const positives = new Uint8Array(labels.length);
  // The last spelling of each class. NaN equals nothing.
  let yes: unknown = Number.NaN;
  let no: unknown = Number.NaN;
  for (let row = 0; row < positives.length; row++) {
    const value = labels[row];
    let isPositive = Number(value === yes);
    if ((isPositive | Number(value === no)) === 0) {
      const place = { row, column: 'labels' };
      const label = readLabel(keyText(value, place), seen);
      admitLabel(label, seen, positive, place);
      isPositive = Number(label === (positive ?? '1'));
      if (isPositive) yes = value;
      else no = value;
    }
    positives[row] = isPositive;
  }
  return positives;
}
