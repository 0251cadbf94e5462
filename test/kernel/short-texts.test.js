import { expect, test } from 'vitest';
import { numberRows } from '../../dist/columns/distinct.js';
import { objectVector, textVector } from '../../dist/columns/vector.js';
import { spellKeys } from '../../dist/kernel/keys/packed.js';

// A text is padded with its length, so these differ only in where the padding starts.
const LOOKALIKES = [null, 'a', 'a\x01', 'a\x02', '\x01', 'é', 'a'.repeat(14), `${'a'.repeat(14)}\x0e`, 'a'.repeat(15)];

test.each([
  ['short texts', (row) => LOOKALIKES[(row * 7) % LOOKALIKES.length]],
  ['a late long one', (row) => (row === 16_384 ? 'a'.repeat(16) : LOOKALIKES[row % LOOKALIKES.length])],
  ['a thousand', (row) => `c${(row * 31) % 1000}`],
  ['too many for the small table', (row) => `c${row % 9000}`],
])('rows of text are numbered in order of first appearance: %s', (_, keyAt) => {
  for (const length of [1, 16_384, 16_385]) {
    const keys = Array.from({ length }, (_, row) => keyAt(row));
    const numbers = new Map([...new Set(keys)].map((key, code) => [key, code]));
    const { codes, firstRows } = numberRows(textVector(spellKeys(objectVector(keys))));
    expect(codes.join()).toBe(keys.map((key) => numbers.get(key)).join());
    expect(Array.from(firstRows, (row) => keys[row]).join()).toBe([...numbers.keys()].join());
  }
});
