import { isMissing } from '../columns/keys.js';
import type { Key } from '../columns/types.js';
import { option, quote, RanksumError } from '../errors.js';

export interface Rule<Value = unknown> {
  /** Completes "… must be". */
  expected: string;
  accepts: (value: unknown) => value is Value;
  /** The same as JSON Schema. */
  schema: Record<string, unknown>;
}

export function invalidOption(reason: string, name?: string): RanksumError {
  return new RanksumError('INVALID_OPTION', reason, { option: name });
}

export function makeRule<Value>(expected: string, accepts: (value: unknown) => boolean, schema = {}): Rule<Value> {
  return { expected, accepts: accepts as Rule<Value>['accepts'], schema };
}

type Limits = Partial<Record<'minimum' | 'maximum' | 'exclusiveMinimum' | 'exclusiveMaximum', number>>;

export function number(expected: string, limits: Limits = {}): Rule<number> {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = NaN, exclusiveMaximum = NaN } = limits;
  const within = (value: number): boolean =>
    value >= minimum && value <= maximum && !(value <= exclusiveMinimum || value >= exclusiveMaximum);
  return makeRule(expected, (value) => typeof value === 'number' && within(value), { type: 'number', ...limits });
}

/** A rule with one more condition, which its schema does not check. */
export function refined<Value>({ expected, accepts, schema }: Rule<Value>, holds: (value: Value) => boolean) {
  return makeRule<Value>(expected, (value) => accepts(value) && holds(value), schema);
}

export function whole(minimum: number, maximum?: number): Rule<number> {
  const range = maximum === undefined ? `of ${minimum} or more` : `from ${minimum} to ${maximum}`;
  const rule = refined(number(`a whole number ${range}`, { minimum, maximum }), Number.isInteger);
  return { ...rule, schema: { ...rule.schema, type: 'integer' } };
}

export function oneOf<const Choice>(...choices: Choice[]): Rule<Choice> {
  const expected = `${choices.length > 1 ? 'one of ' : ''}${choices.map(quote).join(', ')}`;
  const inJson = choices.filter((choice) => typeof choice !== 'number' || Number.isFinite(choice));
  return makeRule(expected, (value) => choices.includes(value as Choice), { enum: inJson });
}

export function listRule<Item>(expected: string, item: Rule<Item>, least = 1): Rule<readonly Item[]> {
  const accepts = (value: unknown) =>
    Array.isArray(value) && value.length >= least && Array.from(value).every(item.accepts);
  return makeRule(expected, accepts, { type: 'array', items: item.schema, minItems: least });
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !(Symbol.iterator in value) && !ArrayBuffer.isView(value);
}

export function recordRule<Item>(expected: string, item: Rule<Item>): Rule<Readonly<Record<string, Item>>> {
  const accepts = (value: unknown) => isPlainObject(value) && Object.values(value).every(item.accepts);
  return makeRule(expected, accepts, { type: 'object', additionalProperties: item.schema });
}

export function either<One, Other>(expected: string, one: Rule<One>, other: Rule<Other>): Rule<One | Other> {
  const anyOf = [one.schema, other.schema].filter((schema) => String(schema.enum) !== '');
  return makeRule(expected, (value) => one.accepts(value) || other.accepts(value), { anyOf });
}

export const TEXT = makeRule<string>('text', (value) => typeof value === 'string', { type: 'string' });
export const KEY = makeRule<Key>(
  'a number, string, bigint or boolean',
  (value) => !isMissing(value) && Object(value) !== value,
  { type: ['string', 'number', 'boolean'] },
);
export const SWITCH: Rule<boolean> = oneOf(true, false);
export const NAMES = either('a name or a list of names', TEXT, listRule('', TEXT));

/** Such as `512MB`, `2g` or `1.5 KiB`. It has no flags, so that the plan's schema can use it too. */
export const SIZE = /^(\d+(?:\.\d+)?) ?(?:([kmgtKMGT])(?:[iI]?[bB])?|[bB])?$/;

/** Gives the bytes, counting in 1,024s, or nothing for text that is no size. */
export function readSize(text: string): number | undefined {
  const [, amount, prefix] = SIZE.exec(text) ?? [];
  if (amount === undefined) return undefined;
  return Math.floor(Number(amount) * 1024 ** (prefix ? 1 + 'kmgt'.indexOf(prefix.toLowerCase()) : 0));
}

/** `subject` is how the message names the value, where that is not as the option `name`. */
export function checkRule({ expected, accepts }: Rule, value: unknown, name?: string, subject?: string): void {
  if (value === undefined || accepts(value)) return;
  throw invalidOption(`${subject ?? option(name as string)} must be ${expected}, found ${quote(value)}`, name);
}

export function checkIsOptions(options: unknown): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options) || ArrayBuffer.isView(options))
    throw invalidOption(`expected an object of options, found ${quote(options)}`);
}
