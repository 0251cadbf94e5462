import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyedRows } from '../../dist/state/keyed-rows.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { groupAuc, listMetrics, perGroup } from '../naive/lists.js';
import { seeded } from '../naive/random.js';
import { batchOf, decode, fill, piecesOf, read, rowsBySlice, specOf, spilled } from '../state/keyed-routes.js';

const METRICS = ['groupAuc', ...listMetrics];

function naive({ metric, relevantFrom, ...options }, rows, model = 0) {
  const isRelevant = (grade) => (relevantFrom === undefined ? grade > 0 : grade >= relevantFrom);
  const labels = rows.map(({ grade }) => (metric === 'ndcg' ? grade : Number(isRelevant(grade))));
  const scores = rows.map((row) => row.scores[model]);
  const columns = { ...options, groups: rows.map(({ group }) => group), weights: rows.map(({ weight = 1 }) => weight) };
  return metric === 'groupAuc' ? groupAuc(labels, scores, columns) : perGroup(metric, labels, scores, columns);
}

function valuesOf(rows, questions) {
  const spec = specOf({ weighted: rows[0].weight !== undefined });
  const means = read(fill(batchOf(rows), spec), spec, questions);
  return questions.map((_, question) => means.mean(0, question, 0).value);
}

const optional = (...values) => fc.constantFrom(undefined, ...values);
const question = fc.record({
  metric: fc.constantFrom(...METRICS),
  k: optional(1, 2, 3, 50),
  gain: optional('linear', 'exponential'),
  groupWeight: optional('rows', 'equal', 'positives'),
  relevantFrom: optional(undefined, 0, 1, 2),
});
const score = fc.constantFrom(-Infinity, -1, -0, 0, 0.1, 0.5, 2, Infinity);
const row = fc.record({
  group: fc.constantFrom(0, 1, 2, 'a', 'b'),
  grade: fc.constantFrom(0, 0, 0, 1, 1, 0.5, 2, 3.25),
  scores: fc.tuple(score, score),
  slices: fc.tuple(fc.integer({ min: 1, max: 2 }), fc.integer({ min: 3, max: 5 })),
});

test('each model, slice and left-out fold has the naive value, after a merge, a spill and storing', () => {
  const spec = specOf({ models: 2, folds: 3 });
  const [swap, foldOf] = [Uint32Array.of(0, 5, 4, 3, 2, 1), { 0: 0, 1: 1, 2: 2, a: 0, b: 1 }];
  const law = (given, questions, route) => {
    const rows = given.map((row) => ({ ...row, fold: foldOf[row.group] }));
    let data = keyedRows.empty(spec);
    for (let from = 0; from < rows.length; from += 3) {
      const swapped = rows.slice(from, from + 3).map((row) => ({ ...row, slices: row.slices.map((at) => swap[at]) }));
      keyedRows.merge(data, fill(batchOf(swapped, 6), spec), swap, spec);
      if (route === 'spill' && from === 3) spilled(data, spec);
    }
    if (route === 'store') data = decode(piecesOf(data, spec), spec, rowsBySlice(rows, 6));
    const means = read(data, spec, questions, { sliceCount: 6, tasks: route === 'plain' ? 1 : 2 });
    for (const [index, asked] of questions.entries()) {
      for (let cell = 0; cell < 12; cell++) {
        const [model, slice] = [cell % 2, cell >> 1];
        const own = rows.filter(({ slices }) => slice === 0 || slices.includes(slice));
        const groups = [...new Set(own.map(({ group }) => group))];
        const valued = groups.filter(
          (key) =>
            naive(
              asked,
              own.filter(({ group }) => group === key),
              model,
            ) >= 0,
        );
        const expected = {
          value: naive(asked, own, model),
          groups: groups.length,
          skipped: groups.length - valued.length,
        };
        const { weights, leaveOut, ...mean } = means.mean(model, index, slice);
        expectClose(mean, expected);
        expect(weights.filter(Boolean).length).toBe(new Set(valued.map((key) => foldOf[key])).size);
        for (const left of [0, 1, 2]) {
          expectClose(
            leaveOut()[left],
            naive(
              asked,
              own.filter(({ fold }) => fold !== left),
              model,
            ),
          );
        }
      }
    }
  };
  const inputs = [
    fc.array(row, { minLength: 1, maxLength: 20, size: 'max' }),
    fc.array(question, { minLength: 1, maxLength: 4 }),
  ];
  fc.assert(fc.property(...inputs, fc.constantFrom('plain', 'spill', 'store'), law), { seed: 6, numRuns: 200 });
});

test('a weight counts as that many rows', () => {
  const law = (rows, questions) => {
    const expanded = rows.flatMap(([row, weight]) => new Array(weight).fill(row));
    expectClose(
      valuesOf(
        rows.map(([row, weight]) => ({ ...row, weight })),
        questions,
      ),
      valuesOf(expanded, questions),
    );
  };
  const bare = row.map(({ slices, ...rest }) => rest);
  const rows = fc.array(fc.tuple(bare, fc.integer({ min: 1, max: 40 })), { minLength: 1, maxLength: 20, size: 'max' });
  fc.assert(fc.property(rows, fc.array(question, { minLength: 4 }), law), { seed: 7, numRuns: 100 });
});

test.each([1, 2, 12, 13, 31, 32, 33, 64, 65, 1030])('a list with %i relevant rows has the naive values', (relevant) => {
  const random = seeded(relevant);
  const rows = Array.from({ length: relevant + 129 }, (_, index) => {
    return { group: 1, grade: index < relevant ? 1 + random.below(3) : 0, scores: [random.uniform()] };
  });
  const questions = METRICS.map((metric) => ({ metric }));
  expectClose(
    valuesOf(random.shuffled(rows), questions),
    questions.map((asked) => naive(asked, rows)),
  );
});

