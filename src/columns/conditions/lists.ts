// On a column of lists, = means that the list holds one of the values, and != that it holds none of them.
import { MISSING } from '../flaws.js';
import { parseLists } from '../parse/lists.js';
import { type Lists, type Numbers, numberStore, type Vector } from '../vector.js';
import type { Condition } from './condition.js';

/** `meetItems` gives 1 for each item that meets the condition, and a flaw for one that is missing. */
export function meetLists(
  vector: Vector,
  { operator, operands }: Condition,
  meetItems: (items: Vector) => Vector,
): Vector {
  // With no operand, as in `genres!=null`, any item that is there will do.
  const needsAll = operator === '!=' && operands.length > 0;
  const { store, length, flaws } = parseLists(vector, (items) => {
    const { store: met, flaws: own } = meetItems(items) as Vector<Numbers>;
    const isMissing = (item: number): boolean => own?.list[own.codes[item] - 1]?.level === MISSING;
    // An item decides for its list if it meets a condition that needs one, or fails one that needs all.
    const decides = Uint8Array.from(met.values as Uint8Array, (flag, item) =>
      isMissing(item) ? 0 : flag ^ Number(needsAll),
    );
    const invalid = own && { ...own, codes: own.codes.map((code, item) => (isMissing(item) ? 0 : code)) };
    return { length: decides.length, store: numberStore(decides), flaws: invalid };
  });
  const { offsets, items } = store as Lists;
  const decides = (items.store as Numbers).values as Uint8Array;
  const met = new Uint8Array(length).map((_, row) =>
    Number(decides.subarray(offsets[row], offsets[row + 1]).includes(1) !== needsAll),
  );
  return { length, store: numberStore(met), flaws: flaws?.codes.some(Boolean) ? flaws : undefined };
}
