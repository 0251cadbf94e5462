import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseCondition } from '../../dist/columns/conditions/condition.js';
import { areDisjoint, mayMeet } from '../../dist/columns/conditions/proofs.js';
import { flawAt, INVALID } from '../../dist/columns/flaws.js';
import { plainKeys } from '../../dist/columns/keys.js';
import { parse } from '../../dist/columns/parse/index.js';
import { listValues } from '../../dist/columns/values.js';
import { numberStore, objectStore, toVector } from '../../dist/columns/vector.js';
import { evaluate } from '../../dist/index.js';
import { expectRefusal } from '../naive/assertions.js';
import { asVector } from './key-forms.js';

/** For each cell 1 or 0, or the reason why it cannot be compared. */
function outcomes(text, cells, timeZone) {
  const met = parse(asVector(cells), {
    name: 'x',
    role: 'condition',
    condition: parseCondition(text, timeZone),
  });
  return Array.from(plainKeys(met), (flag, row) =>
    flawAt(met.flaws, row)?.level === INVALID ? flawAt(met.flaws, row).reason : flag,
  );
}

test.each([
  ['x=1234', ['1234', '1234.0', '01234', 1234n, 'abc'], [1, 1, 1, 1, 0]],
  ['x="1234"', ['1234', '1234.0', '01234', 1234], [1, 0, 0, 1]],
  ['x=01234', ['1234', '01234', 1234], [0, 1, 0]],
  ['x!="1.10"', ['1.1', '1.10', 1.1, null], [1, 0, 1, 0]],
  ['x=12e999', ['12e999', '13e999'], [1, 0]],
  ['x!=5', [5, 6, 'six', 'NA', '', NaN], [0, 1, 1, 0, 0, 0]],
  ['x!=null', ['NA', 0, 'null', null], [1, 1, 0, 0]],
  ['x>=0.5', ['0,5', '1,234.5', 'inf', true, 'False', '#N/A'], [1, 1, 1, 1, 0, 0]],
  ['x>9007199254740992', BigInt64Array.of(2n ** 53n, 2n ** 53n + 1n), [0, 1]],
  ['x<2.5', BigInt64Array.of(2n, 3n, -(2n ** 63n)), [1, 0, 1]],
  ['x<=0.7', Float32Array.of(0.7, 0.70000005, NaN), [1, 0, 0]],
  ['x<m', ['apple', 'NA', 'pear'], [1, 1, 0]],
  ['x>=2026-03', ['2026-02', '2026-03', '2019-20', '2026-03-01 00:00:01', '28.02.2026'], [0, 1, 0, 1, 0]],
  ['x=2026-03-01', ['1.3.2026', '2026-03-01T01:00+01', '2026-03-01 00:01', 'soon', 'NA'], [1, 1, 0, 0, 0]],
  ['x=3/4/2025', ['3/4/2025', '4/3/2025'], [1, 0]],
  ['x>=Mar 2026', ['Apr 2026', 'December 2025', '04/2026', '2026-03-02'], [1, 0, 1, 1]],
  ['x<12:00', ['9:30', '11:59:59.9', '1:00 PM'], [1, 1, 0]],
])('%s', (text, cells, expected) => expect(outcomes(text, cells)).toEqual(expected));

test.each([
  ['x>=18', '65+', '"65+" is text, but "18" is a number'],
  ['x>=10k', 5, '"5" is a number, but "10k" is text'],
  ['x>=1000', '1,234', 'a thousand or a fraction'],
  ['x<now-1d', '2026-03-01', '"2026-03-01" is a time, but "now-1d" is text'],
  ['x<2026-03-01', '09:30', 'is a time of day'],
  ['x>=2026-03-01', '15/03/2026', 'its day or its month first'],
  ['x=2026-03-01', '3/1/26', 'its day or its month first'],
  ['x!=2026-03-01', 46082, "a spreadsheet's serial number"],
  ['x>=2026-03-01', '15-Mar-26', 'its day or its year first'],
  ['x>=2026-03-01', '2026-02-30', 'not a valid time'],
  ['x>=2026-03-01', '2026-03-01 09:00 PST', 'not a valid time'],
])('%s cannot test %j', (text, cell, reason) => expect(outcomes(text, [cell])[0]).toMatch(reason));

test.each(['x>=3/4/2025', 'x>=20.03.26', 'x<2026-02-30'])('%s is refused as an option', (text) =>
  expectRefusal(() => parseCondition(text), 'INVALID_OPTION'),
);

test('a cell that cannot be compared is an error at its row, unless another condition leaves the row out', async () => {
  const rows = [20, '65+', 30].map((age, row) => ({ age, label: row % 2, score: 0.5 }));
  await expectRefusal(
    () => evaluate(rows, { label: 'label', where: ['age>=18'], missing: 'drop' }),
    'INVALID_LABEL',
    1,
  );
  for (const where of [
    ['age>=18', 'age!=65+'],
    ['label=0', 'age>=18'],
  ])
    expect((await evaluate(rows, { label: 'label', where })).rows).toBe(2);
});

