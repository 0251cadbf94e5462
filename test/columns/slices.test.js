import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  admitSlices,
  listSlices,
  mergeSlices,
  noSlices,
  sliceRows,
  slicesFromList,
} from '../../dist/columns/slices.js';
import { pick, textVector } from '../../dist/columns/vector.js';
import { spellKeys } from '../../dist/kernel/keys/packed.js';
import { asVector } from './key-forms.js';

const INTEGERS = [0, 1, 2, 7, 255, 3000, 2 ** 20, -1];
const KEYS = [...INTEGERS, null, '', 'de', 'é', '007'];

/** Each form in which a batch may bring the same keys. A dictionary has some twice, and some that no row holds. */
function inForm(keys, form) {
  const areIntegers = keys.every(Number.isInteger);
  if (form === 0 && areIntegers)
    return asVector((keys.every((key) => key >>> 8 === 0) ? Uint8Array : Int32Array).from(keys));
  if (form === 1 && areIntegers) return asVector(BigInt64Array.from(keys, BigInt));
  if (form === 2) return textVector(spellKeys(asVector(keys)));
  const values = form === 3 ? [...KEYS, ...KEYS] : [...KEYS.toReversed(), 'unused'];
  const codes = Uint32Array.from(keys, (key, row) => (row % 2 ? values.indexOf(key) : values.lastIndexOf(key)));
  return pick(form === 5 ? asVector(values) : textVector(spellKeys(asVector(values))), codes);
}

const CROSSES = [['a'], ['a', 'b'], ['b'], ['b', 'c', 'a']];
const batch = fc.record({
  rows: fc.oneof(
    ...[INTEGERS, KEYS].map((keys) =>
      fc.array(fc.tuple(...new Array(3).fill(fc.constantFrom(...keys))), { minLength: 1, maxLength: 80, size: 'max' }),
    ),
  ),
  forms: fc.tuple(fc.nat(5), fc.nat(5), fc.nat(5)),
});

function add(slices, { rows, forms }, expected) {
  for (const cross of CROSSES) {
    const places = cross.map((name) => 'abc'.indexOf(name));
    const found = sliceRows(
      slices,
      cross,
      places.map((at) =>
        inForm(
          rows.map((row) => row[at]),
          forms[at],
        ),
      ),
    );
    const values = rows.map((row) => cross.map((name, at) => [name, row[places[at]]?.toString() ?? null]));
    const list = listSlices(slices);
    expect(JSON.stringify(Array.from(found, (slice) => list[slice]))).toBe(JSON.stringify(values));
    for (const own of values) expected.add(JSON.stringify(own));
    expect(list.length).toBe(expected.size + 1);
  }
}

test('a slice has one number, whatever form its values come in, and also after a merge or a journey', () => {
  const batches = fc.array(batch, { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(batches, batches, batch, (ours, theirs, last) => {
      const [into, from, all, other] = [noSlices(), noSlices(), new Set(), new Set()];
      for (const own of ours) add(into, own, all);
      for (const own of theirs) add(from, own, other);
      const numbers = mergeSlices(into, structuredClone(from));
      const merged = listSlices(into);
      expect(Array.from(numbers, (slice) => merged[slice])).toEqual(listSlices(from));
      for (const slices of [slicesFromList(merged), into]) add(slices, last, new Set([...all, ...other]));
    }),
    { seed: 19, numRuns: 40 },
  );
});

test('only slices that are new count against the limit', () => {
  const ofRange = (from, length) => {
    const slices = noSlices();
    sliceRows(slices, ['id'], [asVector(new Int32Array(length).map((_, row) => from + row))]);
    return slices;
  };
  expect(() => admitSlices(ofRange(0, 60_000), ofRange(40_000, 60_000))).not.toThrow();
  expect(() => admitSlices(ofRange(0, 60_000), ofRange(40_001, 60_000))).toThrow(/more than 100000 slices/);
  expect(() => ofRange(0, 100_001)).toThrow(/more than 100000 slices/);
});

test('a long batch of bytes, all of them new, finds its slices', () => {
  const bytes = new Uint8Array(2 ** 23).fill(9, 1);
  const found = sliceRows(noSlices(), ['id'], [asVector(bytes)]);
  expect([found[0], found[1], found.at(-1)]).toEqual([1, 2, 2]);
});
