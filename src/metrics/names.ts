import { quote } from '../errors.js';
import { checkOption, invalidOption } from '../options/rules.js';
import type { Task } from '../results.js';
import type { Metric } from './metric.js';
import { registry } from './registry.js';

const byName = new Map(registry.map((metric) => [metric.name, metric]));

export function metricNames(task: Task): string[] {
  return registry.filter(({ tasks }) => tasks.includes(task)).map(({ name }) => name);
}

function unknownMetric(name: string): Error {
  const plain = (text: string): string => text.toLowerCase().replace(/[^a-z0-9]/g, '');
  const names = [...byName.keys()];
  const alike = names.find((known) => plain(known) === plain(name) || plain(known) === `roc${plain(name)}`);
  return invalidOption(
    `unknown metric ${quote(name)}: ${alike ? `did you mean ${alike}?` : `the metrics are ${names.join(', ')}`}`,
  );
}

/** Reads a name such as `ndcg@10`. */
export function parseMetricName(label: string): { metric: Metric; parameter: number | undefined } {
  const at = label.indexOf('@');
  const name = at < 0 ? label : label.slice(0, at);
  const metric = byName.get(name);
  if (!metric) throw unknownMetric(name);
  if (at < 0) return { metric, parameter: undefined };
  if (!metric.parameter) throw invalidOption(`${name} takes no parameter, found ${quote(label)}`);
  const text = label.slice(at + 1);
  const parameter = /^(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
  checkOption(metric.parameter.option, parameter, `the ${metric.parameter.option} of ${name}`);
  return { metric, parameter: parameter as number };
}
