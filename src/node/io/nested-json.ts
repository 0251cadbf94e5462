// A run or its judgments as JSON of { query: { item: number } }, as BEIR, pytrec_eval and ranx keep them. It is scanned
// here, since JSON.parse would silently lose a query or an item that comes twice.
import { parseJson } from '../../columns/json-text.js';
import { strictText } from '../../columns/values.js';
import { objectStore, toVector } from '../../columns/vector.js';
import { option, RanksumError } from '../../errors.js';
import { BatchBuilder } from './batch.js';
import { bindColumns } from './bindings.js';
import { bytesOf } from './extent.js';
import type { Input } from './inputs.js';
import type { ByteStream } from './source.js';
import { skipByteOrderMark } from './text/head.js';
import { RowLines } from './text/row-lines.js';
import type { Binding, FileBatch, PlannedPart, RankingInput, ReadOptions } from './types.js';

export interface NestedJsonPart {
  format: 'nested';
  /** The queries, the items and the numbers. */
  columns: unknown[][];
  lines: RowLines;
  bindings: Binding[];
}

const SPLIT_ROWS = 2 ** 16;
const HEAD_BYTES = 2 ** 20;
const MOST_BYTES = 5e8;
const ONE_ROW = new Uint32Array(1);
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const QUERY = new RegExp(String.raw`\s*(${STRING})\s*:\s*\{(\s*\})?`, 'y');
const ITEM = new RegExp(String.raw`\s*(${STRING})\s*:\s*(${STRING}|[\w.+-]+)`, 'y');
const [OPENING, SEPARATOR] = [/\s*\{/y, /\s*([,}])/y];

/** A row of JSON Lines may begin with an object too, but has other rows below it, or other fields beside it. */
export async function isNestedJson(source: ByteStream, { group, item }: RankingInput): Promise<boolean> {
  await skipByteOrderMark(source);
  const head = (await source.peek(HEAD_BYTES)).toString().trim();
  if (!new RegExp(String.raw`^\{\s*${STRING}\s*:\s*\{`).test(head)) return false;
  const firstLine = head.split('\n', 1)[0];
  const first = parseJson(firstLine) as object | undefined;
  if (first === undefined) return true;
  const isObject = (value: unknown): boolean => typeof value === 'object' && value !== null && !Array.isArray(value);
  return firstLine === head && !(group in first && item in first) && Object.values(first).every(isObject);
}

/** Matches one piece of a text after another. */
class Scanner {
  /** The line on which the last piece ended. */
  line = 1;
  #at = 0;
  #nextLineEnd: number;

  constructor(private readonly text: string) {
    this.#nextLineEnd = text.indexOf('\n');
  }

  expect(pattern: RegExp): RegExpExecArray {
    pattern.lastIndex = this.#at;
    const match = pattern.exec(this.text);
    if (!match) {
      const reason = 'expected one JSON object of the form { query: { item: number } }: the file may be truncated';
      throw new RanksumError('INVALID_FILE', reason, { line: this.line });
    }
    this.#at = pattern.lastIndex;
    for (; this.#nextLineEnd >= 0 && this.#nextLineEnd < this.#at; this.line++)
      this.#nextLineEnd = this.text.indexOf('\n', this.#nextLineEnd + 1);
    return match;
  }
}

async function readText(source: ByteStream): Promise<string> {
  const rest = await source.takeRest();
  if (rest.length > MOST_BYTES)
    throw new RanksumError('LIMIT_EXCEEDED', 'nested JSON is held whole, up to 500 MB: write it as a TREC run');
  const text = strictText(bytesOf(rest));
  if (text !== undefined) return text;
  const reason = `the text is not UTF-8: set ${option('encoding')} to the file's own`;
  throw new RanksumError('INVALID_FILE', reason, { option: 'encoding' });
}

const readValue = (text: string): unknown => parseJson(text) ?? null;

export async function* planNestedJson(
  source: ByteStream,
  input: Input,
  options: ReadOptions,
  { group, item, value }: RankingInput,
): AsyncIterable<PlannedPart<NestedJsonPart>> {
  const bindings = bindColumns(options.columns, [group, item, value], input);
  const newPart = (): NestedJsonPart => ({ format: 'nested', columns: [[], [], []], lines: new RowLines(), bindings });
  const scanner = new Scanner(await readText(source));
  const hasMore = (): boolean => scanner.expect(SEPARATOR)[1] === ',';
  let part = newPart();
  scanner.expect(OPENING);
  do {
    const [, quoted, emptyList] = scanner.expect(QUERY);
    const query = readValue(quoted);
    for (let more = !emptyList; more; more = hasMore()) {
      const [, name, number] = scanner.expect(ITEM);
      const [queries, items, values] = part.columns;
      part.lines.add(queries.push(query) - 1, scanner.line, ONE_ROW);
      items.push(readValue(name));
      values.push(readValue(number));
      if (queries.length < SPLIT_ROWS) continue;
      yield { part, progress: source.progress() };
      part = newPart();
    }
  } while (hasMore());
  scanner.expect(/\s*$/y);
  yield { part, progress: source.progress() };
}

export function* readNestedJson(
  file: string,
  { columns, lines, bindings }: NestedJsonPart,
  options: ReadOptions,
): Generator<FileBatch, undefined> {
  const batch = new BatchBuilder(bindings, options, { file, lines });
  batch.add(columns[0].length, (field) => toVector(objectStore(columns[field])));
  yield* batch.finish();
}
