// Other projects' code is compiled and bundled into dist/, and their licences ask to travel with it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';

const ASSEMBLYSCRIPT = 'node_modules/assemblyscript';

const read = (path) => readFileSync(path, 'utf8');

function packageNotices(folder) {
  const { name, version, license } = JSON.parse(read(`${folder}/package.json`));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`# ${name} ${version} (${license})\n`, ...files.map((file) => read(`${folder}/${file}`))];
}

/** `inputs` are the files that went into the bundles. The WASM modules hold AssemblyScript's standard library too. */
export function writeLicences(inputs) {
  const bundled = inputs.flatMap((input) => input.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  // Some of its functions come from Sun's fdlibm, whose notice is only in their source.
  const [sun] = read(`${ASSEMBLYSCRIPT}/std/assembly/math.ts`).match(/Copyright \(C\) 1993 by Sun.*?preserved\./s);
  const notices = [
    ...[...new Set([...bundled, ASSEMBLYSCRIPT])].sort().flatMap(packageNotices),
    "# Parts of AssemblyScript's Math\n",
    `${sun.replaceAll('// ', '')}\n`,
  ];
  writeFileSync('dist/LICENSES.txt', notices.join('\n'));
}
