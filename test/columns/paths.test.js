import { expect, test } from 'vitest';
import { FieldNames, follow } from '../../dist/columns/paths.js';

const fields = new FieldNames(['preds', 'preds.view', 'Probability', 'a[0]', 'a']);

test.each([
  ['preds.click', { field: 0, path: ['click'] }],
  ['preds.view', { field: 1, path: [] }],
  ['preds.view[2].x', { field: 1, path: [2, 'x'] }],
  ['preds["v1.2"]', { field: 0, path: ['v1.2'] }],
  ['probability[1]', { field: 2, path: [1] }],
  ['a[0]', { field: 3, path: [] }],
  ['a[1]', { field: 4, path: [1] }],
  ['a[-1]', undefined],
  ['a.', undefined],
  ['b.c', undefined],
])('the name %s is found', (name, expected) => expect(fields.findPath(name)).toEqual(expected));

test('a name that two fields have is refused', () => {
  expect(() => new FieldNames(['P', 'p ']).findPath('p[1]')).toThrow(/more than one column/);
});

test.each([
  [{ a: [{ b: 3 }] }, ['a', 0, 'b'], 3],
  [new Map([['a', 2]]), ['a'], 2],
  [{ 7: 1 }, [7], 1],
  [{ type: 1, values: [0.25, 0.75] }, [1], 0.75],
  [{ type: 0, size: 3, indices: [2], values: [1] }, [1], 0],
  [{ type: 0, size: 3, indices: [2], values: [1] }, [3], undefined],
  [[1], [1], undefined],
  [[1], ['length'], undefined],
  [{}, ['toString'], undefined],
  [null, ['a', 0], undefined],
])('a path is followed into %j', (value, path, expected) => expect(follow(value, path)).toBe(expected));
