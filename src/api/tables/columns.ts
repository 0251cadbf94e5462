// The two forms of a table of columns: named as the options say, or plain, as `{ labels, scores }`.

import { isBigIntArray, isTypedArray } from '../../arrays.js';
import { type ArrowTable, type ArrowVector, isArrowTable } from '../../columns/arrow-types.js';
import { checkColumns, toFlags } from '../../columns/given.js';
import { isMissing } from '../../columns/keys.js';
import { outsideDomain, SCORES } from '../../columns/numbers.js';
import { listed } from '../../columns/paths.js';
import type { ColumnRequest } from '../../columns/request.js';
import type { Column, Columns, NumberColumn } from '../../columns/types.js';
import { floatStore, matrixStore, type Numbers, toVector, type Vector } from '../../columns/vector.js';
import { quote, RanksumError } from '../../errors.js';
import { mayBeLabelMatrix } from '../../metrics/request.js';
import type { Settings } from '../../options/settings.js';
import type { NamingOptions } from '../../options/types.js';
import type { Field, Item, Located } from './field.js';
import { Frame } from './frames.js';

export interface ColumnSource {
  length: number;
  /** Set where plain labels are true and false, which a report then calls them too. */
  hasBooleans?: boolean;
  /** The rows `from` one `to` another of a field, in one or more runs. */
  read(field: Field, from: number, to: number): Vector[];
}

/** Only the columns that are read are made into vectors. */
function arrowColumns(table: ArrowTable, fields: readonly Field[]): Item {
  const names = table.schema.fields.map(({ name }) => name);
  for (const field of fields) field.bind(names);
  const vectorAt = (name: string, index: number): ArrowVector | null =>
    fields.some(({ key }) => key === name) ? table.getChildAt(index) : null;
  return Object.fromEntries(names.map((name, index) => [name, vectorAt(name, index)]));
}

function locate(field: Field, item: Item, row: number): Located {
  const located = field.locate(item);
  if (located) return located;
  const value = field.search(item);
  if (value === undefined || field.path.length > 0) throw field.absence();
  const reason = `expected an array, a typed array or an Arrow vector, found ${quote(value)}`;
  throw new RanksumError('INVALID_OPTION', reason, { column: field.name, row });
}

function frameColumns({ names, length, read }: Frame, fields: readonly Field[]): ColumnSource {
  for (const field of fields) {
    field.bind(names);
    if (!names.includes(field.key)) throw field.absence();
  }
  return {
    length,
    read: (field, from, to) => field.readAlong(field.path, () => read(names.indexOf(field.key), field.path, from, to)),
  };
}

export function namedColumns(table: object, fields: readonly Field[], firstRow: number): ColumnSource {
  if (table instanceof Frame) return frameColumns(table, fields);
  const item = isArrowTable(table) ? arrowColumns(table, fields) : (table as Item);
  const located = new Map(fields.map((field) => [field, locate(field, item, firstRow)]));
  const { length } = (located.get(fields[0]) as Located).column;
  for (const [{ name }, { column }] of located) {
    if (column.length === length) continue;
    const reason = `found ${column.length} values, but ${quote(fields[0].name)} has ${length}`;
    throw new RanksumError('LENGTH_MISMATCH', reason, {
      column: name,
      row: firstRow + Math.min(length, column.length),
    });
  }
  return { length, read: (field, from, to) => field.readRange(located.get(field) as Located, from, to) };
}

/** Whether an object has the plain columns' names, and not those that a table has by default. */
export function isPlain(item: object): item is Columns {
  return ('labels' in item || 'scores' in item) && !('label' in item);
}

export interface PlainColumns extends ColumnSource {
  /** The options that would name these columns in a table. */
  names: NamingOptions;
  /** Whether the labels have a value for each class. */
  labelMatrix: boolean;
}

/** Whether a request is for one of the plain columns under `by`, which may have the name of another. */
export function isOfBy({ name, role }: ColumnRequest, { by = [] }: NamingOptions): boolean {
  return role === 'slice' || (role === 'condition' && by.includes(name));
}

/** The values of a row-major matrix as a list for each row. */
function inRows(items: Vector, width: number): Vector {
  const { store } = items;
  if (store.kind === 'numbers' && !items.picks) return toVector(matrixStore(store.values, width, store.meaning));
  const offsets = Uint32Array.from({ length: items.length / width + 1 }, (_, row) => row * width);
  return toVector({ kind: 'lists', length: offsets.length - 1, offsets, items });
}

/** A bigint that no double holds would tie with its neighbours. */
function checkExact(scores: NumberColumn | undefined, rows: number): void {
  if (!scores || (isTypedArray(scores) && !isBigIntArray(scores))) return;
  for (let index = 0; index < scores.length; index++) {
    if (typeof scores[index] !== 'bigint' || Number.isSafeInteger(Number(scores[index]))) continue;
    const domain = { ...SCORES, expected: 'a whole number within ±2^53' };
    throw outsideDomain(domain, scores[index], Math.floor(index / (scores.length / rows)));
  }
}

export function plainColumns(given: Columns, settings: Settings): PlainColumns {
  const { task, classes } = settings;
  const checked = checkColumns(
    given,
    classes?.length ?? 1,
    mayBeLabelMatrix(settings),
    task === 'multilabel' ? classes : undefined,
  );
  const { count, labels, scores, predicted, weights, groups, units, items, by, halfPrecision } = checked;
  const columns: Record<string, Column | ArrowVector | undefined> = {
    labels,
    scores,
    predicted,
    weights,
    groups,
    units,
    items,
  };
  const names: NamingOptions = {
    label: 'labels',
    score: scores ? 'scores' : [],
    predicted: predicted && 'predicted',
    weight: weights && 'weights',
    group: groups && 'groups',
    unit: units && 'units',
    item: items && 'items',
    by: Object.keys(by),
  };
  const read = (field: Field, from: number, to: number): Vector[] => {
    const { name, request } = field;
    const column = isOfBy(request, names) ? by[name] : Object.hasOwn(columns, name) && columns[name];
    if (!column) {
      const found = [...Object.keys(columns).filter((own) => columns[own]), ...Object.keys(by)];
      throw new RanksumError('INVALID_OPTION', `no such column; found ${listed(found)}`, { column: name });
    }
    const width = column.length / count;
    if (request.classes && Array.isArray(column))
      return [toVector(matrixStore(toFlags(column.slice(from * width, to * width)), width))];
    const runs = field.readRange({ column, path: [] }, from * width, to * width);
    if (halfPrecision && column === scores)
      runs[0] = toVector(floatStore((runs[0].store as Numbers).values as Float32Array, 2));
    return width > 1 ? [inRows(runs[0], width)] : runs;
  };
  checkExact(scores, count);
  const hasBooleans = Array.isArray(labels) && /^(true|false)$/.test(String(labels.find((label) => !isMissing(label))));
  return { length: count, read, hasBooleans, names, labelMatrix: labels.length > count };
}
