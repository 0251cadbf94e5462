// The forms of tables, columns and labels that the types must take.
import {
  compare,
  compareRocAuc,
  Evaluator,
  evaluate,
  evaluateFiles,
  f1,
  groupAuc,
  mae,
  rocAuc,
  rocCurve,
} from 'ranksum';
import type { ArrowVector } from 'ranksum/core';

declare const vector: ArrowVector;
declare const cursor: AsyncIterable<{ clicked: boolean; p: string }>;
const matrix: number[][] = [[1, 0]];
const lists: string[][] = [['a'], []];

groupAuc(vector, vector, { weights: vector, groups: vector });
rocCurve(vector, vector);
compareRocAuc(vector, vector, vector);
rocAuc(matrix, matrix, { task: 'multilabel', classes: 2 });
f1(lists, lists, { task: 'multilabel', classes: ['a', 'b'] });
new Evaluator().update({ labels: vector, scores: vector, units: vector, by: { country: vector } });
evaluate({ labels: lists, scores: matrix }, { task: 'multilabel', classes: ['a', 'b'], weights: vector });
evaluate(cursor, { label: 'clicked', score: 'p' });
compare({ y: vector, old: [0.5], next: Float32Array.of(1) }, { label: 'y', baseline: 'old', candidate: 'next' });
evaluateFiles('tags.csv', { task: 'multilabel', label: ['a', 'b'], predicted: ['said_a', 'said_b'] });

// @ts-expect-error
mae(matrix, [1]);
