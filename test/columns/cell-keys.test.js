import fc from 'fast-check';
import { expect, test } from 'vitest';
import { concatenate } from '../../dist/columns/concatenate.js';
import { flawAt, INVALID, MISSING } from '../../dist/columns/flaws.js';
import { keyOfText, labelOfText } from '../../dist/columns/key-text.js';
import { isMissing, keyText, plainKeys } from '../../dist/columns/keys.js';
import { parse } from '../../dist/columns/parse/index.js';
import { pick } from '../../dist/columns/vector.js';
import { accuracy, evaluate, groupAuc, logLoss, rocAuc } from '../../dist/index.js';
import { asVector, coded, codedText, formsOf, keyTexts, textColumn, withDictionary } from './key-forms.js';

const textsOf = (vector) => Array.from(plainKeys(vector), (key) => (isMissing(key) ? null : keyText(key)));
const flawsOf = ({ length, flaws }, field) => Array.from({ length }, (_, row) => flawAt(flaws, row)?.[field]);

function dictionaryOf(entries) {
  const { store } = asVector(entries);
  const dictionary = { length: store.length, store: { ...store, isDictionary: true } };
  return (codes) => pick(dictionary, Int32Array.from(codes), [...codes].includes(-1));
}

function textCellsOf(fields) {
  const { values, codes } = withDictionary(fields);
  return [...[textColumn(fields), codedText(fields)].map(asVector), dictionaryOf(textColumn(values))(codes)];
}

const cellsOf = (fields) => [...[fields, coded(fields)].map(asVector), ...textCellsOf(fields)];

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
  fc.constantFrom('nan', 'NULL', '\\N', 'FALSE', '-0.0', '-7.0', '07.0', '1e-05', '-1e+05', '1.0E7', '12e3', 'e\u0301'),
  fc.constantFrom('2026-03-01 00:00:00', '2026-03-01T09:00:00.10+01', '09:30:00.0', 'a\u00a0b'),
  fc.array(fc.constantFrom(...SPACES, 'a', 'a', '1', '語'), { maxLength: 3 }).map((units) => units.join('')),
  fc.array(fc.constantFrom(...'0011..eE+-:'), { maxLength: 6 }).map((units) => units.join('')),
);

test.each([
  ['group', keyOfText],
  ['label', labelOfText],
  ['slice', keyOfText],
])('a %s is read alike from strings, bytes and dictionaries', (role, keyOf) => {
  const law = (fields) => {
    const keys = fields.map((text) => keyOf(text));
    fc.pre(keys.every((key) => typeof key !== 'number' || Math.abs(key) < 2 ** 53));
    for (const cells of cellsOf(fields)) expect(textsOf(parse(cells, { role }))).toEqual(textsOf(asVector(keys)));
  };
  fc.assert(fc.property(fc.array(field, { minLength: 1, maxLength: 5 }), law), { seed: 4, numRuns: 400 });
});

test('every kind of space is trimmed from either end of an id', () => {
  for (const space of SPACES) {
    for (const id of [`${space}a`, `a${space}`])
      expect(textsOf(parse(asVector(textColumn([id])), { role: 'group' }))).toEqual(['a']);
  }
});

test.each(['group', 'label'])('a missing %s is marked at its row', (role) => {
  for (const cells of cellsOf(['a', 'b', 'a', ' ', ''])) {
    const keys = parse(cells, { role });
    expect(flawsOf(keys, 'level')).toEqual([undefined, undefined, undefined, MISSING, MISSING]);
    expect(flawAt(keys.flaws, 3).reason).toBe(`the ${role} is missing`);
  }
});

test.each(['group', 'slice'])('a bad %s is marked only where a row holds it', (role) => {
  // The two halves of one character are valid together, but not apart.
  for (const bad of [[Uint8Array.of(97, 0xe9, 97)], [Uint8Array.of(97, 0xc3), Uint8Array.of(0xa9)]]) {
    for (const cells of textCellsOf(['a', ...bad]))
      expect(flawsOf(parse(cells, { role }), 'code').slice(0, 2)).toEqual([undefined, 'INVALID_FILE']);
  }
  for (const rows of [textColumn([Uint8Array.of(0xff), 'a']), [{ x: 1 }, 'a']].map(dictionaryOf)) {
    expect(textsOf(parse(rows([1, 1]), { role }))).toEqual(['a', 'a']);
    expect(flawsOf(parse(rows([1, 1, 0]), { role }), 'level')).toEqual([undefined, undefined, INVALID]);
  }
});

