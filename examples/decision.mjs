// Judges the two models of predictions.mjs by plan.json, as this command does:
//   node examples/predictions.mjs | npx ranksum check examples/plan.json -
import { execFileSync, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const GATE_FAILED = 3;
const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

const input = execFileSync(process.execPath, [beside('predictions.mjs')], { maxBuffer: Infinity });
const command = [beside('../dist/bundle/main.js'), 'check', beside('plan.json'), '-'];
const { status } = spawnSync(process.execPath, command, { input, stdio: ['pipe', 'inherit', 'inherit'] });

// The data has a bad slice on purpose, so the example has worked if the command blocks the new model.
if (status === GATE_FAILED) console.log('\nranksum exited with 3, which would stop a CI job. See docs/decisions.md.');
else process.exitCode = 1;
