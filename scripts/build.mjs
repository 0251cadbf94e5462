// Builds dist/: one WASM module per folder of assembly/, then the TypeScript. With --check, only type-checks the kernels.
import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, rmSync } from 'node:fs';

const checkOnly = process.argv.includes('--check');

function run(script, ...args) {
  const { status } = spawnSync(process.execPath, [`node_modules/${script}`, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

if (!checkOnly) rmSync('dist', { recursive: true, force: true });
for (const name of readdirSync('assembly')) {
  const entry = `assembly/${name}/index.ts`;
  const output = checkOnly ? ['--noEmit'] : ['--outFile', `dist/kernel/${name}.wasm`];
  if (existsSync(entry)) run('assemblyscript/bin/asc.js', entry, ...output);
}
if (!checkOnly) {
  run('typescript/bin/tsc');
  if (existsSync('dist/cli/main.js')) chmodSync('dist/cli/main.js', 0o755);
}
