import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { flawAt } from '../../dist/columns/flaws.js';
import { plainKeys } from '../../dist/columns/keys.js';
import { parse } from '../../dist/columns/parse/index.js';
import { parseTime } from '../../dist/columns/time/spellings.js';
import { withStoredTimes } from '../../dist/columns/time/stored.js';
import { timeText } from '../../dist/columns/time/time.js';
import { listValues } from '../../dist/columns/values.js';
import { numberStore, toVector } from '../../dist/columns/vector.js';
import { evaluate } from '../../dist/index.js';
import { fromRoot } from '../cli/command.js';
import { expectRefusal } from '../naive/assertions.js';
import { asVector, textColumn } from './key-forms.js';

test.each([
  [
    '2026-03-15',
    [
      '2026/03/15',
      '2026.3.15',
      '15.03.2026',
      '15. 3. 2026',
      '15 Mar 2026',
      '15-MAR-2026',
      'March 15, 2026',
      'Sunday, 15 March 2026',
      '2026-03-14 24:00',
    ],
  ],
  [
    '2026-03-15T09:30:00',
    [
      '2026-03-15 9:30',
      '2026-03-15T11:30+02:00',
      '2026-03-15 04:30:00.000 -0500',
      '15.03.2026, 09:30',
      'Mar 15, 2026 9:30 AM',
      'Sun, 15 Mar 2026 09:30:00 GMT',
      '2026-03-15T10:30:00+01:00[Europe/Berlin]',
      '2026-03-15 09:30:00 +0000 UTC',
    ],
  ],
  ['2026-03-15T00:05:00.25', ['2026/03/15 12:05:00,25 am']],
])('%s has many spellings', (expected, spellings) =>
  expect(spellings.map((text) => timeText(parseTime(text)))).toEqual(spellings.map(() => expected)),
);

test.each(['1.2.3', '10.0.0.1', '2026-03-15_run2', '3 apples 2026', 'Week 2026', '25:30', '2026'])(
  '%s is no time',
  (text) => expect(parseTime(text)).toBeUndefined(),
);

const cut = (vector, span, timeZone) => parse(vector, { name: 'x', role: 'slice', cut: span, timeZone });
const slices = (...given) => plainKeys(cut(...given));

test('stored times and their text are cut as Intl shows them', () => {
  const zones = ['UTC', 'America/Sao_Paulo', 'Asia/Kathmandu', 'Australia/Lord_Howe', 'Pacific/Apia'];
  const formats = new Map(
    zones.map((timeZone) => [
      timeZone,
      new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' }),
    ]),
  );
  const moment = fc
    .tuple(fc.integer({ min: -2e6, max: 5e6 }), fc.constantFrom(-1, 0))
    .map(([quarters, less]) => quarters * 900_000 + less);
  const law = (moments, zone, scale) => {
    const shown = moments.map((ms) => formats.get(zone).format(ms).replace(' ', 'T'));
    const monday = (day) =>
      new Date(Date.parse(day) - 864e5 * ((new Date(day).getUTCDay() + 6) % 7)).toISOString().slice(0, 10);
    const names = {
      hour: (text) => `${text.slice(0, 13)}:00`,
      day: (text) => text.slice(0, 10),
      week: (text) => monday(text.slice(0, 10)),
      month: (text) => text.slice(0, 7),
    };
    const stored = numberStore(
      BigInt64Array.from(moments, (ms) => BigInt(ms) * 10n ** BigInt(scale - 3)),
      { as: 'timestamp', scale },
    );
    for (const [span, name] of Object.entries(names))
      for (const vector of [toVector(stored), asVector(moments.map((ms) => new Date(ms).toISOString()))])
        expect(slices(vector, span, zone)).toEqual(shown.map(name));
  };
  fc.assert(fc.property(fc.array(moment, { minLength: 1 }), fc.constantFrom(...zones), fc.constantFrom(3, 6, 9), law), {
    seed: 3,
    numRuns: 60,
  });
});

