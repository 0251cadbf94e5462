// A run or its judgments as JSON of { query: { item: number } }, as BEIR, pytrec_eval and ranx keep them. It is scanned
// here, since JSON.parse would silently lose a query or an item that comes twice.
import { parseJson } from '../../columns/json-text.js';
import { strictText } from '../../columns/values.js';
import { objectStore, toVector } from '../../columns/vector.js';
import { RanksumError } from '../../errors.js';
import { type Binding, bindColumns } from './bindings.js';
import { bytesOf } from './extent.js';
import { BatchBuilder } from './gather.js';
import type { Input } from './inputs.js';
import { noLines, noteLine, type Places } from './places.js';
import type { ByteStream } from './source.js';
import { wrongEncoding } from './text/encoding.js';
import type { FileBatch, Parts, RankingInput, ReadOptions } from './types.js';

export interface NestedJsonPart {
  format: 'nested';
  /** The queries, the items and the numbers. */
  columns: unknown[][];
  places: Places;
  bindings: Binding[];
}

const SPLIT_ROWS = 2 ** 16;
const HEAD_BYTES = 2 ** 20;
const MOST_BYTES = 5e8;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const QUERY = new RegExp(String.raw`\s*(${STRING})\s*:\s*\{(\s*\})?`, 'y');
const ITEM = new RegExp(String.raw`\s*(${STRING})\s*:\s*(${STRING}|[\w.+-]+)`, 'y');
const [OPENING, SEPARATOR, END] = [/\s*\{/y, /\s*([,}])/y, /\s*$/y];
const EXPECTED = 'expected one JSON object of the form { query: { item: number } }: the file may be truncated';

/** A row of JSON Lines may begin with an object too, but has other rows below it, or other fields beside it. */
function isNested(head: string, { group, item }: RankingInput): boolean {
  if (!new RegExp(String.raw`^\{${QUERY.source}`).test(head)) return false;
  const [firstLine] = head.split('\n', 1);
  const first = parseJson(firstLine) as object | undefined;
  if (first === undefined) return true;
  const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);
  return firstLine === head && !(group in first && item in first) && Object.values(first).every(isObject);
}

async function* scan(text: string, file: string, bindings: Binding[], progress: number): Parts<NestedJsonPart> {
  let [at, line, nextLineEnd] = [0, 1, text.indexOf('\n')];
  function expect(pattern: RegExp): string[] {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    if (!match) throw new RanksumError('INVALID_FILE', EXPECTED, { line });
    for (at = pattern.lastIndex; nextLineEnd >= 0 && nextLineEnd < at; line++)
      nextLineEnd = text.indexOf('\n', nextLineEnd + 1);
    return match;
  }
  const hasMore = (): boolean => expect(SEPARATOR)[1] === ',';
  const newPart = (): NestedJsonPart => ({ format: 'nested', columns: [[], [], []], places: noLines(file), bindings });
  let part = newPart();
  expect(OPENING);
  do {
    const [, quoted, emptyList] = expect(QUERY);
    const query = parseJson(quoted);
    for (let more = !emptyList; more; more = hasMore()) {
      const [, name, number] = expect(ITEM);
      const [queries, items, values] = part.columns;
      noteLine(part.places, queries.push(query) - 1, line);
      items.push(parseJson(name));
      values.push(parseJson(number));
      if (queries.length < SPLIT_ROWS) continue;
      yield [part, progress];
      part = newPart();
    }
  } while (hasMore());
  expect(END);
  yield [part, progress];
}

/** Undefined if the text has another form. */
export async function plan(source: ByteStream, input: Input, { columns, ranking }: ReadOptions) {
  if (!ranking || !isNested((await source.peek(HEAD_BYTES)).toString().trim(), ranking)) return undefined;
  const bindings = bindColumns(columns, [ranking.group, ranking.item, ranking.value], input);
  const rest = await source.takeRest();
  if (rest.length > MOST_BYTES)
    throw new RanksumError('LIMIT_EXCEEDED', 'nested JSON is held whole, up to 500 MB: write it as a TREC run');
  const text = strictText(bytesOf(rest));
  if (text === undefined) throw wrongEncoding('UTF-8');
  return scan(text, input.name, bindings, source.progress());
}

export function* read(part: NestedJsonPart, options: ReadOptions): Generator<FileBatch, undefined> {
  const rows = part.columns[0].length;
  const batch = new BatchBuilder(part.bindings, options, rows);
  if (rows > 0)
    yield batch.addAll((field) => toVector(objectStore(part.columns[field])), false).finish(rows, part.places);
}
