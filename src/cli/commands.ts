// What each command takes, and what its help says. actions.ts has what it does.
import { OPTION_ROWS, type OptionRow } from '../options/table.js';
import { type Flag, isQuestion, MODEL_FLAGS, OUTPUT_FLAGS, ownFlag } from './flags.js';

export const STATUS = { done: 0, failed: 1, badInput: 2, gateFailed: 3 };

export interface Command {
  /** For the list of commands, where the description is too long. */
  summary?: string;
  description: string;
  /** Each with its help: `<required>` or `[optional]`, and the last may have `...` for any number. */
  arguments: Record<string, string>;
  flags: Record<string, Flag>;
  /** Chooses the library's options that are its flags too. */
  takes?(name: string, row: OptionRow): boolean;
  /** What its help lists beside the examples. */
  lists: ('metrics' | 'statuses')[];
  examples: string[];
}

const FILES = 'CSV, TSV, JSON, Parquet or Arrow files, folders of them, or - for standard input';

const allBut =
  (...names: string[]) =>
  (name: string, row: OptionRow) =>
    row.effect !== 'search' && !names.includes(name);

export const COMMANDS = {
  eval: {
    description: "report on one model's predictions",
    arguments: { '<files...>': FILES },
    flags: OUTPUT_FLAGS,
    takes: allBut('baselineWhere', 'candidateWhere'),
    lists: ['metrics', 'statuses'],
    examples: [
      'ranksum eval predictions.csv --label clicked --score p_click',
      "ranksum eval scored/ --by country --unit user --require 'rocAuc.low>=0.7' --html report.html",
      'ranksum eval pets.csv --task multiclass --score p_cat,p_dog --classes cat,dog',
      'ranksum eval run.parquet --task ranking --group query --metrics ndcg@10,mrr',
      'ranksum eval submission.csv --join truth=solution.csv --on id',
      'cat predictions.jsonl | ranksum eval - --format jsonl --json',
    ],
  },
  compare: {
    summary: 'set two models or two sets of rows side by side, and gate their difference',
    description:
      'Set two models side by side on the same rows, or one model on two sets of rows. A gate is on candidate - baseline.',
    arguments: { '[files...]': FILES },
    flags: { ...MODEL_FLAGS, ...OUTPUT_FLAGS },
    takes: allBut(),
    lists: ['metrics', 'statuses'],
    examples: [
      'ranksum compare scored.parquet --baseline p_live --candidate p_new',
      'ranksum compare scored/ --baseline p_live --candidate p_new --unit user --by country \\',
      "  --require 'rocAuc.low>0' --require-each 'rocAuc.high>=0' --html comparison.html",
      'ranksum compare live.csv --join new=new.csv --on id --baseline score --candidate new.score',
      'ranksum compare logs/ --score p --baseline-where day=2026-03-01 --candidate-where day=2026-03-02',
      'ranksum compare --baseline-run bm25.run --candidate-run dense.run --judgments qrels.txt',
    ],
  },
  check: {
    summary: 'run a plan: every model on every target, in one pass',
    description:
      "Run a plan: every model on every target, in one pass. A flag replaces the plan's top-level key, but a gate is added.",
    arguments: {
      '<plan>': 'a JSON file of targets, their models and their gates',
      '[files...]': `in place of the plan's: ${FILES}`,
    },
    flags: OUTPUT_FLAGS,
    takes: allBut('score', 'predicted'),
    lists: ['statuses'],
    examples: ['ranksum check plan.json', 'ranksum check plan.json scored/2026-01-31/ --markdown verdict.md'],
  },
  explain: {
    summary: 'find the segments where a metric went wrong',
    description: 'Find the segments where a model is worse than another, than on other rows, or than elsewhere.',
    arguments: { '<files...>': FILES },
    flags: { ...MODEL_FLAGS, ...OUTPUT_FLAGS },
    takes: (name) => !['require', 'requireEach', 'maxUnjudged'].includes(name),
    lists: [],
    examples: [
      'ranksum explain scored/ --baseline p_live --candidate p_new --unit user --search country,device,app',
      'ranksum explain scored/ --baseline-where day=2026-03-01 --candidate-where day=2026-03-02 \\',
      '  --unit user --search country,device,app,price --html drop.html',
      'ranksum explain scored/ --metric logLoss --search country,device,age --cut age=18,25,65',
    ],
  },
  partial: {
    description: 'reduce one shard of predictions to a partial, for merge',
    arguments: { '[files...]': FILES },
    flags: {
      output: ownFlag('where to write the partial; - for standard output', 'file'),
      plan: ownFlag('keep what this plan needs', 'file'),
      ...MODEL_FLAGS,
    },
    takes: allBut(),
    lists: ['metrics'],
    examples: [
      'ranksum partial monday.parquet --by country --output monday.part',
      'ranksum partial monday.parquet --baseline p_live --candidate p_new --unit user --output monday.part',
      'ranksum partial monday.parquet --plan plan.json --output monday.part',
      'ranksum partial - --format arrow --mode sketch --output - < shard.arrows > shard.part',
    ],
  },
  merge: {
    description: 'merge partials into their result, or into one partial',
    arguments: { '<partials...>': 'files written by partial or by merge --output, or folders of them' },
    flags: {
      output: ownFlag('write one partial in place of the result; - for standard output', 'file'),
      ...OUTPUT_FLAGS,
    },
    takes: (name, { effect }) => effect === 'run' || isQuestion(name),
    lists: ['statuses'],
    examples: [
      "ranksum merge monday.part tuesday.part --require 'rocAuc>=0.7'",
      'ranksum merge days/ --metrics ks,recallAtFpr@0.01',
      'ranksum merge days/*.part --output week.part',
    ],
  },
  show: {
    description: 'write a stored JSON result in another form',
    arguments: { '<result>': 'what --json printed, or - for standard input' },
    flags: OUTPUT_FLAGS,
    lists: ['statuses'],
    examples: ['ranksum show monday.json --html monday.html'],
  },
  bench: {
    description: 'time WASM, the pool and two JavaScript baselines on this machine',
    arguments: {},
    flags: { rows: ownFlag('rows in each data set (default: 10000000)', 'count', 'number') },
    lists: [],
    examples: ['ranksum bench --rows 1e6'],
  },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof COMMANDS;

/** It spares a program in another language each flag's syntax. */
const OPTIONS_FILE = ownFlag('more flags, as a JSON object with their names in camel case', 'file');

/** All of a command's flags, by their names in camel case. */
export function listFlags({ flags, takes }: Command): Map<string, Flag> {
  const all = new Map(Object.entries(flags));
  if (!takes) return all;
  for (const [name, row] of OPTION_ROWS) if (row.syntax && takes(name, row)) all.set(name, row);
  return all.set('options', OPTIONS_FILE);
}
