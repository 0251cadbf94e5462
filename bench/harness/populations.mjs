// Seeded populations for the coverage suite. Each has two models, `live` and `next`, of which `next` is a little better.
// A unit has a taste of its own, and each model misjudges it in its own way.
import { uniformSource } from '../../dist/bench/data.js';

const [CLASSES, MANY_CLASSES] = [4, 20];
const LIST_ROWS = 5;
/** A unit has about this many rows, and the largest of a hundred some ten times as many. */
const UNIT_ROWS = 30;

const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function clicks(mean, spread) {
  return ({ normal, uniform }, { taste, live, next }) => {
    const logit = mean + taste + normal(spread);
    const label = Number(uniform() < sigmoid(logit));
    return { label, live: sigmoid(logit + live + normal(0.6)), next: sigmoid(logit + next + normal(0.4)) };
  };
}

function classes(count, isMultilabel) {
  return ({ normal, uniform }, unit) => {
    const logits = times(
      count,
      (own) => normal(count > CLASSES ? 4 : 1.5) + (own % 2 ? unit.taste : 0) - Math.log(own + 1),
    );
    const chances = (noisy) => {
      if (isMultilabel) return noisy.map(sigmoid);
      const total = noisy.reduce((sum, logit) => sum + Math.exp(logit), 0);
      return noisy.map((logit) => Math.exp(logit) / total);
    };
    const model = (bias, noise) => chances(logits.map((logit, own) => logit + (own % 2) * bias + normal(noise)));
    const truth = chances(logits);
    const drawn = uniform();
    const below = (own) => truth.slice(0, own + 1).reduce((sum, chance) => sum + chance);
    const label = isMultilabel
      ? truth.map((chance) => Number(uniform() < chance))
      : times(count - 1, below).filter((share) => share < drawn).length;
    return { label, live: model(unit.live, 0.6), next: model(unit.next, 0.4) };
  };
}

function amounts({ normal }, { taste, live, next }) {
  const level = 20 + 2 * taste + normal(2);
  return { label: level + normal(1.5), live: level + live + normal(0.8), next: level + next + normal(0.5) };
}

function lognormalAmounts({ normal }, { taste, live, next }) {
  const level = taste / 2 + normal(0.7);
  const [label, ...models] = [normal(1), live / 2 + normal(0.4), next / 2 + normal(0.2)].map((noise) => level + noise);
  return { label: Math.exp(label), live: Math.exp(models[0]), next: Math.exp(models[1]) };
}

/** An `ordinary` population must have its intervals at 3,000 rows. */
export const POPULATIONS = {
  clicks: { draw: clicks(-1, 1.5), options: { task: 'binary' }, ordinary: true },
  'rare clicks': { draw: clicks(-5.5, 1.8), options: { task: 'binary' } },
  'near-perfect': { draw: clicks(0, 12), options: { task: 'binary' } },
  lists: { draw: clicks(-1, 1.5), options: { task: 'ranking', group: 'list' }, ordinary: true },
  multiclass: { draw: classes(CLASSES), options: { task: 'multiclass', classes: CLASSES }, ordinary: true },
  'many classes': { draw: classes(MANY_CLASSES), options: { task: 'multiclass', classes: MANY_CLASSES } },
  multilabel: { draw: classes(CLASSES, true), options: { task: 'multilabel', classes: CLASSES }, ordinary: true },
  amounts: { draw: amounts, options: { task: 'regression' }, ordinary: true },
  'heavy tails': { draw: lognormalAmounts, options: { task: 'regression' } },
};

/** Gives tables of `rows` independent rows, or of `units` units whose sizes are lognormal. */
export function sampler({ draw }, seed) {
  const uniform = uniformSource(seed);
  const normal = (spread) => spread * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const random = { uniform, normal };
  let firstUnit = 0;
  return ({ rows, units }) => {
    const table = { label: [], live: [], next: [], unit: [], list: [] };
    for (const end = firstUnit + (units ?? rows); firstUnit < end; firstUnit++) {
      const unit = { taste: normal(0.7), live: normal(0.5), next: normal(0.3) };
      const size = units ? LIST_ROWS * Math.ceil((UNIT_ROWS / LIST_ROWS) * Math.exp(normal(1) - 0.5)) : 1;
      for (let row = 0; row < size; row++) {
        const { label, live, next } = draw(random, unit);
        table.list.push(Math.floor(table.label.length / LIST_ROWS));
        table.label.push(label);
        table.live.push(live);
        table.next.push(next);
        table.unit.push(firstUnit);
      }
    }
    return table;
  };
}
