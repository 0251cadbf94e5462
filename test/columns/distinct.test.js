import fc from 'fast-check';
import { expect, test } from 'vitest';
import { distinctKeys } from '../../dist/columns/distinct.js';
import { evaluate } from '../../dist/core.js';
import { rowFolds, unitFolds } from '../../dist/kernel/keys/folds.js';
import { expectRefusal } from '../naive/assertions.js';
import { seeded } from '../naive/random.js';
import { asVector, formsOf, keyTexts } from './key-forms.js';

function expectDistinct(texts) {
  const distinct = [...new Set(texts)];
  const codeOf = new Map(distinct.map((text, code) => [text, code]));
  for (const column of formsOf(texts)) {
    const found = distinctKeys(column, 'by');
    expect(JSON.stringify(found.texts)).toBe(JSON.stringify(distinct));
    expect(found.codes.join()).toBe(texts.map((text) => codeOf.get(text)).join());
  }
}

test('keys compare by their canonical text in every form', () => {
  fc.assert(fc.property(keyTexts, expectDistinct), { seed: 1, numRuns: 300 });
});

test.each([
  ['small integers', (id) => `${id - 5}`],
  ['64-bit integers', (id) => `${BigInt(id) << 40n}`],
  ['texts', (id) => (id === 7 ? null : `user ${id}`)],
])('%s keep their codes across windows', (_, textOf) => {
  const random = seeded(2);
  expectDistinct(Array.from({ length: 8193 }, () => textOf(random.below(5000))));
});

test('numbers that are not whole, and booleans, are keys', () => {
  expect(distinctKeys(asVector(Float64Array.of(0.5, NaN, -0, 0, 1e21)), 'by').texts).toEqual([
    '0.5',
    null,
    '0',
    `1${'0'.repeat(21)}`,
  ]);
  expect(distinctKeys(asVector([true, 'true', 1]), 'by').texts).toEqual(['true', '1']);
});

test('it stops once there are too many', () => {
  for (const column of formsOf(Array.from({ length: 9000 }, (_, row) => `${row * 1000}`))) {
    expect(distinctKeys(column, 'by', 2).texts).toEqual(['0', '1000', '2000']);
  }
});

test.each([2, 5000])('a value that is no key is refused at its row, %i', async (row) => {
  const column = [...Array.from({ length: row }, (_, id) => `id ${id}`), {}];
  expect((await expectRefusal(() => distinctKeys(asVector(column), 'by'), 'INVALID_LABEL', row)).column).toBe('by');
  const rows = { labels: column.map((_, at) => at & 1), scores: column.map(() => 0.5), units: column };
  await expectRefusal(() => evaluate(rows), 'INVALID_LABEL', row);
});

/** The hash as src/kernel/keys/folds.ts describes it. */
function describedFold(text, folds, seed) {
  const wrap = (bits) => BigInt.asUintN(64, bits);
  const golden = 0x9e3779b97f4a7c15n;
  function mix(given) {
    let bits = wrap((given ^ (given >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = wrap((bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  }
  const isPlain = text !== '' && text.isWellFormed();
  const bytes = isPlain ? Buffer.from(text) : Buffer.from([255, ...Buffer.from(JSON.stringify(text))]);
  const padded = new Uint8Array(8 * Math.ceil(bytes.length / 8));
  padded.set(bytes);
  const isNumber = /^(0|-?[1-9]\d*)$/.test(text) && BigInt(text) >= -(2n ** 63n) && BigInt(text) < 2n ** 64n;
  const tag = isNumber ? -1 - Number(text < 0) : bytes.length;
  let hash = wrap(mix(BigInt(seed) + golden) + BigInt(tag) * golden);
  for (const word of isNumber ? [wrap(BigInt(text))] : new BigUint64Array(padded.buffer)) hash = mix(hash ^ word);
  return Number(((hash >> 32n) * BigInt(folds)) >> 32n);
}

test('folds follow the described hash in every form', () => {
  const law = (given, folds, seed) => {
    const texts = given.filter((text) => text !== null);
    const expected = texts.map((text) => describedFold(text, folds, seed));
    for (const column of formsOf(texts)) expect([...unitFolds(asVector(column), folds, seed)]).toEqual(expected);
  };
  const numbers = [fc.integer({ min: 2, max: 4096 }), fc.integer({ min: 0, max: 2 ** 32 - 1 })];
  fc.assert(fc.property(keyTexts, ...numbers, law), { seed: 3, numRuns: 200 });
});

test('folds never change, since partials store them', () => {
  const units = [0, 1, -1, 2n ** 64n - 1n, 'a', 'user 12345', 'é', ''];
  expect([...unitFolds(asVector(units), 4096, 0)]).toEqual([3973, 4043, 3985, 733, 3534, 1248, 16, 3571]);
  expect([...rowFolds(0, 6, 64, 7)]).toEqual([54, 52, 52, 29, 35, 58]);
});

test.each([0, 2 ** 31 - 5, 2 ** 32 - 4097, 2 ** 53 - 5000])('the rows from %i on are units of their own', (first) => {
  const ordinals = Array.from({ length: 4100 }, (_, row) => first + row);
  expect(rowFolds(first, 4100, 64, 9).join()).toBe(unitFolds(asVector(ordinals), 64, 9).join());
});

test('neighbouring rows fall in unrelated folds', () => {
  const folds = rowFolds(0, 64001, 8, 0);
  const pairs = new Array(64).fill(0);
  for (let row = 0; row < 64000; row++) pairs[8 * folds[row] + folds[row + 1]]++;
  // Four standard deviations.
  for (const count of pairs) expect(Math.abs(count - 1000)).toBeLessThan(130);
});

test('small integers keep their codes when larger ones come in a later window', () => {
  for (const late of [3000, 2 ** 30, -200]) {
    expectDistinct(Array.from({ length: 2 ** 14 + 3 }, (_, row) => String(row < 2 ** 14 || row % 2 ? row % 3 : late)));
  }
});

test('texts that differ only in the middle keep their own codes, also after another column', () => {
  const random = seeded(3);
  for (const kinds of [3, 500]) expectDistinct(Array.from({ length: 2000 }, () => `a${random.below(kinds)}-------zz`));
});
