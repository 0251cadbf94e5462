// The package as users get it. It is built from a copy of the checkout, so dist/ here is left alone.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fromRoot, SMALL } from '../cli/command.js';

const scratch = mkdtempSync(join(tmpdir(), 'ranksum-package-'));
const source = join(scratch, 'source');
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
afterAll(() => rmSync(scratch, { recursive: true }));

beforeAll(() => {
  const files = run(fromRoot(''), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((file) => file && existsSync(fromRoot(file))))
    cpSync(fromRoot(file), join(source, file));
  run(source, 'git', 'init');
  run(source, 'git', 'add', '.');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  run(source, 'git', ...identity, 'commit', '--message', 'Copy');
});

function tarball() {
  symlinkSync(fromRoot('node_modules'), join(source, 'node_modules'));
  run(source, 'npm', 'pack', '--pack-destination', scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );
}

const POOL = `
import { evaluate, rocAuc } from 'ranksum';
let workers = 0;
process.on('worker', () => workers++);
const scores = new Float32Array(9e6).map((_, row) => Math.sin(row));
const labels = new Uint8Array(9e6).map((_, row) => scores[row] > Math.cos(3 * row));
const { metrics } = await evaluate({ labels, scores }, { metrics: ['rocAuc'], threads: 2 });
console.log(JSON.stringify({ workers, pooled: metrics.rocAuc, alone: rocAuc(labels, scores) }));
`;

const TYPED = `
import { evaluate, type Report, rocAuc } from 'ranksum';
import { l1Penalty } from 'ranksum/regularization';
export const value: number = rocAuc([0, 1], Float32Array.of(0.1, 0.9)) + l1Penalty(Float64Array.of(1));
export const report: Promise<Report> = evaluate({ labels: [0, 1], scores: [0.1, 0.9] }, { mode: 'sketch' });
// @ts-expect-error
evaluate({ labels: [0, 1], scores: [0.1, 0.9] }, { mode: 'roughly' });
`;

describe.each([
  ['tarball', tarball],
  ['git', () => `git+${pathToFileURL(source)}`],
])('installed from %s', (name, specifier) => {
  const project = join(scratch, name);
  const write = (file, text) => writeFileSync(join(project, file), text);
  const node = (file, text) => {
    write(file, text);
    return run(project, process.execPath, file).trim();
  };

  beforeAll(() => {
    mkdirSync(project);
    write('package.json', '{ "private": true }');
    run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', specifier());
  });

  test('import and require', () => {
    const use = 'console.log(rocAuc([0, 1, 0, 1], [0.1, 0.35, 0.4, 0.8]), l1Penalty(Float64Array.of(1, -2)));';
    const imports = "import { rocAuc } from 'ranksum'; import { l1Penalty } from 'ranksum/regularization';";
    const requires = "const { rocAuc } = require('ranksum'), { l1Penalty } = require('ranksum/regularization');";
    expect([node('use.mjs', imports + use), node('use.cjs', requires + use)]).toEqual(['0.75 3', '0.75 3']);
  });

  test('the types', () => {
    write('typed.mts', TYPED);
    const tsc = fromRoot('node_modules/typescript/bin/tsc');
    expect(run(project, process.execPath, tsc, '--noEmit', '--strict', '--module', 'nodenext', 'typed.mts')).toBe('');
  });

  test('the pool', () => {
    const { workers, pooled, alone } = JSON.parse(node('pool.mjs', POOL));
    expect(workers).toBeGreaterThan(0);
    expect(pooled).toBe(alone);
  });

  test('the command, with its page', () => {
    write('small.csv', SMALL);
    const output = run(
      project,
      join(project, 'node_modules/.bin/ranksum'),
      'eval',
      'small.csv',
      '--json',
      '--html=a.html',
    );
    expect(JSON.parse(output).metrics.rocAuc).toBe(0.75);
    expect(existsSync(join(project, 'a.html'))).toBe(true);
  });

  test('the Spark helper is shipped', () => {
    expect(readdirSync(join(project, 'node_modules/ranksum/spark'))).toEqual(['ranksum_spark.py']);
  });
});
