// A seeded log of two days and two models, in which a fault or a change of mix can be planted.
import { uniformSource } from '../../dist/bench/data.js';

const ROWS_PER_USER = 30;
const SURFACES = { feed: -0.5, search: -2, mail: -3.5, profile: -2 };
const GENRES = ['drama', 'comedy', 'action', 'horror', 'news', 'sport'];

export const SEARCH = ['device', 'app', 'country', 'surface', 'network', 'age', 'price'];

const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));

/**
 * On day 2, `score` is noise and `guess` is far off in the rows that are `broken`, and the rows that are `moved` go to
 * the search surface. `old` and `oldGuess` are a second model, as good as the first. A user has a taste, and each model
 * misjudges it in its own way on each day, so a user's rows are far from independent.
 */
export function plantedLog({ rows, seed, broken = () => false, moved = () => false }) {
  const uniform = uniformSource(seed);
  const normal = (size) => size * Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const skewed = (count) => Math.floor(count * uniform() ** 1.5);
  const users = Array.from({ length: Math.ceil(rows / ROWS_PER_USER) }, (_, user) => ({
    traits: {
      user,
      device: ['android', 'ios', 'web'][skewed(3)],
      app: `v${skewed(5)}`,
      country: `c${skewed(20)}`,
      age: 18 + skewed(60),
    },
    taste: normal(0.6),
    errors: Array.from({ length: 4 }, () => normal(0.3)),
  }));
  return Array.from({ length: rows }, (_, index) => {
    const { traits, taste, errors } = users[skewed(users.length)];
    const row = Object.assign({ day: 1 + (index % 2) }, traits);
    row.surface = Object.keys(SURFACES)[skewed(4)];
    row.network = `n${skewed(4)}`;
    row.price = Math.round(1000 * Math.exp(normal(1))) / 100;
    row.genres = GENRES.filter(() => uniform() < 0.2);
    if (row.day === 2 && moved(row, uniform())) row.surface = 'search';
    const logit = SURFACES[row.surface] + taste + normal(1);
    const isBroken = row.day === 2 && broken(row);
    const [seen, seenByOld] = [0, 2].map((model) => logit + errors[model + row.day - 1] + normal(0.3));
    row.label = Number(uniform() < sigmoid(logit));
    row.score = sigmoid(isBroken ? normal(1.5) - 2 : seen);
    row.old = sigmoid(seenByOld);
    row.seconds = 20 + logit + normal(0.5);
    row.guess = 20 + seen + (isBroken ? normal(2) : 0);
    row.oldGuess = 20 + seenByOld;
    return row;
  });
}

/** The options of each question, but for `search`. */
export const QUESTIONS = {
  'two models': { baseline: 'old', candidate: 'score', where: ['day=2'], unit: 'user' },
  'two days': { baselineWhere: ['day=1'], candidateWhere: ['day=2'], unit: 'user' },
};
