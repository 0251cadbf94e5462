// Finds the segment of a cube that stands out most from the other rows. A segment takes one code of each axis or, on an
// axis of numbers, a range of codes.

export const MOST_AXES = 6;
export const MOST_STRATA = 4;

/** For each axis, four u32: its stride in bytes, the codes to try, how many of those are in order, and a spare. */
export const AXES = memory.data(MOST_AXES * 16, 16);
/** For each stratum, six f64: all rows' weight and summed loss, its sign, its variance, its least weight, and a spare. */
export const STRATA = memory.data(MOST_STRATA * 48, 16);
/** The best segment's first and last code on each axis, as u32. */
export const BEST = memory.data(MOST_AXES * 8, 16);
/** Its harm and that of the other rows, as f64. */
export const HARMS = memory.data(16, 16);
const CURRENT = memory.data(MOST_AXES * 8, 16);
export const FREE = (__heap_base + 15) & ~15;

let strata: usize = 0;
let isAbsolute = false;
let floor: f64 = 0;
let rangeCost: f64 = 0;
let bestGain: f64 = 0;
/** The segments of the last scan that had enough rows to be tried. */
export let tried: u32 = 0;

/**
 * A segment's harm is the signed sum of its strata's mean losses. Its gain is the square of the z-score by which that
 * exceeds the harm in all other rows, or `floor` if that is higher. Lane 0 is the segment, and lane 1 the other rows.
 */
function trySegment(cell: usize, cost: f64): void {
  let harms = f64x2.splat(0);
  let variances = f64x2.splat(0);
  for (let stratum: usize = 0; stratum < strata; stratum++) {
    const facts = STRATA + 48 * stratum;
    const inside = v128.load(cell + 16 * stratum);
    const outside = f64x2.sub(v128.load(facts), inside);
    const weights = v128.shuffle<f64>(inside, outside, 0, 2);
    if (!i64x2.all_true(f64x2.ge(weights, v128.load64_splat(facts, 32)))) return;
    const inverses = f64x2.div(f64x2.splat(1), weights);
    const means = f64x2.mul(v128.shuffle<f64>(inside, outside, 1, 3), inverses);
    harms = f64x2.add(harms, f64x2.mul(isAbsolute ? f64x2.abs(means) : means, v128.load64_splat(facts, 16)));
    variances = f64x2.add(variances, f64x2.mul(inverses, v128.load64_splat(facts, 24)));
  }
  tried++;
  const excess = f64x2.extract_lane(harms, 0) - max(f64x2.extract_lane(harms, 1), floor);
  const gain = (excess * excess) / (f64x2.extract_lane(variances, 0) + f64x2.extract_lane(variances, 1)) - cost;
  // Sums in another order differ in their last bits. The margin lets the first of two equal segments win in any order.
  if (excess <= 0 || !(gain > bestGain * (1 + 1e-9))) return;
  bestGain = gain;
  v128.store(HARMS, harms);
  memory.copy(BEST, CURRENT, MOST_AXES * 8);
}

/** `cells` has the axes up to `axis`, which is the outermost. The sums of a range are gathered at `scratch`. */
function visit(cells: usize, axis: i32, scratch: usize, cost: f64): void {
  if (axis < 0) return trySegment(cells, cost);
  const stride = load<u32>(AXES + 16 * axis);
  const codes = load<u32>(AXES + 16 * axis, 4);
  const ordered = load<u32>(AXES + 16 * axis, 8);
  const range = CURRENT + 8 * axis;
  for (let first: u32 = 0; first < codes; first++) {
    store<u32>(range, first);
    store<u32>(range, first, 4);
    visit(cells + first * stride, axis - 1, scratch, cost);
    if (first + 1 >= ordered) continue;
    memory.copy(scratch, cells + first * stride, stride);
    // The range of all numbers says nothing.
    const end = first == 0 ? ordered - 1 : ordered;
    for (let last = first + 1; last < end; last++) {
      for (let at: usize = 0; at < stride; at += 16) {
        v128.store(scratch + at, f64x2.add(v128.load(scratch + at), v128.load(cells + last * stride + at)));
      }
      store<u32>(range, last, 4);
      visit(scratch, axis - 1, scratch + stride, first > 0 && last + 1 < ordered ? cost + rangeCost : cost);
    }
  }
}

/** Gives the greatest gain, or 0 if no segment has one. A range with two ends loses `twoEndsCost` of its gain. */
export function scan(cube: usize, axes: i32, scratch: usize, count: usize, absolute: bool, least: f64, twoEndsCost: f64): f64 {
  strata = count;
  isAbsolute = absolute;
  floor = least;
  rangeCost = twoEndsCost;
  bestGain = 0;
  tried = 0;
  visit(cube, axes - 1, scratch, 0);
  return bestGain;
}
