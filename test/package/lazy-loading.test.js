import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { fromRoot, MAIN, SMALL } from '../cli/command.js';

/** The scripts that a process loads, and the packages among them. */
function loadedBy(...args) {
  const preload = ['--require', fromRoot('test/package/list-scripts.cjs')];
  const options = { cwd: fromRoot(''), input: SMALL, encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, [...preload, ...args], options);
  expect(status).toBe(0);
  return { scripts: stderr, packages: [...new Set(stderr.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g))] };
}

test("import 'ranksum' and a small call load no reader, plotter or pool", () => {
  const code = "import { evaluate } from 'ranksum'; await evaluate({ labels: [0, 1], scores: [0.2, 0.7] });";
  const { scripts, packages } = loadedBy('--input-type=module', '--eval', code);
  expect(packages).toEqual([]);
  expect(scripts).not.toMatch(/\/dist\/(node\/io|render|cli)\//);
});

test('the command on a small input loads its bundle, and no package', () => {
  const { scripts, packages } = loadedBy(MAIN, 'eval', '-');
  expect(packages).toEqual([]);
  expect(scripts.match(/(?<=\/dist\/).*$/gm)).toEqual(['bundle/main.js', 'bundle/main.bundle.js']);
});
