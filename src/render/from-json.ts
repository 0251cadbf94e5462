import { quote } from '../errors.js';
import { invalidOption } from '../options/rules.js';
import type { Result } from './scorecard.js';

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
/** The fields that each kind of result always has. */
const KINDS = [
  ['task', 'metrics', 'notes', 'slices'],
  ['baseline', 'candidate', 'differences', 'notes', 'slices'],
  ['targets'],
  ['metric', 'segments', 'mix', 'notes'],
];

/** A copy is made only if a field changes, so that a fresh result of many slices costs little. */
function mapFields<Fields extends object>(fields: Fields, change: (value: never, name: string) => unknown): Fields {
  let copy: Fields | undefined;
  for (const name in fields) {
    const changed = change(fields[name] as never, name);
    if (Object.is(changed, fields[name])) continue;
    copy ??= (Array.isArray(fields) ? [...fields] : { ...fields }) as Fields;
    copy[name] = changed as never;
  }
  return copy ?? fields;
}

function restoreNumbers(value: unknown, name = ''): unknown {
  if (typeof value === 'number' || NOT_NUMBERS.has(name)) return value;
  if (value === null) return name === 'rocAucTest' ? null : NaN;
  if (value === 'Infinity' || value === '-Infinity') return Number(value);
  return typeof value === 'object' ? mapFields(value, restoreNumbers) : value;
}

/** Checks a result, and gives it back the NaNs and infinities that it lost if it was stored as JSON. */
export function fromJson(given: unknown): Result {
  if (typeof given !== 'object' || given === null || !KINDS.some((kind) => kind.every((field) => field in given))) {
    const found = (given as Promise<unknown> | null)?.then ? 'a promise: await it' : quote(given);
    throw invalidOption(`expected a result of evaluate, compare, check or explain, found ${found}`);
  }
  const result = given as Result;
  if (!('targets' in result)) return restoreNumbers(result) as Result;
  // Targets and models are named by the user, so their names say nothing of what they hold.
  return { ...result, targets: mapFields(result.targets, (models: object) => mapFields(models, fromJson)) };
}
