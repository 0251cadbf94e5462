// Fits a logistic regression under L1 and under L2, on data in which few features matter. Only L1 reaches exact zeros.
import { logLoss, rocAuc } from 'ranksum';
import { softThreshold, sparsity, weightDecay } from 'ranksum/regularization';

const FEATURES = 100;
const TRUE_WEIGHTS = [2, -1.5, 1.5, -1, 1];
const STRENGTHS = [0.001, 0.003, 0.01, 0.03, 0.1];
const LEARNING_RATE = 1;
const STEPS = 300;

// A seeded generator, so that every run prints the same table.
let state = 1;
function uniform() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());

function predict(weights, features) {
  let logit = 0;
  for (let j = 0; j < weights.length; j++) logit += weights[j] * features[j];
  return 1 / (1 + Math.exp(-logit));
}

function generate(count) {
  const rows = Array.from({ length: count }, () => Float64Array.from({ length: FEATURES }, normal));
  return { rows, labels: rows.map((features) => (uniform() < predict(TRUE_WEIGHTS, features) ? 1 : 0)) };
}

const PENALTY_STEPS = {
  L1: (weights, strength) => softThreshold(weights, { amount: LEARNING_RATE * strength, out: weights }),
  L2: (weights, strength) => weightDecay(weights, { strength, learningRate: LEARNING_RATE, out: weights }),
};

/** Gradient descent on the mean log loss, each step followed by the penalty's own. */
function fit({ rows, labels }, penaltyStep, strength) {
  const weights = new Float64Array(FEATURES);
  for (let step = 0; step < STEPS; step++) {
    const errors = rows.map((features, i) => (predict(weights, features) - labels[i]) / rows.length);
    for (const [i, features] of rows.entries()) {
      for (let j = 0; j < FEATURES; j++) weights[j] -= LEARNING_RATE * errors[i] * features[j];
    }
    penaltyStep(weights, strength);
  }
  return weights;
}

const printRow = (...cells) => console.log(cells.map((cell) => String(cell).padStart(10)).join(''));
const training = generate(400);
const heldOut = generate(5000);

console.log(`${TRUE_WEIGHTS.length} of ${FEATURES} features matter. AUC and log loss are on held-out rows.\n`);
printRow('penalty', 'strength', 'sparsity', 'AUC', 'log loss');
for (const [name, penaltyStep] of Object.entries(PENALTY_STEPS)) {
  for (const strength of STRENGTHS) {
    const weights = fit(training, penaltyStep, strength);
    const scores = heldOut.rows.map((features) => predict(weights, features));
    const quality = [rocAuc, logLoss].map((metric) => metric(heldOut.labels, scores).toFixed(4));
    printRow(name, strength, sparsity(weights).toFixed(2), ...quality);
  }
}
