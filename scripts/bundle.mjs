// What the build makes of tsc's output: the command and the worker as bundles, and the portable entries as CommonJS.
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { build } from 'esbuild';
import { rolldown } from 'rolldown';

const BUNDLE = 'dist/bundle';
const COMMON_JS = 'dist/cjs';
const MARK_COMMON_JS = '{ "type": "commonjs" }\n';
const SHEBANG = '#!/usr/bin/env node\n';
const LOADER = '@assemblyscript/loader';
const COMMAND = 'dist/cli/main.js';
const WORKER = 'dist/node/pool/worker.js';
/** What each of the command's threads runs. Piscina starts a thread from the worker.js beside it, so ours must hold its own. */
const THREADS = {
  main: `import './${COMMAND}';`,
  worker: `import './node_modules/piscina/dist/worker.js';
    export * as tallies from './dist/node/scan/tallies.js';
    export * as split from './dist/node/scan/split.js';
    export { default } from './${WORKER}';`,
};
/** Modules that share a script, with all that they import. Nearly every job needs them, and each further script has its cost. */
const SCRIPTS = [
  { name: 'start', tags: ['$initial'], priority: 2 },
  { name: 'engine', test: /(cli.actions|scan.tallies)\.js$/, priority: 1 },
];

/** Modules that the command has its own version of. */
const REPLACED = {
  // It always has its worker beside it, and its own copy of Piscina.
  [resolve('dist/node/pool/worker-file.js')]: `export const findWorkerFile = () => ({
    path: require('node:path').join(__dirname, 'worker.js'),
    loadPiscina: () => require('./piscina.js'),
  });`,
  // It always has Node's decoder.
  [resolve('dist/kernel/base64.js')]: `export const decodeBase64 = (text) => Buffer.from(text, 'base64');`,
  // Commander loads this for subcommands that are programs of their own, and there are none.
  'node:child_process': 'module.exports = {};',
};

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const specifierOf = (file, folder) => relative(folder, file).replaceAll(sep, '/');

/** Matches the imports of packages that are loaded as installed. A job on files waits for the `inlined` ones. */
function installedBesides(...inlined) {
  const installed = Object.keys(dependencies).filter((name) => !inlined.includes(name));
  return new RegExp(`^(${installed.join('|')})(/|$)`);
}

/** Writes `name`.js, and a script for what each lazy import adds. Gives the files that went into them. */
async function bundleScripts(name, source) {
  const modules = { ...REPLACED, [resolve(`${name}.entry`)]: source };
  const bundle = await rolldown({
    input: resolve(`${name}.entry`),
    platform: 'node',
    // The second is Piscina's optional add-on, for a setting that is not used.
    external: [installedBesides(LOADER, 'commander', 'hyparquet', 'piscina'), '@napi-rs/nice', './piscina.js'],
    plugins: [{ name: 'replace', resolveId: (id) => (id in modules ? id : null), load: (id) => modules[id] }],
    makeAbsoluteExternalsRelative: false,
    preserveEntrySignatures: 'allow-extension',
    logLevel: 'silent',
  });
  const { output } = await bundle.write({
    dir: BUNDLE,
    entryFileNames: `${name}.js`,
    chunkFileNames: `${name}.[name].[hash].js`,
    codeSplitting: { groups: name === 'main.bundle' ? SCRIPTS : [] },
    // Starting Node's loader of ES modules takes longer than `require`.
    format: 'cjs',
    dynamicImportInCjs: false,
    strict: true,
    // Lines and the names of functions stay, for stack traces and profiles. V8 holds ASCII in half the memory.
    minify: {
      compress: false,
      mangle: { toplevel: false, keepNames: true },
      codegen: { removeWhitespace: false, asciiOnly: true },
    },
    comments: false,
  });
  return output.flatMap(({ moduleIds }) => moduleIds).map((id) => specifierOf(id, '.'));
}

/**
 * Node takes about a millisecond to load each module, and 20 to parse each megabyte. So a thread loads a few scripts,
 * with only the code that its job needs. Their folder keeps the relative paths in use: ./worker.js and ../../package.json.
 * Rolldown makes them, since esbuild splits only ES modules, and into many more pieces.
 */
