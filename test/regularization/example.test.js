import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';

test('in the example, L1 reaches exact zeros and the better model, and L2 reaches no zero', () => {
  const lines = execFileSync(process.execPath, ['examples/sparsity.mjs'], { encoding: 'utf8' }).split('\n');
  const fits = (penalty) =>
    lines
      .map((line) => line.trim().split(/\s+/))
      .filter(([name]) => name === penalty)
      .map(([, , sparsity, auc, loss]) => ({ sparsity: Number(sparsity), auc: Number(auc), loss: Number(loss) }));
  const [l1, l2] = [fits('L1'), fits('L2')];

  expect(l2.map((fit) => fit.sparsity)).toEqual([0, 0, 0, 0, 0]);
  expect(l1).toHaveLength(5);
  for (const [i, fit] of l1.entries()) expect(fit.sparsity).toBeGreaterThan(l1[i - 1]?.sparsity ?? 0);
  expect(l1.at(-1).sparsity).toBeGreaterThanOrEqual(0.9);
  expect(Math.max(...l1.map((fit) => fit.auc))).toBeGreaterThan(Math.max(0.85, ...l2.map((fit) => fit.auc)));
  expect(Math.min(...l1.map((fit) => fit.loss))).toBeLessThan(Math.min(...l2.map((fit) => fit.loss)));
});
