// The package as users get it.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../cli/command.js';
import { resultInChromium } from './chromium.js';
import { completionsIn } from './completions.js';
import { COMPRESSED, gitUrl, projectWith, run, scratch, tarball } from './project.js';

const POOL = `
import { evaluate, rocAuc } from 'ranksum';
let workers = 0;
process.on('worker', () => workers++);
const scores = new Float32Array(9e6).map((_, row) => Math.sin(row));
const labels = new Uint8Array(9e6).map((_, row) => scores[row] > Math.cos(3 * row));
const { metrics } = await evaluate({ labels, scores }, { metrics: ['rocAuc'], threads: 2 });
console.log(JSON.stringify({ workers, pooled: metrics.rocAuc, alone: rocAuc(labels, scores) }));
`;

// The last file is large enough to be read by workers.
const FILES = `
import { writeFileSync } from 'node:fs';
import { evaluateFiles } from 'ranksum';
writeFileSync('large.csv', 'label,score\\n' + '0,0.25\\n1,0.75\\n'.repeat(1e6));
const rows = [];
for (const file of ${JSON.stringify([...COMPRESSED, 'large.csv'])}) rows.push((await evaluateFiles(file, { threads: 2 })).rows);
console.log(JSON.stringify(rows));
`;

// CommonJS has no await at its top level.
const SINGLE = `
import { writeFileSync } from 'node:fs';
import { evaluateFiles } from 'ranksum';
writeFileSync('large.csv', 'label,score\\n' + '0,0.25\\n1,0.75\\n'.repeat(3e6));
const read = (file) => evaluateFiles(file, { threads: 2 }).then(({ rows }) => rows);
Promise.all(${JSON.stringify([...COMPRESSED, 'large.csv'])}.map(read)).then((rows) => console.log(JSON.stringify(rows)));
`;

const PAGE = readFileSync(fromRoot('docs/bundling.md'), 'utf8');
const codeBlocks = (page, language) =>
  Array.from(page.matchAll(/^```(\w*)\n(.*?)^```/gms)).flatMap(([, own, code]) => (own === language ? [code] : []));
const blocksOf = (language) => codeBlocks(PAGE, language);

/** What programs/use-portable.cjs must give. */
const PORTABLE = {
  rocAuc: 0.75,
  groupAuc: 1,
  mae: 2,
  penalty: 3,
  stored: 0.75,
  suspect: 1,
  rows: 400,
  better: true,
  passed: true,
  refused: [true, true],
  written: [true, true, true, true],
};

function testBasics({ folder, path, script }) {
  test('import and require, which share one copy of the code', () => {
    const use = `console.log(full.rocAuc([0, 1, 0, 1], [0.1, 0.35, 0.4, 0.8]), extra.l1Penalty(Float64Array.of(1, -2)),
      new Set([full, core, extra].map((entry) => entry.RanksumError)).size);`;
    const entries = Object.entries({ full: 'ranksum', core: 'ranksum/core', extra: 'ranksum/regularization' });
    const imports = entries.map(([name, entry]) => `import * as ${name} from '${entry}';`).join('');
    const requires = entries.map(([name, entry]) => `const ${name} = require('${entry}');`).join('');
    expect([script('use.mjs', imports + use), script('use.cjs', requires + use)]).toEqual(['0.75 3 1', '0.75 3 1']);
  });

  test('the pool', () => {
    const { workers, pooled, alone } = JSON.parse(script('pool.mjs', POOL));
    expect(workers).toBeGreaterThan(0);
    expect(pooled).toBe(alone);
  });

  test('the command, with its page', () => {
    const output = run(folder, path('node_modules/.bin/ranksum'), 'eval', 'small.csv', '--json', '--html=a.html');
    expect(JSON.parse(output).metrics.rocAuc).toBe(0.75);
    expect(existsSync(path('a.html'))).toBe(true);
  });

  test("the Python package, the plans' schema and the bundled packages' licences are shipped", () => {
    expect(readdirSync(path('node_modules/ranksum/python'), { recursive: true })).toEqual(
      expect.arrayContaining(['pyproject.toml', 'ranksum/__init__.py', 'ranksum/py.typed']),
    );
    expect(script('schema.cjs', "console.log(require('ranksum/plan.schema.json').required)")).toContain('targets');
    const licences = readFileSync(path('node_modules/ranksum/dist/LICENSES.txt'), 'utf8');
    for (const notice of ['# commander', '# string-width', '# assemblyscript', 'Arm Limited', 'Sun Microsystems'])
      expect(licences).toContain(notice);
  });
}

/** The code blocks of the installed README. */
const readmeBlocks = (path, language) =>
  codeBlocks(readFileSync(path('node_modules/ranksum/README.md'), 'utf8'), language);

