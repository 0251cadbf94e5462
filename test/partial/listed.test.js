import { expect, test } from 'vitest';
import { EVALUATION } from '../../dist/api/evaluator.js';
import { Evaluator } from '../../dist/core.js';
import { updateTally } from '../../dist/partial/fill.js';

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

/** The first row fixes the job. The others come with lists, in two batches. */
function withLists(options, roles) {
  const [first, ...others] = ROWS;
  const evaluator = new Evaluator({ ...options, slices: [['genres'], ['site'], ['site', 'genres']] });
  evaluator.update({
    ...take([first], roles),
    scores: [first.score],
    by: { genres: first.genres, site: [first.site] },
  });
  const { tallies, layout, plan } = evaluator[EVALUATION];
  const { recipe } = (plan?.targets ?? layout.agendas)[0];
  for (const rows of [others.slice(0, 250), others.slice(250)]) {
    let end = 0;
    const starts = Uint32Array.of(0, ...rows.map(({ genres }) => (end += genres.length)));
    const genres = { codes: Uint32Array.from(rows.keys()), starts, items: rows.flatMap((row) => row.genres) };
    const by = { site: rows.map(({ site }) => site) };
    const columns = {
      ...take(rows, roles),
      count: rows.length,
      scores: [scoresOf(rows)],
      predicted: [],
      by,
      byLists: { genres },
    };
    updateTally(tallies[0], columns, recipe, { context: {}, firstRow: 0, expectsMore: true, memoryLimit: Infinity });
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
