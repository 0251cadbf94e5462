import { describe, expect, test } from 'vitest';
import { fillBins, keepBoth, numberSmall, orderByCode } from '../../dist/kernel/codes.js';
import { SharedKernel } from '../../dist/kernel/kernel.js';
import { addToAll, findRange, gather, interleave, transposed, writeDoubles } from '../../dist/kernel/passes.js';
import { passesWasm } from '../../dist/kernel/wasm/passes.js';
import { filled } from '../naive/arithmetic.js';

const expectSame = (found, expected) => expect(found.join()).toBe(expected.join());

describe.each([1, 3, 17, 65, 2 ** 14 + 1])('%i rows', (rows) => {
  const column = (Type, valueAt) => filled(Type, rows, valueAt);

  test('narrow floats are widened within their own area', () => {
    const values = column(Float32Array, (row) => row / 3);
    const { kernel } = new SharedKernel(passesWasm);
    const at = writeDoubles(kernel, values);
    expectSame(kernel.doubles(at, rows), values);
  });

  test('a range sees the last value', () => {
    for (const Type of [Uint8Array, Uint32Array, Float32Array, Float64Array])
      expect(findRange(new Type(rows).fill(9).with(-1, 200))).toEqual({ lowest: rows > 1 ? 9 : 200, highest: 200 });
    expect(findRange(new Float32Array(rows).with(-1, NaN))).toEqual({ lowest: NaN, highest: NaN });
  });

  test.each([15, 16])('a null stays a null among picks of %i bytes', (size) => {
    const entries = filled(Int8Array, size, (entry) => 3 * entry);
    const picks = column(Int32Array, (row) => size - 1 - (row % (size + 1)));
    const shifted = new Int32Array(rows);
    addToAll(picks, 5, shifted);
    const unlessNull = (change) => picks.map((pick) => (pick < 0 ? -1 : change(pick)));
    expectSame(
      gather(entries, picks),
      unlessNull((pick) => 3 * pick),
    );
    expectSame(
      shifted,
      unlessNull((pick) => pick + 5),
    );
  });

  test('transposing undoes interleaving', () => {
    const width = rows < 100 ? 67 : 3;
    const columns = filled(Array, width, (index) => column(Float32Array, (row) => index * rows + row));
    expectSame(
      transposed(interleave(columns), width),
      columns.flatMap((values) => [...values]),
    );
  });

  test('codes order rows, number small negative values, and name bins of either width', () => {
    const [codes, numbers] = [column(Uint32Array, (row) => row % 2), column(Float64Array, (row) => row)];
    const [ordered] = orderByCode(codes, Uint32Array.of(0, Math.ceil(rows / 2)), [numbers], false);
    expectSame(
      ordered,
      numbers.toSorted((a, b) => (a % 2) - (b % 2) || a - b),
    );
    expectSame(numberSmall(column(Int8Array, (row) => -1 - 127 * (row % 2))).codes, codes);
    expectSame(keepBoth(new Uint8Array(codes), new Uint8Array(rows).fill(1)), codes);
    for (const Type of [Uint16Array, Int32Array])
      expectSame(
        fillBins(new Type(rows), numbers, [1, 2]),
        numbers.map((value) => Math.min(value, 2)),
      );
  });
});

test('a shared instance keeps what an outer step wrote, and goes only after that step if it has grown large', () => {
  const shared = new SharedKernel(passesWasm);
  const first = shared.use((kernel) => {
    const at = kernel.writeAs('f64', [7]);
    shared.use(() => kernel.allocate(2 ** 27));
    expect(shared.kernel === kernel).toBe(true);
    expect(kernel.f64[at / 8]).toBe(7);
    return kernel;
  });
  expect(shared.kernel === first).toBe(false);
});
