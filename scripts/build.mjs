// Builds dist/: one WASM module per folder of assembly/, inlined as source, then the TypeScript, then its bundles.
// With --check, it type-checks both and writes no dist/.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { bundleCommand, bundleCommonJs, bundleWorker, inlinePackages } from './bundle.mjs';
import { writeLicences } from './licences.mjs';

const ASC = 'node_modules/assemblyscript/bin/asc.js';
const TSC = 'node_modules/typescript/bin/tsc';
const COMPILED = '.cache/wasm';
const INLINED = 'src/kernel/wasm';

function run(script, ...args) {
  const { status } = spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

/** Everything that a module's bytes depend on: its folder, those that it imports from, and the compiler. */
function fingerprintOf(name) {
  const sources = (folder) =>
    readdirSync(`assembly/${folder}`).map((file) => readFileSync(`assembly/${folder}/${file}`));
  const folders = new Set([name]);
  for (const folder of folders) {
    for (const [, imported] of sources(folder)
      .join()
      .matchAll(/from '\.\.\/([\w-]+)\//g))
      folders.add(imported);
  }
  const compiler = ['asconfig.json', 'node_modules/assemblyscript/package.json'].map((file) => readFileSync(file));
  const hash = createHash('sha256');
  for (const bytes of [...compiler, ...[...folders].flatMap(sources)]) hash.update(bytes);
  return hash.digest('hex').slice(0, 16);
}

function inline(name) {
  const file = `${COMPILED}/${name}-${fingerprintOf(name)}.wasm`;
  const config = [`assembly/${name}/asconfig.json`, 'asconfig.json'].find((path) => existsSync(path));
  if (!existsSync(file)) run(ASC, `assembly/${name}/index.ts`, '--config', config, '--outFile', file);
  const source = `export const ${name}Wasm: string = '${readFileSync(file, 'base64')}';`;
  writeFileSync(`${INLINED}/${name}.ts`, `// Built from assembly/${name}.\n${source}\n`);
}

rmSync(INLINED, { recursive: true, force: true });
for (const folder of [COMPILED, INLINED]) mkdirSync(folder, { recursive: true });
for (const name of readdirSync('assembly')) if (existsSync(`assembly/${name}/index.ts`)) inline(name);

if (process.argv.includes('--check')) {
  run(TSC, '--noEmit');
} else {
  rmSync('dist', { recursive: true, force: true });
  run(TSC);
  run('scripts/plan-schema.mjs');
  writeLicences([...(await bundleCommonJs()), ...(await bundleCommand())]);
  await bundleWorker();
  await inlinePackages();
}
