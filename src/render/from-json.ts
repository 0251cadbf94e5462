import { quote, RanksumError } from '../errors.js';
import { isPlan, type Result } from './result-kinds.js';

/** In these fields, null and "Infinity" stand for themselves: they hold users' text, or a part that may be absent. */
const NOT_NUMBERS = new Set([
  'by',
  'class',
  'column',
  'columns',
  'confusion',
  'intervalMethod',
  'model',
  'names',
  'notes',
  'shares',
  'where',
]);
/** Each kind of result has one of these fields. */
const KINDS = ['metrics', 'differences', 'targets', 'segments'];

const mapValues = (fields: object, change: (value: unknown, name: string) => unknown) =>
  Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value, name)]));

function restoreNumbers(value: unknown, name = ''): unknown {
  if (NOT_NUMBERS.has(name)) return value;
  if (value === null) return name === 'rocAucTest' ? null : NaN;
  if (value === 'Infinity' || value === '-Infinity') return Number(value);
  if (Array.isArray(value)) return value.map((item) => restoreNumbers(item));
  return typeof value === 'object' ? mapValues(value, restoreNumbers) : value;
}

/** Checks a result, and gives it back the NaNs and infinities that it lost if it was stored as JSON. */
export function fromJson(given: unknown): Result {
  if (typeof given !== 'object' || given === null || !KINDS.some((field) => field in given)) {
    const found = (given as Promise<unknown> | null)?.then ? 'a promise: await it' : quote(given);
    throw new RanksumError(
      'INVALID_OPTION',
      `expected a result of evaluate, compare, check or explain, found ${found}`,
    );
  }
  const result = given as Result;
  if (!isPlan(result)) return restoreNumbers(result) as Result;
  // Targets and models are named by the user, so their names say nothing of what they hold.
  const targets = mapValues(result.targets, (models) => mapValues(models as object, fromJson));
  return { ...result, targets } as Result;
}
