import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fromRoot, SMALL, workspace } from '../cli/command.js';

const { path, json } = workspace({ 'small.csv': SMALL });
const node = (...args) => JSON.parse(execFileSync(process.execPath, args, { cwd: path('.'), encoding: 'utf8' }));
const EVAL = ['eval', 'small.csv', '--json'];

test.each(['main', 'worker'])('V8 takes the bytecode of the %s bundle', (name) => {
  const code = `
    const { bytecodeOf, compile } = require(process.argv[1]);
    console.log(compile('${name}', fs.readFileSync(bytecodeOf('${name}'))).cachedDataRejected);`;
  expect(node('--eval', code, fromRoot('dist/bundle/start.js'))).toBe(false);
});

test('a Node for which the build stored no bytecode gives the same report', async () => {
  cpSync(fromRoot('package.json'), path('package.json'));
  cpSync(fromRoot('dist/bundle'), path('dist/bundle'), {
    recursive: true,
    filter: (file) => !file.endsWith('.bytecode'),
  });
  expect(node('dist/bundle/main.js', ...EVAL)).toEqual(await json(['eval', 'small.csv']));
});

test('the command also starts from dist/cli/main.js', async () => {
  expect(node(fromRoot('dist/cli/main.js'), ...EVAL)).toEqual(await json(['eval', 'small.csv']));
});
