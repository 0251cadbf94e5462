// The two forms of a table of columns: named as the options say, or plain, as `{ labels, scores }`.

import { isBigIntArray } from '../../arrays.js';
import { checkColumns } from '../../columns/given.js';
import { isMissing } from '../../columns/keys.js';
import { checkExact, SCORES } from '../../columns/numbers.js';
import { listed } from '../../columns/paths.js';
import type { Columns, GivenKeys } from '../../columns/types.js';
import { floatStore, type Numbers, rowNumbers, toVector, type Vector } from '../../columns/vector.js';
import { quote, RanksumError } from '../../errors.js';
import { mayBeLabelMatrix } from '../../metrics/request.js';
import type { Settings } from '../../options/settings.js';
import type { NamingOptions } from '../../options/types.js';
import type { Field, Item, Located } from './field.js';
import { type DataFrame, toFrame } from './frames.js';

export interface ColumnSource {
  length: number;
  /** Set where plain labels are true and false, which a report then calls them too. */
  hasBooleans?: boolean;
  /** A range of a field's rows, in one or more runs. */
  read(field: Field, from: number, to: number): Vector[];
}

function locate(field: Field, item: Item, row: number): Located {
  const located = field.locate(item);
  if (located) return located;
  const value = field.search(item);
  if (value === undefined || field.path.length > 0) throw field.absence();
  const reason = `expected an array, a typed array or an Arrow vector, found ${quote(value)}`;
  throw new RanksumError('INVALID_OPTION', reason, { column: field.name, row });
}

function frameColumns({ names, length, read }: DataFrame, fields: readonly Field[]): ColumnSource {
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
  const frame = toFrame(table);
  if (frame) return frameColumns(frame, fields);
  const located = new Map(fields.map((field) => [field, locate(field, table as Item, firstRow)]));
  const { length } = (located.get(fields[0]) as Located).column;
  for (const [{ name }, { column }] of located) {
    if (column.length === length) continue;
    const reason = `found ${column.length} values, but ${quote(fields[0].name)} has ${length}`;
    const row = firstRow + Math.min(length, column.length);
    throw new RanksumError('LENGTH_MISMATCH', reason, { column: name, row });
  }
  return { length, read: (field, from, to) => field.readRange(located.get(field) as Located, from, to) };
}

/** Whether an object has the plain columns' names, and not those that a table has by default. */
export function isPlain(item: object): item is Columns {
  return ('labels' in item || 'scores' in item) && !('label' in item);
}

/** With the options that would name these columns in a table, and whether the labels have a value for each class. */
export function plainColumns(
  given: Columns,
  settings: Settings,
): ColumnSource & { shape: { names: NamingOptions; labelMatrix: boolean } } {
  const { count, columns, by, halfPrecision } = checkColumns(given, settings, mayBeLabelMatrix(settings));
  const { labels, scores, predicted, weights, groups, units, items } = columns;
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
    const own: Record<string, GivenKeys | undefined> = field.isOfBy ? by : columns;
    const column = Object.hasOwn(own, field.name) && own[field.name];
    if (!column) {
      const found = listed([...Object.keys(columns), ...Object.keys(by)]);
      throw new RanksumError('INVALID_OPTION', `no such column; found ${found}`, { column: field.name });
    }
    field.width = column.length / count;
    const runs = field.readRange({ column, path: [] }, from, to);
    if (!halfPrecision || column !== scores) return runs;
    return [toVector(floatStore(rowNumbers(runs[0]), 2, (runs[0].store as Numbers).width))];
  };
  if (Array.isArray(scores) || isBigIntArray(scores))
    for (let at = 0; at < scores.length; at++)
      if (typeof scores[at] === 'bigint') checkExact(scores[at], SCORES, Math.floor((at * count) / scores.length));
  const hasBooleans = Array.isArray(labels) && /^(true|false)$/.test(String(labels.find((label) => !isMissing(label))));
  return { length: count, read, hasBooleans, shape: { names, labelMatrix: labels.length > count } };
}
