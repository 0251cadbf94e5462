// Which rows of a column meet a condition. Stored numbers and times are compared as they are, and text once for each
// distinct cell.

import { isBigIntArray, isFloatArray } from '../../arrays.js';
import { option, quote } from '../../errors.js';
import { compareAll } from '../../kernel/codes.js';
import { gather } from '../../kernel/passes.js';
import { type Flaw, findFlaws, flagFlaws, flawAt, MISSING } from '../flaws.js';
import { spellsNull } from '../key-text.js';
import { asShown, shortestFloat32 } from '../number-text.js';
import { readCells, shapeFlaw, usesDecimalComma } from '../parse/cells.js';
import { type ColumnRequest, invalidCell, missingCell } from '../request.js';
import { divide, findTicks, type Ticks, withStoredTimes } from '../time/stored.js';
import { BILLION, localSeconds, Time, timeText } from '../time/time.js';
import { instantsAt } from '../time/zones.js';
import type { Numbers, Store, Vector } from '../vector.js';
import { floatPrecision, isPlainNumbers, numberVector, rowNumbers } from '../vector.js';
import { type Condition, type Operand, readOperand } from './condition.js';
import { conditionTest, truthTable } from './test.js';

/** Each operand costs a pass over the rows, so a longer list is looked up for each distinct cell instead. */
const MOST_PASSES = 8;

/** What a stored number is compared with. A bound with a `fraction` lies between this integer and the next. */
interface Bound {
  value: number | bigint;
  hasFraction?: boolean;
}

function timeBound(time: Time, ticks: Ticks, zone: string | undefined): Bound | undefined {
  let { seconds } = time;
  if (time.kind !== ticks.kind) {
    if (time.kind === 'time of day' || ticks.kind === 'time of day') return undefined;
    const local = localSeconds(time, zone);
    const instants = instantsAt(local, zone);
    // Around a change of the clocks, one bound cannot serve all rows.
    if (instants.length !== 1) return undefined;
    seconds = ticks.kind === 'local' ? local : instants[0];
  }
  const [value, rest] = divide(BigInt(seconds) * BILLION + BigInt(time.nanoseconds), ticks.nanoseconds);
  return { value, hasFraction: rest > 0n };
}

/** An operand in a store's own terms. Undefined where it has none. */
function findBound({ number, time, isExact }: Operand, store: Numbers, zone: string | undefined): Bound | undefined {
  const { values } = store;
  const ticks = findTicks(store);
  if (ticks) return time && timeBound(time, ticks, zone);
  if (number === undefined || isExact || !isPlainNumbers(store)) return undefined;
  if (typeof number === 'bigint') return isFloatArray(values) ? undefined : { value: number };
  if (isFloatArray(values)) return { value: asShown(number, values) };
  return Number.isFinite(number)
    ? { value: BigInt(Math.floor(number)), hasFraction: !Number.isInteger(number) }
    : undefined;
}

/** For each entry, 1 if it meets the condition, 0 if not, and 255 for NaN. Undefined where the kernel cannot tell. */
function compareEntries(store: Numbers, { operator, operands, timeZone }: Condition): Uint8Array | undefined {
  const { values } = store;
  if (operands.length === 0 || operands.length > MOST_PASSES || values[Symbol.toStringTag] === 'BigUint64Array')
    return undefined;
  const [below, at, above] = truthTable(operator);
  let met: Uint8Array | undefined;
  for (const operand of operands) {
    const bound = findBound(operand, store, timeZone);
    if (!bound || (isBigIntArray(values) && BigInt.asIntN(64, bound.value as bigint) !== bound.value)) return undefined;
    const own = compareAll(values, bound.value, [below, bound.hasFraction ? below : at, above]);
    for (let entry = 0; met && entry < own.length; entry++)
      own[entry] = operator === '=' ? own[entry] | met[entry] : own[entry] & met[entry];
    met = own;
  }
  return met;
}

/** Undefined for a missing value. */
function cellValue(cell: unknown, store: Store, zone: string | undefined): Operand | undefined {
  if (typeof cell === 'string') return spellsNull(cell) ? undefined : readOperand(cell, usesDecimalComma(store));
  if (cell instanceof Time) return { text: timeText(cell, zone), time: cell, isTyped: true };
  if (typeof cell === 'boolean') return { text: String(cell), number: Number(cell), isTyped: true };
  if (typeof cell !== 'bigint' && (typeof cell !== 'number' || Number.isNaN(cell))) return undefined;
  const number = typeof cell === 'number' && floatPrecision(store) < 8 ? shortestFloat32(cell) : cell;
  return { text: String(number), number, isTyped: true };
}

function meetCells(vector: Vector, condition: Condition, request: ColumnRequest): Vector {
  const test = conditionTest(condition);
  const meetCell = (cell: unknown): number | Flaw => {
    const value = cellValue(cell, vector.store, condition.timeZone);
    const outcome = value && test(value);
    if (outcome === undefined) return shapeFlaw(cell, request, vector.store) ?? missingCell(request);
    if (typeof outcome === 'boolean') return Number(outcome);
    return invalidCell(request, `${option('where')} cannot test ${quote(condition.text)}: ${outcome}`, 'where');
  };
  const { results, codes, flaws } = readCells(vector, meetCell, 0);
  return { ...numberVector(gather(new Uint8Array(results), codes)), flaws };
}

/** 1 for each row that meets the condition, and else 0. A missing value and one that cannot be compared are also flaws. */
export function meet(given: Vector, condition: Condition, request: ColumnRequest): Vector {
  const vector = condition.operands.every(({ time, isExact }) => time && !isExact) ? withStoredTimes(given) : given;
  const { store, picks } = vector;
  const entries = store.kind === 'numbers' && compareEntries(store, condition);
  if (!entries) return meetCells(vector, condition, request);
  const met = picks ? gather(entries, picks) : entries;
  if (!met.includes(255)) return numberVector(met);
  const flaws = flagFlaws(compareAll(met, 255, [0, 1, 0]), missingCell(request));
  return { ...numberVector(compareAll(met, 1, [0, 1, 0])), flaws };
}

/** For lists, = means that one item is among the values, and != that none is. `items` is what `meet` has made of those. */
export function meetLists(offsets: Uint32Array, items: Vector, { operator, operands }: Condition): Vector {
  // With no operand, as in `genres!=null`, any item that is there will do.
  const needsAll = Number(operator === '!=' && operands.length > 0);
  const flags = rowNumbers(items);
  const met = new Uint8Array(offsets.length - 1).fill(needsAll);
  const flaws = findFlaws(met.length, (row) => {
    let first: Flaw | undefined;
    for (let item = offsets[row]; item < offsets[row + 1]; item++) {
      const flaw = flawAt(items.flaws, item);
      if (flaw?.level === MISSING) continue;
      if (flags[item] !== needsAll) met[row] = 1 - needsAll;
      first ??= flaw;
    }
    return first;
  });
  return { ...numberVector(met), flaws };
}
