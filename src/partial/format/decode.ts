import type { FloatArray, TypedArray } from '../../arrays.js';
import { KeyTable, NEGATIVE, NON_NEGATIVE, TEXT } from '../../columns/key-table.js';
import { admitLabel } from '../../columns/labels.js';
import { checkSliceCount, type SliceKey } from '../../columns/slices.js';
import { damaged, quote } from '../../errors.js';
import { countRows } from '../../kernel/sort/layout.js';
import { type MassArray, PAGE_BINS, type Page, pageBytes } from '../../kernel/sort/pages.js';
import { rangeOf } from '../../kernel/sums/scan.js';
import { addMasses, type Histogram, massesOf } from '../../state/histogram.js';
import { sketchOfPages } from '../../state/sketch.js';
import type { Work } from '../../work.js';
import { footprintOf, sumsFootprint } from '../footprint.js';
import type { Needs } from '../needs.js';
import { emptyPartial, emptyTally, type Partial, type Tally } from '../partial.js';
import type { Storage } from '../storage.js';
import { sumOf } from '../sums.js';
import type { Frame, FrameReader } from './frames.js';

// A checksum only shows that the bytes are those written. What a kernel relies on is checked here as well.

function expect(holds: unknown, what: string): asserts holds {
  if (!holds) throw damaged(`${what} invalid`);
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function isTexts(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((text) => typeof text === 'string');
}

function isFloats(array: TypedArray | undefined): array is FloatArray {
  return array instanceof Float32Array || array instanceof Float64Array;
}

function isMasses(array: TypedArray): array is MassArray {
  return array instanceof Uint8Array || array instanceof Uint32Array || array instanceof Float64Array;
}

function isFlags(array: TypedArray): array is Uint8Array {
  return array instanceof Uint8Array && array.every((flag) => flag <= 1);
}

function isFiniteFrom(lowest: number, array: TypedArray): array is FloatArray {
  if (!isFloats(array)) return false;
  const range = rangeOf(array);
  return range.lowest >= lowest && range.highest < Infinity;
}

function isSliceKey(key: unknown, { crosses }: Needs): key is SliceKey {
  const matches = (entry: unknown, name: string): boolean =>
    Array.isArray(entry) &&
    entry.length === 2 &&
    entry[0] === name &&
    (entry[1] === null || typeof entry[1] === 'string');
  return (
    Array.isArray(key) &&
    crosses.some((cross) => cross.length === key.length && cross.every((name, at) => matches(key[at], name)))
  );
}

/** Rebuilds a partial from its frames. */
class Decoder {
  readonly partial: Partial;
  readonly #needs: Needs;
  readonly #storage: Storage;
  /** This partial's code of each stored group key. */
  readonly #groupCodes: number[] = [];
  #tally: Tally | undefined;
  #open: { histogram: Histogram; above: number | undefined; level: number; pages: Page[] } | undefined;

  constructor(needs: Needs, storage: Storage, into: Partial) {
    this.partial = emptyPartial(needs, into);
    this.#needs = needs;
    this.#storage = storage;
  }

  totals({ head: { labels, booleans, droppedRows } }: Frame): void {
    expect(isTexts(labels) && typeof booleans === 'boolean' && isCount(droppedRows), 'its totals are');
    // Labels that only clash with those of the receiver are no damage.
    const others = labels.filter((label) => label !== (this.#needs.positive ?? '1'));
    const named = this.#needs.positive !== undefined || others.every((label) => label === '0' || label === '-1');
    expect(others.length <= 1 && named, 'its labels are');
    for (const label of labels) admitLabel(label, this.partial.labels, this.#needs.positive);
    this.partial.labels.booleans ||= booleans;
    this.partial.droppedRows = droppedRows;
  }

  keys({ head: { texts }, arrays: [words] }: Frame): void {
    expect(isTexts(texts) && words instanceof Int32Array && words.length % 3 === 0, 'its group keys are');
    for (let at = 0; at < words.length; at += 3) {
      const kind = words[at + 2];
      expect(kind === TEXT ? words[at] in texts : kind === NEGATIVE || kind === NON_NEGATIVE, 'a group key is');
    }
    for (const code of KeyTable.of(this.partial.groupKeys).ofList({ count: words.length / 3, words, texts }))
      this.#groupCodes.push(code);
  }

  tally({ head: { slice, rows }, arrays: [numbers] }: Frame): void {
    const { partial } = this;
    expect(
      this.#tally ? isSliceKey(slice, this.#needs) && !partial.slices.has(JSON.stringify(slice)) : slice === null,
      'a slice is',
    );
    expect(
      isCount(rows) && (rows > 0 || slice === null) && numbers instanceof Float64Array && numbers.length === 8,
      'a tally is',
    );
    this.closeTally();
    const [lowScore, highScore, lowTarget, highTarget, weight, pivot, offset, squares] = numbers;
    this.#tally = {
      ...emptyTally(this.#needs),
      rows,
      scoreRange: { lowest: lowScore, highest: highScore },
      targetRange: { lowest: lowTarget, highest: highTarget },
      moments: { weight, pivot, offset, squares },
    };
    if (slice === null) partial.overall = this.#tally;
    else checkSliceCount(partial.slices.set(JSON.stringify(slice), this.#tally).size);
  }

  sums({ head: { names }, arrays: [values] }: Frame): void {
    expect(
      this.#tally && isTexts(names) && values instanceof Float64Array && values.length === 2 * names.length,
      'its sums are',
    );
    for (const [index, name] of names.entries()) this.#tally.sums.set(name, [values[2 * index], values[2 * index + 1]]);
    this.#storage.count(sumsFootprint(names.length));
  }

  bins({ head, arrays }: Frame): void {
    const histogram = isCount(head.histogram) ? this.#tally?.histograms[head.histogram] : undefined;
    const sketched = this.#needs.sketchBins !== undefined;
    const level = sketched ? head.level : 0;
    expect(histogram && isCount(level) && level <= 64 && arrays.length === (sketched ? 4 : 3), 'a frame of bins is');
    if (this.#open?.histogram !== histogram) {
      this.#closeHistogram();
      expect(histogram.runs.length === 0 && !histogram.sketch, 'the order of its frames is');
      this.#open = { histogram, above: undefined, level, pages: [] };
    }
    const [scores, negatives, positives, spread] = arrays;
    expect(isFloats(scores) && scores.length > 0 && scores.length <= PAGE_BINS, 'a page is');
    expect(isMasses(negatives) && isMasses(positives) && (!sketched || isFlags(spread)), "a page's types are");
    expect(level === this.#open.level, "a sketch's level is");
    expect(
      arrays.every(({ length }) => length === scores.length),
      "a page's lengths are",
    );
    const page = { scores, negatives, positives };
    this.#open.above = this.#checkPage(page, this.#open.above);
    if (sketched) {
      this.#open.pages.push({ ...page, spread } as Page);
      return;
    }
    histogram.runs[0] ??= { pages: [], masses: addMasses([]) };
    const [run] = histogram.runs;
    run.pages.push(this.#storage.keep(page));
    run.masses = addMasses([run.masses, massesOf([page])]);
    this.#storage.count({ movable: pageBytes(page), fixed: 0, heap: 0 });
  }

  /** Returns the page's last score. */
  #checkPage({ scores, negatives, positives }: Page, above: number | undefined): number {
    let valid = above === undefined ? !Number.isNaN(scores[0]) : scores[0] < above;
    for (let bin = 1; bin < scores.length; bin++) valid &&= scores[bin] < scores[bin - 1];
    expect(valid, 'the order of its scores is');
    const isMass = this.#needs.weighted ? Number.isFinite : Number.isSafeInteger;
    for (let bin = 0; bin < scores.length; bin++) {
      const [negative, positive] = [negatives[bin], positives[bin]];
      valid &&= negative >= 0 && positive >= 0 && negative + positive > 0 && isMass(negative) && isMass(positive);
    }
    expect(valid, 'a mass is');
    return scores[scores.length - 1];
  }

  groups({ arrays }: Frame): void {
    const [groups, scores, grades, weights] = arrays as [Uint32Array, FloatArray, FloatArray, FloatArray?];
    expect(
      this.#tally && this.#needs.groups && arrays.length === (this.#needs.weighted ? 4 : 3),
      'a frame of group rows is',
    );
    expect(
      arrays.every(({ length }) => length === groups.length && length > 0),
      "its group rows' lengths are",
    );
    expect(groups instanceof Uint32Array && groups.every((code) => code < this.#groupCodes.length), 'a group code is');
    expect(isFloats(scores) && !Number.isNaN(rangeOf(scores).lowest), 'a score is');
    expect(this.#needs.positives ? isFlags(grades) : isFiniteFrom(0, grades), 'a grade is');
    expect(!weights || isFiniteFrom(Number.MIN_VALUE, weights), 'a weight is');
    this.#tally.groups.push({ groups: groups.map((code) => this.#groupCodes[code]), scores, grades, weights });
    this.#storage.count({ movable: 0, fixed: 48 * groups.length, heap: 0 });
  }

  #closeHistogram(): void {
    const open = this.#open;
    this.#open = undefined;
    if (!open || open.pages.length === 0) return;
    open.histogram.sketch = sketchOfPages(open.pages, open.level);
    expect(open.histogram.sketch.scores.length <= (this.#needs.sketchBins as number), "a sketch's size is");
  }

  closeTally(): void {
    this.#closeHistogram();
    if (!this.#tally) return;
    const { weighted } = this.#needs;
    const { rows, sums, histograms, groups } = this.#tally;
    const weighed = rows - sumOf(sums, 'zeroWeights');
    const isTotal = (mass: number): boolean => (weighted && weighed > 0 ? mass > 0 : mass === weighed);
    expect(isCount(weighed) && weighed <= rows && isTotal(sumOf(sums, 'weight')), "a tally's weight is");
    expect(!this.#needs.groups || countRows(groups) === weighed, 'the number of its group rows is');
    for (const { runs, sketch } of histograms) {
      const { negative, positive } = sketch ? massesOf([sketch]) : addMasses(runs.map((run) => run.masses));
      expect(isTotal(negative + positive), "a histogram's total is");
    }
    this.#storage.count({ ...footprintOf([this.#tally]), movable: 0 });
  }
}

/** The kinds of frame that may come after each kind. */
const FOLLOWERS = {
  header: ['totals'],
  totals: ['keys', 'tally'],
  keys: ['keys', 'tally'],
  tally: ['sums', 'tally', 'end'],
  sums: ['sums', 'bins', 'groups', 'tally', 'end'],
  bins: ['bins', 'groups', 'tally', 'end'],
  groups: ['groups', 'tally', 'end'],
} as const;

/** Reads the frames after the header, through the end. The result is to be merged into `into`. */
export function* decodePartial(frames: FrameReader, needs: Needs, storage: Storage, into: Partial): Work<Partial> {
  const decoder = new Decoder(needs, storage, into);
  for (let last: keyof typeof FOLLOWERS = 'header'; ; ) {
    const frame = frames.read();
    const allowed: readonly (Exclude<keyof typeof FOLLOWERS, 'header'> | 'end')[] = FOLLOWERS[last];
    const kind = allowed.find((known) => known === frame.head.kind);
    if (!kind) throw damaged(`a frame of the kind ${quote(frame.head.kind)} follows one of the kind "${last}"`);
    if (kind === 'end') break;
    decoder[kind](frame);
    last = kind;
    yield* storage.enforce([into, decoder.partial], needs);
    yield 0;
  }
  decoder.closeTally();
  return decoder.partial;
}
