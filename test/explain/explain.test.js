import { describe, expect, test } from 'vitest';
import { plantedLog, QUESTIONS, SEARCH } from '../../bench/harness/planted.mjs';
import { compare, evaluate, explain } from '../../dist/index.js';
import { searchRows } from '../../dist/state/search-rows.js';
import { runNow } from '../../dist/work.js';
import { nearly } from '../cli/command.js';
import { seeded } from '../naive/random.js';

const [MODELS, DAYS] = Object.values(QUESTIONS).map((question) => ({ ...question, search: SEARCH }));
const ALONE = { where: ['day=2'], unit: 'user', search: SEARCH };
const log = (shape, rows = 40_000) => plantedLog({ rows, seed: 5, ...shape });
const segmentsOf = async (rows, options) => (await explain(rows, options)).segments.map(({ by }) => by);

const PLANTED = { device: 'ios', surface: 'feed' };
const broken = ({ device, surface }) => device === 'ios' && surface === 'feed';
const faulty = log({ broken });

describe('a planted fault', () => {
  test.each([
    ['two models', MODELS],
    ['two days', DAYS],
  ])('is found between %s, with the values that its conditions give', async (_, { search, ...options }) => {
    const { segments, difference, mix } = await explain(faulty, { ...options, search });
    const asked = { ...options, metrics: ['rocAuc'] };
    const inside = await compare(faulty, { ...asked, where: [...(options.where ?? []), ...segments[0].where] });
    const outside = await compare(
      faulty.filter((row) => !broken(row)),
      asked,
    );
    expect(segments).toEqual([
      {
        by: PLANTED,
        where: ['device=ios', 'surface=feed'],
        rows: inside.candidate.rows + (inside.twoSides ? inside.baseline.rows : 0),
        baseline: inside.baseline.metrics.rocAuc,
        candidate: inside.candidate.metrics.rocAuc,
        difference: inside.differences.rocAuc,
        low: expect.toSatisfy((low) => low < inside.differences.rocAuc),
        high: expect.toSatisfy((high) => high > inside.differences.rocAuc && high < 0),
        differenceWithout: outside.differences.rocAuc,
      },
    ]);
    expect({ difference, mix }).toEqual({ difference: (await compare(faulty, asked)).differences.rocAuc, mix: [] });
  });

  test('is set against the other rows for one model alone', async () => {
    const { value, segments } = await explain(faulty, ALONE);
    const auc = async (keeps) => (await evaluate(faulty.filter((row) => row.day === 2 && keeps(row)))).metrics.rocAuc;
    expect(value).toBe(await auc(() => true));
    expect(segments[0]).toMatchObject({
      by: PLANTED,
      baseline: await auc((row) => !broken(row)),
      candidate: await auc(broken),
    });
  });

  const regression = { task: 'regression', label: 'seconds', baseline: 'oldGuess', candidate: 'guess' };
  test.each([
    ...['logLoss', 'brierScore', 'pcoc', 'accuracy', 'recall', 'averagePrecision'].map((metric) => ({ metric })),
    ...[undefined, 'rmse', 'mape', 'r2', 'pinballLoss@0.9', 'medianAbsoluteError'].map((metric) => ({
      ...regression,
      metric,
    })),
    { weight: 'price' },
    { unit: undefined },
    { mode: 'sketch' },
  ])('is found with %o', async (options) => {
    expect(await segmentsOf(faulty, { ...MODELS, ...options })).toEqual([PLANTED]);
  });

  test('is found in predicted classes', async () => {
    const name = (value) => ['short', 'middle', 'long'][Number(value > 18) + Number(value > 19.5)];
    const rows = faulty.map((row) => ({
      ...row,
      label: name(row.seconds),
      old: name(row.oldGuess),
      score: name(row.guess),
    }));
    const { metric, segments } = await explain(rows, { ...MODELS, task: 'multiclass' });
    expect([metric, ...segments.map(({ by }) => by)]).toEqual(['accuracy', PLANTED]);
  });

  test('is found in counts of trials', async () => {
    const cells = ['ios', 'web', 'tv'].flatMap((device) =>
      ['feed', 'mail', 'search'].map((surface) => ({ device, surface })),
    );
    const rows = cells.map((cell) => ({ ...cell, shown: 4000, label: broken(cell) ? 200 : 400, score: 0.1 }));
    const { segments } = await explain(rows, { trials: 'shown', metric: 'pcoc', search: ['device', 'surface'] });
    expect(segments).toMatchObject([{ by: PLANTED, rows: 4000, candidate: expect.closeTo(2, 9) }]);
  });
});

