// npm run bench -- [SUITE...] [--rows N] [--rounds N] [--only PATTERN]
import { readdirSync } from 'node:fs';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { machine } from '../dist/bench/markdown.js';
import { fixRounds, method } from '../dist/bench/race.js';
import { inFreshProcess } from './harness/fresh-process.mjs';

const SUITES = readdirSync(new URL('./suites/', import.meta.url)).map((file) => file.replace('.mjs', ''));
const PEERS = ['ClickHouse', 'polars', 'DuckDB'];
// Fewer could leave the CTR data without a positive, and an undefined AUC checks nothing.
const FEWEST_ROWS = 10_000;

const atLeast = (least) => (text) => {
  if (Number.isInteger(Number(text)) && Number(text) >= least) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number, at least ${least}.`);
};

const command = new Command('npm run bench --')
  .addArgument(new Argument('[suites...]', 'the suites to run').choices([...SUITES, 'all']).default(['auc']))
  .option('--rows <n>', 'the base size; all other sizes scale with it', atLeast(FEWEST_ROWS), 10_000_000)
  .option('--rounds <n>', 'how often each contender is timed', atLeast(1))
  .option('--only <pattern>', 'run the cases whose names match this regular expression, in any case')
  .option('--data <folder>', 'where the input files are; those that it lacks are written (default: under .cache)')
  .addOption(
    new Option('--day <shape>', 'everyday, nightly: the shape of the files').choices(['day', 'other']).default('day'),
  )
  .addOption(new Option('--peers <names...>', 'nightly: the peers to time').choices(PEERS).default(PEERS))
  .option('--chart <file>', 'peers: write the f32 figures as an SVG chart')
  .parse();
const [asked] = command.processedArgs;
const suites = asked.includes('all') ? SUITES : asked;
const options = command.opts();

fixRounds(options.rounds);
// The auc suite is `ranksum bench`, which says this itself.
if (suites[0] !== 'auc') console.log(`${machine()}.\n${method()}\n`);
for (const suite of suites) {
  console.log(`## ${suite}\n`);
  try {
    // So that no suite inherits another's heap, WASM memory or compiled code.
    await inFreshProcess(new URL('./harness/suite.mjs', import.meta.url), 'runSuite', { suite, ...options });
  } catch (error) {
    console.error(`${suite}: ${error.message}\n`);
    process.exitCode = 1;
  }
}
