import type { Command, Option } from 'commander';
import { metricNames } from '../metrics/names.js';

const TASKS = ['binary', 'multiclass', 'multilabel', 'regression', 'ranking'] as const;

/** What most jobs need, in the order in which a job is written. */
const COMMON = [
  ...['label', 'score', 'baseline', 'candidate', 'baselineWhere', 'candidateWhere', 'search', 'metric', 'plan'],
  ...['task', 'weight', 'unit', 'by', 'where', 'metrics', 'require', 'requireEach'],
  ...['output', 'details', 'json', 'html', 'markdown', 'csv'],
];

/** Help lists its groups in the order of their first flags, so this moves the common ones to the front. */
export function putCommonFlagsFirst(command: Command): void {
  const places = new Map(command.options.map((flag) => [flag, COMMON.indexOf(flag.attributeName())]));
  const rank = (flag: Option) => (places.get(flag) === -1 ? COMMON.length : (places.get(flag) as number));
  (command.options as Option[]).sort((a, b) => rank(a) - rank(b));
  for (const flag of command.options) if (rank(flag) < COMMON.length) flag.helpGroup('Common flags:');
}

export const EXIT_STATUS = `
Exit status:
  0  done                     2  bad usage or input
  1  any other failure        3  a gate failed, or its value was undefined`;

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export function metricsHelp(): string {
  const lists = TASKS.map((task) => {
    const names = metricNames(task).join(', ');
    const isRepeat = task !== 'binary' && names === metricNames('binary').join(', ');
    const lines = isRepeat ? ['as for binary'] : (names.match(/\S.{0,63}(?= |$)/g) ?? []);
    return `  ${task.padEnd(12)}${lines.join(`\n${' '.repeat(14)}`)}`;
  });
  return `\nMetrics (a parameter follows @, as in ndcg@10 or recallAtFpr@0.01):\n${lists.join('\n')}`;
}
