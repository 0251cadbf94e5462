import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';
import { fromRoot } from './cli/command.js';

/** As in docs/architecture.md. Each may import from itself and from those before it. */
const LAYERS = [
  'errors arrays work results in-order',
  'kernel',
  'columns',
  'options',
  'state',
  'sweep',
  'uncertainty',
  'metrics',
  'partial',
  'read',
  'plan',
  'run',
  'explain',
  'api',
  'core regularization render',
  'report',
  'node',
  'index',
  'bench',
  'cli',
].map((names) => names.split(' '));

const layerOf = (file) => LAYERS.findIndex((names) => names.includes(file.split(/[/.]/)[0]));

/** By source file: what it imports, be it a value, a type or a module that is loaded later. */
const imports = new Map(
  readdirSync(fromRoot('src'), { recursive: true })
    .map((file) => file.replaceAll('\\', '/'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => {
      const code = readFileSync(fromRoot(`src/${file}`), 'utf8').replace(/^\s*(\/\/|\/?\*).*/gm, '');
      const names = Array.from(code.matchAll(/(?:\bfrom |\bimport ?\(?)'([^'\s]+)'/g), ([, name]) => name);
      const resolved = (name) => posix.join(posix.dirname(file), name).replace(/\.js$/, '.ts');
      return [file, names.map((name) => (name.startsWith('.') ? resolved(name) : name))];
    }),
);
const edges = [...imports].flatMap(([file, names]) => names.map((name) => [file, name]));

test('every file is in a layer, and imports from no later one', () => {
  expect(edges).toContainEqual(['run/result/result.ts', 'errors.ts']);
  expect([...imports.keys()].filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(edges.filter(([file, name]) => imports.has(name) && layerOf(name) > layerOf(file))).toEqual([]);
});

test('the portable layers import nothing of Node, and two portable packages', () => {
  expect(edges.filter(([file, name]) => layerOf(file) < layerOf('node') && !imports.has(name)).sort()).toEqual([
    ['kernel/instantiate.ts', '@assemblyscript/loader'],
    ['report.ts', 'string-width'],
  ]);
});

test('no import leads back to its file', () => {
  const [done, cycles] = [new Set(), []];
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const name of imports.get(file) ?? []) visit(name, [...trail, file]);
      done.add(file);
    }
  }
  for (const file of imports.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});
