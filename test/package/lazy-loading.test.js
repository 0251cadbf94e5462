import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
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

test('the command on a small input loads no package, and no code for other jobs', () => {
  const { scripts, packages } = loadedBy(MAIN, 'eval', '-');
  expect(packages).toEqual([]);
  const files = scripts.match(/(?<=\/dist\/).*$/gm);
  for (const file of files) expect(file).toMatch(/^bundle\/main\./);
  const defines = (scripts, name) =>
    scripts.some((file) => new RegExp(`function\\*? ?${name}\\b`).test(readFileSync(fromRoot(`dist/${file}`), 'utf8')));
  const all = readdirSync(fromRoot('dist/bundle')).map((name) => `bundle/${name}`);
  expect(defines(files, 'findLayout')).toBe(true);
  for (const name of ['readFooter', 'prepareJoins', 'layOutPage'])
    expect([name, defines(all, name), defines(files, name)]).toEqual([name, true, false]);
});
