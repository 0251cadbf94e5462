import { expect } from 'vitest';
import { RanksumError } from '../../dist/index.js';

function isClose(actual, expected, relative) {
  if (typeof actual !== 'number') return false;
  if (!Number.isFinite(expected)) return Object.is(actual, expected);
  return Math.abs(actual - expected) <= Math.max(relative * Math.abs(expected), 1e-15);
}

/** Where two results first differ, or undefined. Typed and plain arrays compare by their values. */
function difference(actual, expected, relative) {
  if (expected === null || typeof expected !== 'object') {
    const same = typeof expected === 'number' ? isClose(actual, expected, relative) : actual === expected;
    return same ? undefined : ` is ${actual}, not ${expected}`;
  }
  if (actual === null || typeof actual !== 'object') return ` is ${actual}, not an object`;
  const isList = Array.isArray(expected) || ArrayBuffer.isView(expected);
  if (isList && actual.length !== expected.length) return ` has length ${actual.length}, not ${expected.length}`;
  for (const key of isList ? expected.keys() : Object.keys({ ...expected, ...actual })) {
    const found = difference(actual[key], expected[key], relative);
    if (found) return `.${key}${found}`;
  }
}

/** Equal in shape, with numbers that agree as the library promises: to 1e-12 relative or 1e-15 absolute. */
export function expectClose(actual, expected, name = 'result', relative = 1e-12) {
  const found = difference(actual, expected, relative);
  if (found) expect.fail(`${name}${found}`);
}

/** Runs a synchronous or asynchronous call that must fail with this code and, where one is given, at this row. */
export async function expectRefusal(call, code, row) {
  const outcome = await (async () => call())().catch((error) => error);
  expect(outcome).toBeInstanceOf(RanksumError);
  expect(outcome).toMatchObject(row === undefined ? { code } : { code, row });
  return outcome;
}
