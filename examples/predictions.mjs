// Writes a seeded CSV of made-up click predictions to standard output: the live model's in `old_score`, and a new
// model's in `score`. The new model is the better one overall, but it is worse in Japan.
//   node examples/predictions.mjs [rows] > predictions.csv
// With --two-days it also writes a second day, on which one version of the app is broken on phones, and the traffic
// moves to the search page.
import { pipeline } from 'node:stream/promises';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({ options: { 'two-days': { type: 'boolean' } }, allowPositionals: true });
const rows = Number(positionals[0] ?? 200_000);
const DAYS = ['2026-03-01', '2026-03-02'];
const APPS = ['7.1', '7.2', '7.2', '7.2', '7.2', '7.2', '7.2', '7.2', '7.1', '7.1', '7.3'];
const ROWS_A_USER = 40;
/** A twentieth of the users are in Japan, so the overall numbers hide what happens there. */
const COUNTRIES = Object.entries({ US: 8, BR: 6, DE: 5, JP: 1 }).flatMap(([name, parts]) => Array(parts).fill(name));

let state = 2024;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));

/** A model sees each logit through noise. It is drawn in by as much as keeps its probabilities about calibrated. */
function predicted(logit, noise) {
  const kept = 1 / (1 + noise ** 2 / 2);
  const seen = logit + 3 + noise * normal();
  return sigmoid(-3 + kept * seen + 0.75 * (1 - kept)).toPrecision(6);
}

/** What a log of two days also has for a row. Clicks on the search page are harder to rank. */
function visit(user, device, day) {
  const app = APPS[user % APPS.length];
  const surface = uniform() < (day === DAYS[0] ? 0.2 : 0.45) ? 'search' : 'feed';
  const isBroken = day === DAYS[1] && app === '7.3' && device === 'phone';
  return { columns: `,${app},${surface},${day}`, spread: surface === 'search' ? 0.3 : 1.3, isBroken };
}

/** One user's rows. They share the user's taste for clicking, so they are not independent. */
function impressions(user, count, day) {
  const [country, taste] = [COUNTRIES[user % COUNTRIES.length], normal()];
  return Array.from({ length: count }, () => {
    const device = uniform() < 0.7 ? 'phone' : 'desktop';
    const { columns = '', spread = 1, isBroken = false } = day ? visit(user, device, day) : {};
    const logit = -3 + taste + spread * normal();
    const label = Number(uniform() < sigmoid(logit));
    const seen = isBroken ? -3 + 1.4 * normal() : logit;
    const [score, oldScore] = [predicted(seen, country === 'JP' ? 1.6 : 0.6), predicted(seen, 0.9)];
    return `${label},${score},${oldScore},u${user},${country},${device}${columns}\n`;
  }).join('');
}

function* chunks() {
  yield `label,score,old_score,user,country,device${values['two-days'] ? ',app,surface,day' : ''}\n`;
  for (const day of values['two-days'] ? DAYS : [undefined]) {
    for (let done = 0; done < rows; done += ROWS_A_USER) {
      yield impressions(done / ROWS_A_USER, Math.min(ROWS_A_USER, rows - done), day);
    }
  }
}

await pipeline(chunks, process.stdout).catch((error) => {
  if (error.code !== 'EPIPE') throw error;
});
