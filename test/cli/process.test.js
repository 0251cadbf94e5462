import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, watch, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import { withProgress } from '../../dist/cli/progress.js';
import { fromRoot, MAIN, SMALL, workspace } from './command.js';

const sliced = Array.from({ length: 400 }, (_, row) => `${row % 2},${row / 400},${row >> 1}\n`);
const { folder, path, start, run } = workspace({
  'small.csv': SMALL,
  'sliced.csv': `label,score,shop\n${sliced.join('')}`,
});

test.each(['SIGINT', 'SIGTERM'])('%s ends a job that spills, and leaves its folder as it was', async (signal) => {
  mkdirSync(path(signal));
  writeFileSync(path(`${signal}/old.part`), 'old');
  const { child, ended } = start(`partial - --memory-limit 1MB --temp-dir ${signal} --output ${signal}/old.part`);
  // A spill file loses its name at once, so only a watcher sees it.
  const watcher = watch(path(signal));
  const spilled = once(watcher, 'change');
  child.stdin.write(`label,score\n${Array.from({ length: 700_000 }, (_, row) => `${row % 2},${row}\n`).join('')}`);
  expect((await spilled)[1]).toMatch(/\.spill$/);
  watcher.close();
  child.kill(signal);
  expect(await ended).toMatchObject({ signal, stdout: '', stderr: '' });
  expect(readdirSync(path(signal))).toEqual(['old.part']);
  expect(readFileSync(path(`${signal}/old.part`), 'utf8')).toBe('old');
});

test('a reader that has left is no error, and hides no failed gate', async () => {
  for (const [limit, status, stderr] of [
    [0, 0, /^$/],
    [1, 3, /^ranksum: rocAuc>1 failed.*\n$/],
  ]) {
    const { child, ended } = start(`eval small.csv --require rocAuc>${limit}`);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status, stderr: expect.stringMatching(stderr) });
  }
});

test.runIf(existsSync('/dev/full'))('output that cannot be written is a failure', async () => {
  const full = openSync('/dev/full', 'w');
  const { status, stderr } = await start('eval small.csv', { stdio: ['ignore', full, 'pipe'] }).ended;
  closeSync(full);
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/^ranksum: .*no space left.*\n$/) });
});

test.skipIf(process.platform === 'win32').each(['eval --json', 'eval', 'partial --output -'])(
  '%s into a file is whole, or fails where a size limit cuts it short',
  async (line) => {
    const args = `${line} sliced.csv --by shop`.split(' ');
    const under = (blocks) => {
      const script = `trap '' XFSZ; ulimit -f ${blocks}; exec "$@" > output`;
      return spawnSync('sh', ['-c', script, 'sh', process.execPath, MAIN, ...args], { cwd: folder, encoding: 'utf8' });
    };
    expect(under(1)).toMatchObject({ status: 1, stderr: expect.stringMatching(/^ranksum: .*too large.*\n$/) });
    expect(under(10_000)).toMatchObject({ status: 0, stderr: '' });
    expect(readFileSync(path('output'))).toEqual((await run(args)).bytes);
  },
);

test('on Windows, where a process cannot send itself SIGHUP, the signal ends the job with its status', () => {
  const code = `
    import { interruptibly } from '${pathToFileURL(fromRoot('dist/cli/interruption.js'))}';
    Object.defineProperty(process, 'platform', { value: 'win32' });
    process.kill = () => { throw new Error('kill ENOSYS'); };
    await interruptibly(async () => process.emit('SIGHUP'));`;
  const ended = spawnSync(process.execPath, ['--input-type=module', '--eval', code], { encoding: 'utf8' });
  expect(ended).toMatchObject({ status: 129, stderr: '' });
});

test('the file on standard input is not overwritten', async () => {
  const input = openSync(path('small.csv'), 'r');
  const { status } = await start('eval - --html small.csv', { stdio: [input, 'pipe', 'pipe'] }).ended;
  closeSync(input);
  expect(status).toBe(2);
  expect(readFileSync(path('small.csv'), 'utf8')).toBe(SMALL);
});

test('a terminal gets a progress bar, which is wiped even after an error', async () => {
  vi.stubEnv('TERM', 'xterm');
  const written = [];
  const job = async (onProgress) => {
    onProgress({ rows: 1500, fraction: 0.5 });
    throw new Error('bad row');
  };
  await expect(withProgress({ write: (text) => written.push(text) }, job)).rejects.toThrow('bad row');
  expect(written).toEqual(['\r\x1b[K[############------------]  50%  1,500 rows', '\r\x1b[K']);
});

test('bench runs', async () => {
  expect(await run('bench --rows 2000')).toMatchObject({ status: 0, stdout: expect.stringMatching(/tuned/i) });
});
