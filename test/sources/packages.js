// The sources' packages are large, and an install from git would fetch any devDependency. So the tests install their own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

/** A temporary folder with these packages, and its `require`. */
export function install(...packages) {
  const folder = mkdtempSync(join(tmpdir(), 'ranksum-sources-'));
  afterAll(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  const flags = ['--prefer-offline', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  execFileSync('npm', ['install', ...flags, ...packages], { cwd: folder });
  return { folder, require: createRequire(join(folder, 'package.json')) };
}