test.each(['group', 'slice'])('a dictionary of %ss is respelled once, and its codes stay codes', (role) => {
  const rows = dictionaryOf(textColumn(['a', '7.0']));
  const [first, second] = [
    [1, 0],
    [1, -1],
  ].map((codes) => parse(rows(codes), { role }));
  expect([first, second].map(textsOf)).toEqual([
    ['7', 'a'],
    ['7', null],
  ]);
  expect(second.store).toBe(first.store);
});

test.each([[[2 ** 53]], [Float64Array.of(-(2 ** 60))], [textColumn(['1.2345678901234568E18'])]])(
  'a float that has lost digits is no id, %#',
  (ids) => {
    expect(flawAt(parse(asVector(ids), { role: 'group' }).flaws, 0).reason).toMatch('above 2^53');
    expect(parse(asVector(ids), { role: 'slice' }).flaws).toBeUndefined();
  },
);

test('runs in any two forms are joined', () => {
  const law = (first, second) => {
    const expected = JSON.stringify([...first, ...second]);
    for (const a of formsOf(first)) {
      for (const b of formsOf(second))
        expect(JSON.stringify(textsOf(concatenate([a, b].map(asVector))))).toBe(expected);
    }
  };
  fc.assert(fc.property(keyTexts, keyTexts, law), { seed: 5, numRuns: 60 });
});

test('runs of one dictionary stay codes', () => {
  const run = asVector(codedText(['a', 'b']));
  const joined = concatenate([run, run]);
  expect(joined.store).toBe(run.store);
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
  const column = plainKeys(parse(asVector(values), { role: 'group' }));
  expect([column.constructor, String(column.at(-1))]).toEqual([Narrow, String(last)]);
});

test.each([3, 2 ** 14 + 1])('%i rows take their ids from a long dictionary of integers', (length) => {
  const values = BigInt64Array.from({ length: 5000 }, (_, entry) => BigInt(entry) * -(2n ** 33n + 1n));
  const codes = Uint32Array.from({ length }, (_, row) => (4999 + row * 7) % 5000);
  const column = plainKeys(parse(dictionaryOf(values)(codes), { role: 'group' }));
  expect(column.join()).toBe(Array.from(codes, (code) => values[code]).join());
});

test('a short dictionary of slices gives the same keys for many rows, and minds only the entries in use', () => {
  const codes = Uint32Array.from({ length: 1000 }, (_, row) => row % 3);
  const expected = Array.from(codes, (code) => ['a', '7', null][code]);
  for (const unused of ['b', { x: 1 }]) {
    const slices = parse(dictionaryOf(['a', 7, null, unused])(codes), { role: 'slice' });
    expect(textsOf(slices)).toEqual(expected);
    expect(flawsOf(slices, 'level').some(Boolean)).toBe(false);
  }
  const faulty = parse(dictionaryOf(['a', 7, null, { x: 1 }])(codes.with(900, 3)), { role: 'slice' });
  expect(flawsOf(faulty, 'level').indexOf(INVALID)).toBe(900);
});

test('a function spells its labels, and the options that name them, as a table does', () => {
  expect(accuracy(['1.0', 'True', '3'], [1, 1, 3])).toBe(1);
  expect(rocAuc(['1.0', '2.0'], [0.9, 0.1], { positive: '1.0' })).toBe(1);
  expect(logLoss(['2.0'], [0.5, 0.5], { classes: ['1.0', '2.0'] })).toBeCloseTo(Math.LN2, 12);
  expect(groupAuc([1, 0], [0.9, 0.1], { groups: [7, '7.0'] })).toBe(1);
});

test('an id in single precision is refused where it has lost digits', async () => {
  const [labels, scores] = [
    [1, 0, 1, 0],
    [0.9, 0.1, 0.2, 0.3],
  ];
  const ids = (first) => Float32Array.of(first, first, 7, 7);
  expect(groupAuc(labels, scores, { groups: ids(2 ** 24 - 1) })).toBe(0.5);
  expect(() => groupAuc(labels, scores, { groups: ids(2 ** 24 + 1) })).toThrow(/above 2\^24/);
  await expect(evaluate({ labels, scores, units: ids(2 ** 24 + 1) })).rejects.toThrow(/above 2\^24/);
});
