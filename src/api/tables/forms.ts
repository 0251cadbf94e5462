// Tells a row from a batch of columns. Both are objects, and a row's values may be lists too.
import { isArrowVector } from '../../columns/arrow-types.js';
import { follow } from '../../columns/paths.js';
import { RanksumError } from '../../errors.js';
import { type Field, type Item, isAnyColumn, type Located } from './field.js';

export type ItemForm = 'row' | 'columns';

function firstIn(column: Located['column']): unknown {
  for (let index = 0; index < column.length; index++) {
    const value = isArrowVector(column) ? column.get(index) : column[index];
    if (value !== null && value !== undefined) return value;
  }
  return undefined;
}

/** The form that one column's list shows, by being impossible in the other. */
function formShownBy({ request }: Field, { column, path }: Located): ItemForm | undefined {
  const hasClasses = request.listLength !== undefined || request.classes !== undefined;
  if (hasClasses && request.lists) return undefined;
  // As a batch, an empty list would go uncounted.
  if (request.lists && column.length === 0) return 'row';
  const takesLists = hasClasses || request.lists !== undefined;
  const inRow = follow(column, path);
  const isTooDeep = isAnyColumn(inRow) && (!takesLists || isAnyColumn(firstIn(inRow)));
  if (isTooDeep || inRow === undefined) return 'columns';
  const firstCell = firstIn(column);
  const inColumn = follow(firstCell, path);
  const isWord = request.lists && typeof inColumn === 'string' && !/^[[{]/.test(inColumn);
  const isTooShallow = isWord || (takesLists && ['number', 'bigint', 'boolean'].includes(typeof inColumn));
  return isTooShallow || (firstCell !== undefined && inColumn === undefined) ? 'row' : undefined;
}

/** What an iterable's item is, judged by the columns that the job reads. Undefined if it makes sense either way. */
export function findForm(item: Item, fields: readonly Field[]): ItemForm | undefined {
  const present = fields.filter((field) => field.search(item) !== undefined);
  const lists = present.map((field) => field.locate(item));
  if (present.length === 0 || lists.includes(undefined)) return 'row';
  const shown = present.map((field, index) => formShownBy(field, lists[index] as Located));
  if (shown.includes('columns')) return 'columns';
  const isUneven = lists.some((list) => list?.column.length !== lists[0]?.column.length);
  const hasSingleValue = Object.values(item).some((value) => typeof value !== 'object');
  return shown.includes('row') || isUneven || hasSingleValue ? 'row' : undefined;
}

export function unclearForm(): RanksumError {
  const cause = 'every value is a list of the same length, so these objects could be rows or batches of columns';
  const remedy = "give each row a single value too, such as an id, or give each column's cells as arrays";
  return new RanksumError('INVALID_OPTION', `${cause}: ${remedy}`, { row: 0 });
}
