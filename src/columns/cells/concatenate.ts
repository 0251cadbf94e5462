import { arrayLike, isBigIntArray, isTypedArray, type TypedArray } from '../../arrays.js';
import { addToAll, wordsOf } from '../../kernel/keys/arrays.js';
import { joinTexts, spellKeys } from '../../kernel/keys/packed.js';
import { withoutCodes } from '../../kernel/keys/text.js';
import { keyAt, numberRows } from '../distinct.js';
import { type CodedColumn, isTextColumn, type Key, type KeyColumn, type TextColumn } from '../types.js';
import { joinFlaws, withFlaws } from './flaws.js';

function joinInto<Values extends TypedArray>(column: Values, runs: readonly TypedArray[]): Values {
  let at = 0;
  for (const run of runs) {
    column.set(run as never, at);
    at += run.length;
  }
  return column;
}

const kindOf = (run: TypedArray): string => run[Symbol.toStringTag];

/** 8-bit or 32-bit integers as 64-bit ones, with no BigInt. */
function widen(run: TypedArray): BigInt64Array {
  const [narrow, wide] = [new Int32Array(run as Int32Array), new BigInt64Array(run.length)];
  const words = wordsOf(wide);
  for (let row = 0; row < narrow.length; row++) {
    words[2 * row] = narrow[row];
    words[2 * row + 1] = narrow[row] >> 31;
  }
  return wide;
}

/** Undefined where no typed array holds them all. */
function joinTyped(runs: TypedArray[], length: number): TypedArray | undefined {
  const wider = runs.filter((run) => kindOf(run) !== 'Uint8Array');
  const isAll = (...kinds: string[]) => wider.every((run) => kinds.includes(kindOf(run)));
  const widest = wider.find(isBigIntArray) ?? wider[0] ?? runs[0];
  if (!isBigIntArray(widest)) {
    return joinInto(isAll(kindOf(widest)) ? arrayLike(widest, length) : new Float64Array(length), runs);
  }
  if (!isAll('BigUint64Array') && !isAll('BigInt64Array', 'Int32Array')) return undefined;
  return joinInto(
    arrayLike(widest, length),
    runs.map((run) => (isBigIntArray(run) ? run : widen(run))),
  );
}

function joinAsText(runs: KeyColumn[], length: number): TextColumn {
  const texts = runs.map((run) => (isTextColumn(run) ? run : spellKeys(run, 'group')));
  const [{ bytes, offsets }] = texts;
  const codes = texts.flatMap((run) =>
    run.codes && run.bytes === bytes && run.offsets === offsets ? [run.codes] : [],
  );
  if (codes.length === runs.length) return { length, bytes, offsets, codes: joinInto(new Uint32Array(length), codes) };
  return joinTexts(texts.map(withoutCodes));
}

/** Keeps only the values that rows hold, once for each run. */
function joinCoded(runs: KeyColumn[], length: number): CodedColumn {
  const values: (Key | null)[] = [];
  const joined = new Uint32Array(length);
  let at = 0;
  for (const run of runs) {
    const { codes, firstRows } = numberRows(run, 'label');
    addToAll(codes, values.length, joined, at);
    for (const row of firstRows) values.push(keyAt(run, row) ?? null);
    at += run.length;
  }
  return { length, values, codes: joined };
}

/** Joins runs of numbers or keys, each in any form, without making a string or a BigInt for each row. */
export function concatenate(runs: KeyColumn[]): KeyColumn {
  if (runs.length === 1) return runs[0];
  const length = runs.reduce((sum, run) => sum + run.length, 0);
  const joined = runs.some(isTextColumn)
    ? joinAsText(runs, length)
    : (runs.every(isTypedArray) && joinTyped(runs, length)) || joinCoded(runs, length);
  return withFlaws(joined, joinFlaws(runs, length));
}
