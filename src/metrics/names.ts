import { labelOfText } from '../columns/key-text.js';
import { quote } from '../errors.js';
import { checkRule, invalidOption } from '../options/rules.js';
import type { Settings } from '../options/settings.js';
import { OPTIONS } from '../options/table.js';
import type { Task } from '../results.js';
import { hasClassValues, type Metric, type Request } from './metric.js';
import { registry } from './registry.js';
import { checkTask, makeRequest } from './request.js';
import { STABILITY } from './stability.js';

const byName = new Map([...registry, STABILITY].map((metric) => [metric.name, metric]));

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

/** `NAME[@PARAMETER][[CLASS]]`. A class may hold any character, brackets too. */
const METRIC_NAME = /^([^@[]*)(?:@([^[]*))?(?:\[(.+)\])?$/s;

/** What `recall@k` and `precision@k` stand for, where each row is a query. */
const OF_QUERIES = new Map([
  ['recall', 'groupRecall'],
  ['precision', 'groupPrecision'],
]);

/** Reads a name such as `ndcg@10` or `recall[refund]`. */
export function parseMetricName(label: string): { metric: Metric; parameter?: number; className?: string } {
  const [, name = label, text, written] = METRIC_NAME.exec(label) ?? [];
  const metric = byName.get((text !== undefined && OF_QUERIES.get(name)) || name);
  if (!metric) throw unknownMetric(name);
  if (text === undefined) return { metric, className: written };
  if (!metric.parameter) throw invalidOption(`${name} takes no parameter, found ${quote(label)}`, 'metrics');
  const parameter = /^-?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : text;
  const { option: stands } = metric.parameter;
  checkRule(OPTIONS[stands].rule, parameter, 'metrics', `the ${stands} of ${name}`);
  return { metric, parameter: parameter as number, className: written };
}

/** A class as the labels spell it: `True` and `1.0` are the class 1. */
export function readClassName(written: string, classes?: readonly string[]): string {
  const name = classes?.includes(written) ? written : String(labelOfText(written) ?? written);
  if (!classes || classes.includes(name)) return name;
  const listed = `${classes.slice(0, 10).map(quote).join(', ')}${classes.length > 10 ? ', …' : ''}`;
  throw invalidOption(`${quote(written)} is not one of the classes ${listed}`, 'metrics');
}

function checkClassValues(metric: Metric, task: Task): void {
  if (hasClassValues(metric, task)) return;
  const others = registry.filter((other) => other.tasks.includes(task) && hasClassValues(other, task));
  const advice = others.length > 0 ? `: these have one: ${others.map(({ name }) => name).join(', ')}` : '';
  throw invalidOption(`${metric.name} has no value for one class of the ${task} task${advice}`, 'metrics');
}

/** A metric by its name in a report, with its parameter from that name or from the options. */
export function parseRequest(label: string, settings: Settings): Request {
  const { metric, parameter: given, className: written } = parseMetricName(label);
  const [name] = label.includes('@') ? label.split('@') : [label];
  if (OF_QUERIES.has(name) && metric.name !== name && settings.task !== 'ranking')
    throw invalidOption(`${name} takes no parameter, found ${quote(label)}`, 'metrics');
  checkTask(metric, settings);
  if (written !== undefined) checkClassValues(metric, settings.task);
  const className = written && readClassName(written, settings.classes);
  // One class stands against the rest, so nothing that sets the classes side by side applies.
  const options = className
    ? { ...settings, average: undefined, multiClass: undefined, kappaWeights: undefined }
    : settings;
  return Object.assign(makeRequest(metric, options, label, given), { className });
}
