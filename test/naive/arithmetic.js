/** A running sum that keeps what rounding drops (Neumaier), so that the references stay good to the last digits. */
export function accumulator() {
  const parts = new Float64Array(2);
  return (term) => {
    const next = parts[0] + term;
    if (Number.isFinite(next)) {
      parts[1] += Math.abs(parts[0]) >= Math.abs(term) ? parts[0] - next + term : term - next + parts[0];
    }
    parts[0] = next;
    return next + parts[1];
  };
}

export function sum(values, term = (value) => value) {
  const add = accumulator();
  let total = 0;
  for (let at = 0; at < values.length; at++) total = add(term(values[at], at));
  return total;
}

/** The weighted mean of `term`, leaving out the entries of weight 0 whatever their term. */
export function mean(values, term = (value) => value, weights = undefined) {
  if (!weights) return sum(values, term) / values.length;
  return sum(values, (value, at) => (weights[at] > 0 ? weights[at] * term(value, at) : 0)) / sum(weights);
}

export function filled(Type, length, valueAt) {
  const values = new Type(length);
  for (let at = 0; at < length; at++) values[at] = valueAt(at);
  return values;
}

export const range = (length) => filled(Array, length, (at) => at);

export const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