describe('stored times', () => {
  const ZONE = 'Europe/Berlin';
  /** The quarters of an hour around both of Berlin's changes of 2026. */
  const moment = fc
    .tuple(
      fc.constantFrom(Date.UTC(2026, 2, 29, 1), Date.UTC(2026, 9, 25, 1)),
      fc.integer({ min: -12, max: 12 }),
      fc.constantFrom(0, 0, 1),
    )
    .map(([change, quarters, milliseconds]) => change + 900_000 * quarters + milliseconds);
  const operator = fc.constantFrom('<', '<=', '=', '!=', '>=', '>');

  test('compare as integers just as they do one by one', () => {
    const law = (moments, bound, sign, offset, isLocal, scale) => {
      const counts = BigInt64Array.from(moments, (ms) => (BigInt(ms) * 10n ** BigInt(scale)) / 1000n);
      const stored = toVector(numberStore(counts, { as: 'timestamp', scale, isLocal }));
      const text = `x${sign}${new Date(bound).toISOString().replace('Z', offset)}`;
      expect(outcomes(text, stored, ZONE)).toEqual(outcomes(text, toVector(objectStore(listValues(stored))), ZONE));
    };
    const parts = [
      fc.array(moment, { minLength: 1 }),
      moment,
      operator,
      fc.constantFrom('', 'Z', '+02'),
      fc.boolean(),
      fc.constantFrom(0, 3, 9),
    ];
    fc.assert(fc.property(...parts, law), { seed: 1, numRuns: 300 });
  });

  test('a local time that came twice is refused only where the answer depends on it', () => {
    const [early, between, late] = outcomes(
      'x>2026-10-25 02:30',
      ['00:15', '01:00', '01:45'].map((time) => `2026-10-25T${time}Z`),
      ZONE,
    );
    expect([early, late]).toEqual([0, 1]);
    expect(between).toMatch('showed that hour twice');
  });

  test.each([2 ** 14 - 1, 2 ** 14 + 1])('%i rows are all compared', (length) => {
    const days = toVector(
      numberStore(
        Int32Array.from({ length }, (_, day) => day),
        { as: 'date' },
      ),
    );
    expect(outcomes('x>1970-01-03 12:00', days).filter(Boolean)).toHaveLength(length - 3);
  });
});

describe('proofs', () => {
  const value = fc.constantFrom(
    '1',
    '2',
    '2.0',
    '02',
    '"2"',
    '3',
    'a',
    '"a"',
    'b',
    '2026-03-01',
    '1.3.2026',
    '2026-03-02T00:00Z',
  );
  const condition = fc
    .oneof(
      fc.tuple(fc.constantFrom('<', '<=', '>=', '>'), value),
      fc.tuple(fc.constantFrom('=', '!='), fc.array(value, { minLength: 1, maxLength: 2 })),
    )
    .map(([sign, values]) => `x${sign}${values}`);
  const CELLS = [
    0,
    1,
    1.5,
    2,
    3,
    4,
    '1',
    '2',
    '2.0',
    '02',
    'a',
    'ab',
    'b',
    '2026-03-01',
    '01.03.2026',
    '2026-03-01 09:00',
    '2026-03-02',
  ];

  test('no cell meets two conditions that are called disjoint', () => {
    const law = (first, second) => {
      if (!areDisjoint([parseCondition(first)], [parseCondition(second)])) return;
      const met = outcomes(second, CELLS);
      expect(outcomes(first, CELLS).filter((flag, row) => flag === 1 && met[row] === 1)).toEqual([]);
    };
    fc.assert(fc.property(condition, condition, law), { seed: 2, numRuns: 1000 });
  });

  test.each([
    ['x=DE', 'X=FR,US', true],
    ['x=DE', 'x!=DE', true],
    ['x<2026-03-02', 'x>=2.3.2026', true],
    ['x<=5', 'x>=5', false],
    ['x=1', 'y=2', false],
  ])('%s and %s are disjoint: %s', (first, second, expected) =>
    expect(areDisjoint([parseCondition(first)], [parseCondition(second)])).toBe(expected),
  );

  test.each([
    ['x>20', false],
    ['x>=20', true],
    ['x<10', false],
    ['x=5,25', false],
    ['x=5,15', true],
    ['x!=15', true],
    ['x>abc', true],
  ])('a value from 10 to 20 may meet %s: %s', (text, expected) =>
    expect(mayMeet(parseCondition(text), toVector(numberStore(Int32Array.of(10, 20))))).toBe(expected),
  );
});
