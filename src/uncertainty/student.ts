// Student's t distribution, through the incomplete beta function (Abramowitz and Stegun, 26.7.1 and 26.5.8).
import { invertTail } from './normal.js';

/** Γ(a + ½) / Γ(a), by Stirling's series for the ratio itself, so that no two large logarithms cancel. */
function gammaRatio(a: number): number {
  if (a < 30) return (gammaRatio(a + 1) * a) / (a + 0.5);
  return Math.sqrt(a) * Math.exp(-1 / (8 * a) + 1 / (192 * a ** 3) - 1 / (640 * a ** 5) + 17 / (14336 * a ** 7));
}

/** The continued fraction of the incomplete beta function, by Lentz's method. For x below (a + 1) / (a + b + 2). */
function betaFraction(x: number, a: number, b: number): number {
  let [value, upper, lower] = [1, 1, 0];
  for (let step = 1, change = 0; Math.abs(change - 1) > 1e-15; step++) {
    const m = step >> 1;
    const term = (x * (step % 2 === 1 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + step - 1) * (a + step));
    upper = 1 + term / upper;
    lower = 1 / (1 + term * lower);
    change = upper * lower;
    value *= change;
  }
  return 1 / value;
}

/** P(T > t). */
export function studentTail(t: number, degrees: number): number {
  if (t < 0) return 1 - studentTail(-t, degrees);
  const ratio = (t * t) / degrees;
  if (ratio === Infinity) return 0;
  const a = degrees / 2;
  const [x, rest] = [1 / (1 + ratio), ratio / (1 + ratio)];
  const front = Math.exp(-a * Math.log1p(ratio)) * Math.sqrt(rest / Math.PI) * gammaRatio(a);
  if (x < (a + 1) / (a + 2.5)) return (front * betaFraction(x, a, 0.5)) / degrees;
  return 0.5 - front * betaFraction(rest, 0.5, a);
}

/** Every slice and metric of a report asks for one of a few values, at one level. */
let known = { level: Number.NaN, byDegrees: new Map<number, number>() };

/** The t for which ±t holds a share `level` of the distribution. */
export function studentCritical(level: number, degrees: number): number {
  if (known.level !== level) known = { level, byDegrees: new Map() };
  const critical = known.byDegrees.get(degrees) ?? invertTail((t) => studentTail(t, degrees), level);
  known.byDegrees.set(degrees, critical);
  return critical;
}
