// Whether one value meets a condition. Numbers compare with numbers, times with times, and text with text.
import { option, quote } from '../../errors.js';
import { keyOfText, NOT_AVAILABLE } from '../key-text.js';
import { describeAmbiguous, isAmbiguous } from '../number-text.js';
import { numberIsNoTime, WRITE_ISO } from '../time/spellings.js';
import { compareTimes, type Time } from '../time/time.js';
import { type Condition, isOrder, type Operand } from './condition.js';

/** Whether the value meets the condition, or why that cannot be said. Undefined where it counts as missing. */
type TestOutcome = boolean | string | undefined;

/** Whether the operator holds for a value that is below, at or above its operand: 1 or 0 for each. */
export function truthTable(operator: Condition['operator']): number[] {
  return operator === '!=' ? [1, 0, 1] : ['<', '=', '>'].map((sign) => Number(operator.includes(sign)));
}

const sign = <Kind>(first: Kind, second: Kind): number => Number(first > second) - Number(first < second);

function describe({ number, time, problem }: Operand): string {
  if (number !== undefined) return 'a number';
  if (time?.kind === 'time of day') return 'a time of day';
  return time || problem ? 'a time' : 'text';
}

/** The two as times, if they are times of one sort. */
function asTimes(value: Operand, operand: Operand): [Time, Time] | undefined {
  const [first, second] = [value.time ?? (operand.time && value.month), operand.time ?? (value.time && operand.month)];
  return first && second && (first.kind === 'time of day') === (second.kind === 'time of day')
    ? [first, second]
    : undefined;
}

function testTimes([first, second]: [Time, Time], table: number[], zone: string | undefined): TestOutcome {
  const [holds, again = holds] = compareTimes(first, second, zone).map((order) => table[1 + order] === 1);
  return holds === again ? holds : `the clocks of ${zone} showed that hour twice: give the time with its offset`;
}

function mismatch(value: Operand, operand: Operand): string {
  if (value.problem) return value.problem;
  if (operand.time && value.number !== undefined) return numberIsNoTime(value.number);
  if (operand.number !== undefined && [true, false].some((comma) => isAmbiguous(value.text, comma)))
    return describeAmbiguous(value.text);
  const kinds = `${quote(value.text)} is ${describe(value)}, but ${quote(operand.text)} is ${describe(operand)}`;
  if (operand.time || value.time) return `${kinds}: if it is meant as a time, ${WRITE_ISO}`;
  return operand.number === undefined ? kinds : `${kinds}: to leave such rows out, add a ${option('where')} with !=`;
}

function testOrder(value: Operand, { operator, operands: [operand], timeZone }: Condition): TestOutcome {
  const table = truthTable(operator);
  const times = asTimes(value, operand);
  if (times) return testTimes(times, table, timeZone);
  if (value.number !== undefined && operand.number !== undefined)
    return table[1 + sign(value.number, operand.number)] === 1;
  if (describe(value) !== 'text' || describe(operand) !== 'text') return mismatch(value, operand);
  return table[1 + sign(value.text, operand.text)] === 1;
}

function testEqual(value: Operand, operand: Operand, zone: string | undefined): TestOutcome {
  if (operand.isExact && !value.isTyped) return value.text === operand.text;
  // A stored number has the text of its key, so it equals "1.0" but not "01".
  if (operand.isExact && !value.time) return value.text === String(keyOfText(operand.text));
  if (value.number !== undefined && operand.number !== undefined) return sign(value.number, operand.number) === 0;
  if (value.text === operand.text) return true;
  const times = value.time && operand.time && asTimes(value, operand);
  if (times) return testTimes(times, truthTable('='), zone);
  // To call these unequal would leave out the very rows that were meant.
  if (operand.time && !operand.isExact && (value.problem || value.number !== undefined))
    return mismatch(value, operand);
  return (value.time && operand.problem) || false;
}

/** A function that tests values against a condition. */
export function conditionTest(condition: Condition): (value: Operand) => TestOutcome {
  const { operator, operands, timeZone } = condition;
  const lacksText = operands.length > 0 && operands.every(({ number, time }) => number !== undefined || time);
  // A long list of ids or names is looked up, and only its other operands are tried in turn.
  const isPlainText = (operand: Operand): boolean => describe(operand) === 'text' && !operand.isExact;
  const isPlainNumber = ({ number, isExact }: Operand): boolean => number !== undefined && !isExact;
  const texts = new Set(operands.filter(isPlainText).map(({ text }) => text));
  const numberId = (number: number | bigint): string => String(Number.isInteger(number) ? BigInt(number) : number);
  const numbers = new Set(operands.filter(isPlainNumber).map(({ number = 0 }) => numberId(number)));
  const others = operands.filter((operand) => !isPlainText(operand) && !isPlainNumber(operand));
  return (value) => {
    if (lacksText && NOT_AVAILABLE.has(value.text)) return undefined;
    if (isOrder(operator)) return testOrder(value, condition);
    const isListed = value.number === undefined ? texts.has(value.text) : numbers.has(numberId(value.number));
    const outcomes = isListed ? [true] : others.map((operand) => testEqual(value, operand, timeZone));
    if (outcomes.includes(true)) return operator === '=';
    return outcomes.find((outcome) => typeof outcome === 'string') ?? operator === '!=';
  };
}