test.each([1e-300, 0.1, 1e300])('the AUC does not depend on the scale of the weights, %d', (scale) => {
  const random = seeded(8);
  const rows = Array.from({ length: 200 }, () => {
    return { group: random.below(5), grade: random.below(2), scores: [random.below(9)], weight: random.uniform() };
  });
  const questions = ['rows', 'equal', 'positives'].map((groupWeight) => ({ metric: 'groupAuc', groupWeight }));
  const scaled = rows.map((row) => ({ ...row, weight: row.weight * scale }));
  expectClose(
    valuesOf(scaled, questions),
    questions.map((asked) => naive(asked, rows)),
  );
});

test('a tie of millions of rows has the value of a sum over its places', () => {
  const [above, tied, hits] = [50000, 2e6, 3];
  const rows = [
    [0, 2, above],
    [0, 1, tied - hits],
    [1, 1, hits],
  ].map(([grade, score, weight]) => ({ group: 1, grade, scores: [score], weight }));
  for (const k of [undefined, 700000]) {
    let [ndcg, precision, mrr, noneYet] = [0, 0, 0, 1];
    for (let done = 0; done < Math.min(tied, (k ?? Infinity) - above); done++) {
      const place = above + done + 1;
      ndcg += hits / tied / Math.log2(place + 1) / (1 + 1 / Math.log2(3) + 1 / 2);
      precision += (1 + (done * (hits - 1)) / (tied - 1)) / place / tied;
      mrr += (noneYet * hits) / (tied - done) / place;
      noneYet *= (tied - done - hits) / (tied - done);
    }
    const questions = ['ndcg', 'meanAveragePrecision', 'mrr', 'hitRate'].map((metric) => ({ metric, k }));
    expectClose(valuesOf(rows, questions), [ndcg, precision, mrr, 1 - noneYet]);
  }
  const huge = [
    { group: 1, grade: 0, scores: [1], weight: 1e15 - 1 },
    { group: 1, grade: 1, scores: [1], weight: 1 },
  ];
  const harmonic = Math.log(1e15) + 0.5772156649015329;
  const values = valuesOf(huge, [{ metric: 'mrr' }, { metric: 'meanAveragePrecision' }]);
  expectClose(
    values.map((value) => value * 1e15),
    [harmonic, harmonic],
  );
});

test('huge grades do not overflow', () => {
  const rowsOf = (...grades) => grades.map((grade, place) => ({ group: 1, grade, scores: [-place] }));
  const halved = (1 + 2 / Math.log2(3)) / (2 + 1 / Math.log2(3));
  expectClose(valuesOf(rowsOf(1999, 2000, 1), [{ metric: 'ndcg', gain: 'exponential' }]), [halved]);
  expectClose(valuesOf(rowsOf(8e307, 1.6e308), [{ metric: 'ndcg' }]), [halved]);
});

test('leaving out a fold that outweighs the others leaves their mean', () => {
  const pair = (group, weight, score) =>
    [0, 1].map((grade) => ({ group, fold: group, grade, scores: [grade * score], weight }));
  const spec = specOf({ weighted: true, folds: 3 });
  const data = fill(batchOf([...pair(0, 1e-40, 1), ...pair(1, 1e40, -1), ...pair(2, 3e-40, 0)]), spec);
  expectClose(
    read(data, spec, [{ metric: 'groupAuc' }])
      .mean(0, 0, 0)
      .leaveOut()[1],
    0.625,
  );
});

test('a group in two folds is refused by name', async () => {
  const spec = specOf({ folds: 2 });
  const rows = [
    ['a', 0],
    ['b', 1],
    ['a', 0],
    ['b', 0],
  ].map(([group, fold]) => ({ group, fold, grade: 1, scores: [0] }));
  const error = await expectRefusal(() => read(fill(batchOf(rows), spec), spec, [{ metric: 'mrr' }]), 'INVALID_LABEL');
  expect(error).toMatchObject({ option: 'unit', message: expect.stringContaining('a group spans units: "b"') });
});

test.each([10, 20000])('an item twice in a group is refused among %i rows, with no question', async (length) => {
  const spec = specOf({ items: true });
  const rows = Array.from({ length }, (_, at) => ({ group: `u${at >> 2}`, item: at % 7, grade: 0, scores: [0] }));
  const data = fill(batchOf(rows), spec);
  read(data, spec, []);
  keyedRows.merge(data, fill(batchOf([{ ...rows[5], item: '5' }]), spec), Uint32Array.of(0), spec);
  for (const state of [data, decode(piecesOf(data, spec), spec, Float64Array.of(length + 1))]) {
    const error = await expectRefusal(() => read(state, spec, []), 'INVALID_LABEL');
    expect(error.message).toContain('the item "5" is twice in the group "u1"');
  }
});

test('long lists with many ties and weights have the naive AUC', () => {
  const random = seeded(9);
  for (const distinct of [5, 14, 15, 200]) {
    const scoreOf = () => [-Infinity, Infinity, random.below(distinct - 2)][Math.min(2, random.below(distinct))];
    const rows = Array.from({ length: 700 }, () => {
      return { group: random.below(2), grade: random.below(3), scores: [scoreOf()], weight: random.uniform() };
    });
    const questions = [{ metric: 'groupAuc' }, { metric: 'groupAuc', relevantFrom: 2 }];
    expectClose(
      valuesOf(rows, questions),
      questions.map((asked) => naive(asked, rows)),
    );
  }
});
