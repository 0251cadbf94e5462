import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { fromRoot } from '../cli/command.js';

test.each([
  ['rocAuc', 'core', 'neutral', 0.75],
  ['rocAuc', 'index', 'node', 0.75],
  ['mae', 'core', 'neutral', 0.3375],
])('a minified bundle of %s alone, from %s.js, is under 130 KB and runs', (name, entry, platform, value) => {
  const stdin = { contents: `export { ${name} } from './dist/${entry}.js';`, resolveDir: fromRoot('') };
  const options = { bundle: true, minify: true, platform, format: 'iife', globalName: 'bundled', write: false };
  const [{ contents, text }] = buildSync({ stdin, ...options, logLevel: 'error' }).outputFiles;
  expect(contents.length).toBeLessThan(130_000);
  expect(new Function(`${text}; return bundled;`)()[name]([0, 1, 0, 1], [0.1, 0.35, 0.4, 0.8])).toBeCloseTo(value, 12);
});
