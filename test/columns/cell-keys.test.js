import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concatenate } from '../../dist/columns/cells/concatenate.js';
import { groupOfText, labelOfText, sliceOfText } from '../../dist/columns/cells/key-text.js';
import { toKeys } from '../../dist/columns/cells/keys.js';
import { plainKeys } from '../../dist/columns/cells/plain.js';
import { isMissing, keyText } from '../../dist/columns/keys.js';
import { expectRefusal } from '../naive/assertions.js';
import { coded, codedText, formsOf, keyTexts, textColumn } from './key-forms.js';

const textsOf = (column) => Array.from(plainKeys(column), (key) => (isMissing(key) ? null : keyText(key)));

function textCellsOf(fields) {
  const { values, codes } = coded(fields);
  return [
    { texts: textColumn(fields) },
    { texts: codedText(fields) },
    { dictionary: { texts: textColumn(values) }, codes },
  ];
}

function cellsOf(fields) {
  const { values, codes } = coded(fields);
  return [{ values: fields }, { dictionary: { values }, codes }, ...textCellsOf(fields)];
}

const SPACES = Array.from({ length: 0x10000 }, (_, unit) => String.fromCharCode(unit)).filter((unit) => !unit.trim());
const field = fc.oneof(
  fc.constantFrom(
    '0',
    '1',
    '',
    '12',
    '-4',
    '1.0',
    '007',
    'True',
    'null',
    ' "a" ',
    ' ""',
    'é',
    'あ',
    '9007199254740993',
  ),
  fc.array(fc.constantFrom(...SPACES, 'a', 'a', '1', '語'), { maxLength: 3 }).map((units) => units.join('')),
);

test.each([
  ['group', groupOfText],
  ['label', labelOfText],
  ['slice', sliceOfText],
])('a %s is read alike from strings, bytes and dictionaries', (role, keyOf) => {
  const law = (fields) => {
    for (const cells of cellsOf(fields)) {
      const column = toKeys(cells, { role }, true);
      expect(Array.isArray(column)).toBe(false);
      expect(textsOf(column)).toEqual(textsOf(fields.map((text) => keyOf(text))));
    }
  };
  fc.assert(fc.property(fc.array(field, { maxLength: 5 }), law), { seed: 4, numRuns: 300 });
});

test('every kind of space is trimmed from either end of an id', () => {
  const texts = textColumn(SPACES.flatMap((space) => [`${space}a`, `a${space}`]));
  expect(new Set(textsOf(toKeys({ texts }, { role: 'group' }, false)))).toEqual(new Set(['a']));
});

test.each(['group', 'label'])('a missing %s is refused at its row, also after it was once allowed', async (role) => {
  for (const cells of cellsOf(['a', 'b', 'a', ' ', ''])) {
    toKeys(cells, { role }, true);
    const error = await expectRefusal(() => toKeys(cells, { role }, false), 'INVALID_LABEL', 3);
    expect(error.reason).toBe(`the ${role} is missing`);
  }
});

test.each(['group', 'slice'])('a bad %s is refused only where a row holds it', async (role) => {
  // The two halves of one character are valid together, but not apart.
  for (const bad of [[Uint8Array.of(97, 0xe9, 97)], [Uint8Array.of(97, 0xc3), Uint8Array.of(0xa9)]]) {
    for (const cells of textCellsOf(['a', ...bad]))
      await expectRefusal(() => toKeys(cells, { role }, true), 'INVALID_FILE', 1);
  }
  for (const dictionary of [{ texts: textColumn([Uint8Array.of(0xff), 'a']) }, { values: [[1], 'a'] }]) {
    expect(textsOf(toKeys({ dictionary, codes: Uint32Array.of(1, 1) }, { role }, false))).toEqual(['a', 'a']);
    expect(() => toKeys({ dictionary, codes: Uint32Array.of(1, 1, 0) }, { role }, true)).toThrow('row 2');
  }
});

test.each(['group', 'slice'])('a dictionary of %ss is read once', (role) => {
  let reads = 0;
  const values = Object.defineProperty(['a', 'b'], 1, { get: () => `b${'!'.repeat(Math.sign(++reads))}` });
  const dictionary = { values };
  toKeys({ dictionary, codes: Uint32Array.of(1, 0) }, { role }, false);
  const before = reads;
  expect(textsOf(toKeys({ dictionary, codes: Uint32Array.of(1, 1) }, { role }, false))).toEqual(['b!', 'b!']);
  expect(reads).toBe(before);
});

test('runs in any two forms are joined', () => {
  const law = (first, second) => {
    const expected = JSON.stringify([...first, ...second]);
    for (const a of formsOf(first)) {
      for (const b of formsOf(second)) expect(JSON.stringify(textsOf(concatenate([a, b])))).toBe(expected);
    }
  };
  fc.assert(fc.property(keyTexts, keyTexts, law), { seed: 5, numRuns: 60 });
});

test('runs of one dictionary stay codes', () => {
  const run = codedText(['a', 'b']);
  const joined = concatenate([run, run]);
  expect(joined.bytes).toBe(run.bytes);
  expect(textsOf(joined)).toEqual(['a', 'b', 'a', 'b']);
});

test.each([
  [BigInt64Array, 255n, Uint8Array],
  [BigInt64Array, 256n, Int32Array],
  [BigInt64Array, -(2n ** 31n), Int32Array],
  [BigInt64Array, -(2n ** 31n) - 1n, BigInt64Array],
  [BigInt64Array, 2n ** 31n, BigInt64Array],
  [BigUint64Array, 2n ** 31n - 1n, Int32Array],
  [BigUint64Array, 2n ** 31n, BigUint64Array],
  [BigUint64Array, 2n ** 64n - 1n, BigUint64Array],
  [Int32Array, -1, Int32Array],
])('integers take the narrowest array that holds the last of them, %#', (Given, last, Narrow) => {
  const values = new Given(2 ** 14 + 1).fill(last, -1);
  const column = toKeys({ values }, { role: 'group' }, false);
  expect([column.constructor, String(column.at(-1))]).toEqual([Narrow, String(last)]);
});

test.each([3, 2 ** 14 + 1])('%i rows take their ids from a long dictionary of integers', (length) => {
  const values = BigInt64Array.from({ length: 5000 }, (_, entry) => BigInt(entry) * -(2n ** 33n + 1n));
  const codes = Uint32Array.from({ length }, (_, row) => (4999 + row * 7) % 5000);
  const column = toKeys({ dictionary: { values }, codes }, { role: 'group' }, false);
  expect(column.join()).toBe(Array.from(codes, (code) => values[code]).join());
});

test('a short dictionary of slices gives the same keys for many rows, and minds only the entries in use', () => {
  const codes = Uint32Array.from({ length: 1000 }, (_, row) => row % 3);
  const expected = Array.from(codes, (code) => ['a', '7', null][code]);
  for (const unused of ['b', [1]]) {
    const dictionary = { values: ['a', 7, null, unused] };
    expect(textsOf(toKeys({ dictionary, codes }, { role: 'slice' }, false))).toEqual(expected);
  }
  const faulty = { dictionary: { values: ['a', 7, null, [1]] }, codes: codes.with(900, 3) };
  expect(() => toKeys(faulty, { role: 'slice' }, false)).toThrow('row 900');
});
