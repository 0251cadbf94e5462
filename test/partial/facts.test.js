import { expect, test } from 'vitest';
import { EVALUATION } from '../../dist/api/evaluator.js';
import { Evaluator } from '../../dist/index.js';
import { addFact, ROWS_WITHOUT_FACTS, readBits, readCount, readCounts } from '../../dist/partial/facts.js';
import { evaluatorOf } from '../api/shards.js';
import { frozen } from './samples.js';

const factsIn = (evaluator) => evaluator[EVALUATION].tallies[0].facts;

function storedWith(counts, bits) {
  const evaluator = evaluatorOf({}, { labels: [1, 0], scores: [0.9, 0.6] });
  for (const [key, count] of Object.entries(counts)) addFact(factsIn(evaluator), 'seen', key, count);
  addFact(factsIn(evaluator), 'marked', 'file', Uint8Array.from(bits));
  return Evaluator.deserialize(evaluator.serialize());
}

test('facts are stored, and a merge adds counts and unites bits', () => {
  const other = storedWith({ b: 2.5, c: 1 }, [4, 0, 128]);
  const facts = factsIn(storedWith({ a: 1, b: 2 }, [5, 2]).merge(other));
  expect(Object.fromEntries(readCounts(facts, 'seen'))).toEqual({ a: 1, b: 4.5, c: 1 });
  expect([...readBits(facts, 'marked').get('file')]).toEqual([5, 2, 128]);
  expect([...readBits(factsIn(other), 'marked').get('file')]).toEqual([4, 0, 128]);
  expect(readCount(facts, ROWS_WITHOUT_FACTS)).toBe(0);
});

test.each([1, 2])('the rows of version %i are known to have no facts', (version) => {
  const old = Evaluator.deserialize(frozen('binary', version));
  expect(readCount(factsIn(Evaluator.deserialize(old.serialize())), ROWS_WITHOUT_FACTS)).toBe(old.compute().rows);
});
