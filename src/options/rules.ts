import { isMissing } from '../columns/keys.js';
import { option, quote, RanksumError } from '../errors.js';

/** What an option's value may be. */
export interface Rule {
  /** Completes "… must be". */
  expected: string;
  accepts(value: unknown): boolean;
  /** The same as JSON Schema. */
  schema: Record<string, unknown>;
}

export function invalidOption(reason: string, name?: string): RanksumError {
  return new RanksumError('INVALID_OPTION', reason, { option: name });
}

interface Limits {
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
}

export function number(expected: string, limits: Limits = {}): Rule {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = NaN, exclusiveMaximum = NaN } = limits;
  const within = (value: number): boolean =>
    value >= minimum && value <= maximum && !(value <= exclusiveMinimum || value >= exclusiveMaximum);
  return {
    expected,
    accepts: (value) => typeof value === 'number' && within(value),
    schema: { type: 'number', ...limits },
  };
}

/** A rule with one more condition, which its schema does not check. */
export function refined<Value>(rule: Rule, holds: (value: Value) => boolean): Rule {
  return { ...rule, accepts: (value) => rule.accepts(value) && holds(value as Value) };
}

export function whole(minimum: number, maximum?: number): Rule {
  const range = maximum === undefined ? `of ${minimum} or more` : `from ${minimum} to ${maximum}`;
  const rule = refined(number(`a whole number ${range}`, { minimum, maximum }), Number.isInteger);
  return { ...rule, schema: { ...rule.schema, type: 'integer' } };
}

export function oneOf(...choices: unknown[]): Rule {
  return {
    expected: `${choices.length > 1 ? 'one of ' : ''}${choices.map(quote).join(', ')}`,
    accepts: (value) => choices.includes(value),
    schema: { enum: choices.filter((choice) => typeof choice !== 'number' || Number.isFinite(choice)) },
  };
}

export function listRule(expected: string, item: Rule, least = 1): Rule {
  return {
    expected,
    accepts: (value) => Array.isArray(value) && value.length >= least && Array.from(value).every(item.accepts),
    schema: { type: 'array', items: item.schema, minItems: least },
  };
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value) && !ArrayBuffer.isView(value);
}

export function recordRule(expected: string, item: Rule): Rule {
  return {
    expected,
    accepts: (value) => isPlainObject(value) && Object.values(value).every(item.accepts),
    schema: { type: 'object', additionalProperties: item.schema },
  };
}

export function either(expected: string, ...rules: Rule[]): Rule {
  return {
    expected,
    accepts: (value) => rules.some((rule) => rule.accepts(value)),
    schema: { anyOf: rules.map(({ schema }) => schema).filter((schema) => String(schema.enum) !== '') },
  };
}

export const TEXT: Rule = {
  expected: 'text',
  accepts: (value) => typeof value === 'string',
  schema: { type: 'string' },
};
export const KEY: Rule = {
  expected: 'a number, string, bigint or boolean',
  accepts: (value) => !isMissing(value) && Object(value) !== value,
  schema: { type: ['string', 'number', 'boolean'] },
};
export const SWITCH = oneOf(true, false);
export const NAMES = either('a name or a list of names', TEXT, listRule('', TEXT));

/** `subject` is how the message names the value, where that is not as the option `name`. */
export function checkRule({ expected, accepts }: Rule, value: unknown, name?: string, subject?: string): void {
  if (value === undefined || accepts(value)) return;
  throw invalidOption(`${subject ?? option(name as string)} must be ${expected}, found ${quote(value)}`, name);
}

export function checkIsOptions(options: unknown): void {
  if (typeof options === 'object' && options !== null && !Array.isArray(options) && !ArrayBuffer.isView(options))
    return;
  throw invalidOption(`expected an object of options, found ${quote(options)}`);
}
