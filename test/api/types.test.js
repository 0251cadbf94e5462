// The package's types, as a strict program sees them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { fromRoot } from '../cli/command.js';

/** The examples' packages that `npm test` does without (test/package runs the real ones), and the reader's own module. */
const NOT_INSTALLED = ['@duckdb/node-api', 'nodejs-polars', 'pg', 'pg-query-stream', '*/classify.js'];

const folder = mkdtempSync(join(tmpdir(), 'ranksum-types-'));
beforeAll(() => {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(fromRoot(''), join(folder, 'node_modules/ranksum'), 'junction');
  for (const name of ['@types', 'apache-arrow', 'vitest'])
    symlinkSync(fromRoot(`node_modules/${name}`), join(folder, 'node_modules', name), 'junction');
  writeFileSync(join(folder, 'others.d.ts'), NOT_INSTALLED.map((name) => `declare module '${name}';`).join('\n'));
});
afterAll(() => rmSync(folder, { recursive: true }));

/** The compiler's complaints about some programs, given by their names. */
function compile(programs, ...flags) {
  for (const [name, code] of programs) writeFileSync(join(folder, `${name}.mts`), code);
  const strict = ['--strict', '--noEmit', '--skipLibCheck', '--module', 'nodenext', '--types', 'node', ...flags];
  const files = ['others.d.ts', ...programs.map(([name]) => `${name}.mts`)];
  const tsc = fromRoot('node_modules/typescript/bin/tsc');
  const { stdout, stderr } = spawnSync(process.execPath, [tsc, ...strict, ...files], { cwd: folder, encoding: 'utf8' });
  return stdout + stderr;
}

/** A page's examples. Each is padded, so that an error has the page's own line. A block without an import is a fragment. */
function examplesIn(page) {
  const text = readFileSync(fromRoot(page), 'utf8');
  return Array.from(text.matchAll(/^```(?:js|ts)\n(.*?)^```/gms))
    .filter(([, code]) => /^import /m.test(code))
    .map(({ 1: code, index }) => {
      const line = text.slice(0, index).split('\n').length;
      return [`${page.replace('/', '-')}-${line}`, '\n'.repeat(line) + code];
    });
}

const program = (name) => [name, readFileSync(fromRoot(`test/package/programs/${name}.ts`), 'utf8')];

test("the manual's examples compile", () => {
  const pages = readdirSync(fromRoot('docs')).filter((name) => name.endsWith('.md'));
  const examples = ['README.md', ...pages.map((name) => `docs/${name}`)].flatMap(examplesIn);
  expect(examples.length).toBeGreaterThan(15);
  expect(compile(examples)).toBe('');
});

test('a released program compiles, and misspellings do not', () => {
  expect(compile(['released', 'checked', 'tables', 'asked'].map(program))).toBe('');
});

test('results have what was asked for, also where an index may be undefined', () => {
  expect(compile([program('asked')], '--noUncheckedIndexedAccess', '--exactOptionalPropertyTypes')).toBe('');
});
