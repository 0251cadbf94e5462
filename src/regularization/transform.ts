import type { FloatArray } from '../arrays.js';
import { isFloatArray } from '../arrays.js';
import { RanksumError } from '../errors.js';
import { eachWindow, type WindowStep } from '../kernel/regularization.js';

/** An array of the same float width. */
export type Like<Values extends FloatArray> = Values extends Float32Array ? Float32Array : Float64Array;

export interface Destination<Values extends FloatArray> {
  /** Receives the result in place of a new array. It may be the input itself, and an error leaves it unchanged. */
  out?: Like<Values>;
}

export const unchanged: WindowStep = () => {};

function checkDestination(values: FloatArray, out: unknown): void {
  if (!isFloatArray(out) || out.BYTES_PER_ELEMENT !== values.BYTES_PER_ELEMENT) {
    throw new RanksumError('INVALID_OPTION', `Option out must be a ${values[Symbol.toStringTag]}, as the input is`);
  }
  if (out.length !== values.length) {
    throw new RanksumError('LENGTH_MISMATCH', `Option out has ${out.length} values, and the input ${values.length}`);
  }
}

/** Whether writing `out` from its start would overwrite values not read yet. */
function runsAhead(out: FloatArray, values: FloatArray): boolean {
  const lead = out.byteOffset - values.byteOffset;
  return out.buffer === values.buffer && lead > 0 && lead < values.byteLength;
}

/** The values after `step`. `scanned` says that they are already known to hold no NaN. */
export function transform<Values extends FloatArray>(
  values: Values,
  { out }: Destination<Values>,
  step: WindowStep,
  scanned = false,
): Like<Values> {
  if (out === undefined) {
    const result = new (values.BYTES_PER_ELEMENT === 8 ? Float64Array : Float32Array)(values.length);
    eachWindow(values, step, result);
    return result as Like<Values>;
  }
  checkDestination(values, out);
  // A NaN must be found before the first write: `out` may be the only copy of a model's weights.
  if (!scanned) eachWindow(values, unchanged);
  eachWindow(runsAhead(out, values) ? values.slice() : values, step, out);
  return out;
}
