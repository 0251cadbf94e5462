// The conditions of `where`: how they are written, and which rows meet them.
import { type FloatArray, isBigIntArray } from '../../arrays.js';
import { NOT_AVAILABLE, UNREADABLE } from '../../columns/cells/flaws.js';
import { labelOfText } from '../../columns/cells/key-text.js';
import { asShown } from '../../columns/cells/shown.js';
import { keyAt, numberRows } from '../../columns/distinct.js';
import { isMissing, keyText } from '../../columns/keys.js';
import type { Key, KeyColumn } from '../../columns/types.js';
import { option, quote } from '../../errors.js';
import { pick } from '../../kernel/keys/arrays.js';
import { invalidOption } from '../../options/rules.js';

/** A value as it is compared: its canonical text and, if it is one, its number. A long whole number stays exact. */
interface Operand {
  text: string;
  number?: number | bigint;
}

/** Plain data. */
export interface Condition {
  name: string;
  operator: '=' | '!=' | '<' | '<=' | '>' | '>=';
  operands: Operand[];
  /** Whether its column is read as numbers. Otherwise it is read as labels are. */
  readsNumbers: boolean;
}

const FORM = /^\s*(.+?)\s*(==|!=|<>|<=|>=|=|<|>)\s*(.*?)\s*$/s;
const ITEM = /\s*(?:"([^"]*)"|'([^']*)'|([^,<>=]*[^,<>=\s]))\s*(?:,(?!$)|$)/gy;
const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const WHOLE = /^([+-]?\d+)(\.0*)?$/;

function operandOf(key: Key): Operand {
  const text = keyText(key, {});
  if (typeof key === 'number' || typeof key === 'bigint') return { text, number: key };
  if (!DECIMAL.test(text)) return { text };
  const digits = Math.abs(Number(text)) > Number.MAX_SAFE_INTEGER ? WHOLE.exec(text)?.[1] : undefined;
  return { text, number: digits === undefined ? Number(text) : BigInt(digits) };
}

export function parseCondition(text: string): Condition {
  const refuse = (reason: string): never => {
    throw invalidOption(`${option('where')} cannot use ${quote(text)}: ${reason}`, 'where');
  };
  const [, name, sign, list] =
    FORM.exec(text) ?? refuse("write a column, one of = != < <= > >= and a value, such as 'age>=18'");
  const operator = ({ '==': '=', '<>': '!=' }[sign] ?? sign) as Condition['operator'];
  const items = [...list.matchAll(ITEM)];
  if (items.length === 0 || items.map(([item]) => item).join('') !== list)
    refuse('give each condition on its own, with a value, and put a value that has any of , < > = in quotes');
  const isOrder = operator !== '=' && operator !== '!=';
  if (isOrder && items.length > 1) refuse(`${operator} takes one value, and a decimal has a point`);
  const keys = items.map(([, double, single, bare]) => labelOfText(double ?? single ?? bare));
  if (operator !== '!=' && keys.includes(null))
    refuse(`a missing value meets no condition, unless ${option('fill')} gives it a value`);
  const operands = keys.flatMap((key) => (key === null ? [] : operandOf(key)));
  // True and false are 1 and 0, which only the reading of labels knows.
  const isPlain = ({ number }: Operand): boolean =>
    typeof number === 'number' && (isOrder || (number !== 0 && number !== 1));
  return { name, operator, operands, readsNumbers: operands.length === 1 && isPlain(operands[0]) };
}

/** Whether the operator holds for a value that is below, at or above the other: 1 or 0 for each. */
function outcomesOf({ operator }: Condition): [below: number, at: number, above: number] {
  const [below, at, above] = ['<', '=', '>'].map((sign) => Number(operator.includes(sign)));
  return operator === '!=' ? [1, 0, 1] : [below, at, above];
}

/** Whether a key meets the condition. */
export function testOf(condition: Condition): (key: Key | null | undefined) => boolean {
  const { operator, operands } = condition;
  const outcomes = outcomesOf(condition);
  const idOf = ({ text, number }: Operand): string => (number === undefined ? text : keyText(number, {}));
  const ids = new Set(operands.map(idOf));
  const areNumbers = operands.every(({ number }) => number !== undefined);
  return (key) => {
    if (isMissing(key) || (areNumbers && NOT_AVAILABLE.has(key))) return false;
    const own = operandOf(key as Key);
    if (operator === '=' || operator === '!=') return ids.has(idOf(own)) === (operator === '=');
    const [value, bound] = areNumbers ? [own.number, operands[0].number] : [own.text, operands[0].text];
    if (value === undefined || bound === undefined) return false;
    return outcomes[1 + Number(value > bound) - Number(value < bound)] === 1;
  };
}

function meetNumbers(numbers: FloatArray, condition: Condition): Uint8Array {
  const bound = asShown(condition.operands[0].number as number, numbers);
  const [below, at, above] = outcomesOf(condition);
  const met = new Uint8Array(numbers.length);
  for (let row = 0; row < met.length; row++) {
    const value = numbers[row];
    met[row] = (Number(value < bound) & below) | (Number(value === bound) & at) | (Number(value > bound) & above);
  }
  return met;
}

function meetKeys(column: KeyColumn, condition: Condition): Uint8Array {
  const { name, operator, operands } = condition;
  const numbers = operands.flatMap(({ number }) => number ?? []);
  // Ids are too many to make a text of each.
  if (isBigIntArray(column) && (operator === '=' || operator === '!=')) {
    const whole = numbers.filter((number) => typeof number === 'bigint' || Number.isInteger(number));
    const ids = new Set(whole.map(BigInt));
    const met = new Uint8Array(column.length);
    for (let row = 0; row < met.length; row++) met[row] = Number(ids.has(column[row]) === (operator === '='));
    return met;
  }
  const test = testOf(condition);
  const { codes, firstRows } = numberRows(column, name);
  return pick(
    Uint8Array.from(firstRows, (row) => Number(test(keyAt(column, row)))),
    codes,
  );
}

/** 1 for each row that meets the condition. `levels` says which cells were bad: see ./gaps.ts. */
export function meet(condition: Condition, column: KeyColumn, levels: Uint8Array | undefined): Uint8Array {
  const { readsNumbers, operator } = condition;
  const met = readsNumbers ? meetNumbers(column as FloatArray, condition) : meetKeys(column, condition);
  // Text differs from any number.
  const passing = readsNumbers && operator === '!=' ? UNREADABLE : 0;
  for (let row = 0; levels && row < met.length; row++) if (levels[row] > 0) met[row] = Number(levels[row] === passing);
  return met;
}
