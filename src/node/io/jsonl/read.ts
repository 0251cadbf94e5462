import { isUtf8 } from 'node:buffer';
import { parseJson } from '../../../columns/json-text.js';
import { isNumeric } from '../../../columns/request.js';
import type { Store, Vector } from '../../../columns/vector.js';
import { BOOLEANS, isFlat, numberStore, objectStore, stringStore, toVector } from '../../../columns/vector.js';
import { RanksumError } from '../../../errors.js';
import { JsonFields, JsonRows, type JsonValues } from '../../../kernel/json.js';
import type { TextPiece } from '../../../kernel/text/piece.js';
import type { Binding } from '../bindings.js';
import { owned } from '../columnar/join.js';
import type { Seam, TextBlock } from '../text/blocks.js';
import { lineTooLong, TextCursor } from '../text/cursor.js';
import { wrongEncoding } from '../text/encoding.js';
import type { FileBatch, ReadOptions } from '../types.js';

export interface JsonPart extends TextBlock {
  format: 'jsonl';
  isArray: boolean;
  bindings: Binding<string>[];
}

/** The text of one batch, whose values may be held as JavaScript's objects. */
const BATCH_BYTES = 2 ** 23;

function notAnObject(record: string, advice: string): string {
  // The record is not quoted, since it may hold private fields that the job does not read.
  return `this is not a whole JSON object: ${/^\s*\{.*[^\s},]$/.test(record) ? 'the file may be truncated' : advice}`;
}

/** What is wrong with the line that a text begins with. Nothing yet, if more of that line may follow. */
function explainLine(text: string, isLast: boolean): string | undefined {
  const end = text.search(isLast ? /[\r\n]|$/ : /\n|\r./s);
  return end < 0 ? undefined : notAnObject(text.slice(0, end), 'write one object a line');
}

/** The same for what follows a comma or a bracket of the array. Only white space may follow the closing one. */
function explainItem(mark: string, text: string, isLast: boolean): string | undefined {
  if (mark === ']') return text ? 'text follows the JSON array: write one array, or one object a line' : undefined;
  // An item ends at a comma or a closing bracket outside any string, list or object.
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (depth <= 0 && ',]'.includes(character))
      return notAnObject(text.slice(0, at), 'the array must hold one object for each row');
    if (character === '"') for (at++; at < text.length && text[at] !== '"'; ) at += text[at] === '\\' ? 2 : 1;
    depth += Number('{['.includes(character)) - Number('}]'.includes(character));
  }
  return isLast ? 'the JSON array is never closed: the file may be truncated' : undefined;
}

export function jsonParser(cursor: TextCursor, isArray: boolean, fields: JsonFields) {
  const { at } = cursor;
  return (piece: TextPiece): JsonRows | RanksumError | undefined => {
    const rows = new JsonRows(piece, isArray, fields);
    // A record that is stuck is looked at when it begins a piece. After a guess, that would be too late to guess again.
    if (rows.isStuck && (rows.length === 0 || (isArray && at.offset === at.guess))) {
      const rest = new TextDecoder().decode(rows.text.subarray(rows.length));
      const [before] = (isArray && /^.\s*/s.exec(rest)) || [''];
      const { isLast } = piece;
      const reason = isArray ? explainItem(rest[0], rest.slice(before.length), isLast) : explainLine(rest, isLast);
      // What seemed an item of the array may be one of a list inside a row.
      if (reason && isArray && cursor.guessAgain()) return undefined;
      const line = at.line + rows.lines + before.split('\n').length - 1;
      if (reason) return new RanksumError('INVALID_FILE', reason, { line });
      if (isLast) rows.length = piece.length;
    }
    if (rows.length > 0) return rows;
    return cursor.lengthen() ? undefined : lineTooLong(at.line, isArray ? ' for one item of an array' : '');
  };
}

/** Flat values of one kind. Where they may be keys, integers keep all their digits. */
function readFlat(values: JsonValues, isExact: boolean): Store | undefined {
  const numbers = isExact ? (values.integers() ?? values.numbers(Number.MAX_SAFE_INTEGER)) : values.numbers(Infinity);
  if (numbers) return numberStore(numbers);
  const texts = values.texts();
  if (texts) return stringStore(texts);
  const booleans = values.booleans();
  return booleans && numberStore(booleans, BOOLEANS.meaning);
}

/** A field's values. A flat vector is lent until the next call. Objects, and values of mixed kinds, are parsed one by one. */
export function readValues(values: JsonValues, isExact: boolean): Vector {
  const { length } = values;
  const withNulls = (store: Store, picks?: Int32Array): Vector => ({ length, store, picks, hasNulls: !!picks });
  const flat = readFlat(values, isExact);
  if (flat) return withNulls(flat, values.picks());
  const lists = values.lists();
  if (!lists) return toVector(objectStore(values.written().map((text) => (text === '' ? null : parseJson(text)))));
  const read = readValues(lists.items, isExact);
  const items = isFlat(read) ? owned(read) : read;
  return withNulls({ kind: 'lists', length, offsets: lists.offsets, items }, values.picks()?.slice());
}

export function* read(part: JsonPart, options: ReadOptions, file: string, after?: Seam): Generator<FileBatch, Seam> {
  // The kernel follows a path's keys, up to its first position in a list.
  const keys: string[][] = part.bindings.map(() => []);
  const bindings = part.bindings.map((binding, column): Binding => {
    if (!('field' in binding)) return binding;
    const path = [binding.field, ...(binding.path ?? [])];
    while (typeof path[0] === 'string') keys[column].push(path.shift() as string);
    return { field: column, path };
  });
  const fields = new JsonFields(keys);
  const cursor = new TextCursor(part, after, options);
  let checked: { rows: JsonRows; isUtf8: boolean } | undefined;

  function readField(rows: JsonRows, column: number): Vector {
    const [request, values] = [options.columns[column], rows.values(fields.numbers[column])];
    if (checked?.rows !== rows) checked = { rows, isUtf8: isUtf8(rows.text.subarray(0, rows.length)) };
    // Bytes that are not UTF-8 do no harm in a field that is not read.
    const row = checked.isUtf8 ? -1 : values.written().findIndex((text) => text.includes('\ufffd'));
    const line = cursor.at.line - rows.lines + rows.rowLines[row];
    if (row >= 0) throw wrongEncoding('UTF-8', { line, column: request.name });
    return readValues(values, !isNumeric(request));
  }

  const parse = jsonParser(cursor, part.isArray, fields);
  yield* cursor.batches(file, bindings, { parse, readField, sharesLines: part.isArray, batchBytes: BATCH_BYTES });
  return cursor.at;
}
