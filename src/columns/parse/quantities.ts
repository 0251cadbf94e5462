// Grades and soft labels. They may have as many values as rows, which would take long to read as keys.

import { isFloatArray } from '../../arrays.js';
import { MISSING } from '../flaws.js';
import type { ColumnRequest } from '../request.js';
import { countUp, isPlainNumbers, pick, type Vector } from '../vector.js';
import { readIntegers } from './keys.js';
import { parseNumbers } from './numbers.js';

/** A column of words, such as true and false, mostly shows itself in this many rows. */
const FIRST_ROWS = 16;

function parseIfNumbers(vector: Vector, request: ColumnRequest): Vector | undefined {
  const numbers = parseNumbers(vector, request);
  return numbers.flaws?.list.some(({ level }) => level > MISSING) ? undefined : numbers;
}

/** Undefined where the labels are stored as integers, or one is a word. */
export function parseQuantities(vector: Vector, request: ColumnRequest): Vector | undefined {
  const { store, length } = vector;
  if (isPlainNumbers(store) && !isFloatArray(store.values)) return undefined;
  const first = pick(vector, countUp(Math.min(length, FIRST_ROWS)));
  return readIntegers(vector, request) ?? (parseIfNumbers(first, request) && parseIfNumbers(vector, request));
}
