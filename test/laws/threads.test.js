// Sorts that are long enough to be shared out among the workers are tested in test/node/pool.
import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evaluateFiles } from '../../dist/index.js';
import { workspace } from '../cli/command.js';
import { expectClose } from '../naive/assertions.js';
import { dataset, segments, tasks } from '../naive/datasets.js';
import { longJsonLines, rowsOf } from '../naive/tables.js';
import { metricsOf, subjects } from './subjects.js';
import { eager, watched } from './workers.js';

const ROWS = 3001;
const { path } = workspace();

function expectSame(three, one) {
  expect(Object.values(one.metrics)).not.toContain(NaN);
  expectClose(three, one);
  expect(three.metrics.rocAuc).toBe(one.metrics.rocAuc);
}

describe.each(tasks)('no %s metric depends on the number of threads', (task) => {
  const { columns, options: base } = dataset(task, ROWS);
  const { country } = segments(ROWS);
  const options = { ...base, metrics: metricsOf(task) };

  test('that read a file', async () => {
    const file = path(`${task}.jsonl`);
    writeFileSync(file, longJsonLines(rowsOf({ ...columns, country }, ROWS)));
    const names = { label: 'labels', score: 'scores', group: columns.groups && 'groups', by: 'country' };
    const run = (threads) => watched(() => evaluateFiles(file, { ...options, ...names, threads }));
    const [one, three] = [await run(1), await run(3)];
    expect([[...one.tasks], [...three.tasks]]).toEqual([[], ['read']]);
    expectSame(three.result, one.result);
  });

  const families = new Set(subjects.filter((subject) => subject.task === task).map(({ family }) => family));
  const remote = ['groups', 'order'].filter((family) => families.has(family));

  test.runIf(remote.length > 0)('that sweep its slices and score its groups', async () => {
    const run = (threads) => watched(() => eager.evaluate({ ...columns, by: { country } }, { ...options, threads }));
    const [one, three] = [await run(1), await run(3)];
    expect([...one.tasks]).toEqual([]);
    expect([...three.tasks]).toEqual(expect.arrayContaining(remote));
    expectSame(three.result, one.result);
  });
});
