import { expect, test } from 'vitest';
import { rocCurve } from '../../dist/index.js';
import { evaluatorOf } from '../api/shards.js';
import { range } from '../naive/arithmetic.js';
import { shapedRows, shapes } from '../naive/shapes.js';
import { framesOf } from './container.js';

// Stored sketches of one level must mean the same bins for ever. This is the key of docs/partial-format.md.
const bits = (value) => new BigUint64Array(Float64Array.of(Math.abs(value)).buffer)[0] >> 1n;

function keyOf(score) {
  if (score < 0) return 2n ** 62n - 1n - bits(score);
  if (score < 0.5) return 2n ** 62n + bits(score);
  return 2n ** 62n + 2n * bits(0.5) + (score <= 1 ? -bits(1 - score) : bits(score) - bits(1));
}

const SKETCH_BINS = 40;

test.each(Object.keys(shapes))('a stored sketch has the documented bins, and true points: %s', (shape) => {
  const { labels, scores } = shapedRows(shape, 300, Float64Array, false);
  const descending = [...new Set(scores)].sort((a, b) => b - a);
  const keys = descending.map(keyOf);
  /** Each bin's lowest score. */
  const binsAt = (level) =>
    descending.filter(
      (_, at) => level === 0 || keys[at] >> BigInt(level - 1) !== (keys[at + 1] ?? -1n) >> BigInt(level - 1),
    );
  const level = range(65).find((candidate) => binsAt(candidate).length <= SKETCH_BINS);

  const evaluator = evaluatorOf({ mode: 'sketch', sketchBins: SKETCH_BINS, include: ['curves'] }, { labels, scores });
  const { head, arrays } = framesOf(evaluator.serialize()).find((frame) => frame.head.piece?.level >= 0);
  expect([head.piece.level, [...arrays[0]]]).toEqual([level, binsAt(level)]);

  const pointsOf = ({ thresholds, fpr, tpr }) => Array.from(thresholds, (cut, at) => `${cut} ${fpr[at]} ${tpr[at]}`);
  expect(pointsOf(rocCurve(labels, scores))).toEqual(expect.arrayContaining(pointsOf(evaluator.compute().curves.roc)));
});