function testReadme({ folder, path, script }) {
  test("the README's decision gives the README's verdict", () => {
    symlinkSync(path('node_modules/ranksum/examples'), path('examples'));
    const commands = readmeBlocks(path, 'sh').find((block) => block.includes('ranksum compare'));
    const { status, stdout } = spawnSync('sh', ['-ec', commands], { cwd: folder, encoding: 'utf8' });
    expect(status).toBe(3);
    const shown = readmeBlocks(path, '').find((block) => block.includes('FAILED'));
    const squeeze = (text) => text.replace(/ +/g, ' ');
    for (const line of shown.split('\n')) expect(squeeze(stdout)).toContain(squeeze(line));
  });

  test("the README's program gives the README's numbers", () => {
    const [program] = readmeBlocks(path, 'js');
    const RESULT = /^(.*); \/\/ → (.*)$/gm;
    const lines = script('readme.mjs', program.replace(RESULT, 'console.log(JSON.stringify([$1, $2]));')).split('\n');
    expect(lines).toHaveLength(program.match(RESULT).length);
    const round = (_, value) => (typeof value === 'number' ? Number(value.toFixed(3)) : value);
    for (const [found, shown] of lines.map((line) => JSON.parse(line, round))) expect(found).toEqual(shown);
  });

  test('every link of the README and the manual leads to a file in the package', () => {
    const root = path('node_modules/ranksum');
    const pages = ['README.md', 'CHANGELOG.md', ...readdirSync(join(root, 'docs')).map((name) => `docs/${name}`)];
    const links = pages
      .filter((page) => page.endsWith('.md'))
      .flatMap((page) => {
        const targets = readFileSync(join(root, page), 'utf8').match(/(?<=\]\()(?!https?:)[^)#\s]+(?=[)#])/g) ?? [];
        return targets.map((target) => join(dirname(page), target));
      });
    expect(links).toContain('docs/metrics.md');
    expect(links.filter((link) => !existsSync(join(root, link)))).toEqual([]);
  });
}

describe('installed from git', () => {
  const project = projectWith('git', gitUrl);
  testBasics(project);
  testReadme(project);
});

describe('installed from a tarball', () => {
  const project = projectWith('tarball', tarball);
  const { folder, path, write, node, install, script } = project;
  testBasics(project);
  testReadme(project);

  test.each([
    ['nodenext', 'mts'],
    ['nodenext', 'cts'],
    ['preserve', 'ts'],
  ])('a released program compiles and misspellings do not, with module %s in .%s files', (module, ending) => {
    const files = ['released', 'checked', 'tables', 'asked'].map((name) => {
      cpSync(path(`${name}.ts`), path(`${name}-copy.${ending}`));
      return `${name}-copy.${ending}`;
    });
    const resolution = module === 'preserve' ? 'bundler' : module;
    const flags = [
      '--strict',
      '--declaration',
      '--outDir',
      'compiled',
      '--module',
      module,
      '--moduleResolution',
      resolution,
    ];
    expect(node(fromRoot('node_modules/typescript/bin/tsc'), ...flags, ...files)).toBe('');
  });

  test("an editor offers each function's own options, and the metrics' names", () => {
    const calls = 'rocAuc([], [], {}); ndcg([], [], {}); mae([], [], {});';
    write(
      'editor.mts',
      `import { evaluate, mae, ndcg, rocAuc } from 'ranksum'; ${calls} evaluate([], { metrics: [''] });`,
    );
    const [auc, ranking, error, metrics] = completionsIn(path('editor.mts'));
    const among = (offered) => ['weights?', 'maxFpr?', 'k?', 'threshold?'].filter((option) => offered.includes(option));
    expect(among(auc)).toEqual(['weights?', 'maxFpr?']);
    expect(among(ranking).filter((option) => option !== 'weights?')).toEqual(['k?']);
    expect(among(error)).toEqual(['weights?']);
    expect(metrics).toEqual(expect.arrayContaining(['rocAuc', 'logLoss', 'default']));
  });

  function bundleCore() {
    const stdin = { contents: "export * from 'ranksum/core';", resolveDir: folder };
    const options = { bundle: true, minify: true, platform: 'neutral', outfile: path('core.mjs'), metafile: true };
    return Object.values(buildSync({ stdin, ...options }).metafile.outputs)[0];
  }

  test('the whole core is one bundle, no larger than the docs say, which imports nothing and runs', () => {
    const { bytes, imports } = bundleCore();
    expect(imports).toEqual([]);
    expect(bytes).toBeLessThan(1000 * PAGE.match(/under (\d+) KB/)[1]);
    const code = `import * as core from './core.mjs'; console.log(core.rocAuc([0, 1, 0, 1], [0.1, 0.35, 0.4, 0.8]));`;
    expect(script('use-bundle.mjs', code)).toBe('0.75');
  });

  test('the core runs under jest with no configuration, and can stand in for the full package', () => {
    install('--ignore-scripts', 'jest@30');
    write(
      'core.test.js',
      `test('the core', async () => {
        const result = await require('./use-portable.cjs')(require('ranksum/core'), require('ranksum/regularization'), require('ranksum/report'));
        expect(result).toEqual(${JSON.stringify(PORTABLE)});
      });`,
    );
    write('docs.test.js', blocksOf('cjs')[0]);
    const jest = (...args) => JSON.parse(node('node_modules/jest/bin/jest.js', '--json', ...args));
    expect(jest()).toMatchObject({ success: true, numPassedTests: 2 });

    write('docs.test.js', blocksOf('cjs')[0].replace('ranksum/core', 'ranksum'));
    expect(jest('docs.test.js', '--config', blocksOf('json')[0].trim())).toMatchObject({
      success: true,
      numPassedTests: 1,
    });
  });

  const [forPage, external, inside] = blocksOf('sh');
  const follow = (recipe) =>
    run(folder, 'sh', '-ec', recipe.replace('npx esbuild', `"${fromRoot('node_modules/.bin/esbuild')}"`));

  test("a page in Chromium runs 'ranksum' from a bundle, and the core's modules as they are", async () => {
    write(
      'page.js',
      `
      import * as core from 'ranksum';
      import * as regularization from 'ranksum/regularization';
      import * as report from 'ranksum/report';
      import use from './use-portable.cjs';
      const load = (name) => import(location.origin + '/node_modules/ranksum/dist/' + name);
      const unbundled = await Promise.all(['core.js', 'regularization/index.js', 'report.js'].map(load));
      export const result = [await use(core, regularization, report), await use(...unbundled)];`,
    );
    follow(forPage);
    expect(await resultInChromium(folder, 'public/page.js')).toEqual([PORTABLE, PORTABLE]);
  });

  test.each([
    ['outside', external, path('deployed')],
    // Away from the project, so that it has only the packages that the docs name.
    ['inside', inside, join(scratch, 'deployed')],
  ])('the full package works %s a bundle, as the docs make it', (_, recipe, deployed) => {
    write('app.js', POOL + FILES);
    follow(recipe);
    renameSync(path('out'), deployed);
    const [{ workers, pooled, alone }, rows] = node(join(deployed, 'app.js'))
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(workers).toBeGreaterThan(0);
    expect(pooled).toBe(alone);
    expect(rows).toEqual([...COMPRESSED.map(() => 4), 2_000_000]);
  });

  test.each([
    // Away from the project, so that it has no package to fall back on.
    ['esm', join(scratch, 'single/app.mjs')],
    ['cjs', join(scratch, 'single/app.cjs')],
    ['esm', path('single/app.mjs')],
  ])("as one %s bundle without ranksum's worker, it reads a large file on the calling thread", (format, outfile) => {
    write('single.js', SINGLE);
    buildSync({ entryPoints: [path('single.js')], bundle: true, platform: 'node', format, outfile, logLevel: 'error' });
    writeFileSync(join(dirname(outfile), 'worker.js'), "throw new Error('this worker is the program\\'s own');");
    expect(JSON.parse(node(outfile))).toEqual([...COMPRESSED.map(() => 4), 6_000_000]);
  });

  test("Next.js's default build takes it in a client page, and on the server with files", () => {
    install('--ignore-scripts', 'next@16', 'react@19', 'react-dom@19');
    mkdirSync(path('site/app/client'), { recursive: true });
    write('large.csv', `label,score\n${'0,0.25\n1,0.75\n'.repeat(3e6)}`);
    write('site/app/layout.js', 'export default ({ children }) => <html><body>{children}</body></html>;');
    write(
      'site/app/client/page.js',
      `'use client';
      import { rocAuc } from 'ranksum';
      export default function Page() { return <p>{rocAuc([0, 1, 0, 1], [0.1, 0.35, 0.4, 0.8])}</p>; }`,
    );
    write(
      'site/app/page.js',
      `import { evaluateFiles } from 'ranksum';
      import { toText } from 'ranksum/report';
      export default async function Page() {
        const report = await evaluateFiles(${JSON.stringify(path('large.csv'))}, { threads: 2 });
        return <pre>{toText(report)}</pre>;
      }`,
    );
    node('node_modules/next/dist/bin/next', 'build', 'site');
    const built = (page) => readFileSync(path(`site/.next/server/app/${page}.html`), 'utf8');
    expect(built('client')).toContain('<p>0.75</p>');
    expect(built('index')).toContain('6,000,000 rows');
  }, 300_000);
});
