// Gives each search column small codes: first its ranges of numbers in ascending order, then its other values from the
// most common down. None of it depends on the order of the rows.
import type { FloatArray } from '../arrays.js';
import { type Cut, findCut } from '../columns/cut.js';
import { asShown } from '../columns/number-text.js';
import { MOST_NAMED_NUMBERS, readQuantity } from '../columns/parse/searched.js';
import { gather } from '../kernel/passes.js';
import { type Axis, findBins } from '../kernel/segments.js';
import type { Request } from '../metrics/metric.js';
import { type Dictionary, tooManyValues } from '../state/search-rows.js';
import type { Work } from '../work.js';
import { type Block, type Keep, load, type Stored } from './blocks.js';
import { cutRanges, findQuantiles, type Ranges, sketchAll, total } from './ranges.js';

type Word = string | null;

export interface SearchAxis extends Axis {
  isList: boolean;
  /** A table from the column's codes to the axis's cells, where they differ. */
  recoding?: Uint16Array;
}

export interface Dimension extends Ranges {
  name: string;
  /** Set where its words are the slices of a `cut`. */
  cut?: Cut;
  isTime: boolean;
  /** How the input spelled the numbers that it gave as text. */
  spellings: Map<number, Word>;
  /** The values of the codes after the ranges. */
  words: Word[];
  /** An axis of all its codes, and a shorter one for the cubes of several columns. */
  fine: SearchAxis;
  coarse: SearchAxis;
}

const COARSE_RANGES = 10;
/** Up to this many numbers may well be codes, such as those of countries, so the cubes keep them apart. */
const MOST_CODE_NUMBERS = 32;
/** With more values than this, most of them rare, a column holds ids. */
const LEAST_IDS = 1000;

/** The rows that have each key of the sides' dictionaries. */
function countKeys(blocks: readonly Block[], column: number, keys: readonly Word[][]): Map<Word, number> {
  const bySide = keys.map(({ length }) => new Float64Array(length));
  for (const { columns, side } of blocks.filter(({ columns }) => columns[`codes${column}`])) {
    const [codes, counts] = [load<Uint32Array>(columns[`codes${column}`]), bySide[side]];
    const repeats = columns.repeats && !columns[`offsets${column}`] && load<Float64Array>(columns.repeats);
    for (let row = 0; row < codes.length; row++) counts[codes[row]] += repeats ? repeats[row] : 1;
  }
  const counts = new Map<Word, number>();
  for (const [side, own] of keys.entries())
    for (const [code, key] of own.entries()) counts.set(key, bySide[side][code] + (counts.get(key) ?? 0));
  return counts;
}

/** The keys that are places on a scale. A few numbers among words, or two spellings of one, are names instead. */
function findQuantities(keys: readonly Word[], hasNumbers: boolean): Map<Word, number> {
  const found = new Map<Word, number>();
  for (const key of keys) {
    const quantity = readQuantity(key, undefined);
    if (quantity) found.set(key, quantity.value);
  }
  const areAll = new Set(found.values()).size === keys.filter((key) => key !== null).length;
  return hasNumbers || areAll || found.size > MOST_NAMED_NUMBERS ? found : new Map();
}

/** The numbers among the keys and in the blocks, as rows for a sketch. A NaN is added to the count of null instead. */
function* listNumbers(quantities: Map<Word, number>, numbers: readonly Stored[], counts: Map<Word, number>) {
  const weights = Float64Array.from(quantities.keys(), (key) => counts.get(key) || 1);
  yield { scores: Float64Array.from(quantities.values()), positives: new Uint8Array(weights.length), weights };
  for (const stored of numbers) {
    const all = load<FloatArray>(stored);
    const scores = all.includes(NaN) ? all.filter((value) => !Number.isNaN(value)) : all;
    if (scores !== all) counts.set(null, all.length - scores.length + (counts.get(null) ?? 0));
    yield { scores, positives: new Uint8Array(scores.length) };
  }
}

