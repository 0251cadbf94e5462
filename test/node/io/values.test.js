import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { flawAt } from '../../../dist/columns/flaws.js';
import { plainKeys } from '../../../dist/columns/keys.js';
import { parse } from '../../../dist/columns/parse/index.js';
import { pick } from '../../../dist/columns/vector.js';
import { parseDecimals } from '../../../dist/kernel/text/decimals.js';
import { asVector, textColumn } from '../../columns/key-forms.js';
import { columnsOf, errorOf, fileOf, read } from './reading.js';

const columnFile = (cells, delimiter = '\t') =>
  fileOf(`id${delimiter}x\n${cells.map((cell) => `1${delimiter}${cell}\n`).join('')}`);
const valuesOf = async (cells, role, options) => (await columnsOf(columnFile(cells), `x:${role}`, options))[0];

function kernelValues(texts) {
  const { bytes, offsets } = textColumn(texts).store;
  return parseDecimals(bytes, offsets, false);
}

describe('numbers', () => {
  test.each([
    ['inf', Infinity],
    ['-Inf', -Infinity],
    ['+Infinity', Infinity],
    ['-0', -0],
    ['007', 7],
    ['.5', 0.5],
    ['5.', 5],
    ['1E3', 1000],
    ['4.9e-324', Number.MIN_VALUE],
    ['9007199254740993', 2 ** 53],
    ['1.00000000000000011102230246251565404236316680908203126', 1 + 2 ** -52],
    ['1.00000000000000011102230246251565404236316680908203125', 1],
    ['1,234.5', 1234.5],
    ['-1.234,5', -1234.5],
    ['1\u00a0234,5', 1234.5],
    ['1,234,567', 1234567],
  ])('%s is %d', async (text, value) => {
    expect(await valuesOf([text], 'score')).toEqual([value]);
  });

  test.each([
    '',
    ' ',
    '0x10',
    '0b1',
    '0o7',
    'NaN',
    'NA',
    'null',
    '#DIV/0!',
    '1e',
    '.',
    '-',
    '1.2.3',
    '0.5x',
    '50%',
    'true',
  ])('%j is an error with its place, or NaN on request', async (text) => {
    const file = columnFile(['0.5', text]);
    expect(await errorOf(file, 'x:score')).toMatchObject({ code: 'INVALID_SCORE', file, line: 3, column: 'x' });
    expect((await errorOf(file, 'x:weight')).code).toBe('INVALID_WEIGHT');
    expect((await errorOf(file, 'x:target')).code).toBe('INVALID_LABEL');
    expect(await columnsOf(file, 'x:score', { keepMissing: true })).toEqual([[0.5, NaN]]);
  });

  test('1,234 and 1.234 follow the decimal mark of their file, or are refused', async () => {
    expect(await valuesOf(['0,5', '1,234'], 'score')).toEqual([0.5, 1.234]);
    expect(await columnsOf(columnFile(['1,234'], ';'), 'x:score')).toEqual([[1.234]]);
    for (const cells of [
      ['0.5', '1,234'],
      ['7', '1,234'],
      ['0,5', '1.234'],
    ]) {
      const error = await errorOf(columnFile(cells), 'x:score', { keepMissing: true });
      expect(error.message).toMatch(/:3: .* could be a thousand or a fraction/);
    }
  });

  test('every decimal is rounded as Number() rounds it', async () => {
    const digits = fc.string({ unit: fc.constantFrom(...'0123456789'), maxLength: 21, size: 'max' });
    const exponent = fc.option(fc.integer({ min: -30, max: 30 }), { freq: 2 });
    const any = fc
      .tuple(fc.constantFrom('', '-'), fc.nat(), digits, exponent)
      .map(
        ([sign, whole, fraction, power]) => `${sign}${whole % 3 ? 0 : whole}.${fraction}${power ? `e${power}` : ''}`,
      );
    // The hard ones: the middle of two doubles, cut to 16 to 19 digits, and its neighbours.
    const nearMiddle = fc
      .tuple(fc.bigInt(2n ** 52n, 2n ** 53n), fc.integer({ min: 0, max: 70 }), fc.nat(3), fc.bigInt(-1n, 1n))
      .map(([mantissa, shift, extra, step]) => {
        const exact = String((2n * mantissa + 1n) * 5n ** BigInt(shift));
        const kept = exact.slice(0, 16 + extra);
        return `${BigInt(kept) + step}e${exact.length - kept.length - shift}`;
      });
    const texts = fc.sample(fc.oneof(any, nearMiddle), { seed: 1, numRuns: 40_000 });
    const values = await valuesOf(texts, 'score');
    expect(texts.filter((text, row) => !Object.is(values[row], Number(text)))).toEqual([]);
  });

  test('the kernel itself reads doubles of any size, as programs print them', () => {
    const double = fc.tuple(
      fc.bigInt(2n ** 52n, 2n ** 53n),
      fc.integer({ min: -800, max: 800 }),
      fc.constantFrom(1, -1),
    );
    const values = fc
      .sample(double, { seed: 2, numRuns: 10_000 })
      .map(([bits, power, sign]) => sign * Number(bits) * 2 ** power);
    for (const print of [String, (value) => value.toExponential(18), (value) => value.toExponential(24)]) {
      const read = kernelValues(values.map(print));
      // It leaves to the caller a number at the very middle of two doubles, which only a long integer can be.
      const isLeft = (value, row) => Number.isNaN(read[row]) && Math.abs(value) > 2 ** 53 && Math.abs(value) < 1e40;
      expect(values.filter((value, row) => read[row] !== value && !isLeft(value, row))).toEqual([]);
    }
  });

  test('the kernel gives what Number() gives, or nothing, for any text between any neighbours', () => {
    const unit = fc.constantFrom(...'0159..eE+- x', '000000000', '99999999', '1234567');
    const texts = fc.sample(fc.string({ unit, maxLength: 7 }), { seed: 3, numRuns: 30_000 });
    const read = kernelValues(texts);
    const expected = (text) => (text.trim() === '' ? NaN : Number(text));
    expect(texts.filter((text, row) => !Number.isNaN(read[row]) && !Object.is(read[row], expected(text)))).toEqual([]);
    expect(read.filter(Number.isFinite).length).toBeGreaterThan(5000);
  });

  test('integers, texts and codes from a binary file are numbers too', () => {
    const request = { name: 'x', role: 'weight' };
    const numbers = (vector) => [...plainKeys(parse(vector, request))];
    for (const values of [
      Int32Array.of(-7, 2 ** 31 - 1),
      BigInt64Array.of(-1n, -(2n ** 63n), 2n ** 53n + 1n, 2n ** 62n + 513n),
      BigUint64Array.of(2n ** 64n - 1n, 2n ** 31n),
    ]) {
      expect(numbers(asVector(values))).toEqual(Array.from(values, Number));
    }
    const coded = (...codes) => pick(asVector(textColumn(['1.5', 'none', '', 'inf'])), Int32Array.from(codes));
    expect(numbers(coded(3, 0, 0))).toEqual([Infinity, 1.5, 1.5]);
    expect(numbers(coded(2, 1))).toEqual([NaN, NaN]);
    const { flaws } = parse(coded(0, 0, 1), request);
    expect([0, 2].map((row) => flawAt(flaws, row)?.reason)).toEqual([undefined, 'the weight "none" is not a number']);
  });

  test('a line end inside a field does not move the numbers below it', async () => {
    expect(await valuesOf(['"1\n2"', '3', '"4\n"'], 'score', { keepMissing: true })).toEqual([NaN, 3, 4]);
  });

  test('lists are read as Python and NumPy print them', async () => {
    expect(await valuesOf(['[0.1, 0.9]', '[1.  0.]', '[1e-3,2]'], 'score:2')).toEqual([0.1, 0.9, 1, 0, 0.001, 2]);
  });
});

