// Version 1 stored one slice after another, each with all of its states. This turns its frames into those of today,
// whose decoders check them.
import { objectVector } from '../../columns/vector.js';
import { spellKeys } from '../../kernel/keys/packed.js';
import { checkArray, expectThat, FLAG, isCount, isTable, isTexts } from '../../state/checks.js';
import { FN, FP, MISTAKE, packKey, TP } from '../../state/class-counts.js';
import { keyPieces } from '../../state/keyed-rows-format.js';
import type { StateSpec } from '../../state/kinds.js';
import type { Piece } from '../../state/state.js';
import { type Frame, type FrameReader, parseJson } from './frames.js';

const [NON_NEGATIVE, NEGATIVE, TEXT] = [0, 1, 2];
const OUTCOMES = new Map(Object.entries({ 'tp:': TP, 'fp:': FP, 'fn:': FN }));
const NONE = new Uint8Array(0);

/** By name, a value and its rounding error. */
type NamedSums = Map<string, number[]>;

/** A key is three words: the low and high half of a 64-bit magnitude and its kind, or the index of its text. */
function upgradeKeys({ head: { texts }, arrays: [words] }: Frame): Iterable<Piece> {
  expectThat(isTexts(texts) && words instanceof Int32Array && words.length % 3 === 0, 'its group keys are');
  const keys = Array.from({ length: words.length / 3 }, (_, key) => {
    const [low, high, kind] = words.subarray(3 * key, 3 * key + 3);
    expectThat(kind === TEXT ? low in texts : kind === NEGATIVE || kind === NON_NEGATIVE, 'a group key is');
    const magnitude = (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
    return kind === TEXT ? texts[low] : kind === NEGATIVE ? -magnitude : magnitude;
  });
  return keyPieces('groups', spellKeys(objectVector(keys)));
}

function upgradeBins({ head: { histogram, level }, arrays }: Frame, slice: number, spec?: StateSpec): Piece {
  expectThat(spec && 'classes' in spec && isCount(histogram) && histogram < spec.classes, 'a frame of bins is');
  const key = slice * spec.classes + histogram;
  const extent = spec.kind === 'sketch' ? [] : [Uint32Array.of(key), Uint32Array.of(0, arrays[0]?.length)];
  return { head: { key, level }, arrays: [...extent, ...arrays] };
}

/** Every slice had its own copy of its rows. So those of any slice but 0 are apart. */
function upgradeGroups({ arrays }: Frame, slice: number, spec?: StateSpec): Piece {
  expectThat(spec?.kind === 'keyedRows' && arrays.length === (spec.weighted ? 4 : 3), 'a frame of group rows is');
  const [groups, scores, grades, weights = NONE] = arrays;
  expectThat(!spec.weighted || weights.length > 0, 'a weight is');
  if (grades instanceof Uint8Array) checkArray(grades, FLAG, groups.length);
  const length = slice > 0 ? groups.length : 0;
  const [apart, slices] = [new Uint8Array(length).fill(1), new Uint32Array(length).fill(slice)];
  return { head: { part: 'rows' }, arrays: [groups, NONE, grades, weights, NONE, apart, scores, slices] };
}

/** The sums "tp:CLASS", "fp:CLASS", "fn:CLASS" and "cell:[TRUTH,PREDICTED]". New classes are added to `known`. */
function upgradeClassCounts(sums: NamedSums, slice: number, known: Map<string, number>): Piece {
  const [classes, numbers] = [[] as string[], [] as number[]];
  const findClass = (name: string): number => {
    if (!known.has(name)) classes.push(name);
    return known.get(name) ?? known.set(name, known.size).size - 1;
  };
  for (const [name, sum] of sums) {
    const outcome = OUTCOMES.get(name.slice(0, 3));
    if (outcome !== undefined) numbers.push(slice, packKey(outcome, findClass(name.slice(3))), ...sum);
    if (!name.startsWith('cell:')) continue;
    const pair = parseJson(name.slice(5));
    expectThat(isTexts(pair) && pair.length === 2, 'its sums are');
    numbers.push(slice, packKey(MISTAKE, findClass(pair[0]), findClass(pair[1])), ...sum);
  }
  return { head: { classes }, arrays: [Float64Array.from(numbers)] };
}

function readSums(frames: FrameReader): NamedSums {
  const sums: NamedSums = new Map();
  for (const { head, arrays } of frames.each('sums')) {
    const [{ names }, [values]] = [head, arrays];
    expectThat(isTexts(names) && isTable(values, 2) && values.length === 2 * names.length, 'its sums are');
    for (const [at, name] of names.entries()) sums.set(name, [values[2 * at], values[2 * at + 1]]);
  }
  return sums;
}

/** Reads the frames that follow the totals. */
export function* upgradeVersion1(frames: FrameReader, specs: readonly StateSpec[]): Iterable<Frame> {
  const toFrame = (state: number, { head: piece, arrays }: Piece): Frame => ({
    head: { kind: 'state', state, piece },
    arrays,
  });
  const binned = specs.findIndex(({ kind }) => kind === 'histogram' || kind === 'sketch');
  const keyed = specs.findIndex(({ kind }) => kind === 'keyedRows');
  for (const frame of frames.each('keys'))
    for (const piece of upgradeKeys(frame)) if (keyed >= 0) yield toFrame(keyed, piece);

  const classes = new Map<string, number>();
  let slice = 0;
  for (const { head, arrays } of frames.each('tally')) {
    // The numbers are the ranges of the scores and the targets, then the targets' moments.
    const [{ rows }, [numbers], sums] = [head, arrays, readSums(frames)];
    expectThat(isCount(rows) && isTable(numbers, 8) && numbers.length === 8, 'a tally is');
    const findSum = (name: string): number[] => sums.get(name) ?? [0, 0];
    const [zeroWeights] = findSum('zeroWeights');
    const counts = [rows, zeroWeights, 0, 0].map((count) => Float64Array.of(count));
    yield { head: { kind: 'slices', slices: [head.slice === null ? [] : head.slice] }, arrays: counts };
    for (const [state, spec] of specs.entries()) {
      const toTables = (...tables: number[][]): Frame =>
        toFrame(state, { head: {}, arrays: tables.map((own) => Float64Array.from(own)) });
      if (spec.kind === 'sums') yield toTables(spec.terms.flatMap(findSum), [...numbers.subarray(0, 4)]);
      if (spec.kind === 'moments') yield toTables([slice, ...numbers.subarray(4)]);
      if (spec.kind === 'classCounts') yield toFrame(state, upgradeClassCounts(sums, slice, classes));
    }

    for (const frame of frames.each('bins')) yield toFrame(binned, upgradeBins(frame, slice, specs[binned]));
    let groupRows = 0;
    for (const frame of frames.each('groups')) {
      yield toFrame(keyed, upgradeGroups(frame, slice, specs[keyed]));
      groupRows += frame.arrays[0].length;
    }
    expectThat(keyed < 0 || groupRows === rows - zeroWeights, 'the number of its group rows is');
    slice++;
  }
}
