import { type Gate, isOfInput } from '../engine/gate.js';

export { type Gate as GateParts, parseGate as partsOf } from '../engine/gate.js';

/** Whether a comparison's gate is on candidate − baseline. */
export function isOfDifference(gate: Gate): boolean {
  return gate.side === undefined && !isOfInput(gate);
}
