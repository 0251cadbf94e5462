import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { exported } from '../naive/exported.js';

const pageOf = (name) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');
const blocksOf = (page, language) =>
  page
    .split(`\`\`\`${language}\n`)
    .slice(1)
    .map((rest) => rest.split('```')[0]);
const AsyncFunction = (async () => {}).constructor;

/** The pages show four decimals. */
function rounded(value) {
  if (typeof value === 'number') return Number(value.toFixed(4));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value, rounded);
  if (value === null || typeof value !== 'object') return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, rounded(item)]));
}

const start = process.cwd();
const folder = mkdtempSync(join(tmpdir(), 'ranksum-docs-'));
beforeAll(() => {
  process.chdir(folder);
  writeFileSync('predictions.csv', blocksOf(pageOf('library.md'), 'csv')[0]);
});
afterAll(() => {
  process.chdir(start);
  rmSync(folder, { recursive: true });
});

describe.each(['../README.md', 'metrics.md', 'library.md', 'scale.md', 'partial-format.md'])('%s', (name) => {
  const examples = blocksOf(pageOf(name), 'js').map((code) => [code.split('\n')[0], code]);

  test.each(examples)('each value after an arrow is right: %s', async (_, code) => {
    expect.assertions(Math.max(1, code.split('→').length - 1));
    const body = code
      .replace(/^import (.*) from 'ranksum';$/m, 'const $1 = exported;')
      .replace(/^(.*);\s+\/\/ → (.*)$/gm, 'expect(rounded($1)).toEqual($2);');
    await new AsyncFunction('exported', 'expect', 'rounded', body)(exported, expect, rounded);
  });
});

test('every export is described', () => {
  const pages = pageOf('metrics.md') + pageOf('library.md');
  expect(Object.keys(exported).filter((name) => !pages.includes(`\`${name}\``))).toEqual([]);
});

test('every link leads to a file, and to a heading in it', () => {
  const docs = new URL('../../docs/', import.meta.url);
  const anchorsOf = (file) =>
    Array.from(
      readFileSync(file, 'utf8').matchAll(/^#+ (.*)/gm),
      ([, heading]) =>
        `#${heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-')}`,
    );
  const links = ['../README.md', ...readdirSync(docs).filter((name) => name.endsWith('.md'))].flatMap((name) =>
    Array.from(pageOf(name).matchAll(/\]\((?!https?:)([^)\s]+)\)/g), ([, link]) => ({ name, link })),
  );
  const isDead = ({ name, link }) => {
    const target = new URL(link, new URL(name, docs));
    return !existsSync(target) || (target.hash !== '' && !anchorsOf(target).includes(target.hash));
  };
  expect(links.length).toBeGreaterThan(50);
  expect(links.filter(isDead)).toEqual([]);
});
