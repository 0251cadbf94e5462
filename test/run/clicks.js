import { range, sigmoid } from '../naive/arithmetic.js';
import { seeded } from '../naive/random.js';

/** 300 users of ten rows. `next` ranks better than `live` but in JP. IS has too few rows to judge, and VA no click. */
export const clicks = ((random) =>
  range(300).flatMap((user) => {
    const country = user < 3 ? 'IS' : user < 15 ? 'VA' : ['DE', 'US', 'DE', 'US', 'JP'][user % 5];
    const taste = random.normal() - 1;
    return range(10).map(() => {
      const logit = taste + random.normal();
      const seen = (noise) => sigmoid(logit + noise * random.normal());
      const clicked = Number(random.uniform() < sigmoid(logit) && country !== 'VA');
      const seconds = Math.exp(2 + logit / 2);
      const [live, next] = [seen(1.5), country === 'JP' ? 1 - seen(3) : seen(0.2)];
      return { user: `u${user}`, country, clicked, live, next, seconds, guess: seconds * (0.5 + random.uniform()) };
    });
  }))(seeded(7));

export const MODELS = { label: 'clicked', baseline: 'live', candidate: 'next' };

export const PLAN = {
  unit: 'user',
  by: ['country'],
  metrics: ['rocAuc', 'pcoc'],
  targets: {
    click: {
      label: 'clicked',
      baseline: 'live',
      models: { live: 'live', next: 'next', corrected: { score: 'next', trainSampleRate: 0.1 } },
      require: ['candidate.pcoc>=0.5'],
    },
    watch: { task: 'regression', label: 'seconds', metrics: ['mae'], by: [], models: { guess: 'guess' } },
  },
};
