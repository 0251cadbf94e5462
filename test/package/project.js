// Projects that install the package. It is built from a copy of the checkout, so dist/ here is left alone.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll } from 'vitest';
import { fromRoot, SMALL } from '../cli/command.js';

export const COMPRESSED = ['polars.parquet', 'pandas.parquet', 'polars-lz4.arrow'];

export const scratch = mkdtempSync(join(tmpdir(), 'ranksum-package-'));
const source = join(scratch, 'source');
afterAll(() => rmSync(scratch, { recursive: true, maxRetries: 5 }));

export function run(cwd, program, ...args) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: '1' };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

beforeAll(() => {
  const files = run(fromRoot(''), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((file) => file && existsSync(fromRoot(file))))
    cpSync(fromRoot(file), join(source, file));
  run(source, 'git', 'init');
  run(source, 'git', 'add', '.');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  run(source, 'git', ...identity, 'commit', '--message', 'Copy');
});

export const gitUrl = () => `git+${pathToFileURL(source)}`;

export function tarball() {
  symlinkSync(fromRoot('node_modules'), join(source, 'node_modules'));
  run(source, 'npm', 'pack', '--pack-destination', scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );
}

/** A new project that depends on the package, with the files of ./programs, and ways to run things in it. */
export function projectWith(name, specifier) {
  const folder = join(scratch, name);
  const path = (file) => join(folder, file);
  const write = (file, text) => writeFileSync(path(file), text);
  const node = (...args) => run(folder, process.execPath, ...args).trim();
  const install = (...packages) =>
    run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
  const script = (file, text) => {
    write(file, text);
    return node(file);
  };
  beforeAll(() => {
    cpSync(fromRoot('test/package/programs'), folder, { recursive: true });
    write('package.json', '{ "private": true }');
    write('small.csv', SMALL);
    for (const file of COMPRESSED) cpSync(fromRoot(`test/fixtures/formats/${file}`), path(file));
    install(specifier());
  });
  return { folder, path, write, node, install, script };
}
