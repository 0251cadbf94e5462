import { expect, test } from 'vitest';
import { readMutants, SUBJECTS } from './mutations.js';

test.each(SUBJECTS)('%s with bytes changed keeps its rows, or is refused', async (...subject) => {
  const refused = await readMutants(subject, 1, 30);
  expect(refused).toBeGreaterThan(0);
  expect(refused).toBeLessThan(30);
});
