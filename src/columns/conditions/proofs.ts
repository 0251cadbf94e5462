// What can be known of conditions without reading the rows.

import { flawAt } from '../flaws.js';
import { parse } from '../parse/index.js';
import { folded } from '../paths.js';
import type { Numbers, Vector } from '../vector.js';
import { type Condition, isOrder, type Operand } from './condition.js';
import { conditionTest } from './test.js';

/**
 * Whether any value of a range may meet a condition. `range` has two rows, the least value and the greatest, as a row
 * group's statistics give them. A missing value meets nothing, so the caller must know that none is filled.
 */
export function mayMeet(condition: Condition, range: Vector<Numbers>): boolean {
  const { name, operator, operands } = condition;
  const mayHold = (own: Condition['operator'], operand: Operand, row: number): boolean => {
    const end = { ...condition, operator: own, operands: [operand] };
    const { store, flaws } = parse(range, { name, role: 'condition', condition: end });
    return (store as Numbers).values[row] === 1 || flawAt(flaws, row) !== undefined;
  };
  if (operator === '!=') return true;
  if (operator === '=') return operands.some((operand) => mayHold('<=', operand, 0) && mayHold('>=', operand, 1));
  return mayHold(operator, operands[0], operator.startsWith('<') ? 0 : 1);
}

/** Whether every one of these values is known to fail a condition, be it written as text or stored with its type. */
function allFail(operands: readonly Operand[], condition: Condition): boolean {
  const test = conditionTest(condition);
  return operands.every((operand) => test(operand) === false && test({ ...operand, isTyped: true }) === false);
}

function excludes(first: Condition, second: Condition): boolean {
  const failBoth = (): boolean => allFail(first.operands, second) && allFail(second.operands, first);
  if (first.operator === '=') {
    if (second.operator === '=') return failBoth();
    // != "1" leaves out only one of the spellings that = 1 takes.
    const missesSpellings = (operand: Operand): boolean =>
      operand.isExact === true && (operand.number ?? operand.time) !== undefined;
    const isLoose = second.operands.some(missesSpellings) && !first.operands.every(({ isExact }) => isExact);
    return !isLoose && allFail(first.operands, second);
  }
  // Two ranges that face each other overlap only if each holds the other's end.
  const face = isOrder(first.operator) && isOrder(second.operator) && first.operator[0] !== second.operator[0];
  return face && allFail(first.operands, second);
}

/** Whether no row can meet both lists of conditions. False where that cannot be proved. */
export function areDisjoint(first: readonly Condition[], second: readonly Condition[]): boolean {
  return first.some((one) =>
    second.some((other) => folded(one.name) === folded(other.name) && (excludes(one, other) || excludes(other, one))),
  );
}
