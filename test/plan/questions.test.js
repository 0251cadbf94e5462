// A partial stores state, not questions.
import { describe, expect, test } from 'vitest';
import { Evaluator, evaluate } from '../../dist/index.js';
import { evaluatorOf } from '../api/shards.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { dataset, segments } from '../naive/datasets.js';

const { groups, ...columns } = { ...dataset('binary', 400).columns, by: segments(400) };
/** The groups are given only where a metric reads them, since the pooled AUC would refuse them. */
const columnsFor = ({ metrics }) => (!metrics || /groupAuc|ndcg/.test(metrics) ? { ...columns, groups } : columns);
const stored = (options) => Evaluator.deserialize(evaluatorOf(options, columnsFor(options)).serialize());
const AUC = { metrics: ['rocAuc'] };

describe('a stored partial', () => {
  test.each([
    [AUC, { metrics: ['ks', 'averagePrecision', 'recallAtFpr@0.1', 'expectedCalibrationError'], bins: 4 }],
    [AUC, { include: ['curves'], maxPoints: 5 }],
    [AUC, { slices: [['tier']] }],
    [{ metrics: ['f1'] }, { metrics: ['mcc', 'fBeta@2'], include: ['confusion'] }],
    [{ metrics: ['groupAuc'] }, { metrics: ['ndcg@3', 'mrr'] }],
    [{ metrics: ['normalizedEntropy'] }, { metrics: ['logLoss', 'positives'] }],
    [
      { ...AUC, intervals: true },
      { metrics: ['ks'], level: 0.8, requireEach: ['ks.low>0'] },
    ],
    [{ ...AUC, intervals: true }, { intervals: false }],
  ])('made for %j answers %j as a new run would, and keeps its own questions', async (made, asked) => {
    const evaluator = stored(made);
    expectClose(evaluator.compute(asked), await evaluate(columnsFor(made), { ...made, ...asked }));
    expectClose(evaluator.compute(), await evaluate(columnsFor(made), made));
  });

  test.each([
    [AUC, { metrics: ['logLoss'] }, /lack "logLoss"/],
    [{ metrics: ['groupAuc'] }, { metrics: ['ks'] }, /the scores in order/],
    [AUC, { include: ['confusion'] }, /lack "confusion"/],
    [AUC, { require: ['rocAuc.low>0'] }, /set intervals/],
    [AUC, { slices: [['tier', 'country']] }, /no slices by "tier" and "country"/],
    [{ metrics: ['f1'] }, { k: 3 }, /f1 takes no k/],
    [{ metrics: ['groupAuc', 'rocAuc'] }, { metrics: ['recallAtK@3'] }, /use groupRecall@3/],
    [AUC, { logits: true }, /logits decided what was kept/],
    [{ metrics: ['logLoss'] }, AUC, /the scores in order/],
    [{ metrics: ['f1'] }, { threshold: 0.2 }, /threshold 0.2/],
    [{ ...AUC, mode: 'sketch' }, { metrics: ['ks'] }, /sketch/],
    [{ ...AUC, intervals: true }, { folds: 8 }, /folds decided/],
  ])('made for %j refuses %j, and names what is lacking', async (made, asked, reason) => {
    expect((await expectRefusal(() => stored(made).compute(asked), 'INVALID_OPTION')).message).toMatch(reason);
  });
});

