import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createIndex, eachKeyWindow } from '../../dist/kernel/keys/key-index.js';
import { asVector } from '../columns/key-forms.js';

const EDGES = [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 63n, 2n ** 64n - 1n, -1n, 0n, 'a', '007', 'x'.repeat(300)];

function columnOf([first, length, extra, asText]) {
  const keys = [...Array.from({ length }, (_, at) => BigInt(first + at) << 20n), ...extra];
  const fits = !asText && keys.every((key) => typeof key === 'bigint' && BigInt.asIntN(64, key) === key);
  return fits ? BigInt64Array.from(keys) : keys.map(String);
}

test('an index finds the first row of each key, whatever form the keys come in and whichever run comes first', () => {
  const lengths = fc.constantFrom(0, 1, 255, 257, 2 ** 14 + 1);
  const columns = fc.tuple(fc.nat(3e4), lengths, fc.subarray(EDGES, { maxLength: 2 }), fc.boolean()).map(columnOf);
  const holds = (added, sought) => {
    const windows = [];
    for (const column of added)
      eachKeyWindow(asVector(column), ({ records, count }) => windows.push({ records: records.slice(), count }));
    const [index, runs] = createIndex(windows, 1);
    const repeats = runs.toReversed().reduce((sum, run) => sum + index.insert(run), 0);

    const texts = added.flatMap((column) => Array.from(column, String));
    const rows = new Map(texts.map((text, row) => [text, row]).reverse());
    const isRight = (found, keys) => found.every((row, at) => row === (rows.get(String(keys[at])) ?? 2 ** 32 - 1));
    expect(repeats).toBe(texts.length - rows.size);
    expect(isRight(index.firstRows(), texts)).toBe(true);
    for (const column of [...added, sought, EDGES]) expect(isRight(index.find(asVector(column)), column)).toBe(true);
    if (texts.length > 0) expect(String(Buffer.from(index.keyAt(texts.length - 1)))).toBe(texts.at(-1));
  };
  fc.assert(fc.property(fc.array(columns, { maxLength: 3 }), columns, holds), { seed: 14, numRuns: 30 });
});
