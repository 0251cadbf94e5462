import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

export const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const MAIN = fromRoot('dist/bundle/main.js');

/** AUC 3/4 overall; 1 in DE and in US. The old model's is 1/4. */
export const SMALL = 'label,score,old,country\n0,0.1,0.9,DE\n1,0.35,0.1,DE\n0,0.4,0.2,US\n1,0.8,0.3,US\n';

export const example = (rows) =>
  execFileSync(process.execPath, [fromRoot('examples/predictions.mjs'), rows], { encoding: 'utf8' });

/** A scratch folder that holds `files`, and ways to run the command in it. A command line is split at spaces. */
export function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'ranksum-test-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  for (const [name, content] of Object.entries(files)) writeFileSync(path(name), content);

  function start(line, options) {
    const args = Array.isArray(line) ? line : line.split(' ');
    const child = spawn(process.execPath, [MAIN, ...args], { cwd: folder, ...options });
    const [out, err] = [[], []];
    child.stdout?.on('data', (chunk) => out.push(chunk));
    child.stderr.on('data', (chunk) => err.push(chunk));
    child.stdin?.on('error', () => {});
    const ended = once(child, 'close').then(([status, signal]) => {
      const bytes = Buffer.concat(out);
      return { status, signal, bytes, stdout: bytes.toString(), stderr: Buffer.concat(err).toString() };
    });
    return { child, ended };
  }

  /** Without `input`, standard input stays open: a command that reads it never ends. */
  function run(line, input) {
    const { child, ended } = start(line);
    if (input !== undefined) child.stdin.end(input);
    return ended;
  }

  async function json(line, input) {
    const { status, stdout, stderr } = await run([...(Array.isArray(line) ? line : line.split(' ')), '--json'], input);
    expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
    return JSON.parse(stdout);
  }

  async function refuses(line, message, input) {
    const { status, stdout, stderr } = await run(line, input);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  }

  return { folder, path, start, run, json, refuses };
}

/** A matcher for the same report, but for the rounding of sums. */
export function nearly(value) {
  if (typeof value === 'number') return expect.closeTo(value, 11);
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(nearly);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, nearly(each)]));
}