describe('two partials', () => {
  const bothWays = (a, b) => [() => stored(a).merge(stored(b)), () => stored(b).merge(stored(a))];

  test.each([
    [{ metrics: ['rocAuc', 'ks'] }, { metrics: ['ks', 'rocAuc'] }],
    [AUC, { metrics: ['averagePrecision'], include: ['curves'] }],
    [{}, { threshold: 0.5, level: 0.95, task: 'binary', positive: 1, logits: false, trainSampleRate: 1, bins: 10 }],
    [{ intervals: true }, { intervals: true, folds: 64, seed: 0 }],
    [AUC, { ...AUC, threshold: 0.2, seed: 5, missing: 'drop' }],
    [{}, { slices: [['tier'], ['country']] }],
    [{ require: ['rocAuc>=.5', 'rows>1'] }, { require: ['rows > 1', 'rocAuc>=0.5'] }],
  ])('of %j and %j merge without a word', (a, b) => {
    for (const [index, merge] of bothWays(a, b).entries())
      expectClose(merge().compute(), evaluatorOf([a, b][index], columnsFor(a), columnsFor(a)).compute());
  });

  test('add up their gates, with those of an empty one and those that are asked, also after being stored', () => {
    const gated = (...require) => ({ ...AUC, require });
    for (const merge of bothWays(gated('rows>1'), gated('rocAuc>=0.99', 'ks>0'))) {
      const merged = merge().merge(Evaluator.deserialize(new Evaluator(gated('gini>0')).serialize()));
      for (const evaluator of [merged, Evaluator.deserialize(merged.serialize(), { require: ['rows > 1'] })]) {
        const { passed, gates } = evaluator.compute({ require: ['rows>2'] });
        expect(passed).toBe(false);
        expect(gates.map(({ gate }) => gate).sort()).toEqual(['gini>0', 'ks>0', 'rocAuc>=0.99', 'rows>1', 'rows>2']);
      }
    }
  });

  test('that differ in k give no result until it is given, unless no metric takes it', () => {
    const withK = (k) => ({ metrics: ['ndcg'], k });
    for (const merge of bothWays(withK(3), withK(5))) {
      const merged = Evaluator.deserialize(merge().serialize());
      expect(() => merged.compute()).toThrow(/differ in k:/);
      expectClose(merged.compute({ k: 4 }).metrics.ndcg, merged.compute({ metrics: ['ndcg@4'] }).metrics['ndcg@4']);
    }
  });

  test.each([
    ['threshold', {}, { threshold: 0.2 }],
    ['logits', {}, { logits: true }],
    ['positive', {}, { positive: 0 }],
    ['mode', AUC, { ...AUC, mode: 'sketch' }],
    ['intervals', {}, { intervals: true }],
    ['folds', { intervals: true }, { intervals: true, folds: 8 }],
    ['seed', { intervals: true }, { intervals: true, seed: 1 }],
    ['slices', {}, { slices: [['tier']] }],
    ['metrics', AUC, { metrics: ['rocAuc', 'logLoss'] }],
  ])('that keep other states for their %s do not merge', async (option, a, b) => {
    for (const merge of bothWays(a, b)) expect(await expectRefusal(merge, 'INVALID_PARTIAL')).toMatchObject({ option });
  });
});

describe('an update that does not go through leaves not a byte', () => {
  const columns = columnsFor({ metrics: ['groupAuc'] });
  const more = { ...columns, groups: groups.map((group) => group + 1000), by: segments(400, 9) };

  test('where a row is refused', async () => {
    const evaluator = evaluatorOf({ intervals: true }, columns);
    const before = evaluator.serialize();
    await expectRefusal(() => evaluator.update({ ...more, scores: more.scores.with(399, NaN) }), 'INVALID_SCORE', 399);
    expect(evaluator.serialize()).toEqual(before);
  });

  test('where onProgress throws, though that saw its rows', () => {
    const seen = [];
    const evaluator = new Evaluator({
      onProgress({ rows }) {
        seen.push([rows, evaluator.compute().rows]);
        if (seen.length === 2) throw new Error('the bar broke');
      },
    });
    evaluator.update(columns);
    const before = evaluator.serialize();
    expect(() => evaluator.update(more)).toThrow('the bar broke');
    expect(evaluator.serialize()).toEqual(before);
    expect(evaluator.update(columns).compute().rows).toBe(800);
    expect(seen).toEqual([400, 800, 800].map((rows) => [rows, rows]));
  });
});
