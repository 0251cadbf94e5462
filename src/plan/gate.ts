// The text of a gate, and what it may say.
import { quote } from '../errors.js';
import { hasClassValues } from '../metrics/metric.js';
import { parseMetricName } from '../metrics/names.js';
import { STABILITY } from '../metrics/stability.js';
import { invalidOption } from '../options/rules.js';
import type { Task } from '../results.js';

/** `[baseline.|candidate.|difference.]NAME[.low|.high] OP NUMBER[%]` */
export interface Gate {
  /** In one spelling. */
  text: string;
  prefix?: 'baseline' | 'candidate' | 'difference';
  /** The model whose own value is judged. Unset for a difference, and for the only model of a report. */
  side?: 'baseline' | 'candidate';
  /** A metric's name in a report, `rows`, `droppedShare` or `droppedShare[CLASS]`. */
  name: string;
  end?: 'low' | 'high';
  operator: '>=' | '>' | '<=' | '<';
  limit: number;
  isRelative: boolean;
}

export interface Gates {
  overall: Gate[];
  /** Those that every slice must pass. */
  each: Gate[];
}

/** The options that hold gates. */
export const GATE_OPTIONS = ['require', 'requireEach'] as const;
export type GateOption = (typeof GATE_OPTIONS)[number];

const GATE =
  /^(?:(baseline|candidate|difference)\.)?([^<>=\s[]+?(?:\[.+\])?)(?:\.(low|high))?\s*([<>]=?)\s*([+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?|Infinity))\s*(%?)$/s;

/** Parses a gate. `from` is the option that it was given in. */
export function parseGate(given: string, from: GateOption = 'require'): Gate {
  const [, prefix, name, end, operator, number, percent] = GATE.exec(given.trim()) ?? [];
  if (name === undefined) {
    const expected =
      "a metric, one of >=, >, <= and <, and a number, in quotes to keep them from a shell: 'rocAuc>=0.7'";
    throw invalidOption(`${quote(given)} is not a gate: expected ${expected}`, from);
  }
  const limit = Number(number);
  const text = `${[prefix, name, end].filter(Boolean).join('.')}${operator}${limit}${percent}`;
  const side = prefix === 'difference' ? undefined : prefix;
  return { text, prefix, side, name, end, operator, limit, isRelative: percent === '%' } as Gate;
}

/** Whether the gate judges the input, such as its number of rows, and not a model. */
export function isOfInput({ name }: Gate): boolean {
  return name === 'rows' || name === 'droppedShare' || name.startsWith('droppedShare[');
}

function suitsTask(gate: Gate, task: Task): boolean {
  if (isOfInput(gate)) return true;
  const { metric, className } = parseMetricName(gate.name);
  return metric.tasks.includes(task) && (className === undefined || hasClassValues(metric, task));
}

/**
 * Of the gates that are given for all targets, those whose metric this target's task has. A gate that suits none of
 * the `tasks` is kept too, so that it is refused and never lost.
 */
export function gatesForTask(texts: readonly string[], from: GateOption, task: Task, tasks: readonly Task[]): string[] {
  return texts.filter((text) => {
    const gate = parseGate(text, from);
    return suitsTask(gate, task) || !tasks.some((other) => suitsTask(gate, other));
  });
}

/** Whether one of the gates is on the same metric as `text`. */
export function hasGateOn(gates: readonly string[] | undefined, text: string): boolean {
  return gates?.some((gate) => parseGate(gate).name === parseGate(text).name) ?? false;
}

/** Metrics that can exceed 1, and whose own values people still give in percent. */
const RATES_ABOVE_ONE = ['mape', 'wape', 'pcoc', 'meanLabel', 'meanScore'];

/** Whether, in a comparison, it could be meant for the candidate's own value as well as for the difference. */
function isAmbiguous(gate: Gate): boolean {
  if (gate.prefix || gate.limit <= 0 || isOfInput(gate) || gate.name === STABILITY.name) return false;
  const { name, range } = parseMetricName(gate.name).metric;
  return !gate.isRelative || range[1] <= 1 || RATES_ABOVE_ONE.includes(name);
}

/** A comparison's gate from a stored partial. Releases that took an ambiguous one judged it on the difference. */
export function upgradeGate(text: string): string {
  const gate = parseGate(text);
  return isAmbiguous(gate) ? `difference.${gate.text}` : text;
}

function describeAmbiguity({ text, name, limit, isRelative }: Gate): string {
  const isPercentage = name === 'mape' || name === 'wape';
  const level = isPercentage ? limit : Number((limit / 100).toPrecision(15));
  const own = isRelative ? text.slice(0, -`${limit}%`.length) + level : text;
  return `write candidate.${own} for the candidate's own value, or difference.${text} for candidate - baseline`;
}

/** Why a gate cannot be judged. `prefixes` are those that its target has values for. */
export function findGateFault(gate: Gate, from: GateOption, prefixes: readonly Gate['prefix'][]): string | undefined {
  const { name, prefix, side, end, isRelative } = gate;
  if (isOfInput(gate)) {
    if (prefix || end) return `${name} is of the input, so it has no model and no interval`;
    if (name === 'rows') return isRelative ? 'rows is a count' : undefined;
    return from === 'requireEach' ? 'dropped rows are in no slice' : undefined;
  }
  if (name === STABILITY.name && (side || end || isRelative))
    return `${name} is one number for both sides, without an interval`;
  const compares = prefixes.includes('difference');
  if (prefix && !prefixes.includes(prefix)) return `there is no ${prefix}, since no models are compared`;
  if (isRelative && (!compares || side)) return "% is for a difference, as a share of the baseline's value";
  return compares && isAmbiguous(gate) ? describeAmbiguity(gate) : undefined;
}

/** An undefined value fails, since NaN compares false. */
export function holds({ operator, limit }: Gate, value: number): boolean {
  if (operator[0] === '>') return value > limit || (operator === '>=' && value === limit);
  return value < limit || (operator === '<=' && value === limit);
}
