import { type FloatArray, isBigIntArray, isTypedArray } from '../arrays.js';
import { type ErrorCode, option, quote, RanksumError } from '../errors.js';
import type { Column } from '../kernel/keys/column.js';
import { findRange } from '../kernel/passes.js';
import { asLabel, isMissing, isNumeric } from './keys.js';
import { asFloats } from './vector.js';

/** What a column of numbers may hold: a range without gaps, so that its two ends vouch for all of it. */
export interface Domain {
  column: string;
  code: ErrorCode;
  expected: string;
  accepts: (value: number) => boolean;
  /** What to do about a value outside it. */
  advise?: (value: number) => string;
}

export const SCORES: Domain = {
  column: 'scores',
  code: 'INVALID_SCORE',
  expected: 'a number',
  accepts: (value) => !Number.isNaN(value),
};
export const PROBABILITIES: Domain = {
  ...SCORES,
  expected: 'a probability from 0 to 1',
  // A rounding error is not a logit.
  advise: (value) => (value > -0.01 && value < 1.01 ? 'clip the scores first' : `for logits, set ${option('logits')}`),
  accepts: (value) => value >= 0 && value <= 1,
};
export const WEIGHTS: Domain = {
  column: 'weights',
  code: 'INVALID_WEIGHT',
  expected: 'a finite weight of 0 or more',
  accepts: (value) => value >= 0 && value < Infinity,
};
export const TARGETS: Domain = {
  column: 'labels',
  code: 'INVALID_LABEL',
  expected: 'a finite number',
  accepts: Number.isFinite,
};
const namePositive = (): string => `for two other labels, name the positive one with ${option('positive')}`;
export const GRADES: Domain = { ...TARGETS, expected: 'a finite grade', advise: namePositive };
export const SOFT_TARGETS: Domain = { ...TARGETS, expected: 'a target from 0 to 1', accepts: PROBABILITIES.accepts };
export const HARD_LABELS: Domain = {
  ...TARGETS,
  expected: 'a label of 0 or 1',
  accepts: (label) => label === 0 || label === 1,
};

/** What was expected and found, with the remedy. */
export function describeStray({ expected, advise }: Domain, value: unknown): string {
  const advice = advise && !isMissing(value) ? `: ${advise(Number(value))}` : '';
  return `expected ${expected}, found ${quote(value)}${advice}`;
}

export function outsideDomain(domain: Domain, value: unknown, row?: number): RanksumError {
  return new RanksumError(domain.code, describeStray(domain, value), { row, column: domain.column });
}

/** A bigint that no double holds would tie with its neighbours. */
export function checkExact(value: unknown, domain: Domain, row: number): void {
  if (typeof value === 'bigint' && !Number.isSafeInteger(Number(value)))
    throw outsideDomain({ ...domain, expected: 'a whole number within ±2^53' }, value, row);
}

function toNumber(value: unknown, domain: Domain): number {
  if (typeof value === 'bigint') return Number(value);
  // A label is a key, so "2" is 2 and true is 1.
  if (domain.column !== 'labels' || (typeof value !== 'string' && typeof value !== 'boolean')) return Number.NaN;
  const text = asLabel(String(value));
  return isNumeric(text) ? Number(text) : Number.NaN;
}

/** A caller's numbers or a column's labels as floats, without a copy if they are that already. A row has `width` of them. */
export function toFloats(column: Column, domain: Domain, width = 1): FloatArray {
  if (isTypedArray(column) && !isBigIntArray(column)) return asFloats(column);
  const floats = new Float64Array(column.length);
  for (let index = 0; index < floats.length; index++) {
    const value = column[index];
    floats[index] = typeof value === 'number' ? value : toNumber(value, domain);
    if (Number.isNaN(floats[index])) throw outsideDomain(domain, value, Math.floor(index / width));
    if (typeof value === 'bigint') checkExact(value, domain, Math.floor(index / width));
  }
  return floats;
}

/** Throws at the first value outside the domain. Returns the lowest value. */
export function checkFloats(values: FloatArray, domain: Domain, width = 1): number {
  const { lowest, highest } = findRange(values);
  if (domain.accepts(lowest) && domain.accepts(highest)) return lowest;
  const index = values.findIndex((value) => !domain.accepts(value));
  throw outsideDomain(domain, values[index], Math.floor(index / width));
}

export function checkTotalWeight(total: number): void {
  if (total < Infinity) return;
  const reason = 'the weights add up to more than a float can hold: divide them all by one number';
  throw new RanksumError('INVALID_WEIGHT', reason, { column: 'weights' });
}
