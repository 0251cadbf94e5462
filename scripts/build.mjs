// Builds dist/: one WASM module per folder of assembly/, inlined as source, then the TypeScript, then its bundles.
// With --check, it type-checks both and writes no dist/.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { bundleCommand, bundleCommonJs, bundleWorker, inlinePackages } from './bundle.mjs';
import { inlineKernels } from './kernels.mjs';
import { writeLicences } from './licences.mjs';

const TSC = 'node_modules/typescript/bin/tsc';

function run(script, ...args) {
  const { status } = spawnSync(process.execPath, [script, ...args], { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

await inlineKernels();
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
