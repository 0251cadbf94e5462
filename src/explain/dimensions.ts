// Gives each search column small codes: first its ranges of numbers in ascending order, then its other values from the
// most common down. None of it depends on the order of the rows.

import type { FloatArray } from '../arrays.js';
import type { Cut } from '../columns/cut.js';
import { asShown, shortestFloat32 } from '../columns/number-text.js';
import { MOST_NAMED_NUMBERS, readQuantity } from '../columns/parse/searched.js';
import { gather } from '../kernel/keys/arrays.js';
import { type Axis, findBins } from '../kernel/segments.js';
import { type SearchRows, tooManyValues } from '../state/search-rows.js';
import type { Work } from '../work.js';
import { type Block, type Keep, load, type Stored } from './blocks.js';
import { findQuantiles, roundEdges, sketchAll, type Weighted } from './ranges.js';

export interface Dimension {
  name: string;
  /** Set where its words are the slices of a `cut`. */
  cut?: Cut;
  isList: boolean;
  isTime: boolean;
  /** Range r starts at `edges[r - 1]`. */
  edges: number[];
  /** Set where each range holds one number: that number, and its text if the input spelled it. */
  values?: { value: number; text?: string }[];
  /** Those of the codes after the ranges. */
  words: (string | null)[];
  /** An axis of all its codes, and one for the cubes of several columns, with a table from the first to the second. */
  fine: Axis;
  coarse: Axis;
  recoding?: Uint16Array;
}

const [FINE_RANGES, COARSE_RANGES] = [100, 10];
/** Up to this many numbers may well be codes, such as those of countries, so the cubes keep them apart. */
const MOST_CODE_NUMBERS = 32;
/** With more values than this, most of them rare, a column holds ids. */
const LEAST_IDS = 1000;

/** One search column of one side. */
interface Part {
  keys: (string | null)[];
  blocks: Block[];
}

function countCodes({ keys, blocks }: Part, column: number): Float64Array {
  const counts = new Float64Array(keys.length);
  for (const { columns } of blocks) {
    if (!columns[`codes${column}`]) continue;
    const codes = load(columns[`codes${column}`]) as Uint32Array;
    const repeats = columns.repeats && !columns[`offsets${column}`] && (load(columns.repeats) as Float64Array);
    if (repeats) for (let row = 0; row < codes.length; row++) counts[codes[row]] += repeats[row];
    else for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  }
  return counts;
}

/** The keys that are places on a scale. A few numbers among words, or two spellings of one, are names instead. */
function findQuantities(keys: readonly (string | null)[], hasNumbers: boolean): Map<string | null, number> {
  const found = new Map<string | null, number>();
  for (const key of keys) {
    const quantity = readQuantity(key, undefined);
    if (quantity) found.set(key, quantity.value);
  }
  const areAll = new Set(found.values()).size === keys.filter((key) => key !== null).length;
  return hasNumbers || areAll || found.size > MOST_NAMED_NUMBERS ? found : new Map();
}

/** `numbers` are the blocks' own, `counted` those of the dictionaries, and `missing` counts the NaNs that it leaves out. */
function* presentNumbers(numbers: readonly Stored[], counted: Weighted, missing: { rows: number }): Iterable<Weighted> {
  yield counted;
  for (const stored of numbers) {
    const all = load(stored) as FloatArray;
    const scores = all.includes(NaN) ? all.filter((value) => !Number.isNaN(value)) : all;
    missing.rows += all.length - scores.length;
    yield { scores, positives: new Uint8Array(scores.length) };
  }
}

function makeAxes(column: number, weights: number[], isExact: boolean, common: number, words: number) {
  const ordered = weights.length;
  const fine: Axis = { column, size: ordered + words, searched: ordered + common, ordered };
  const isWhole = ordered <= (isExact ? MOST_CODE_NUMBERS : COARSE_RANGES);
  const starts = isWhole ? [...weights.keys()] : findQuantiles(weights, COARSE_RANGES);
  const searched = starts.length + common;
  // The rare words share one cell, which is not searched.
  const size = searched + Math.min(1, words - common);
  const coarse: Axis = { column, size, searched, ordered: starts.length > COARSE_RANGES ? 0 : starts.length };
  if (ordered <= COARSE_RANGES) return { fine, coarse };
  const recode = (_: number, code: number): number =>
    code < ordered ? starts.findLastIndex((start) => start <= code) : code - ordered + starts.length;
  return { fine, coarse, recoding: new Uint16Array(fine.size).map(recode) };
}