/** The keys that are not numbers, the most common first, and how many of them have enough rows for a segment. */
function orderWords(name: string, counts: Map<Word, number>, quantities: Map<Word, number>, minRows: number) {
  const counted = [...counts].filter(([key]) => !quantities.has(key));
  counted.sort(([a, first], [b, second]) => second - first || (String(a) < String(b) ? -1 : 1));
  const rows = counted.map(([, count]) => count);
  const common = rows.filter((count) => count >= minRows);
  if (rows.length > LEAST_IDS && 2 * total(common) < total(rows))
    throw tooManyValues(name, `has ${rows.length} values, most of them in fewer than ${minRows} rows`);
  return { words: counted.map(([key]) => key), common: common.length };
}

/** Joins the ranges into about ten, and the rare words into one cell, which is not searched. */
function coarsen(fine: SearchAxis, { weights, values }: Ranges): SearchAxis {
  const { ordered } = fine;
  const isWhole = ordered <= (values ? MOST_CODE_NUMBERS : COARSE_RANGES);
  const starts = isWhole ? [...weights.keys()] : findQuantiles(weights, COARSE_RANGES);
  const searched = starts.length + fine.searched - ordered;
  const recode = (_: number, code: number): number =>
    code < ordered ? starts.findLastIndex((start) => start <= code) : code - ordered + starts.length;
  return {
    ...fine,
    size: searched + Math.min(1, fine.size - fine.searched),
    searched,
    ordered: starts.length > COARSE_RANGES ? 0 : starts.length,
    recoding: ordered > COARSE_RANGES ? new Uint16Array(fine.size).map(recode) : undefined,
  };
}

/** Replaces a search column's numbers and keys in the blocks by its codes. Each side has a dictionary of its keys. */
export function* encodeColumn(
  blocks: readonly Block[],
  { column, name, dictionaries }: { column: number; name: string; dictionaries: readonly Dictionary[] },
  options: Request['options'],
  keep: Keep,
): Work<Dimension> {
  const cut = findCut(options.cut, name);
  const isList = blocks.some(({ columns }) => columns[`offsets${column}`]);
  const numbers = blocks.flatMap(({ columns }) => columns[`numbers${column}`] ?? []);
  const keys = dictionaries.map(({ codes }) => [...codes.keys()]);
  const counts = countKeys(blocks, column, keys);
  const quantities = findQuantities(isList || cut ? [] : [...counts.keys()], numbers.length > 0);
  const hasTimeKeys = [...quantities.keys()].some((key) => readQuantity(key, undefined)?.isTime);
  const isTime = hasTimeKeys || dictionaries.some((own) => own.isTime);
  const isSingle = numbers.length > 0 && load(numbers[0]).BYTES_PER_ELEMENT === 4;
  const ranges = cutRanges(yield* sketchAll(listNumbers(quantities, numbers, counts)), isSingle, isTime);
  const { words, common } = orderWords(name, counts, quantities, options.minRows);

  const ordered = ranges.weights.length;
  const wordCodes = new Map(words.map((word, at) => [word, ordered + at]));
  const keyCodes = keys.map((own) => {
    const values = Float64Array.from(own, (key) => quantities.get(key) ?? NaN);
    return findBins(values, ranges.edges, 0).map((range, at) => wordCodes.get(own[at]) ?? range);
  });
  function encodeNumbers(values: FloatArray): Uint16Array {
    const edges = ranges.edges.map((edge) => asShown(edge, values));
    return findBins(values, edges, wordCodes.get(null) ?? 0);
  }
  for (const { columns, searched, side } of blocks) {
    const own = columns[`numbers${column}`];
    const codes = own ? encodeNumbers(load(own)) : gather(keyCodes[side], load(columns[`codes${column}`]));
    searched[column] = { codes: keep(codes), offsets: columns[`offsets${column}`] };
    for (const kind of ['numbers', 'codes']) delete columns[kind + column];
    yield 0;
  }
  const spellings = new Map([...quantities].map(([text, value]) => [value, text]));
  const fine = { column, isList, size: ordered + words.length, searched: ordered + common, ordered };
  return { ...ranges, name, cut, isTime, spellings, words, fine, coarse: coarsen(fine, ranges) };
}
