// Commander writes the help, and says what is wrong with a line that is no job. A job never waits for it to load.
import { createRequire } from 'node:module';
import { CommanderError, Option, Command as Program } from 'commander';
import { metricNames } from '../metrics/names.js';
import type { Effect } from '../options/table.js';
import { COMMANDS, type Command, listFlags, STATUS } from './commands.js';
import { type Flag, flagUsage, MODEL_FLAGS } from './flags.js';
import { complain, print, writeTo } from './streams.js';

const TASKS = ['binary', 'multiclass', 'multilabel', 'regression', 'ranking'] as const;

/** What most jobs need, in the order in which a job is written. */
const COMMON = [
  ...['label', 'score', 'baseline', 'candidate', 'baselineWhere', 'candidateWhere', 'search', 'metric', 'plan'],
  ...['task', 'weight', 'unit', 'by', 'where', 'metrics', 'require', 'requireEach'],
  ...['output', 'details', 'json', 'html', 'markdown', 'csv'],
];

const HEADINGS: Record<Effect, string> = {
  naming: 'Columns and rows:',
  reading: 'Files:',
  meaning: 'What the rows mean:',
  state: 'What is kept of them:',
  question: 'What is reported:',
  search: 'The search:',
  run: 'Resources:',
};

const EXAMPLES = [
  'ranksum eval predictions.csv --label clicked --score p_click',
  "ranksum compare scored/ --baseline p_live --candidate p_new --unit user --require 'rocAuc.low>0'",
  'ranksum check plan.json --markdown verdict.md',
  'ranksum eval --help',
];

const STATUSES = `
Exit status:
  0  done                     2  bad usage or input
  1  any other failure        3  a gate failed, or its value was undefined`;

function listMetrics(): string {
  const lists = TASKS.map((task) => {
    const names = metricNames(task).join(', ');
    const isRepeat = task !== 'binary' && names === metricNames('binary').join(', ');
    const lines = isRepeat ? ['as for binary'] : (names.match(/\S.{0,63}(?= |$)/g) ?? []);
    return `  ${task.padEnd(12)}${lines.join(`\n${' '.repeat(14)}`)}`;
  });
  return `\nMetrics (a parameter follows @, as in ndcg@10 or recallAtFpr@0.01):\n${lists.join('\n')}`;
}

function closingText({ lists, examples }: Pick<Command, 'lists' | 'examples'>): string {
  const parts = [lists.includes('metrics') && listMetrics(), ['\nExamples:', ...examples].join('\n  ')];
  return [...parts, lists.includes('statuses') && STATUSES].filter(Boolean).join('\n');
}

function describeFlag({ syntax = 'switch', help = '', example, default: fallback }: Flag): string {
  if (syntax === 'switch') return help;
  // A list of names can be repeated too, but commas are the usual way.
  const repeat = ['texts', 'cross', 'namedTexts', 'cuts'].includes(syntax) ? '; repeatable' : '';
  return `${help}${example ? `: ${example}` : ''}${fallback === undefined ? '' : ` (default: ${fallback})`}${repeat}`;
}

function chooseHeading(name: string, { effect }: Flag): string {
  if (COMMON.includes(name)) return 'Common flags:';
  if (effect) return HEADINGS[effect];
  return name in MODEL_FLAGS ? 'Models:' : 'Options:';
}

function addCommand(program: Program, name: string, command: Command): void {
  const own = program
    .command(name)
    .summary(command.summary ?? '')
    .description(command.description);
  for (const [usage, help] of Object.entries(command.arguments)) own.argument(usage, help);
  const flags = listFlags(command);
  // Groups are listed in the order of their first flags.
  for (const key of new Set([...COMMON.filter((each) => flags.has(each)), ...flags.keys()])) {
    const flag = flags.get(key) as Flag;
    own.addOption(new Option(flagUsage(key, flag), describeFlag(flag)).helpGroup(chooseHeading(key, flag)));
  }
  own.addHelpText('after', () => closingText(command));
  // Commander alone takes a word such as -1 for a file.
  own.action(() => own.error('a file whose name starts with - must follow --'));
}

/** Gives the exit status. */
export async function showUsage(words: string[]): Promise<number> {
  const said = { out: '', err: '', fault: '' };
  const program = new Program('ranksum')
    .description("Evaluate a model's predictions, exactly and fast.")
    .version(createRequire(import.meta.url)('../../package.json').version)
    .exitOverride()
    .configureOutput({
      // Off a terminal, it would wrap help at 80 columns.
      getOutHelpWidth: () => process.stdout.columns ?? 120,
      writeOut: (text) => (said.out += text),
      writeErr: (text) => (said.err += text),
      outputError: (text) => (said.fault = text.replace(/^error: /, '')),
    })
    .addHelpText('after', closingText({ lists: ['statuses'], examples: EXAMPLES }));
  for (const [name, command] of Object.entries(COMMANDS)) addCommand(program, name, command);
  try {
    program.parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
  }
  if (said.fault) await complain(said.fault);
  else await (said.err ? writeTo('stderr', said.err) : print([said.out]));
  return said.out ? STATUS.done : STATUS.badInput;
}
