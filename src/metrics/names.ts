import { option, quote } from '../errors.js';
import { checkRule, invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import { OPTIONS } from '../options/table.js';
import type { Task } from '../results.js';
import type { Metric, Request } from './metric.js';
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
    'metrics',
  );
}

/** Reads a name such as `ndcg@10`. */
export function parseMetricName(label: string): { metric: Metric; parameter: number | undefined } {
  const at = label.indexOf('@');
  const name = at < 0 ? label : label.slice(0, at);
  const metric = byName.get(name);
  if (!metric) throw unknownMetric(name);
  if (at < 0) return { metric, parameter: undefined };
  if (!metric.parameter) throw invalidOption(`${name} takes no parameter, found ${quote(label)}`, 'metrics');
  const text = label.slice(at + 1);
  const parameter = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
  const { option: stands } = metric.parameter;
  checkRule(OPTIONS[stands].rule, parameter, 'metrics', `the ${stands} of ${name}`);
  return { metric, parameter: parameter as number };
}

/** A metric by its name in a report, with its parameter from that name or from the options. */
export function requestOf(label: string, options: Settings): Request {
  const { metric, parameter: given } = parseMetricName(label);
  if (!metric.tasks.includes(options.task)) {
    const needed = `it needs the task ${metric.tasks.join(' or ')}`;
    throw invalidOption(`${metric.name} is not a metric of the ${options.task} task: ${needed}`, 'metrics');
  }
  const parameter = given ?? (metric.parameter && (options[metric.parameter.option] ?? metric.parameter.fallback));
  if (parameter === undefined && metric.parameter?.required) {
    const name = metric.parameter.option;
    const named = `${metric.name}@${name.toUpperCase()}`;
    throw invalidOption(`${metric.name} needs the option ${option(name)}, or to be named as ${named}`, name);
  }
  const variant = metric.variant?.({ parameter, options });
  return { label, metric: variant ? { ...variant, name: metric.name } : metric, parameter, options };
}
