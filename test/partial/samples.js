import { readFileSync } from 'node:fs';
import { filled, range } from '../naive/arithmetic.js';

// The rows behind the frozen partials. They are plain arithmetic, so no other test's needs can change them.
const ROWS = 48;
const column = (valueAt, Type = Array) => filled(Type, ROWS, valueAt);
const spread = (row) => ((row * 29) % 41) / 41;

const labels = column((row) => Number((row * 7) % 5 < 2));
const scores = column((row) => (row === 3 ? 1 : (2 * spread(row) + labels[row] / 2) / 2.5));
const weights = column((row) => (row % 7) * 0.3);
const keys = [7, -7, 2n ** 64n - 1n, 2n ** 70n, '007', 'żółw 🐢'];
const groups = column((row) => keys[row % keys.length]);
const by = { country: column((row) => ['DE', 'FR', null][row % 3]), tier: column((row) => row % 2) };
const kinds = column((row) => (row * row + (row >> 2)) % 3);
const names = ['owl', 'ant', 'cat'];
const shares = (first) => [first, (1 - first) / 4, (3 * (1 - first)) / 4];
const matrix = range(ROWS).flatMap((row) => shares(spread(row)));
const targets = column((row) => (row * 11) % 17);

const decisions = ['accuracy', 'balancedAccuracy', 'precision', 'recall', 'falsePositiveRate', 'f1', 'fBeta@2', 'mcc'];
const losses = ['logLoss', 'crossEntropy', 'normalizedEntropy', 'brierScore', 'pcoc'];
const areas = ['rocAuc', 'averagePrecision'];
const points = [
  'rocAuc@0.5',
  'ks',
  'recallAtFpr@0.2',
  'recallAtPrecision@0.5',
  'bestFBeta',
  'expectedCalibrationError',
];
const lists = ['groupPrecision@3', 'groupRecall@3', 'ndcg@3', 'meanAveragePrecision', 'mrr', 'hitRate@1'];
const drawn = { include: ['confusion', 'curves', 'thresholds'], maxPoints: 6, bins: 3 };
const regression = { task: 'regression', metrics: ['default', 'mse'], include: ['curves'], zeroTargets: 'skip' };

/** By file name: [options, columns]. Between them they hold every kind of frame, array and sum. */
export const samples = {
  binary: [
    { ...drawn, metrics: [...areas, ...points, 'precisionAtK@5', 'recallAtK@5', ...decisions, ...losses] },
    { labels: labels.map(Boolean), scores },
  ],
  'binary-slices': [
    { slices: [['country'], ['country', 'tier']], positive: 'yes', missing: 'drop', zeroDivision: NaN },
    { labels: labels.map((label) => (label ? 'yes' : 'no')), scores: Float32Array.from(scores).with(5, NaN), by },
  ],
  'binary-weights-groups': [{ groupWeight: 'positives' }, { labels, scores, weights, groups }],
  'binary-corrected': [
    { logits: true, trainSampleRate: 0.5, evalSampleRate: 2 ** -10, threshold: -Infinity, scoreType: 'f32' },
    { labels: labels.map((label) => 2 * label - 1), scores: scores.map((score) => 6 * score - 3) },
  ],
  multiclass: [
    { ...drawn, classes: names, metrics: ['default', ...areas] },
    { labels: kinds.map((kind) => names[kind]), scores: matrix, weights },
  ],
  'multiclass-predicted': [
    { task: 'multiclass', include: ['confusion'] },
    { labels: kinds, predicted: column((row) => row % 4) },
  ],
  'multiclass-soft': [
    { classes: 3, metrics: ['crossEntropy'] },
    { labels: kinds.flatMap((kind) => shares(kind / 2)), scores: matrix },
  ],
  regression: [
    { ...regression, maxPoints: 6 },
    { labels: targets, scores: targets.map((target, row) => target + 3 * spread(row) - 0.5), weights },
  ],
  ranking: [
    { task: 'ranking', metrics: ['default', ...lists], gain: 'exponential' },
    { labels: kinds, scores: scores.with(9, -Infinity), groups, by: { tier: by.tier } },
  ],
  sketch: [
    { mode: 'sketch', sketchBins: 12 },
    { labels, scores, by: { tier: by.tier } },
  ],
  'sketch-weights': [
    { mode: 'sketch', sketchBins: 12, metrics: areas },
    { labels, scores: scores.map((score) => 3 * score - 1), weights },
  ],
};

export const frozenFile = (name, version = 1) => new URL(`../fixtures/partials-v${version}/${name}`, import.meta.url);
export const frozen = (name, version) => readFileSync(frozenFile(`${name}.part`, version));
