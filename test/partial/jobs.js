// The jobs behind those frozen partials that version 1 could not hold. Their rows are plain arithmetic.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { resultOfFiles, withFiles } from '../../dist/node/files.js';
import { resolveComparison, resolveReport } from '../../dist/plan/options.js';
import { resolvePlan } from '../../dist/plan/written.js';
import { encodeEvaluation } from '../../dist/run/stored.js';
import { range } from '../naive/arithmetic.js';
import { jsonLines } from '../naive/tables.js';

const rows = range(60).map((row) => {
  const [spread, other] = [((row * 29) % 41) / 41, ((row * 17) % 23) / 23];
  const label = Number((row * 7) % 5 < 2);
  const user = (row * row + row) % 37;
  return {
    label,
    score: (2 * spread + label / 2) / 2.5,
    old: row === 11 ? null : (other + label / 8 + 0.1) / 1.5,
    weight: (row % 7) * 0.3,
    user: user % 2 ? user : `żółw ${user}`,
    item: `doc ${row}`,
    grade: (row % 5) - 1,
    shown: 1 + (row % 3),
    age: 15 + (row % 20),
    country: ['DE', 'FR', null][row % 3],
    seconds: 1 + ((row * 11) % 17),
    guess: 1.5 + ((row * 11) % 17) * other,
    kind: (row * row + (row >> 2)) % 3,
    said: row % 4,
    shares: [spread, (1 - spread) / 4, (3 * (1 - spread)) / 4],
    tags: [label, row % 2, Number(row % 3 === 0)],
    known: [label, row % 4 === 0 ? null : row % 2, Number(row % 3 === 0)],
    got: [row % 5, 5 + (row % 3), 9],
    gold: [row % 7, 10],
    tagged: [Number(spread > 0.5), row % 2, Number(other > 0.7)],
  };
});

const FOLDS = { unit: 'user', folds: 4, seed: 3 };
const MODELS = { baseline: 'old', candidate: 'score', missing: 'drop' };
const REGRESSION = { task: 'regression', label: 'seconds', score: 'guess' };
const OF_ERRORS = ['r2', 'wape', 'pinballLoss@0.9', 'tweedieDeviance@1.5', 'medianAbsoluteError', 'concordance'];
const ORDER = ['rocAuc', 'averagePrecision'];

/** By file name: [resolveJob, options]. With the samples, they hold every kind of state, with folds and without. */
export const jobs = {
  folds: [resolveReport, { ...FOLDS, group: 'user', weight: 'weight', by: 'country', require: ['rocAuc.low>0.3'] }],
  'folds-of-rows': [resolveReport, { intervals: true, folds: 4, metrics: [...ORDER, 'meanScore'] }],
  'folds-sketch': [resolveReport, { ...FOLDS, mode: 'sketch', sketchBins: 8, metrics: ORDER }],
  'folds-regression': [resolveReport, { ...FOLDS, ...REGRESSION, weight: 'weight', metrics: OF_ERRORS }],
  'folds-multiclass': [
    resolveReport,
    { ...FOLDS, label: 'kind', score: 'shares', classes: 3, metrics: [...ORDER, 'cohenKappa', 'topKAccuracy@2'] },
  ],
  'unknown-predictions': [
    resolveReport,
    { label: 'kind', predicted: 'said', classes: 3, unknownPredictions: 'wrong', metrics: ['f1'] },
  ],
  multilabel: [resolveReport, { ...FOLDS, task: 'multilabel', label: 'tags', score: 'shares', classes: 3 }],
  'multilabel-predicted': [resolveReport, { task: 'multilabel', label: 'tags', predicted: 'tagged', classes: 3 }],
  items: [resolveReport, { task: 'ranking', label: 'grade', group: 'user', item: 'item', relevantFrom: 2 }],
  'chosen-rows': [
    resolveReport,
    { score: 'old', trials: 'shown', where: ['age>16'], fill: { old: 0.5 }, cut: { age: [25] }, by: 'age' },
  ],
  comparison: [resolveComparison, { ...MODELS, ...FOLDS, group: 'user', metrics: ['rocAuc', 'logLoss', 'groupAuc'] }],
  plan: [
    resolvePlan,
    {
      ...FOLDS,
      missing: 'drop',
      targets: {
        click: {
          models: { live: 'old', next: { score: 'score', trainSampleRate: 0.5 } },
          baseline: 'live',
          metrics: ['rocAuc', 'pcoc'],
          by: 'country',
          minRows: 10,
          requireEach: ['rocAuc.high>=0'],
        },
        watch: { task: 'regression', label: 'seconds', metrics: ['mae'], models: { live: 'guess' } },
      },
    },
  ],
};

/** The same for what only version 3 holds: two sides, no labels, counted weights, lists, and facts about dropped rows. */
export const jobsOfVersion3 = {
  sides: [
    resolveComparison,
    {
      ...FOLDS,
      baselineWhere: ['age<25'],
      candidateWhere: ['age>=25'],
      by: 'country',
      metrics: ['rocAuc', 'selectionRate', 'populationStability'],
      bins: 3,
    },
  ],
  'sides-of-rows': [
    resolveComparison,
    { baselineWhere: ['shown=1'], candidateWhere: ['shown=2'], intervals: true, folds: 4, metrics: ['meanScore'] },
  ],
  'counted-weights': [
    resolveReport,
    { weight: 'shown', weightKind: 'counts', intervals: true, folds: 4, metrics: ORDER },
  ],
  'missing-labels': [
    resolveReport,
    {
      task: 'multilabel',
      label: 'known',
      score: 'shares',
      classes: 3,
      missingLabels: 'skip',
      metrics: ['rocAuc', 'f1'],
    },
  ],
  exploded: [
    resolveReport,
    { explode: ['tags', 'shares'], label: 'tags', score: 'shares', task: 'ranking', metrics: ['mrr'] },
  ],
  retrieved: [resolveReport, { retrieved: 'got', relevant: 'gold', metrics: ['recall@2', 'ndcg'] }],
  'listed-slices': [resolveReport, { by: 'gold', metrics: ORDER }],
  'dropped-classes': [resolveReport, { score: 'old', missing: 'drop', metrics: ORDER, require: ['rocAuc>=0.3'] }],
};

async function onFile(use) {
  const folder = mkdtempSync(join(tmpdir(), 'ranksum-test-'));
  try {
    const file = join(folder, 'rows.jsonl');
    writeFileSync(file, jsonLines(rows));
    return await use(file);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export const resultOfJob = ([resolveJob, options]) => onFile((file) => resultOfFiles(file, resolveJob(options, true)));

const bytesOf = async (evaluation) => Buffer.concat([...encodeEvaluation(evaluation)]);

export const partialOfJob = ([resolveJob, options]) =>
  onFile((file) => withFiles(file, resolveJob(options, true), bytesOf, true));
