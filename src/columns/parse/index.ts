// From a column as it is stored to the numbers or keys that a job asked for. A bad cell is marked, and never thrown.

import { concatenate } from '../concatenate.js';
import { isOrder } from '../conditions/condition.js';
import { meet, meetLists } from '../conditions/meet.js';
import { parseLabelLists } from '../label-matrix.js';
import { withoutSpark } from '../nested.js';
import { type ColumnRequest, isNumeric } from '../request.js';
import { readPeriods } from '../time/periods.js';
import { int96Timestamps } from '../time/stored.js';
import { objectVector, type Precision, toVector, type Vector } from '../vector.js';
import { oncePerDictionary } from './cells.js';
import { parseRanges, parseSpans } from './cut.js';
import { parseKeys } from './keys.js';
import { flattenLists, holdsLists, parseItems, parseListCells } from './lists.js';
import { parseLengths, parseMatrix, parseNumbers, parseRanks } from './numbers.js';
import { parseQuantities } from './quantities.js';
import { parseSearched } from './searched.js';

/** Spark's 12-byte timestamps and pandas' periods in the forms that other times have. */
function withPlainTimes(vector: Vector): Vector {
  const { store } = vector;
  if (store.kind === 'numbers' && store.meaning.as === 'period') return readPeriods(vector, store.meaning.frequency);
  if (store.kind !== 'strings' || store.meaning.as !== 'int96') return vector;
  const convert = () => ({ ...int96Timestamps(store), isDictionary: store.isDictionary });
  return { ...vector, store: oncePerDictionary(store, 'timestamps', convert) };
}

function parseCells(given: Vector, request: ColumnRequest): Vector {
  const vector = withPlainTimes(withoutSpark(given));
  const { condition, cut, classes, listLength } = request;
  if (request.lengthOnly) return parseLengths(vector);
  if (condition) return meet(vector, condition, request);
  if (cut) return typeof cut === 'string' ? parseSpans(vector, cut, request) : parseRanges(vector, cut, request);
  if (request.isSearched) return parseSearched(vector, request);
  if (classes) return parseLabelLists(vector, classes);
  if (listLength !== undefined) return parseMatrix(vector, listLength, request);
  if (request.isRank) return parseRanks(vector, request);
  if (isNumeric(request)) return parseNumbers(vector, request);
  return (request.isQuantity && parseQuantities(vector, request)) || parseKeys(vector, request);
}

/** The result has no NULL picks, and may share the given vector's memory. */
export function parse(vector: Vector, request: ColumnRequest): Vector {
  if (request.lists)
    return parseListCells(withPlainTimes(vector), request, (items) => parse(items, { ...request, lists: undefined }));
  const { condition, role, isSearched } = request;
  const takesLists = condition ? !isOrder(condition.operator) : role === 'slice' && !isSearched;
  if (!takesLists || !holdsLists(vector)) return parseCells(vector, request);
  const lists = flattenLists(vector);
  if (condition) return meetLists(lists.offsets, parseCells(lists.items, request), condition);
  return parseItems(toVector(lists), (items) => parseCells(items, request));
}

/** Parses the runs that a column comes in, and puts them end to end. */
export function parseRuns(runs: readonly Vector[], request: ColumnRequest): Vector {
  return concatenate(runs.map((run) => parse(run, request)));
}

/** One row, read from a value as it would be from a cell or, for `explode`, from an item. */
export function parseValue(value: unknown, request: ColumnRequest, precision?: Precision): Vector {
  const own = request.lists === 'exploded' ? { ...request, lists: undefined } : request;
  return parse(objectVector([value], precision), own);
}
