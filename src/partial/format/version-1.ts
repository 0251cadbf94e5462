// Opens a partial of format version 1, which stored one slice after another, each with all of its states. Its frames
// are turned into the pieces of today's states, whose decoders check them.

import { type FloatArray, isFloatArray, type TypedArray } from '../../arrays.js';
import { MAX_SLICES } from '../../columns/slices.js';
import type { Key } from '../../columns/types.js';
import { objectVector, pick } from '../../columns/vector.js';
import { findRange } from '../../kernel/sums/scan.js';
import { expectThat, isCount, isTexts } from '../../state/checks.js';
import { FN, FP, MISTAKE, packKey, TP } from '../../state/class-counts.js';
import { type KeyedRows, type KeyedRowsSpec, keyedRows } from '../../state/keyed-rows.js';
import type { StateSpec } from '../../state/kinds.js';
import type { Piece, Rows } from '../../state/state.js';
import type { Work } from '../../work.js';
import type { Recipe } from '../recipe.js';
import { type Tally, weighedRows } from '../tally.js';
import { framesInOrder, type OnGrowth } from './decode.js';
import type { Frame, FrameReader } from './frames.js';
import { TallyBuilder } from './tally-builder.js';

const FOLLOWERS = {
  header: ['totals'],
  totals: ['keys', 'tally'],
  keys: ['keys', 'tally'],
  tally: ['sums', 'tally', 'end'],
  sums: ['sums', 'bins', 'groups', 'tally', 'end'],
  bins: ['bins', 'groups', 'tally', 'end'],
  groups: ['groups', 'tally', 'end'],
};

const [NON_NEGATIVE, NEGATIVE, TEXT] = [0, 1, 2];
const OUTCOMES = new Map([
  ['tp', TP],
  ['fp', FP],
  ['fn', FN],
]);

function isFiniteFrom(lowest: number, array: TypedArray): boolean {
  if (!isFloatArray(array)) return false;
  const range = findRange(array);
  return range.lowest >= lowest && range.highest < Infinity;
}

