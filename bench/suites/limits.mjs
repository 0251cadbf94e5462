// Jobs that strain `memoryLimit`. Each must be done or refused, within the limit and 200 MB.
import { join } from 'node:path';
import { checkExpected } from '../harness/expected.mjs';
import { inFreshProcess } from '../harness/fresh-process.mjs';
import { count, printTable, seconds } from '../harness/output.mjs';
import { temporaryFolder } from '../harness/python.mjs';
import { attempt } from '../harness/ranksum.mjs';

// As in the command's sizes.
const MB = 2 ** 20;
const ALLOWANCE_MB = 200;
const TIMEOUT_MS = 120_000;
// The command prints an error's message, not its code.
const REFUSAL = /limit|at most|more than/i;

/** Each case's name, file, limit in MB and flags. The sizes are those of bench/python/inputs.py. */
function casesAt(rows, page) {
  const share = (part) => count(Math.round(rows * part));
  const manyBy = Array.from({ length: 20 }, (_, n) => `--by=by${n}`);
  const classes = ['--classes=1000', '--metrics=accuracy,rocAuc'];
  return [
    [`${share(0.5)} rows in ${share(0.01)} slices`, 'slices.parquet', 400, ['--by=shop']],
    [
      `${share(0.0004)} rows of 1,000 classes in ${share(0.0002)} slices, AUC`,
      'class_lists.parquet',
      256,
      [...classes, '--by=pair'],
    ],
    [`${share(0.07)} group keys of 1,000 characters`, 'long_keys.zstd.parquet', 256, ['--group=user']],
    [`${share(4)} rows in one Parquet row group`, 'one_piece.parquet', 64, []],
    [`${share(4)} rows in one Arrow batch`, 'one_piece.arrow', 64, []],
    [`\`--by\` a timestamp, on ${share(1)} rows`, 'stamped.parquet', 400, ['--by=time']],
    [`20 \`by\` columns of ${share(0.009)} values`, 'many_by.parquet', 256, manyBy],
    [
      '`--html` with 1,000 classes and 100 slices',
      'class_lists.parquet',
      256,
      ['--classes=1000', '--by=shop', `--html=${page}`],
    ],
    [
      `GAUC of ${share(10)} rows and ${share(0.5)} text ids`,
      'users.parquet',
      1024,
      ['--group=user', '--metrics=groupAuc'],
    ],
  ];
}

/** For a process of its own, since a large report in the parent would count in the next command's peak. */
export function runCase({ path, flags }) {
  const { report, ...run } = attempt(['eval', path, ...flags], TIMEOUT_MS);
  if (report) checkExpected(path, report);
  return run;
}

export async function run({ rows, wanted, input }) {
  const lines = [];
  const messages = [];
  for (const [name, file, limit, flags] of casesAt(rows, join(temporaryFolder(), 'page.html'))) {
    if (!wanted(name)) continue;
    const job = {
      path: join(input(file.split('/')[0]), ...file.split('/').slice(1)),
      flags: [`--memory-limit=${limit}MB`, ...flags],
    };
    const { ms, peak, status, ending, message } = await inFreshProcess(import.meta.url, 'runCase', job);
    const outcome = status === 0 ? 'done' : status === 2 && REFUSAL.test(message) ? 'refused' : 'FAILED';
    if (status !== 0) messages.push(`- ${name} ended with ${ending}: ${message}`);
    const over = peak > (limit + ALLOWANCE_MB) * MB;
    if (over || outcome === 'FAILED') process.exitCode = 1;
    lines.push({
      case: name,
      'limit, MB': count(limit),
      'peak, MB': peak ? count(Math.round(peak / MB)) : 'unknown',
      s: seconds(ms),
      outcome: over ? `${outcome}, OVER` : outcome,
    });
  }
  printTable('`ranksum eval --memory-limit`, one whole process each. A refusal is a `LIMIT_EXCEEDED`.', lines);
  if (messages.length > 0) console.log(`${messages.join('\n')}\n`);
}
