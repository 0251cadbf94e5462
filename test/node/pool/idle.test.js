import { afterEach, expect, test, vi } from 'vitest';
import { Pool } from '../../../dist/node/pool/pool.js';

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test('a job that holds its pool through a long wait goes on with new workers', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  const pool = Pool.of(2);
  const rows = {
    positives: Uint8Array.of(1, 0, 1, 0),
    baseline: Float64Array.of(0.9, 0.6, 0.5, 0.3),
    candidate: Float64Array.of(0.8, 0.4, 0.7, 0.1),
  };
  const run = () => pool.run('remote', { name: 'paired', input: { rows, level: 0.95 } });
  expect((await run()).rocAucTest.difference).toBe(0.25);
  vi.advanceTimersByTime(10_000);
  expect(Pool.isRunning(2)).toBe(false);
  expect((await run()).rocAucTest.difference).toBe(0.25);
});
