import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fromRoot, MAIN, SMALL } from '../cli/command.js';

/** The scripts that a process loads, and the packages among them. */
function loadedBy(...args) {
  const preload = ['--require', fromRoot('test/package/list-scripts.cjs')];
  const options = { cwd: fromRoot(''), input: SMALL, encoding: 'utf8' };
  const { status, stderr } = spawnSync(process.execPath, [...preload, ...args], options);
  expect(status).toBe(0);
  // A bundle names each of its modules in a comment.
  const bundled = (stderr.match(/^file:.*\/dist\/bundle\/.*$/gm) ?? []).flatMap(
    (url) => readFileSync(new URL(url), 'utf8').match(/^\/\/ \S+$/gm) ?? [],
  );
  const scripts = [stderr, ...bundled].join('\n');
  return { scripts, packages: [...new Set(scripts.match(/(?<=node_modules\/)(@[^/]+\/)?[^/]+/g))] };
}

test("import 'ranksum' and a small call load no reader, plotter or pool", () => {
  const code = "import { evaluate } from 'ranksum'; await evaluate({ labels: [0, 1], scores: [0.2, 0.7] });";
  const { scripts, packages } = loadedBy('--input-type=module', '--eval', code);
  expect(packages).toEqual([]);
  expect(scripts).not.toMatch(/\/dist\/(node\/io|render|cli)\//);
});

test('the command starts from its bundle, and loads only the reader that it needs', () => {
  const { scripts, packages } = loadedBy(MAIN, 'eval', '-');
  expect(packages.sort()).toEqual(['commander']);
  expect(scripts.match(/(?<=^file:.*\/dist\/)(?!bundle\/).*$/gm)).toEqual(['cli/main.js']);
});
