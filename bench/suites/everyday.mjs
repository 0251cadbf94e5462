// Twenty everyday jobs beside ClickHouse. Each side is a whole process, with its start-up.
import { spawnSync } from 'node:child_process';
import { checkResult, median } from '../../dist/bench/race.js';
import { clickHouseCommand } from '../harness/clickhouse.mjs';
import { EVERYDAY_JOBS } from '../harness/everyday-jobs.mjs';
import { count, geometricMean, printTable, ratio, seconds } from '../harness/output.mjs';
import { MAIN } from '../harness/ranksum.mjs';

// ClickHouse's logarithm is an approximation.
const TOLERANCE = 1e-8;

function timed([program, ...args], cwd) {
  const started = performance.now();
  const env = { PATH: process.env.PATH, TZ: 'UTC' };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, maxBuffer: Infinity });
  const ms = performance.now() - started;
  if (status !== 0) throw new Error(`${args.join(' ')} failed: ${stderr}`);
  return { ms, output: String(stdout) };
}

function ranksumCommand({ args, piped }) {
  const command = [process.execPath, MAIN, ...args, '--json'];
  return piped ? ['sh', '-c', 'cat "$0" | "$@"', piped, ...command] : command;
}

function checkValues(name, { checked }, ours, theirs) {
  const { metrics, differences } = JSON.parse(ours.output);
  const expected = theirs.output.split('\n', 1)[0].split(',').map(Number);
  for (const [index, metric] of checked.entries()) {
    // A difference is near 0, so its error is judged against 1.
    const [value, base] = differences ? [differences[metric], 1] : [metrics[metric], 0];
    checkResult(`${metric} (beside ClickHouse, on ${name})`, base + value, base + expected[index], TOLERANCE);
  }
}

function timeJob(name, job, folder, rounds) {
  const commands = [ranksumCommand(job), clickHouseCommand(job.sql)];
  const runs = Array.from({ length: rounds }, () => commands.map((command) => timed(command, folder)));
  checkValues(name, job, ...runs[0]);
  const [ours, theirs] = commands.map((_, side) => median(runs.map((round) => round[side].ms)));
  console.error(`Timed ${name}: ${ratio(theirs / ours)}`);
  return { name, ours, theirs, speedUp: theirs / ours };
}

export function run({ rows, rounds = 3, day, wanted, input }) {
  const chosen = Object.entries(EVERYDAY_JOBS).filter(([name]) => wanted(name));
  if (chosen.length === 0) return;
  const folder = input(`everyday_${day}.folder`);
  const jobs = chosen.map(([name, job]) => timeJob(name, job, folder, rounds));
  printTable(
    `Up to ${count(rows)} rows. Whole processes, medians of ${rounds} in turn. The values agree.`,
    jobs.map(({ name, ours, theirs, speedUp }) => ({
      job: name,
      'ranksum, s': seconds(ours),
      'ClickHouse, s': seconds(theirs),
      'times as fast': ratio(speedUp),
    })),
  );
  const speedUps = jobs.map(({ speedUp }) => speedUp);
  const [mean, least] = [geometricMean(speedUps), Math.min(...speedUps)].map(ratio);
  console.log(`Over ${jobs.length} jobs: geometric mean ${mean}, least ${least}.\n`);
}
