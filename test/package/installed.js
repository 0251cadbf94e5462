// The package as users get it. It is built from a copy of the checkout, so dist/ here is left alone.
import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fromRoot, SMALL } from '../cli/command.js';
import { resultInChromium } from './chromium.js';
import { completionsIn } from './completions.js';

const scratch = mkdtempSync(join(tmpdir(), 'ranksum-package-'));
const source = join(scratch, 'source');
afterAll(() => rmSync(scratch, { recursive: true, maxRetries: 5 }));

function run(cwd, program, ...args) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: 'utf8' });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${stdout}${stderr}`);
  return stdout;
}

beforeAll(() => {
  const files = run(fromRoot(''), 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((file) => file && existsSync(fromRoot(file))))
    cpSync(fromRoot(file), join(source, file));
  run(source, 'git', 'init');
  run(source, 'git', 'add', '.');
  const identity = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];
  run(source, 'git', ...identity, 'commit', '--message', 'Copy');
});

function tarball() {
  symlinkSync(fromRoot('node_modules'), join(source, 'node_modules'));
  run(source, 'npm', 'pack', '--pack-destination', scratch);
  return join(
    scratch,
    readdirSync(scratch).find((name) => name.endsWith('.tgz')),
  );
}

const POOL = `
import { evaluate, rocAuc } from 'ranksum';
let workers = 0;
process.on('worker', () => workers++);
const scores = new Float32Array(9e6).map((_, row) => Math.sin(row));
const labels = new Uint8Array(9e6).map((_, row) => scores[row] > Math.cos(3 * row));
const { metrics } = await evaluate({ labels, scores }, { metrics: ['rocAuc'], threads: 2 });
console.log(JSON.stringify({ workers, pooled: metrics.rocAuc, alone: rocAuc(labels, scores) }));
`;

const COMPRESSED = ['polars.parquet', 'pandas.parquet', 'polars-lz4.arrow'];
// The last file is large enough to be read by workers.
const FILES = `
import { writeFileSync } from 'node:fs';
import { evaluateFiles } from 'ranksum';
writeFileSync('large.csv', 'label,score\\n' + '0,0.25\\n1,0.75\\n'.repeat(1e6));
const rows = [];
for (const file of ${JSON.stringify([...COMPRESSED, 'large.csv'])}) rows.push((await evaluateFiles(file, { threads: 2 })).rows);
console.log(JSON.stringify(rows));
`;

const PAGE = readFileSync(fromRoot('docs/bundling.md'), 'utf8');
const blocksOf = (language) =>
  PAGE.split(`\`\`\`${language}\n`)
    .slice(1)
    .map((rest) => rest.split('```')[0]);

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
};

/** A new project that depends on the package, with the files of ./programs, and ways to run things in it. */
function projectWith(name, specifier) {
  const folder = join(scratch, name);
  const path = (file) => join(folder, file);
  const write = (file, text) => writeFileSync(path(file), text);
  const node = (...args) => run(folder, process.execPath, ...args).trim();
  const install = (...packages) =>
    run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);
  const script = (file, text) => {
    write(file, text);
    return node(file);
  };
  beforeAll(() => {
    cpSync(fromRoot('test/package/programs'), folder, { recursive: true });
    write('package.json', '{ "private": true }');
    write('small.csv', SMALL);
    install(specifier());
  });
  return { folder, path, write, node, install, script };
}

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

describe('installed from git', () => testBasics(projectWith('git', () => `git+${pathToFileURL(source)}`)));

describe('installed from a tarball', () => {
  const project = projectWith('tarball', tarball);
  const { folder, path, write, node, install, script } = project;
  testBasics(project);

  test.each([
    ['nodenext', 'mts'],
    ['nodenext', 'cts'],
    ['preserve', 'ts'],
  ])('a released program compiles and misspellings do not, with module %s in .%s files', (module, ending) => {
    const files = ['released', 'checked', 'tables'].map((name) => {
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

  // Once the aim is met, this test says so, and becomes a plain one.
  test.fails('not met yet: a minified core of under 200 KB', () => expect(bundleCore().bytes).toBeLessThan(200_000));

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
        const result = await require('./use-portable.cjs')(require('ranksum/core'), require('ranksum/regularization'));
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
      import use from './use-portable.cjs';
      const load = (name) => import(location.origin + '/node_modules/ranksum/dist/' + name);
      const unbundled = await Promise.all(['core.js', 'regularization/index.js'].map(load));
      export const result = [await use(core, regularization), await use(...unbundled)];`,
    );
    follow(forPage);
    expect(await resultInChromium(folder, 'public/page.js')).toEqual([PORTABLE, PORTABLE]);
  });

  test.each([
    ['outside', external, path('deployed')],
    // Away from the project, so that it has only the packages that the docs name.
    ['inside', inside, join(scratch, 'deployed')],
  ])('the full package works %s a bundle, as the docs make it', (_, recipe, deployed) => {
    for (const file of COMPRESSED) cpSync(fromRoot(`test/fixtures/formats/${file}`), path(file));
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
});
