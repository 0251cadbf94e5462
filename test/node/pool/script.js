import { execFile } from 'node:child_process';

const PRELUDE = `
  import * as ranksum from ${JSON.stringify(new URL('../../../dist/index.js', import.meta.url))};
  const rowsOf = (rows) => ({
    labels: new Uint8Array(rows).map((_, row) => row % 2),
    scores: new Float32Array(rows).map((_, row) => row / rows),
  });`;

/** Runs a module in a process of its own, with `ranksum` and `rowsOf(count)` in scope. */
export function runScript(code) {
  return new Promise((resolve) => {
    const options = { timeout: 100_000 };
    execFile(process.execPath, ['--input-type=module', '--eval', PRELUDE + code], options, (error, stdout, stderr) =>
      resolve({ status: error ? error.code : 0, signal: error?.signal, stdout, stderr }),
    );
  });
}
