import { chooseLayout, countRows, type RecordLayout, type ScoreRows } from './layout.js';
import type { Sorter } from './sorter.js';

/** Cuts the scores into buckets, from the highest down. A poor plan costs time, and never changes a result. */
export interface BucketPlan {
  layout: RecordLayout;
  /** The magnitudes that the slots are spread over. */
  low: number;
  high: number;
  /** For each slot, four times its bucket: the offset of the bucket's cursor. */
  slotCursors: Uint16Array;
  buckets: number;
  /** The rows that each bucket is unlikely to reach. */
  capacities: number[];
  /** No bucket holds both signs. */
  firstNegative: number;
}

/** A bucket of this many rows is binned within the second-level cache. */
const BUCKET_ROWS = 24576;
/** Writing to more buckets at once costs as much as a second pass. Weighted rows need that pass sooner. */
const MANY_BUCKETS = { counted: 300, weighted: 480 };
/** Buckets of doubles that average more rows often need a second pass, which up to three times as many buckets avoid. */
const ONE_PASS_ROWS = 85_000;
/** Past this many rows each, there are more buckets all the same. */
const MOST_BUCKET_ROWS = 2 ** 20;
const SAMPLES_PER_BUCKET = 20;
const RANGE_SAMPLES = 1024;

/** The plan for few rows has just a bucket for each sign. */
let bySign: Uint16Array | undefined;

/** Rows at even strides, each moved by an irrational step so that periodic input cannot line up with them. */
function sampleScores(chunks: readonly ScoreRows[], rows: number, count: number): Float64Array {
  const sample = new Float64Array(count);
  let chunk = 0;
  let before = 0;
  for (let index = 0; index < count; index++) {
    const row = Math.min(rows - 1, Math.floor(((index + ((index * Math.SQRT2) % 1)) * rows) / count));
    while (row >= before + chunks[chunk].scores.length) before += chunks[chunk++].scores.length;
    sample[index] = chunks[chunk].scores[row - before];
  }
  return sample;
}

/** Zeros, infinities and outliers are left out: they would spend the slots on ranges with no rows. */
function magnitudeRange(sample: Float64Array): [number, number] {
  const magnitudes = sample
    .map(Math.abs)
    .filter((magnitude) => magnitude > 0 && magnitude < Infinity)
    .sort();
  const outliers = magnitudes.length >> 9;
  return [magnitudes[outliers] ?? 0, magnitudes[magnitudes.length - 1 - outliers] ?? 0];
}

/**
 * Cuts one sign's slots into buckets, and adds their counts of samples to `depths`. `sampled` has each sample's slot,
 * ascending. Only they are visited, since a loop over all slots would take longer than a short sort.
 */
function cutSlots(cursors: Uint16Array, [first, end]: number[], sampled: Uint32Array, depths: number[]): void {
  let [bucket, start] = [depths.push(0) - 1, first];
  for (let at = 0, next = 0; at < sampled.length; at = next) {
    while (sampled[next] === sampled[at]) next++;
    if (depths[bucket] > 0 && depths[bucket] + next - at > SAMPLES_PER_BUCKET) {
      cursors.fill(4 * bucket, start, sampled[at]);
      [bucket, start] = [depths.push(0) - 1, sampled[at]];
    }
    depths[bucket] += next - at;
  }
  cursors.fill(4 * bucket, start, end);
}

export function planBuckets(sorter: Sorter, chunks: readonly ScoreRows[]): BucketPlan {
  const { at, wasm } = sorter;
  const [rows, layout] = [countRows(chunks), chooseLayout(chunks)];
  const slots = 2 * at.PLAN_CELLS;
  // Any two neighbouring buckets hold more than one bucket's share of the samples. So there are at most twice as many
  // buckets as the target, plus one that is cut where the sign changes.
  const many = MANY_BUCKETS[layout.weighted ? 'weighted' : 'counted'];
  const onePass = rows / ONE_PASS_ROWS;
  const least = layout.wide && !layout.weighted && onePass <= 3 * many ? onePass : rows / MOST_BUCKET_ROWS;
  const wanted = Math.max(least, Math.min(many, rows / BUCKET_ROWS));
  const target = Math.min(at.MAX_BUCKETS / 2 - 2, Math.floor(wanted));
  if (target < 2) {
    bySign ??= new Uint16Array(slots).fill(4, at.PLAN_CELLS);
    const capacities = [rows + 1, rows + 1];
    return { layout, low: 0, high: 0, slotCursors: bySign, buckets: 2, capacities, firstNegative: 1 };
  }

  const [low, high] = magnitudeRange(sampleScores(chunks, rows, Math.min(RANGE_SAMPLES, 64 * target)));
  const sample = sampleScores(chunks, rows, target * SAMPLES_PER_BUCKET);
  const sampled = new Uint32Array(sample.length);
  const loadSample = sorter.loader(sample, at.ROW_SCORES, layout.wide ? 8 : 4);
  for (let from = 0; from < sample.length; from += at.BLOCK_ROWS) {
    const count = Math.min(at.BLOCK_ROWS, sample.length - from);
    loadSample(from, from + count);
    wasm.encode(layout.id, count, low, high);
    sampled.set(sorter.u32.subarray(at.ROW_SLOTS / 4, at.ROW_SLOTS / 4 + count), from);
  }
  // The kernel gives each slot's offset in bytes.
  const sampledSlots = sampled.sort().map((offset) => offset >> 1);
  const positives = sampledSlots.findLastIndex((slot) => slot < at.PLAN_CELLS) + 1;
  const [slotCursors, depths]: [Uint16Array, number[]] = [new Uint16Array(slots), []];
  cutSlots(slotCursors, [0, at.PLAN_CELLS], sampledSlots.subarray(0, positives), depths);
  cutSlots(slotCursors, [at.PLAN_CELLS, slots], sampledSlots.subarray(positives), depths);
  // Two standard deviations above the count of samples.
  const capacities = depths.map((samples) =>
    Math.ceil(((samples + 2 * Math.sqrt(samples) + 1) * rows) / sample.length),
  );
  const firstNegative = slotCursors[at.PLAN_CELLS] / 4;
  return { layout, low, high, slotCursors, buckets: depths.length, capacities, firstNegative };
}
