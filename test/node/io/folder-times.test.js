import { expect, test } from 'vitest';
import { evaluateFiles } from '../../../dist/index.js';
import { fileOf, folderOf } from './reading.js';

/** As a Spark session in Berlin writes the instants 08:00 and 23:30 UTC. */
const folder = folderOf({
  'time=2026-03-01 09%3A00%3A00/part-0.csv': 'label,score\n1,0.9\n0,0.1\n',
  'time=2026-03-02 00%3A30%3A00/part-0.csv': 'label,score\n1,0.2\n',
});
const column = fileOf(
  'label,score,time\n1,0.9,2026-03-01T08:00:00Z\n0,0.1,2026-03-01T08:00:00Z\n1,0.2,2026-03-01T23:30:00Z\n',
);
const codesOf = ({ notes }) => notes.map(({ code }) => code);

test.each([{}, { cut: { time: 'day' } }])(
  "with their zone, Spark's folders slice as the column does, %#",
  async (more) => {
    const options = { by: 'time', timeZone: 'Europe/Berlin', ...more };
    expect(await evaluateFiles(folder, options)).toEqual(await evaluateFiles(column, options));
  },
);

test('without it, a report says that their zone is unknown, if it reads them', async () => {
  expect(codesOf(await evaluateFiles(folder, { by: 'time' }))).toContain('FOLDER_TIMES');
  expect(codesOf(await evaluateFiles(folder))).not.toContain('FOLDER_TIMES');
});

test('they cannot be compared with an instant until the zone is given', async () => {
  const where = ['time>=2026-03-02T00:00Z'];
  await expect(evaluateFiles(folder, { where })).rejects.toMatchObject({ option: 'timeZone', column: 'time' });
  expect((await evaluateFiles(folder, { where, timeZone: 'UTC' })).rows).toBe(1);
});
