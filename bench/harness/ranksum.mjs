// The command, as a user starts it.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { race } from '../../dist/bench/race.js';

export const [PRELOAD, MAIN] = ['./report-peak.cjs', '../../dist/bundle/main.js'].map((path) =>
  fileURLToPath(new URL(path, import.meta.url)),
);

/** One whole process, however it ends. Its peak memory is NaN if it was killed. */
export function attempt(args, timeout) {
  const started = performance.now();
  const { status, signal, error, output } = spawnSync(
    process.execPath,
    ['--require', PRELOAD, MAIN, ...args, '--json'],
    {
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      maxBuffer: Infinity,
      killSignal: 'SIGKILL',
      timeout,
    },
  );
  const ms = performance.now() - started;
  const [, stdout, stderr, peak] = output.map(String);
  const report = status === 0 ? JSON.parse(stdout) : undefined;
  const ending = error?.code === 'ETIMEDOUT' ? 'a time-out' : (signal ?? `status ${status}`);
  return { ms, peak: Number.parseInt(peak, 10), report, status, ending, message: stderr.trim() };
}

/** One whole process, which must succeed. */
export function ranksum(...args) {
  const run = attempt(args);
  if (!run.report) throw new Error(`ranksum ${args[0]} ended with ${run.ending}: ${run.message}`);
  return run;
}

/** Races contenders that time themselves, and gives each one's last result with its median `ms`. */
export async function raceSelfTimed(contenders) {
  const selfTimed = (contender) => async () => {
    const result = await contender();
    return { ...result, overriddenDuration: result.ms };
  };
  const timings = await race(
    Object.fromEntries(Object.entries(contenders).map(([name, run]) => [name, selfTimed(run)])),
  );
  return Object.fromEntries(Object.entries(timings).map(([name, { ms, result }]) => [name, { ...result, ms }]));
}
