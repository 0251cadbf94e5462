// Single metrics beside scikit-learn's, and concordance beside one AUC.
import * as ranksum from 'ranksum';
import { uniformSource } from '../../dist/bench/data.js';
import { checkAgreement, race } from '../../dist/bench/race.js';
import { DATA_SETS, generate } from './data.mjs';
import { count, figure, printTable, ratio } from './output.mjs';
import { temporaryFolder, writeColumns } from './python.mjs';
import { raceWithPeers, withNumPy } from './python-peers.mjs';

const CLASSES = 10;
const metrics = { ...ranksum };
const uniform = uniformSource(3);

function predictedLabels(rows, classes) {
  const labels = new Int32Array(rows).map(() => uniform() * classes);
  return [labels, labels.map((label) => (uniform() < 0.7 ? label : uniform() * classes))];
}

function classScores(cells) {
  const labels = new Int32Array(cells / CLASSES).map(() => uniform() * CLASSES);
  const scores = new Float64Array(labels.length * CLASSES).map(uniform);
  for (const [row, label] of labels.entries()) {
    const own = scores.subarray(row * CLASSES, (row + 1) * CLASSES);
    own[label] += uniform();
    const total = own.reduce((sum, score) => sum + score);
    own.set(own.map((score) => score / total));
  }
  return [labels, scores];
}

function tagScores(cells) {
  const labels = new Uint8Array(cells - (cells % CLASSES)).map(() => uniform() < 0.2);
  return [labels, new Float32Array(labels.length).map((_, cell) => 0.7 * uniform() + 0.3 * labels[cell])];
}

function amounts(rows) {
  const targets = new Float64Array(rows).map(() => Math.exp(4 * uniform()));
  return [targets, targets.map((target) => target * Math.exp(2 * uniform() - 1))];
}

const TAGS = { task: 'multilabel', classes: CLASSES };
const tagDecisions = (cells) =>
  tagScores(cells).map((column) => new Uint8Array(column.length).map((_, cell) => column[cell] >= 0.6));

/** Each input, with its cases by name: the function and its options. */
const CASES = [
  [
    (rows) => predictedLabels(rows, CLASSES),
    {
      cohenKappa: ['cohenKappa'],
      'cohenKappa, quadratic': ['cohenKappa', { kappaWeights: 'quadratic' }],
      jaccard: ['jaccard', { average: 'macro' }],
      hammingLoss: ['hammingLoss'],
    },
  ],
  [(rows) => predictedLabels(rows, 2), { specificity: ['specificity'] }],
  [
    classScores,
    {
      'topKAccuracy@3': ['topKAccuracy', { classes: CLASSES, k: 3 }],
      'rocAuc, ovo': ['rocAuc', { classes: CLASSES, multiClass: 'ovo' }],
    },
  ],
  [tagScores, Object.fromEntries(['rocAuc', 'averagePrecision'].map((name) => [`multilabel ${name}`, [name, TAGS]]))],
  [
    tagDecisions,
    Object.fromEntries(['f1', 'accuracy', 'hammingLoss'].map((name) => [`multilabel ${name}`, [name, TAGS]])),
  ],
  [
    amounts,
    {
      'pinballLoss@0.9': ['pinballLoss', { quantile: 0.9 }],
      medianAbsoluteError: ['medianAbsoluteError'],
      ...Object.fromEntries(
        [1, 1.2, 1.5, 2].map((power) => [`tweedieDeviance@${power}`, ['tweedieDeviance', { power }]]),
      ),
    },
  ],
];

async function concordanceBesideAuc(rows) {
  const [targets, predictions] = amounts(rows);
  const { labels, scores } = generate(DATA_SETS.balanced, 'f64', rows);
  const { auc, concordance } = await race({
    auc: () => ranksum.rocAuc(labels, scores),
    concordance: () => ranksum.concordance(targets, predictions),
  });
  printTable(`Concordance of ${count(rows)} distinct f64 targets, beside the AUC of as many f64 scores.`, [
    {
      'concordance, ms': figure(concordance.ms),
      'rocAuc, ms': figure(auc.ms),
      'times as long': ratio(concordance.ms / auc.ms),
    },
  ]);
}

export async function besideScikitLearn(rows, wanted) {
  const lines = [];
  for (const [make, cases] of CASES) {
    const chosen = Object.entries(cases).filter(([name]) => wanted(`scikit-learn ${name}`));
    if (chosen.length === 0) continue;
    const [labels, second] = make(rows);
    const paths = writeColumns(temporaryFolder(), { labels, second });
    for (const [name, [metric, options]] of chosen) {
      const ours = { ranksum: () => metrics[metric](labels, second, options) };
      const timings = await raceWithPeers(ours, { scikitLearn: withNumPy(name) }, paths);
      checkAgreement(name, timings, 1e-10);
      lines.push({
        metric: name,
        'ranksum, ms': figure(timings.ranksum.ms),
        'scikit-learn, ms': figure(timings.scikitLearn.ms),
        'times as fast': ratio(timings.scikitLearn.ms / timings.ranksum.ms),
      });
    }
  }
  if (lines.length > 0) printTable(`Single metrics of ${count(rows)} rows, or cells of ${CLASSES} classes.`, lines);
  if (wanted('concordance')) await concordanceBesideAuc(rows);
}