describe('keys', () => {
  test.each([
    // text, label, any other key
    ['007', '007', '007'],
    ['1.0', '1', '1'],
    ['+1', '1', '+1'],
    ['-0.0', '0', '0'],
    ['1.10', '1.1', '1.10'],
    ['12e3', '12e3', '12e3'],
    ['1e-05', '0.00001', '0.00001'],
    ['1.5E10', '15000000000', '15000000000'],
    ['True', '1', 'true'],
    ['a\u00a0b', 'a b', 'a b'],
    ['NA', 'NA', 'NA'],
    ['4294967296', '4294967296', '4294967296'],
    ['18446744073709551615', '18446744073709551615', '18446744073709551615'],
    [' e\u0301 ', 'é', 'é'],
    ['2024-01-31 01:00:00+01', '2024-01-31', '2024-01-31'],
    ['2024-02-30 01:00:00', '2024-02-30 01:00:00', '2024-02-30 01:00:00'],
    ['NULL', null, null],
    ['', null, null],
    ['1.0E7', '10000000', '10000000'],
    ['1.50e7', '15000000', '15000000'],
    ['09:30:00.000', '09:30:00', '09:30:00'],
    ['2024-01-31 01:00:00.000 +0100', '2024-01-31', '2024-01-31'],
  ])('%j is the label %j, and the slice and the group %j', async (text, label, key) => {
    const columns = await columnsOf(columnFile([text]), 'x:label x:slice x:group', { keepMissing: true });
    expect(columns.flat()).toEqual([label, key, key]);
  });

  test('a missing label or group is an error, and a missing slice value is not', async () => {
    for (const role of ['label', 'group']) {
      expect(await errorOf(columnFile(['1', '']), `x:${role}`)).toMatchObject({ code: 'INVALID_LABEL', line: 3 });
    }
    expect(await valuesOf(['1', ''], 'slice')).toEqual(['1', null]);
  });

  test('integers come as typed arrays', async () => {
    const columnOf = async (cells) => (await read(columnFile(cells), 'x:label')).batches[0].columns[0].store.values;
    expect(await columnOf(['0', '1', 'True', '1.0'])).toEqual(Uint8Array.of(0, 1, 1, 1));
    expect(await columnOf(['255', '256', '-1'])).toEqual(Int32Array.of(255, 256, -1));
    const wide = [2n ** 31n, -(2n ** 63n), 2n ** 63n - 1n];
    expect(await columnOf(wide)).toEqual(BigInt64Array.from(wide));
  });

  test('integers at the edge of each width, and their odd spellings, stay as they are written', async () => {
    const edges = [8n, 31n, 32n, 63n, 64n].flatMap((bits) => [-1n, 0n, 1n].map((step) => 2n ** bits + step));
    const odd = ['-0', '-', '01', '1-', '1234567890123456x', '9'.repeat(19), '1'.repeat(20)];
    for (const text of [...edges, ...edges.map((edge) => -edge), ...odd].map(String)) {
      expect(await valuesOf(['1', text, '2'], 'group', { sizes: { piece: 4 } })).toEqual(['1', text, '2']);
    }
  });

  test.each(['-1', '300', '3000000000', 'cat'])('%s survives after many small integers', async (last) => {
    const values = await valuesOf([...Array(40_000).fill('1'), last], 'group');
    expect([values.length, values[0], values.at(-1)]).toEqual([40_001, '1', last]);
  });
});
