import { expect, test } from 'vitest';
import { parseRuns } from '../../dist/columns/parse/index.js';
import { listValues } from '../../dist/columns/values.js';
import { objectStore, toVector } from '../../dist/columns/vector.js';
import { Evaluator, evaluate } from '../../dist/core.js';

const GENRES = [['drama'], ['drama', 'war'], [], ['war', 'comedy', 'war'], ['comedy', 'drama', 'war']];
const ROWS = Array.from({ length: 600 }, (_, row) => ({
  label: Number((row * 37) % 11 < 4),
  score: ((row * 7919) % 101) / 101,
  weight: row % 13 === 5 ? 0 : 0.5 + (row % 4),
  user: row % 40,
  genres: GENRES[(row + (row >> 3)) % GENRES.length],
  site: ['a', 'b', 'c'][row % 3],
}));

const COLUMNS = { weights: 'weight', groups: 'user', units: 'user', items: 'item' };
const take = (rows, roles) => ({
  labels: rows.map(({ label }) => label),
  ...Object.fromEntries(roles.map((role) => [role, rows.map((row) => row[COLUMNS[role]] ?? ROWS.indexOf(row))])),
});
const scoresOf = (rows) => rows.map(({ score }) => score);

function withLists(options, roles) {
  const evaluator = new Evaluator({ ...options, slices: [['genres'], ['site'], ['site', 'genres']] });
  for (const rows of [ROWS.slice(0, 1), ROWS.slice(1, 250), ROWS.slice(250)]) {
    // The first batch has a single value in place of its list of one.
    const genres = rows.map((row) => (rows.length === 1 ? row.genres[0] : row.genres));
    evaluator.update({
      ...take(rows, roles),
      scores: scoresOf(rows),
      by: { genres, site: rows.map(({ site }) => site) },
    });
  }
  return Evaluator.deserialize(evaluator.serialize()).compute();
}

const rounded = ({ rows, metrics, intervals }) =>
  JSON.stringify({ rows, metrics, intervals }, (_, value) =>
    typeof value === 'number' ? value.toPrecision(10) : value,
  );

test.each([
  ['the default report', {}, []],
  ['weights and units', { metrics: ['rocAuc', 'logLoss', 'f1'] }, ['weights', 'units']],
  ['a sketch', { mode: 'sketch', metrics: ['rocAuc'] }, []],
  ['a regression', { task: 'regression', metrics: ['r2', 'medianAbsoluteError'] }, ['weights']],
  ['lists of items', { metrics: ['groupAuc', 'ndcg@3'] }, ['groups', 'items']],
])("a row is in the slice of each of its list's values, and once among all rows: %s", (_, options, roles) => {
  const alone = (rows) => new Evaluator(options).update({ ...take(rows, roles), scores: scoresOf(rows) }).compute();
  const report = withLists(options, roles);
  expect(rounded(report)).toBe(rounded(alone(ROWS)));
  expect(report.slices).toHaveLength(4 + 3 + 12);
  for (const slice of report.slices) {
    const holds = (row, [name, value]) =>
      value === null ? row[name].length === 0 : [row[name]].flat().includes(value);
    const rows = ROWS.filter((row) => Object.entries(slice.by).every((entry) => holds(row, entry)));
    expect(rounded(slice), JSON.stringify(slice.by)).toBe(rounded(alone(rows)));
  }
});

test.each([
  ['genres=war', ({ genres }) => genres.includes('war')],
  ['genres=comedy,drama', ({ genres }) => genres.includes('comedy') || genres.includes('drama')],
  ['genres!=comedy,war', ({ genres }) => !genres.includes('comedy') && !genres.includes('war')],
  ['genres!=null', ({ genres }) => genres.length > 0],
])('the condition %s goes by what a list holds', (where, holds) => {
  const { rows, metrics } = new Evaluator({ where: [where] }).update(ROWS).compute();
  expect([rows, metrics.rocAuc]).toEqual([
    ROWS.filter(holds).length,
    new Evaluator().update(ROWS.filter(holds)).compute().metrics.rocAuc,
  ]);
});

test('runs of lists, of single values and of nulls are put end to end', () => {
  const runs = [
    [['a', 'b'], []],
    ['c', null],
    [null, [7, 'a']],
  ].map((cells) => toVector(objectStore(cells)));
  const { store } = parseRuns(runs, { name: 'genres', role: 'slice' });
  expect([...store.offsets]).toEqual([0, 2, 2, 3, 4, 4, 6]);
  expect(listValues(store.items).map((key) => (key ? String(key) : null))).toEqual(['a', 'b', 'c', null, '7', 'a']);
});

test.each([1, 1000, -1, 2n ** 60n, 1.5, true, 'a'])(
  'an empty list beside one of %s is in the null slice',
  async (item) => {
    const { slices } = await evaluate({ labels: [1, 0, 1], scores: [0.1, 0.2, 0.3], by: { tags: [[item], [], null] } });
    expect(slices.map(({ by, rows }) => [by.tags, rows])).toEqual([
      [String(item), 1],
      [null, 2],
    ]);
  },
);