function* encodeColumn(parts: Part[], column: number, given: Given, keep: Keep): Work<Dimension> {
  const { name, minRows, cut } = given;
  const blocks = parts.flatMap((part) => part.blocks);
  const isList = blocks.some(({ columns }) => columns[`offsets${column}`]);
  const numbers = blocks.flatMap(({ columns }) => columns[`numbers${column}`] ?? []);
  const counts = new Map<string | null, number>();
  for (const part of parts)
    for (const [code, count] of countCodes(part, column).entries())
      counts.set(part.keys[code], count + (counts.get(part.keys[code]) ?? 0));
  const quantities = findQuantities(isList || cut ? [] : [...counts.keys()], numbers.length > 0);
  const isTime = given.isTime || [...quantities.keys()].some((key) => readQuantity(key, undefined)?.isTime);

  const missing = { rows: counts.get(null) ?? 0 };
  const counted: Weighted = {
    scores: Float64Array.from(quantities.values()),
    positives: new Uint8Array(quantities.size),
    weights: Float64Array.from(quantities.keys(), (key) => counts.get(key) || 1),
  };
  const sketch = yield* sketchAll(presentNumbers(numbers, counted, missing));
  if (missing.rows > 0) counts.set(null, missing.rows);
  const isSingle = numbers.length > 0 && load(numbers[0]).BYTES_PER_ELEMENT === 4;
  const levels = Array.from(sketch.scores, (value) => (isSingle ? shortestFloat32(value) : value)).reverse();
  const isExact = levels.length <= FINE_RANGES && sketch.level === 0;
  const weights = [...sketch.negatives].reverse();
  const starts = isExact ? [...levels.keys()] : findQuantiles(weights, FINE_RANGES);
  const edges = isExact
    ? levels.slice(1)
    : roundEdges(
        starts.map((start) => levels[start]),
        isTime,
      );
  const texts = new Map([...quantities].map(([text, value]) => [value, text as string]));

  const byCount = ([a, first]: [string | null, number], [b, second]: [string | null, number]): number =>
    second - first || (String(a) < String(b) ? -1 : 1);
  const words = [...counts].filter(([key]) => !quantities.has(key)).sort(byCount);
  const common = words.filter(([, count]) => count >= minRows);
  const sum = (some: typeof words): number => some.reduce((rows, [, count]) => rows + count, 0);
  if (words.length > LEAST_IDS && 2 * sum(common) < sum(words) && 2 * sum(common) < sum([...counts]))
    throw tooManyValues(name, `has ${words.length} values, most of them in fewer than ${minRows} rows`);

  const wordCodes = new Map(words.map(([key], index) => [key, starts.length + index]));
  for (const { keys, blocks: own } of parts) {
    const ranges = findBins(
      Float64Array.from(keys, (key) => quantities.get(key) ?? NaN),
      edges,
      0,
    );
    const recoding = ranges.map((range, code) => wordCodes.get(keys[code]) ?? range);
    for (const { columns, codes } of own) {
      const values = load(columns[`numbers${column}`] ?? columns[`codes${column}`]);
      const encoded = columns[`numbers${column}`]
        ? findBins(
            values as FloatArray,
            edges.map((edge) => asShown(edge, values as FloatArray)),
            wordCodes.get(null) ?? 0,
          )
        : gather(recoding, values as Uint32Array);
      codes[column] = { codes: keep(encoded), offsets: columns[`offsets${column}`] as Stored<Uint32Array> | undefined };
      for (const kind of ['numbers', 'codes']) delete columns[kind + column];
      yield 0;
    }
  }
  const rangeWeights = starts.map((start, at) => weights.slice(start, starts[at + 1]).reduce((a, b) => a + b));
  return {
    name,
    cut,
    isList,
    isTime,
    edges,
    values: isExact ? levels.map((value) => ({ value, text: texts.get(value) })) : undefined,
    words: words.map(([key]) => key),
    ...makeAxes(column, rangeWeights, isExact, common.length, words.length),
  };
}

interface Given {
  name: string;
  isTime: boolean;
  /** Set where it has made the column's ranges already. */
  cut?: Cut;
  /** A rarer value is no segment. */
  minRows: number;
}

/** `sides` has one state, or the baseline's and the candidate's. Their search columns are used up. */
export function* encodeRows(
  sides: readonly SearchRows[],
  searched: readonly Omit<Given, 'isTime'>[],
  keep: Keep,
): Work<{ blocks: Block[]; dimensions: Dimension[] }> {
  const blocks = sides.map(({ chunks }, side) => chunks.list.map((chunk): Block => ({ ...chunk, side, codes: [] })));
  const dimensions: Dimension[] = [];
  for (const [column, given] of searched.entries()) {
    const dictionaries = sides.map((side) => side.dictionaries[column]);
    const parts = dictionaries.map(({ codes }, side) => ({ keys: [...codes.keys()], blocks: blocks[side] }));
    dimensions.push(
      yield* encodeColumn(parts, column, { ...given, isTime: dictionaries.some((own) => own.isTime) }, keep),
    );
  }
  return { blocks: blocks.flat(), dimensions };
}
