/** P(Z > z) for a standard normal Z and z ≥ 0. */
export function upperTail(z: number): number {
  if (z > 40) return 0;
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (z < 1.5) {
    // Φ(z) − ½ = φ(z) (z + z³/3 + z⁵/(3·5) + …)
    let sum = 0;
    for (let term = z, n = 3; sum + term !== sum; term *= (z * z) / n, n += 2) sum += term;
    return 0.5 - density * sum;
  }
  // Laplace's continued fraction, which keeps its digits far out in the tail.
  let fraction = z;
  for (let n = 300; n > 0; n--) fraction = z + n / fraction;
  return density / fraction;
}

/** The x for which ±x holds a share `level` of a symmetric distribution with this upper tail, by bisection. */
export function invertTail(tail: (x: number) => number, level: number): number {
  const beyond = (1 - level) / 2;
  let [low, high] = [0, 40];
  while (tail(high) > beyond) high *= 2;
  for (let step = 0; step < 64; step++) {
    const middle = (low + high) / 2;
    if (tail(middle) > beyond) low = middle;
    else high = middle;
  }
  return high;
}

/** The z for which ±z holds a share `level` of the distribution. */
export function criticalValue(level: number): number {
  return invertTail(upperTail, level);
}