export async function bundleCommand() {
  const inputs = await Promise.all([
    ...Object.entries(THREADS).map(([name, source]) => bundleScripts(`${name}.bundle`, source)),
    bundleScripts('piscina', `module.exports = require('piscina');`),
  ]);
  writeFileSync(`${BUNDLE}/package.json`, MARK_COMMON_JS);
  // From 22.8 on, Node can keep the compiled code of the scripts that it loads after this call.
  const start = (name) =>
    `require('node:module').enableCompileCache?.();\nmodule.exports = require('./${name}.bundle.js');\n`;
  writeFileSync(`${BUNDLE}/main.js`, SHEBANG + start('main'), { mode: 0o755 });
  writeFileSync(`${BUNDLE}/worker.js`, start('worker'));
  return inputs.flat();
}

/** The library's worker is one file too, but an ES module, so that a user's bundler can take it. */
export async function bundleWorker() {
  // An import statement would move to the top of the bundle and load its package at once. `require` waits until it is needed.
  const setup = ({ onResolve, onLoad }) => {
    onResolve({ filter: installedBesides(LOADER, 'hyparquet') }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'required' } : { path, external: true },
    );
    onLoad({ filter: /^/, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${path}');`,
    }));
  };
  await build({
    bundle: true,
    platform: 'node',
    plugins: [{ name: 'require installed packages', setup }],
    logLevel: 'error',
    entryPoints: [WORKER],
    outfile: WORKER,
    allowOverwrite: true,
    format: 'esm',
    // The comment is how src/node/pool/worker-file.ts knows the file. Bundlers keep comments of this form.
    banner: {
      js: "/*! ranksum's worker */ const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);",
    },
  });
}

/** For loaders that cannot require an ES module, such as jest's. The entries share one file, and so one error class. */
export async function bundleCommonJs() {
  const entries = Object.entries({ core: 'core.js', regularization: 'regularization/index.js', report: 'report.js' });
  // Each entry's code runs only when that entry is required.
  const contents = entries.map(([name, file]) => `exports.${name} = () => require('./${file}');`).join('\n');
  const { metafile } = await build({
    stdin: { contents, resolveDir: 'dist' },
    outfile: `${COMMON_JS}/portable.js`,
    bundle: true,
    format: 'cjs',
    // No `node:` import resolves on this platform, so one in the portable layers fails the build.
    platform: 'neutral',
    banner: { js: "'use strict';" },
    metafile: true,
    logLevel: 'error',
  });

  // TypeScript takes declarations for CommonJS only from a folder that is marked so.
  writeFileSync(`${COMMON_JS}/package.json`, MARK_COMMON_JS);
  const filter = (path) => path.endsWith('.d.ts') || statSync(path).isDirectory();
  const notPortable = ['bench', 'bundle', 'cjs', 'cli', 'index.d.ts', 'node'];
  for (const name of readdirSync('dist').filter((name) => !notPortable.includes(name))) {
    cpSync(`dist/${name}`, `${COMMON_JS}/${name}`, { recursive: true, filter });
  }
  for (const [name, file] of entries) {
    const portable = specifierOf('portable.js', dirname(file)).replace(/^(?!\.)/, './');
    writeFileSync(`${COMMON_JS}/${file}`, `module.exports = require('${portable}').${name}();\n`);
  }
  return Object.keys(metafile.inputs);
}

/** A browser cannot find a package by its name, so each portable module that imports one gets a copy of it. */
export async function inlinePackages() {
  const setup = ({ onResolve }) =>
    onResolve({ filter: /^\./ }, ({ path, importer }) =>
      importer.startsWith(resolve('dist')) ? { path, external: true } : undefined,
    );
  await build({
    entryPoints: ['dist/kernel/instantiate.js', 'dist/report.js'],
    outdir: 'dist',
    allowOverwrite: true,
    bundle: true,
    format: 'esm',
    platform: 'neutral',
    plugins: [{ name: 'keep our own imports', setup }],
    logLevel: 'error',
  });
}
