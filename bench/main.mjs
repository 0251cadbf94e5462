// npm run bench -- [SUITE...] [--rows N]
import { readdirSync } from 'node:fs';
import { Argument } from 'commander';
import { machine } from '../dist/bench/markdown.js';
import { METHOD } from '../dist/bench/race.js';
import { benchCommand } from './harness/command.mjs';
import { inFreshProcess } from './harness/fresh-process.mjs';

const folder = new URL('./suites/', import.meta.url);
const SUITES = readdirSync(folder).map((file) => file.replace('.mjs', ''));

const command = benchCommand('npm run bench --')
  .addArgument(new Argument('[suites...]', 'the suites to run').choices([...SUITES, 'all']).default(['auc']))
  .parse();
const [asked] = command.processedArgs;
const suites = asked.includes('all') ? SUITES : asked;

// The auc suite is `ranksum bench`, which says this itself.
if (suites[0] !== 'auc') console.log(`${machine()}.\n${METHOD}\n`);
for (const suite of suites) {
  console.log(`## ${suite}\n`);
  try {
    // So that no suite inherits another's heap, WASM memory or compiled code.
    await inFreshProcess(new URL(`${suite}.mjs`, folder), 'run', command.opts());
  } catch (error) {
    console.error(`${error.message}\n`);
    process.exitCode = 1;
  }
}
