// Each top-k metric is its mean over all orders of the tied rows. These give one tie's share of that mean, by McSherry
// and Najork, "Computing information retrieval performance measures efficiently in the presence of tied scores" (2008).
// The tie has `rows` rows, `hits` of them relevant, and comes after `above` rows. `shown` of its places are within k.
//
// With count data a tie may have billions of places. Far down a list each term differs little from the next, so they
// are summed in strides by Gauss's two-point rule for sums, whose relative error at this stride is below 1e-14.

const PLACES_PER_STRIDE: f64 = 1024;
const TABLED_PLACES = 1024;
const DISCOUNTS = memory.data(8 * TABLED_PLACES, 8);
for (let place = 1; place < TABLED_PLACES; place++) store<f64>(DISCOUNTS + 8 * place, discountAt(place));

function discountAt(place: f64): f64 {
  return 1 / Math.log2(place + 1);
}

@inline function strideFor(scale: f64, left: f64): f64 {
  return max<f64>(1, floor(min(scale / PLACES_PER_STRIDE, left)));
}

/** The rule's two points lie this far from the middle of a stride. */
@inline function reachOf(stride: f64): f64 {
  return stride * sqrt((1 - 1 / (stride * stride)) / 12);
}

export function sumOfDiscounts(above: f64, shown: f64): f64 {
  const last = above + shown;
  let sum: f64 = 0;
  let place = above + 1;
  for (; place <= last && place < TABLED_PLACES; place++) sum += load<f64>(DISCOUNTS + 8 * <usize>place);
  for (let left = last - place + 1; left >= 1; ) {
    const stride = strideFor(place, left);
    const middle = place + (stride - 1) / 2;
    const reach = reachOf(stride);
    sum += stride == 1 ? discountAt(place) : (stride / 2) * (discountAt(middle - reach) + discountAt(middle + reach));
    place += stride;
    left -= stride;
  }
  return sum;
}

/**
 * The sum of the precisions at the tie's relevant rows, after `found` earlier ones. A place is relevant with chance
 * hits / rows, and then each earlier place in its tie is with chance (hits − 1) / (rows − 1).
 */
export function sumOfPrecisions(above: f64, shown: f64, rows: f64, hits: f64, found: f64): f64 {
  if (rows <= 1) return (found + 1) / (above + 1);
  const other = (hits - 1) / (rows - 1);
  let sum: f64 = 0;
  for (let done: f64 = 0, left = shown; left >= 1; ) {
    const stride = strideFor(above + done, left);
    const reach = reachOf(stride);
    const low = done + (stride - 1) / 2 - reach;
    const high = low + 2 * reach;
    sum += (stride / 2) * ((found + 1 + low * other) / (above + low + 1) + (found + 1 + high * other) / (above + high + 1));
    done += stride;
    left -= stride;
  }
  return (sum * hits) / rows;
}

/** The chance that the next `places` of `rows` rows hold none of the `hits`. */
function chanceOfNone(places: f64, rows: f64, hits: f64): f64 {
  const middle = rows - (places - 1) / 2;
  const reach = reachOf(places);
  return 1 + Math.expm1((places / 2) * (Math.log1p(-hits / (middle - reach)) + Math.log1p(-hits / (middle + reach))));
}

/** For the first tie with a relevant row: the mean of 1 / place, or of 1, for the first such row if it is shown. */
export function firstHit(above: f64, shown: f64, rows: f64, hits: f64, reciprocal: bool): f64 {
  let sum: f64 = 0;
  let noneYet: f64 = 1;
  // What is left below this chance cannot change the result.
  for (let left = shown; left >= 1 && noneYet > 1e-18; ) {
    let stride = strideFor(min(above, rows / hits - 1), left);
    if (stride < 16) {
      stride = 1;
      sum += (noneYet * hits) / rows / (above + 1);
      noneYet *= (rows - hits) / rows;
    } else {
      for (let side: f64 = -1; side < 2; side += 2) {
        const skipped = (stride - 1) / 2 + side * reachOf(stride);
        sum += ((stride / 2) * noneYet * chanceOfNone(skipped, rows, hits) * hits) / (rows - skipped) / (above + skipped + 1);
      }
      noneYet *= chanceOfNone(stride, rows, hits);
    }
    above += stride;
    rows -= stride;
    left -= stride;
  }
  return reciprocal ? sum : 1 - noneYet;
}
