// Writes a seeded CSV of made-up click predictions from two models to standard output.
//   node examples/predictions.mjs [rows] > predictions.csv
import { pipeline } from 'node:stream/promises';

const rows = Number(process.argv[2] ?? 50_000);
const COUNTRIES = ['BR', 'DE', 'JP', 'US'];

let state = 2024;
function uniform() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));

function impression() {
  const user = Math.floor(uniform() * Math.ceil(rows / 50));
  const country = COUNTRIES[user % COUNTRIES.length];
  const device = uniform() < 0.7 ? 'phone' : 'desktop';
  const logit = -4 + 1.2 * normal();
  const label = Number(uniform() < sigmoid(logit));
  // The new model is the less noisy one, but it predicts too many clicks in one country.
  const score = sigmoid(logit + 0.3 * normal() + (country === 'JP' ? 0.5 : 0));
  const oldScore = sigmoid(-4 + 0.7 * (logit + 4 + 0.8 * normal()));
  return `${label},${score.toPrecision(6)},${oldScore.toPrecision(6)},u${user},${country},${device}\n`;
}

function* chunks() {
  yield 'label,score,old_score,user,country,device\n';
  for (let done = 0; done < rows; done += 1000) {
    yield Array.from({ length: Math.min(1000, rows - done) }, impression).join('');
  }
}

await pipeline(chunks, process.stdout).catch((error) => {
  if (error.code !== 'EPIPE') throw error;
});
