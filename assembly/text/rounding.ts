// Rounds digits × 10^exponent to the nearest double. It works with sums of two doubles, which have about 104 bits
// (Dekker, "A floating-point technique for extending the available precision", 1971), and gives up where the error
// that is left could change the result.

/** Within this, no step overflows, and none loses bits that matter to underflow. */
const MAX_EXPONENT = 270;
/** 10^22 is the last power of ten that a double holds exactly. */
const MAX_EXACT_EXPONENT = 22;
/** 2^-90. The relative error of the furthest power, after 270 steps of about 2^-104 each, is below 2^-95. */
const MARGIN = 1.0 / 1073741824.0 / 1073741824.0 / 1073741824.0;

/** The address of 10^0. Each power is a rounded double, and then what the rounding took. */
const POWERS = memory.data(16 * (2 * MAX_EXPONENT + 1), 16) + 16 * MAX_EXPONENT;

/** The upper 26 bits of a double (Veltkamp's split). */
@inline
function upperHalf(value: f64): f64 {
  const spread = 134217729.0 * value;
  return spread - (spread - value);
}

/** What rounding takes from a × b, exactly. */
@inline
function productError(a: f64, b: f64): f64 {
  const aHigh = upperHalf(a);
  const bHigh = upperHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - a * b + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

@inline
function powerOf(exponent: i32): f64 {
  return load<f64>(POWERS + (exponent << 4));
}

@inline
function restOfPower(exponent: i32): f64 {
  return load<f64>(POWERS + (exponent << 4), 8);
}

function setPower(exponent: i32, large: f64, small: f64): void {
  const sum = large + small;
  store<f64>(POWERS + (exponent << 4), sum);
  store<f64>(POWERS + (exponent << 4), small - (sum - large), 8);
}

setPower(0, 1, 0);
for (let step = 0; step < MAX_EXPONENT; step++) {
  setPower(step + 1, powerOf(step) * 10, productError(powerOf(step), 10) + restOfPower(step) * 10);
  const tenth = powerOf(-step) / 10;
  setPower(-step - 1, tenth, (powerOf(-step) - tenth * 10 - productError(tenth, 10) + restOfPower(-step)) / 10);
}

/** The nearest double, or NaN where that is in doubt. `isCut` says that more digits followed these. */
@inline
export function nearestDouble(digits: u64, exponent: i32, isCut: bool): f64 {
  // One division of exact doubles rounds correctly (Clinger, 1990). It would serve up to 2^53, but that limit lies
  // amid the numbers that a program prints for doubles, where the branch could not be predicted.
  if (digits >> 44 == 0 && u32(-exponent) <= u32(MAX_EXACT_EXPONENT)) return f64(i64(digits)) / powerOf(-exponent);
  if (abs(exponent) > MAX_EXPONENT) return NaN;

  const upper = f64(i64(digits >> 11)) * 2048.0;
  const lower = f64(i32(digits & 2047));
  const rounded = upper + lower;
  const power = powerOf(exponent);
  const product = rounded * power;
  const rest = productError(rounded, power) + rounded * restOfPower(exponent) + (lower - (rounded - upper)) * power;
  const margin = product * MARGIN;
  const least = product + (rest - margin);
  return least == product + (rest + margin + (isCut ? power : 0)) ? least : NaN;
}