describe('segments', () => {
  const firstOf = async (rows, options) => (await explain(rows, { ...MODELS, ...options })).segments[0];

  test('come with the one that explains most first, as far as `top` and `depth` allow', async () => {
    const rows = log({ broken: (row) => broken(row) || row.country === 'c3' });
    expect(await segmentsOf(rows, MODELS)).toEqual([PLANTED, { country: 'c3' }]);
    expect(await segmentsOf(rows, { ...MODELS, top: 1 })).toEqual([PLANTED]);
    for (const by of await segmentsOf(rows, { ...MODELS, depth: 1 })) expect(Object.keys(by)).toHaveLength(1);
  });

  test('are ranges of a number, or those of `cut`', async () => {
    const rows = log({ broken: ({ price, device }) => price >= 20 && device === 'android' });
    expect(await firstOf(rows)).toMatchObject({
      by: { device: 'android', price: '>=20' },
      where: ['device=android', 'price>=20'],
    });
    const middle = log({ broken: ({ age }) => age >= 30 && age < 40 });
    expect(await firstOf(middle)).toMatchObject({ by: { age: '[30,40)' }, where: ['age>=30', 'age<40'] });
    expect(await firstOf(middle, { cut: { age: [28, 42] } })).toMatchObject({
      by: { age: '[28,42)' },
      where: ['age>=28', 'age<42'],
    });
  });

  test('are spans of time', async () => {
    const at = (age, row) => new Date(Date.UTC(2026, 2, age < 60 ? 1 : 2, 0, 0, (row * 7919) % 86_400));
    const rows = log({ broken: ({ age }) => age >= 60 }).map((row, index) => ({ ...row, time: at(row.age, index) }));
    expect(await firstOf(rows, { search: ['time'] })).toMatchObject({ by: { time: '>=2026-03-02' } });
    const day = await firstOf(rows, { search: ['time'], cut: { time: 'day' } });
    expect(day).toMatchObject({ by: { time: '2026-03-02' }, where: ['time>=2026-03-02', 'time<2026-03-03'] });
  });

  test('hold a row for each value of its list', async () => {
    const isHit = ({ genres, device }) => genres.includes('horror') && device === 'android';
    const rows = log({ broken: isHit });
    expect(await firstOf(rows, { search: ['genres', 'device', 'app'] })).toMatchObject({
      by: { genres: 'horror', device: 'android' },
      rows: rows.filter((row) => row.day === 2 && isHit(row)).length,
    });
  });

  test('keep versions apart, and missing values', async () => {
    const versions = { v0: '7.1', v1: '7.10', v2: '7.2', v3: null, v4: '8' };
    const rows = log({ broken: ({ app }) => app === 'v1' || app === 'v3' }).map((row) => ({
      ...row,
      app: versions[row.app],
    }));
    const { segments } = await explain(rows, MODELS);
    expect(segments.map(({ by, where }) => [by, where])).toEqual([
      [{ app: '7.10' }, ['app="7.10"']],
      [{ app: null }, []],
    ]);
  });
});

