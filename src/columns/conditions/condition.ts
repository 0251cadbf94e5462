// The conditions of `where`, as they are written and as they are compiled.
import { option, quote, RanksumError } from '../../errors.js';
import { normalText, spellsNull } from '../key-text.js';
import { numberOfText, trimField } from '../number-text.js';
import { parseMonth, parseTime } from '../time/spellings.js';
import type { Time } from '../time/time.js';

/** A cell or a condition's value, as it is compared. It is a number, a time, or else only text. */
export interface Operand {
  /** As it was written, without the spaces around it. */
  text: string;
  /** A long whole number stays exact. True and false are 1 and 0. */
  number?: number | bigint;
  time?: Time;
  /** For text such as `2026-03`, which is a time only beside another. */
  month?: Time;
  /** Why text that is meant as a time cannot be read as one. */
  problem?: string;
  /** It matches its own text only. */
  isExact?: boolean;
  /** It was stored as a number or a time, and has no spelling of its own. */
  isTyped?: boolean;
}

/** Plain data. */
export interface Condition {
  /** As it was written. */
  text: string;
  /** The column's. */
  name: string;
  operator: '=' | '!=' | '<' | '<=' | '>' | '>=';
  /** One, unless the operator is = or !=. */
  operands: Operand[];
  /** That of every time without an offset. */
  timeZone?: string;
}

const FORM = /^\s*(.+?)\s*(==|!=|<>|<=|>=|=|<|>)\s*(.*?)\s*$/s;
const ITEM = /\s*(?:"([^"]*)"|'([^']*)'|([^,<>=]*[^,<>=\s]))\s*(?:,(?!$)|$)/gy;
const WHOLE = /^([+-]?\d+)(\.0*)?$/;
const LEADING_ZERO = /^[+-]?0\d/;

export function isOrder(operator: Condition['operator']): boolean {
  return operator !== '=' && operator !== '!=';
}

function readNumber(text: string, decimalComma: boolean): number | bigint | undefined {
  if (/^(true|false)$/i.test(text)) return text.length === 'true'.length ? 1 : 0;
  const number = numberOfText(text, decimalComma);
  if (Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  const digits = WHOLE.exec(text)?.[1];
  if (digits !== undefined) return BigInt(digits);
  // Text such as 12e999 is a hash, and not the same infinity as any other.
  return Number.isFinite(number) || (!Number.isNaN(number) && !/\d/.test(text)) ? number : undefined;
}

export function readOperand(field: string, decimalComma = false): Operand {
  const text = normalText(trimField(field));
  const number = readNumber(text, decimalComma);
  if (number !== undefined) return { text, number };
  const time = /\d/.test(text) ? parseTime(text) : undefined;
  if (time === undefined) return { text, month: parseMonth(text) };
  return typeof time === 'string' ? { text, problem: time } : { text, time };
}

/** `from` is the option that it was given in. */
export function parseCondition(text: string, timeZone?: string, from = 'where'): Condition {
  const refuse = (reason: string): never => {
    throw new RanksumError('INVALID_OPTION', `${option(from)} cannot use ${quote(text)}: ${reason}`, {
      option: from,
    });
  };
  const [, name, sign, list] =
    FORM.exec(text) ?? refuse("write a column, one of = != < <= > >= and a value, such as 'age>=18'");
  const operator = ({ '==': '=', '<>': '!=' }[sign] ?? sign) as Condition['operator'];
  const items = [...list.matchAll(ITEM)];
  if (items.length === 0 || items.map(([item]) => item).join('') !== list)
    refuse('give each condition on its own, with a value, and put a value that has any of , < > = in quotes');
  if (isOrder(operator) && items.length > 1) refuse(`${operator} takes one value, and a decimal has a point`);
  const operands = items.flatMap(([, double, single, bare]): Operand[] => {
    const value = double ?? single ?? bare;
    if (spellsNull(value))
      return operator === '!='
        ? []
        : refuse(`a missing value meets no condition, unless ${option('fill')} gives it a value`);
    const operand = readOperand(value);
    if (isOrder(operator)) return [operand.problem === undefined ? operand : refuse(operand.problem)];
    const isExact = bare === undefined || (operand.number !== undefined && LEADING_ZERO.test(bare));
    return [{ ...operand, isExact }];
  });
  return { text, name, operator, operands, timeZone };
}

/** Whether a condition's cells are best read as numbers, where a reader has the choice. */
export function comparesNumbers({ operator, operands }: Condition): boolean {
  return isOrder(operator) && Math.abs(Number(operands[0].number)) < Number.MAX_SAFE_INTEGER;
}
