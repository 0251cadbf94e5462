import { expect, test } from 'vitest';
import { Evaluator } from '../../dist/index.js';
import { frozen, samples } from './samples.js';

const NAME = 'binary-weights-groups';
const [options] = samples[NAME];
const rowsOf = (...groups) => ({ labels: [1, 0], scores: [0.9, 0.1], weights: [1, 1], groups });

test.each([1, 2])('a partial of version %i takes no id that it would have spelled in another way', (version) => {
  const old = () => Evaluator.deserialize(frozen(NAME, version));
  const recent = () => Evaluator.deserialize(new Evaluator(options).update(rowsOf('7.0', 'a')).serialize());
  for (const add of [
    () => old().merge(recent()),
    () => recent().merge(old()),
    () => old().update(rowsOf('1.0E7', 'a')),
  ])
    expect(add).toThrow(/make that partial again \(column "groups"\)/);
  expect(old().update(rowsOf('7', 7)).compute().rows).toBe(old().compute().rows + 2);
});
