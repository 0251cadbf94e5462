// Compiles each folder of assembly/ that has an index.ts to one WASM module, and inlines it as TypeScript.
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

const COMPILED = '.cache/wasm';
const INLINED = 'src/kernel/wasm';

/** Everything that a module's bytes depend on: its folder, those that it imports from, and the compiler. */
function fingerprint(name) {
  const sources = (folder) =>
    readdirSync(`assembly/${folder}`).map((file) => readFileSync(`assembly/${folder}/${file}`));
  const folders = new Set([name]);
  for (const folder of folders) {
    for (const [, imported] of sources(folder)
      .join()
      .matchAll(/from '\.\.\/([\w-]+)\//g))
      folders.add(imported);
  }
  const compiler = ['asconfig.json', 'node_modules/assemblyscript/package.json', 'scripts/kernels.mjs'].map((file) =>
    readFileSync(file),
  );
  const hash = createHash('sha256');
  for (const bytes of [...compiler, ...[...folders].flatMap(sources)]) hash.update(bytes);
  return hash.digest('hex').slice(0, 16);
}

/** A module as TypeScript: its bytes, and its kernels' signatures as the compiler declares them. */
async function compile(name) {
  const [asc, { buildTSD }] = await Promise.all([import('assemblyscript/asc'), import('assemblyscript')]);
  const config = [`assembly/${name}/asconfig.json`, 'asconfig.json'].find((path) => existsSync(path));
  let [bytes, program] = [];
  const keepProgram = (compiling) => {
    program = compiling;
  };
  const { error } = await asc.main([`assembly/${name}/index.ts`, '--config', config, '--outFile', `${name}.wasm`], {
    stderr: process.stderr,
    transforms: [{ afterInitialize: keepProgram }],
    writeFile(file, contents) {
      if (file.endsWith('.wasm')) bytes = Buffer.from(contents);
    },
  });
  if (error) throw error;
  const type = `${name[0].toUpperCase()}${name.slice(1)}Kernels`;
  // The compiler's own bindings would add to the module, so only their declarations are taken.
  const declarations = buildTSD(program, true);
  const functions = [...declarations.matchAll(/^export declare function (.*)$/gm)].map(([, signature]) =>
    // Without the bindings, truth comes back as a number, and an object is its address.
    signature.replace(/: boolean;$/, ': 0 | 1;').replace(/__Record\d+<\w+>/g, 'number'),
  );
  const globals = [...declarations.matchAll(/^export declare const (\w+): \{$/gm)].map(
    ([, global]) => `${global}: { value: number };`,
  );
  return [
    `// Built from assembly/${name}.`,
    `import type { Wasm } from '../instantiate.js';`,
    `export interface ${type} {`,
    ...[...functions, ...globals].map((member) => `  ${member}`),
    '}',
    `export const ${name}Wasm: Wasm<${type}> = '${bytes.toString('base64')}';\n`,
  ].join('\n');
}

async function inline(name) {
  const cached = `${COMPILED}/${name}-${fingerprint(name)}.ts`;
  if (!existsSync(cached)) writeFileSync(cached, await compile(name));
  copyFileSync(cached, `${INLINED}/${name}.ts`);
}

export async function inlineKernels() {
  rmSync(INLINED, { recursive: true, force: true });
  for (const folder of [COMPILED, INLINED]) mkdirSync(folder, { recursive: true });
  for (const name of readdirSync('assembly')) if (existsSync(`assembly/${name}/index.ts`)) await inline(name);
}