test('a date and a time without an offset never shift, and a missing time is the null slice', () =>
  expect(slices(asVector(['2026-03-01', '2026-03-01 23:30', '1969-12-31', 'NA', null]), 'day', 'Pacific/Apia')).toEqual(
    ['2026-03-01', '2026-03-01', '1969-12-31', null, null],
  ));

test.each([
  [46082, 'serial number'],
  ['3/1/2026', 'its day or its month first'],
  ['09:30', 'has no date'],
  ['soon', 'is not a time'],
])('%j cannot be cut by day', (cell, reason) =>
  expect(flawAt(cut(asVector([cell]), 'day').flaws, 0).reason).toMatch(reason),
);

test.each([{ timeZone: 'Berlin' }, { cut: { x: 'year' } }])('%j is refused', (options) =>
  expectRefusal(() => evaluate({ labels: [1], scores: [1], by: { x: [1] } }, options), 'INVALID_OPTION'),
);

test('dates that are all local midnights need a zone, whatever the batches', () => {
  const program = `import { Evaluator, evaluate } from ${JSON.stringify(fromRoot('dist/index.js'))};
    const rows = (...dates) => dates.map((day) => ({ label: 1, score: 0.5, day }));
    const [midnights, mixed] = [[0, 0], [0, 9]].map((hours) => rows(...hours.map((hour, day) => new Date(2026, 2, 1 + day, hour))));
    const oneByOne = async (all, options) => all.reduce((own, row) => own.update([row]), new Evaluator(options)).compute();
    const outcomes = [];
    for (const run of [evaluate, oneByOne])
      for (const [all, timeZone] of [[midnights], [midnights, 'Europe/Berlin'], [midnights, 'UTC'], [mixed]])
        outcomes.push(await run(all, { by: 'day', timeZone }).then(({ slices }) => slices[0].by.day, ({ option }) => option));
    console.log(JSON.stringify(outcomes));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', program], {
    env: { ...process.env, TZ: 'Europe/Berlin' },
  });
  const expected = ['timeZone', '2026-03-01', '2026-02-28T23:00:00', '2026-02-28T23:00:00'];
  expect(JSON.parse(output)).toEqual([...expected, ...expected]);
});

test('timestamps in bytes are read as they are one by one, or left alone', () => {
  const parts = [
    ['2026-03-01', '1969-12-31', '2024-02-29', '2026-02-30', '9999-12-31', '2026-0x-01'],
    ['T09:30:00', ' 23:59:59', ' 09:60:00', 'T09:30'],
    ['', '.5', '.123456000', '.123456789', '.'],
    ['', 'Z', ' +0530', '-03:00', '+01', '+1', '+25:00', ' '],
  ];
  const texts = parts.reduce((starts, ends) => starts.flatMap((start) => ends.map((end) => start + end)));
  const read = texts
    .map((text) => [text, listValues(withStoredTimes(asVector(textColumn([text, '']))))])
    .filter(([text, [cell]]) => cell !== text);
  expect(read).toHaveLength(3 * 2 * 3 * 5);
  for (const [text, cells] of read) expect(cells).toEqual([parseTime(text), null]);
});

test('timestamps in bytes follow the calendar', () => {
  const dates = fc.date({ min: new Date('1700-01-01'), max: new Date('2250-01-01'), noInvalidDate: true });
  const texts = fc.sample(dates, { numRuns: 10_000, seed: 1 }).map((date) => date.toISOString());
  expect(listValues(withStoredTimes(asVector(textColumn(texts))))).toEqual(texts.map(parseTime));
  for (const date of ['1900-02-29', '2026-04-31', '2026-12-32', '2026-13-01', '2026-00-01', '2026-01-00']) {
    const column = asVector(textColumn([texts[0], `${date}T00:00:00Z`]));
    expect(withStoredTimes(column)).toBe(column);
  }
});
