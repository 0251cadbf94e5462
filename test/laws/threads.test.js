import { expect, test } from 'vitest';
import { evaluate } from '../../dist/index.js';
import { expectClose } from '../naive/assertions.js';
import { dataset, tasks } from '../naive/datasets.js';
import { metricsOf } from './subjects.js';

// Above the size at which the pool starts.
const ROWS = 2 ** 21 + 1;

test.each(tasks)('no %s metric depends on the number of threads', async (task) => {
  const { columns, options } = dataset(task, ROWS);
  // Under the ranking task the same code reads the lists.
  const metrics = metricsOf(task, ({ family, binary }) => task === 'ranking' || family !== 'groups' || binary);
  const run = (threads) => evaluate(columns, { ...options, metrics, threads });
  const [one, three] = [await run(1), await run(3)];
  expect(Object.values(one.metrics)).not.toContain(NaN);
  expectClose(three, one);
  expect(three.metrics.rocAuc).toBe(one.metrics.rocAuc);
  expect(columns.labels).toHaveLength(ROWS);
});
