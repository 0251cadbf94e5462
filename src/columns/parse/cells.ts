// What the readers of numbers, keys and conditions share.

import { option, quote } from '../../errors.js';
import { compareAll } from '../../kernel/codes.js';
import { gather } from '../../kernel/passes.js';
import { distinctCells } from '../distinct.js';
import { type Flaw, type Flaws, findFlaws, flagFlaws, INVALID, isFlaw } from '../flaws.js';
import { ADVICE_ON_LISTS } from '../labels.js';
import { listed } from '../paths.js';
import { type ColumnRequest, cellName, invalidCell } from '../request.js';
import { Time, timeText } from '../time/time.js';
import { listValues, NOT_TEXT } from '../values.js';
import { NULL, type Store, type Vector } from '../vector.js';

/** Reads each distinct cell once. Row r has `results[codes[r]]`, which is `standIn` where its cell is flawed. */
export function readCells<Result>(
  vector: Vector,
  read: (cell: unknown) => Result | Flaw,
  standIn: Result,
): { results: Result[]; codes: Uint32Array; flaws?: Flaws } {
  const { cells, codes } = distinctCells(vector);
  const outcomes = listValues(cells).map(read);
  const flaws = findFlaws(outcomes.length, (code) => (isFlaw(outcomes[code]) ? (outcomes[code] as Flaw) : undefined));
  const results = outcomes.map((outcome) => (isFlaw(outcome) ? standIn : outcome));
  return { results, codes, flaws: flaws && { ...flaws, codes: gather(flaws.codes, codes) } };
}

/** One flaw for each null row. */
export function nullFlaws({ picks, hasNulls }: Vector, flaw: Flaw): Flaws | undefined {
  return hasNulls && picks ? flagFlaws(compareAll(picks, NULL, [0, 1, 0]), flaw) : undefined;
}

/** What has been made of each dictionary, by its purpose. */
const made = new WeakMap<Store, Map<string, unknown>>();

/** Makes something of a store's entries, and for a dictionary makes it only once. */
export function oncePerDictionary<Made>(store: Store, purpose: string, make: () => Made): Made {
  if (!('isDictionary' in store && store.isDictionary)) return make();
  const known = made.get(store) ?? new Map<string, unknown>();
  made.set(store, known);
  if (!known.has(purpose)) known.set(purpose, make());
  return known.get(purpose) as Made;
}

export function usesDecimalComma(store: Store): boolean {
  return store.kind === 'strings' && store.meaning.as === 'text' && store.meaning.decimalComma === true;
}

/** A cell for a message. */
export function quoteCell(cell: unknown): string {
  return quote(cell instanceof Time ? timeText(cell) : cell);
}

export const ADVICE_ON_ROWS = `for a row at each position, name the lists in ${option('explode')}`;

/** The flaw of a cell that is no single value of any kind, such as a list. Undefined for any other cell. */
export function shapeFlaw(cell: unknown, request: ColumnRequest, store: Store): Flaw | undefined {
  if (cell === NOT_TEXT) {
    const reason = `the text is not UTF-8: for a text file, set ${option('encoding')} to its own`;
    return { level: INVALID, code: 'INVALID_FILE', reason, option: 'encoding' };
  }
  if (cell === null || cell instanceof Time || !['object', 'function', 'symbol'].includes(typeof cell))
    return undefined;
  const advice = request.role === 'label' && Array.isArray(cell) ? `: ${ADVICE_ON_LISTS}; ${ADVICE_ON_ROWS}` : '';
  if (store.kind !== 'records' || store.names.includes('values'))
    return invalidCell(request, `${cellName(request)} is ${quote(cell)}, not a single value${advice}`);
  // One of a struct's fields is likely what was meant.
  const { name } = request;
  const paths = store.names.map((field) => (/[.[]/.test(field) ? `${name}['${field}']` : `${name}.${field}`));
  return invalidCell(request, `${cellName(request)} is a struct: read one of ${listed(paths)}`);
}
