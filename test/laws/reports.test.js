import { describe, expect, test } from 'vitest';
import { Evaluator, evaluate } from '../../dist/index.js';
import { parseMetricName } from '../../dist/metrics/names.js';
import { expectClose, expectRefusal } from '../naive/assertions.js';
import { cut, dataset, fractionalWeights } from '../naive/datasets.js';
import { subjects, variants } from './subjects.js';

const ROWS = 301;

describe.each([...subjects, ...variants])(
  '$task $id',
  ({ task, id, weighted, sketch, direction, call, options: own }) => {
    const { columns: all, options: base } = dataset(task, ROWS);
    const columns = parseMetricName(id).metric.family === 'order' ? { ...all, groups: undefined } : all;
    const options = { ...base, ...own, metrics: [id] };
    const withWeights = { ...columns, weights: fractionalWeights(ROWS) };
    const inputs = weighted ? [columns, withWeights] : [columns];

    function expectValue(report, input) {
      const result = call(input, base);
      const expected = { [id]: result.value ?? result };
      if (id === 'rocAuc' && !own && !input.weights) expect(report.metrics).toEqual(expected);
      else expectClose(report.metrics, expected);
    }

    test('is the same in a report', async () => {
      for (const input of inputs) expectValue(await evaluate(input, options), input);
    });

    test('does not depend on the batches', async () => {
      for (const input of inputs) expectValue(await evaluate(cut(input, [0, 1, 8, 8, 137, 300]), options), input);
    });

    test('does not depend on the order of merges, or on being stored', () => {
      for (const input of inputs) {
        const stored = cut(input, [1, 100, 100, 233]).map((shard) => {
          const evaluator = new Evaluator(options);
          evaluator.update(shard);
          return evaluator.serialize();
        });
        for (const order of [stored, stored.toReversed()]) {
          const [total, ...others] = order.map((bytes) => Evaluator.deserialize(bytes));
          for (const other of others) total.merge(other);
          expectValue(total.compute(), input);
        }
      }
    });

    if (!weighted) {
      test('refuses weights', () => expectRefusal(() => evaluate(withWeights, options), 'INVALID_OPTION'));
    }

    test('is served by a sketch with room for every score, or refused up front', async () => {
      const sketched = { ...options, mode: 'sketch' };
      if (!sketch) await expectRefusal(() => new Evaluator(sketched), 'INVALID_OPTION');
      else for (const input of inputs) expectValue(await evaluate(input, sketched), input);
    });

    if (direction === 'higher' || direction === 'lower') {
      test(`is ${direction} for a perfect model`, () => {
        const width = columns.scores.length / ROWS;
        const cells = task === 'multilabel' ? columns.labels.flat() : columns.labels;
        const truthAt = (_, at) =>
          task === 'multiclass' ? +(cells[Math.floor(at / width)] === at % width) : cells[at];
        const [sample, perfect] = [columns.scores, columns.scores.map(truthAt)].map((scores) => {
          const result = call({ ...columns, scores }, base);
          return (result.value ?? result) * (direction === 'higher' ? 1 : -1);
        });
        expect(perfect).toBeGreaterThanOrEqual(sample);
      });
    }
  },
);