function parsePair(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** What has been read of the slice whose frames these are. */
interface OpenSlice {
  values: unknown;
  rows: unknown;
  /** The ranges of the scores and the targets, then the targets' moments. */
  numbers: Float64Array;
  sums: Map<string, number[]>;
  groupRows: number;
}

class Migration {
  readonly builder: TallyBuilder;
  readonly #recipe: Recipe;
  readonly #keys: Key[] = [];
  readonly #classes = new Map<string, number>();
  readonly #keyedState: number;
  #slice = -1;
  #open: OpenSlice | undefined;

  constructor(recipe: Recipe, totals: Frame) {
    this.builder = new TallyBuilder(recipe, totals.head);
    this.#recipe = recipe;
    this.#keyedState = this.#stateOf('keyedRows');
  }

  #stateOf(...kinds: StateSpec['kind'][]): number {
    return this.#recipe.states.findIndex(({ kind }) => kinds.includes(kind));
  }

  #add(state: number, piece: Piece): void {
    // How many slices there are is only known at the end.
    if (state >= 0) this.builder.decoder(state, MAX_SLICES + 1).add(piece);
  }

  /** A key is three words: the low and high half of a 64-bit magnitude and its kind, or the index of its text. */
  keys({ head: { texts }, arrays: [words] }: Frame): void {
    expectThat(isTexts(texts) && words instanceof Int32Array && words.length % 3 === 0, 'its group keys are');
    for (let at = 0; at < words.length; at += 3) {
      const [low, high, kind] = words.subarray(at, at + 3);
      expectThat(kind === TEXT ? low in texts : kind === NEGATIVE || kind === NON_NEGATIVE, 'a group key is');
      const magnitude = (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
      this.#keys.push(kind === TEXT ? texts[low] : kind === NEGATIVE ? -magnitude : magnitude);
    }
  }

  tally({ head: { slice, rows }, arrays: [numbers] }: Frame): void {
    this.#closeSlice();
    expectThat(numbers instanceof Float64Array && numbers.length === 8, 'a tally is');
    this.#open = { values: slice === null ? [] : slice, rows, numbers, sums: new Map(), groupRows: 0 };
    this.#slice++;
  }

  sums({ head: { names }, arrays: [values] }: Frame): void {
    expectThat(isTexts(names) && values instanceof Float64Array && values.length === 2 * names.length, 'its sums are');
    for (const [index, name] of names.entries()) this.#open?.sums.set(name, [values[2 * index], values[2 * index + 1]]);
  }

  bins({ head: { histogram, level }, arrays }: Frame): void {
    const state = this.#stateOf('histogram', 'sketch');
    const spec = this.#recipe.states[state];
    expectThat(state >= 0 && 'classes' in spec && isCount(histogram) && histogram < spec.classes, 'a frame of bins is');
    const part = this.#slice * spec.classes + histogram;
    const extent = [Uint32Array.of(part), Uint32Array.of(0, arrays[0]?.length ?? 0)];
    this.#add(state, { head: { key: part, level }, arrays: spec.kind === 'sketch' ? arrays : [...extent, ...arrays] });
  }

  groups({ arrays }: Frame): void {
    const spec = this.#recipe.states[this.#keyedState] as KeyedRowsSpec | undefined;
    const [codes, scores, grades, weights] = arrays as [Uint32Array, FloatArray, FloatArray, FloatArray?];
    expectThat(spec && arrays.length === (spec.weighted ? 4 : 3), 'a frame of group rows is');
    const count = codes.length;
    expectThat(count > 0 && arrays.every(({ length }) => length === count), "its group rows' lengths are");
    expectThat(codes instanceof Uint32Array && codes.every((code) => code < this.#keys.length), 'a group code is');
    expectThat(isFloatArray(scores) && !Number.isNaN(findRange(scores).lowest), 'a score is');
    const areFlags = (grades as TypedArray) instanceof Uint8Array && grades.every((flag) => flag <= 1);
    expectThat(areFlags || isFiniteFrom(0, grades), 'a grade is');
    expectThat(!weights || isFiniteFrom(Number.MIN_VALUE, weights), 'a weight is');
    const isSlice = this.#slice > 0;
    const rows: Rows = {
      count,
      scores: [scores],
      weights,
      ...(areFlags ? { positives: grades as TypedArray as Uint8Array } : { targets: grades }),
      predicted: [],
      classes: [],
      groups: pick(objectVector(this.#keys), codes),
      slicings: isSlice ? [new Uint32Array(count).fill(this.#slice)] : [],
      sliceCount: this.#slice + 1,
      apart: isSlice,
    };
    const data = this.builder.tally.states[this.#keyedState] as KeyedRows;
    keyedRows.update(data, rows, spec, { borrow: true, shared: false });
    (this.#open as OpenSlice).groupRows += count;
  }

  /** The sums "tp:CLASS", "fp:CLASS", "fn:CLASS" and "cell:[TRUTH,PREDICTED]". */
  #classCounts(sums: OpenSlice['sums']): Piece {
    const classes: string[] = [];
    const indexOf = (name: string): number => {
      if (!this.#classes.has(name)) this.#classes.set(name, this.#classes.size) && classes.push(name);
      return this.#classes.get(name) as number;
    };
    const numbers: number[] = [];
    for (const [name, sum] of sums) {
      const outcome = name[2] === ':' ? OUTCOMES.get(name.slice(0, 2)) : undefined;
      if (outcome !== undefined) numbers.push(this.#slice, packKey(outcome, indexOf(name.slice(3))), ...sum);
      if (!name.startsWith('cell:')) continue;
      const pair = parsePair(name.slice(5));
      expectThat(isTexts(pair) && pair.length === 2, 'its sums are');
      numbers.push(this.#slice, packKey(MISTAKE, indexOf(pair[0]), indexOf(pair[1])), ...sum);
    }
    return { head: { classes }, arrays: [Float64Array.from(numbers)] };
  }

  #closeSlice(): void {
    if (!this.#open) return;
    const { values, rows, numbers, sums, groupRows } = this.#open;
    const sumOf = (name: string): number[] => sums.get(name) ?? [0, 0];
    const slice = this.builder.addSlice(values, [rows, sumOf('zeroWeights')[0], 0, 0]);
    const weighed = weighedRows(this.builder.tally, slice);
    expectThat(this.#keyedState < 0 || groupRows === weighed, 'the number of its group rows is');
    for (const [state, spec] of this.#recipe.states.entries()) {
      if (spec.kind === 'sums')
        this.#add(state, { head: {}, arrays: [Float64Array.from(spec.terms.flatMap(sumOf)), numbers.subarray(0, 4)] });
      if (spec.kind === 'moments')
        this.#add(state, { head: {}, arrays: [Float64Array.of(slice, ...numbers.subarray(4))] });
      if (spec.kind === 'classCounts') this.#add(state, this.#classCounts(sums));
    }
  }

  finish(): Tally {
    this.#closeSlice();
    return this.builder.finish(this.#keyedState);
  }
}

/** Reads the frames after the header, through the end. */
export function* decodeVersion1(frames: FrameReader, [recipe]: readonly Recipe[], onGrowth: OnGrowth): Work<Tally[]> {
  let migration: Migration | undefined;
  for (const frame of framesInOrder(frames, FOLLOWERS)) {
    if (migration) migration[frame.head.kind as 'keys' | 'tally' | 'sums' | 'bins' | 'groups'](frame);
    migration ??= new Migration(recipe, frame);
    yield* onGrowth([migration.builder.tally]);
    yield 0;
  }
  return [(migration as Migration).finish()];
}
