import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cachePath } from './cache.mjs';

const PACKAGES = ['python', 'numpy', 'numba', 'scikit-learn', 'polars', 'pyarrow', 'python-duckdb'];
const ENVIRONMENT = cachePath('python');

/** RANKSUM_PYTHON, or else the interpreter of an environment that is created on first use. */
export function python() {
  if (process.env.RANKSUM_PYTHON) return process.env.RANKSUM_PYTHON;
  const interpreter = join(ENVIRONMENT, 'bin', 'python');
  // Written last, so that an interrupted install is done again.
  const complete = join(ENVIRONMENT, 'complete');
  if (existsSync(complete)) return interpreter;
  rmSync(ENVIRONMENT, { recursive: true, force: true });
  try {
    const args = ['create', '--yes', '--prefix', ENVIRONMENT, '--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', [...args, ...PACKAGES], { stdio: ['ignore', process.stderr, 'inherit'] });
  } catch (cause) {
    const remedy = `set RANKSUM_PYTHON to a Python that has ${PACKAGES.slice(1).join(', ')}`;
    throw new Error(`Could not create ${ENVIRONMENT}: install micromamba, or ${remedy}`, { cause });
  }
  writeFileSync(complete, '');
  return interpreter;
}

export const scriptPath = (name) => fileURLToPath(new URL(`../python/${name}`, import.meta.url));

/** Runs a script of bench/python, and returns the JSON that it prints. */
export function runPython(script, args) {
  const output = execFileSync(python(), [scriptPath(script), ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
    maxBuffer: Infinity,
  });
  return JSON.parse(output);
}

/** Such as `polars 1.44.2`, for each package. */
export const versionsOf = (...packages) => runPython('versions.py', packages);

/** A folder that is removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'ranksum-bench-'));
  process.once('exit', () => rmSync(folder, { recursive: true, force: true }));
  process.once('SIGINT', () => process.exit(130));
  return folder;
}

/** Writes typed arrays for bench/python/columns.py, each named with its NumPy type, and returns their paths. */
export function writeColumns(folder, columns) {
  return Object.entries(columns).map(([name, column]) => {
    const path = join(folder, `${name}.${column.constructor.name.replace(/Big|Array/g, '').toLowerCase()}`);
    writeFileSync(path, column);
    return path;
  });
}
