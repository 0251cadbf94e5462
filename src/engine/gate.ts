import { quote } from '../errors.js';
import { invalidOption } from '../options/rules.js';

/** `[baseline.|candidate.]NAME[.low|.high] OP NUMBER[%]` */
export interface Gate {
  /** In one spelling. */
  text: string;
  side?: 'baseline' | 'candidate';
  /** A metric's name in a report, `rows` or `droppedShare`. */
  name: string;
  end?: 'low' | 'high';
  operator: '>=' | '>' | '<=' | '<';
  limit: number;
  isRelative: boolean;
}

const GATE =
  /^(?:(baseline|candidate)\.)?([^<>=\s]+?)(?:\.(low|high))?\s*([<>]=?)\s*([+-]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?|Infinity))\s*(%?)$/;

/** `from` is the option that it was given in. */
export function parseGate(given: string, from = 'require'): Gate {
  const [, side, name, end, operator, number, percent] = GATE.exec(given.trim()) ?? [];
  if (name === undefined) {
    const expected =
      "a metric, one of >=, >, <= and <, and a number, in quotes to keep them from a shell: 'rocAuc>=0.7'";
    throw invalidOption(`${quote(given)} is not a gate: expected ${expected}`, from);
  }
  const limit = Number(number);
  const text = `${[side, name, end].filter(Boolean).join('.')}${operator}${limit}${percent}`;
  return { text, side, name, end, operator, limit, isRelative: percent === '%' } as Gate;
}

/** Whether it is of the input, not of a model. */
export function isOfInput({ name }: Gate): boolean {
  return name === 'rows' || name === 'droppedShare';
}

/** An undefined value fails, since NaN compares false. */
export function holds({ operator, limit }: Gate, value: number): boolean {
  if (operator[0] === '>') return value > limit || (operator === '>=' && value === limit);
  return value < limit || (operator === '<=' && value === limit);
}
