import { metricNames } from '../metrics/names.js';

const TASKS = ['binary', 'multiclass', 'multilabel', 'regression', 'ranking'] as const;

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