describe('no segment is blamed', () => {
  test('for noise', async () => {
    for (const question of [MODELS, DAYS])
      expect(await explain(log(), question)).toMatchObject({ segments: [], mix: [] });
  });

  test('where all rows got worse alike', async () => {
    const options = { ...MODELS, task: 'regression', label: 'seconds', baseline: 'oldGuess', candidate: 'guess' };
    expect(await explain(log({ broken: () => true }), options)).toMatchObject({
      segments: [],
      low: expect.toSatisfy((low) => low > 0),
    });
  });

  test('for a change of mix, which is named with its effect', async () => {
    const rows = log({ moved: (_, draw) => draw < 0.5 });
    const { segments, mix } = await explain(rows, { ...DAYS, metric: 'logLoss' });
    const share = (day, surface) => rows.filter((row) => row.day === day && row.surface === surface).length / 20_000;
    const factors = new Map(
      ['feed', 'search', 'mail', 'profile'].map((surface) => [surface, share(1, surface) / share(2, surface)]),
    );
    const weighted = rows.map((row) => ({ ...row, w: row.day === 1 ? 1 : factors.get(row.surface) }));
    const { differences } = await compare(weighted, { ...QUESTIONS['two days'], weight: 'w', metrics: ['logLoss'] });
    expect(segments).toEqual([]);
    expect(mix).toMatchObject([{ column: 'surface', differenceAtBaselineMix: nearly(differences.logLoss) }]);
    expect(mix[0].shares[0]).toEqual(
      nearly({ value: 'search', baseline: share(1, 'search'), candidate: share(2, 'search') }),
    );
  });

  test('for a change of mix within it', async () => {
    const rows = log({ moved: ({ device }, draw) => device === 'web' && draw < 0.9 }, 80_000);
    expect(await segmentsOf(rows, DAYS)).toEqual([]);
  });
});

test('a fault is found beside a change of mix, and a column that tells the sides apart is noted', async () => {
  const { segments, mix, notes } = await explain(log({ broken, moved: (_, draw) => draw < 0.4 }), {
    ...DAYS,
    metric: 'logLoss',
    search: [...SEARCH, 'day'],
  });
  expect([segments.map(({ by }) => by), mix.map(({ column }) => column)]).toEqual([[PLANTED], ['surface']]);
  expect(notes).toMatchObject([{ code: 'NO_OVERLAP', message: expect.stringContaining('"day"') }]);
});

test.each([MODELS, DAYS, { ...MODELS, unit: undefined }])(
  'neither row order nor the memory limit changes the answer: %#',
  async (options) => {
    const expected = nearly(await explain(faulty, options));
    expect(await explain(seeded(1).shuffled(faulty), { ...options, memoryLimit: 2e6 })).toEqual(expected);
  },
);

test.each([
  [{ search: [] }, /search/],
  [{ search: ['user'] }, /"user" is the unit column.*leave it out of search/],
  [{ search: ['request', 'device'] }, /"request" has more than 20000 values.*leave it out of search/],
  [{ search: ['session'] }, /"session" has \d+ values, most of them in fewer than 100 rows/],
  [
    { search: Array.from({ length: 60 }, (_, index) => `c${index}`) },
    /60 columns, 3 at a time, is too wide: lower depth/,
  ],
  [{ search: ['nothing'] }, /nothing/],
  [{ metric: 'groupAuc', group: 'user' }, /mean over groups/],
  [{ metric: 'populationStability' }, /no value on one set/],
  [{ metric: 'meanScore' }, /neither direction/],
  [{ require: ['rocAuc>=0'] }, /no verdict/],
])('%o is refused', async (options, message) => {
  const rows = faulty.map((row, index) => ({ ...row, day: 2, request: `r${index}`, session: `s${index >> 3}` }));
  await expect(explain(rows, { ...MODELS, ...options })).rejects.toThrow(message);
});

test('no other job takes the options of a search', async () => {
  await expect(evaluate(faulty, { search: ['device'] })).rejects.toThrow('search is for explain');
});

test('rows that have spilled keep their values when dictionaries are merged', () => {
  const spec = { kind: 'searchRows', names: { 0: 'app' } };
  const [into, from] = [
    ['a', 'b'],
    ['c', 'b', 'a'],
  ].map((values) => {
    const data = searchRows.empty(spec);
    const search = [{ length: values.length, store: { kind: 'objects', length: values.length, values } }];
    searchRows.update(data, { count: values.length, classes: [], scores: [], predicted: [], search }, spec, {
      borrow: true,
    });
    return data;
  });
  runNow(
    searchRows.spill(from, spec, (values) => ({
      length: values.length,
      read: (start, end) => values.slice(start, end),
    })),
  );
  searchRows.merge(into, from, Uint32Array.of(0), spec);
  const keys = [...into.dictionaries[0].codes.keys()];
  expect(Array.from(into.chunks.list[1].columns.codes0.read(0, 3), (code) => keys[code])).toEqual(['c', 'b', 'a']);
});
