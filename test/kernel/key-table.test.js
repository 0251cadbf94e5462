import { expect, test } from 'vitest';
import { KeyTable, NOT_FOUND } from '../../dist/kernel/keys/table.js';
import { asVector } from '../columns/key-forms.js';

const range = (count, keyOf) => Array.from({ length: count }, (_, index) => keyOf(index));

test('a table adds, finds and spells keys', () => {
  const table = new KeyTable();
  expect([...table.find(asVector(['a']))]).toEqual([NOT_FOUND]);
  expect([...table.add(asVector(['a', 7n, '', null, '7', -3]))]).toEqual([0, 1, 2, 3, 1, 4]);
  expect([...table.find(asVector(Int32Array.of(-3, 8, 7)))]).toEqual([4, NOT_FOUND, 1]);
  expect(range(table.size, (code) => table.text(code))).toEqual(['a', '7', '', null, '-3']);
  table.clear();
  expect([...table.add(asVector([-3, 'a']))]).toEqual([0, 1]);
  table.dispose();
  expect(table.size).toBe(0);
});

test('tables that are used in turn keep their own keys as they grow', () => {
  const keysOf = [(id) => id * 2 ** 20, (id) => `${'long '.repeat(id % 70)}${id}`, (id) => `u${id}`];
  const tables = keysOf.map(() => new KeyTable());
  let size = 0;
  for (const more of [1, 3, 50, 257, 5000, 40000]) {
    for (const [index, table] of tables.entries()) table.add(asVector(range(more, (id) => keysOf[index](size + id))));
    size += more;
    for (const [index, table] of tables.entries()) {
      const codes = table.find(asVector(range(size + 1, keysOf[index])));
      expect(codes.every((code, id) => code === (id < size ? id : NOT_FOUND))).toBe(true);
      expect(table.text(size - 1)).toBe(String(keysOf[index](size - 1)));
      expect(table.bytes).toBeGreaterThan(16 * size);
    }
  }
  for (const table of tables) table.dispose();
});

test('more small tables can live at once than there is address space for instances', () => {
  const tables = range(20000, () => new KeyTable());
  for (const [index, table] of tables.entries()) table.add(asVector([index]));
  expect(tables.every((table, index) => table.text(0) === String(index))).toBe(true);
});

test('keys of every length are told apart by any one byte', () => {
  const keys = range(270, (length) => range(length + 1, (at) => `${'x'.repeat(at)}y${'x'.repeat(length - at)}`)).flat();
  const table = new KeyTable();
  table.add(asVector(keys));
  expect(table.find(asVector(keys.toReversed())).every((code, at) => code === keys.length - 1 - at)).toBe(true);
  table.dispose();
});

test('keys longer than a window are told apart by their last character', () => {
  const [a, b] = ['a', 'b'].map((end) => 'x'.repeat(3e6) + end);
  const table = new KeyTable();
  expect([...table.add(asVector([a, 1, b, a]))]).toEqual([0, 1, 2, 0]);
  expect(table.text(2) === b).toBe(true);
  table.dispose();
});
