import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { columnsOf, errorOf, fileOf, read } from './reading.js';

const columnFile = (cells, delimiter = '\t') =>
  fileOf(`id${delimiter}x\n${cells.map((cell) => `1${delimiter}${cell}\n`).join('')}`);
const valuesOf = async (cells, role, options) => (await columnsOf(columnFile(cells), `x:${role}`, options))[0];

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

  test('a line end inside a field does not move the numbers below it', async () => {
    expect(await valuesOf(['"1\n2"', '3', '"4\n"'], 'score', { keepMissing: true })).toEqual([NaN, 3, 4]);
  });

  test('lists are read as Python and NumPy print them', async () => {
    expect(await valuesOf(['[0.1, 0.9]', '[1.  0.]', '[1e-3,2]'], 'score:2')).toEqual([0.1, 0.9, 1, 0, 0.001, 2]);
  });
});

describe('keys', () => {
  test.each([
    // text, label, slice, group
    ['007', '007', '007', '007'],
    ['1.0', '1', '1', '1.0'],
    ['+1', '1', '+1', '+1'],
    ['-0.0', '0', '0', '-0.0'],
    ['1.10', '1.1', '1.10', '1.10'],
    ['12e3', '12e3', '12e3', '12e3'],
    ['1e-05', '0.00001', '0.00001', '1e-05'],
    ['1.5E10', '15000000000', '15000000000', '1.5E10'],
    ['True', '1', 'true', 'True'],
    ['a\u00a0b', 'a b', 'a b', 'a\u00a0b'],
    ['NA', 'NA', 'NA', 'NA'],
    ['4294967296', '4294967296', '4294967296', '4294967296'],
    ['18446744073709551615', '18446744073709551615', '18446744073709551615', '18446744073709551615'],
    [' e\u0301 ', 'é', 'é', 'e\u0301'],
    ['2024-01-31 01:00:00+01', '2024-01-31', '2024-01-31', '2024-01-31 01:00:00+01'],
    ['2024-02-30 01:00:00', '2024-02-30 01:00:00', '2024-02-30 01:00:00', '2024-02-30 01:00:00'],
    ['NULL', null, null, 'NULL'],
    ['', null, null, null],
  ])('%j is the label %j, the slice %j and the group %j', async (text, ...keys) => {
    const columns = await columnsOf(columnFile([text]), 'x:label x:slice x:group', { keepMissing: true });
    expect(columns.flat()).toEqual(keys);
  });

  test('a missing label or group is an error, and a missing slice value is not', async () => {
    for (const role of ['label', 'group']) {
      expect(await errorOf(columnFile(['1', '']), `x:${role}`)).toMatchObject({ code: 'INVALID_LABEL', line: 3 });
    }
    expect(await valuesOf(['1', ''], 'slice')).toEqual(['1', null]);
  });

  test('integers come as typed arrays', async () => {
    const columnOf = async (cells) => (await read(columnFile(cells), 'x:label')).batches[0].columns[0];
    expect(await columnOf(['0', '1', 'True', '1.0'])).toEqual(Uint8Array.of(0, 1, 1, 1));
    expect(await columnOf(['255', '256', '-1'])).toEqual(Int32Array.of(255, 256, -1));
  });

  test.each(['-1', '300', '3000000000', 'cat'])('%s survives after many small integers', async (last) => {
    const values = await valuesOf([...Array(40_000).fill('1'), last], 'group');
    expect([values.length, values[0], values.at(-1)]).toEqual([40_001, '1', last]);
  });
});
