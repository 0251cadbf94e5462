// The suite that ships as `ranksum bench`.
import { runBench } from '../../dist/bench/run.js';

export async function run({ rows }) {
  await runBench({ rows }, console.log);
  console.log();
}
