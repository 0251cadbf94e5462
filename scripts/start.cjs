// Runs a bundle from the bytecode that the build stored beside it, which saves a short job a tenth of its time.
// The build copies this file into dist/bundle.
const { existsSync, readFileSync } = require('node:fs');
const { pathToFileURL } = require('node:url');
const { Script } = require('node:vm');

const bundleOf = (name) => `${__dirname}/${name}.bundle.js`;
/** Bytecode suits only the Node that made it. Any other finds no file, and compiles the bundle as usual. */
const bytecodeOf = (name) => `${__dirname}/${name}.${process.version}-${process.platform}-${process.arch}.bytecode`;

function compile(name, cachedData) {
  return new Script(readFileSync(bundleOf(name), 'utf8'), { filename: bundleOf(name), cachedData });
}

/** Gives the bundle's exports. */
function start(name) {
  const bytecode = existsSync(bytecodeOf(name)) ? readFileSync(bytecodeOf(name)) : undefined;
  const bundle = { exports: {} };
  compile(name, bytecode).runInThisContext()(bundle, require, __dirname, pathToFileURL(bundleOf(name)).href);
  return bundle.exports;
}

module.exports = { bytecodeOf, compile, start };
