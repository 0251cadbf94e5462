import { Field, List, Utf8, vectorFromArray } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { flawAt, MISSING } from '../../dist/columns/flaws.js';
import { targetColumnsFor } from '../../dist/columns/given.js';
import { matrixOfColumns, parseLabelLists } from '../../dist/columns/label-matrix.js';
import { objectStore, toVector } from '../../dist/columns/vector.js';
import { RanksumError } from '../../dist/errors.js';
import { asVector, coded } from './key-forms.js';

const CLASSES = ['a', 'b c', 'd,e'];

/** The matrix, or an error for its first flaw. */
function read(values, classes = CLASSES, keepMissing = false) {
  const { store, flaws } = parseLabelLists(toVector(objectStore(values)), classes);
  const row = values.findIndex((_, at) => flawAt(flaws, at)?.level > (keepMissing ? MISSING : 0));
  if (row >= 0) throw new RanksumError(flawAt(flaws, row).code, flawAt(flaws, row).reason, { row });
  return [...store.values];
}

describe('a list', () => {
  test.each([
    [['a', 'b c']],
    [['b c', 'a', 'a']],
    ['["a","b c"]'],
    ["['a', 'b c']"],
    ["['a' 'b c']"],
    ['[a, b c]'],
    ['{a,"b c"}'],
    ['a|b c'],
    [' a | b c '],
    [[1, 1, 0]],
    [[true, true, false]],
    [Uint8Array.of(1, 1, 0)],
    ['[1, 1, 0]'],
    ['[1. 1. 0.]'],
  ])('may be written %j', (cell) => {
    expect(read([cell, cell])).toEqual([1, 1, 0, 1, 1, 0]);
  });

  test('may have one class or none', () => {
    expect(read(['d,e', '["d,e"]', '[b c]', [], '[]'])).toEqual([0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0, 0]);
  });

  test('may name classes that are numbers', () => {
    expect(read([[0, 1], [2n], '1.0|2', [2, 0, 1]], ['0', '1', '2'])).toEqual([1, 1, 0, 0, 0, 1, 0, 1, 1, 1, 1, 1]);
  });

  test('is a row of a matrix where the classes are 0 and 1', () => {
    expect(read([[0, 1]], ['0', '1'])).toEqual([0, 1]);
    expect(() => read([[1]], ['0', '1'])).toThrow(/expected a list of 2 values/);
  });

  test.each([
    [[['a'], ['x']], /the label "x" is not one of the classes "a", "b c", "d,e" \(row 1\)/],
    [[['a'], ['a', null]], /the label null is not one/],
    [
      [
        [1, 0, 0],
        [1, 0],
      ],
      /3 values, one per class, but found 2 \(row 1\)/,
    ],
    [[['a'], [1, 0, 0]], /earlier ones name their classes \(row 1\)/],
    [[['a'], ''], /a label is missing: .* \(row 1\)/],
    [[1], /for a column per class/],
  ])('is refused with its row: %j', (values, message) => {
    expect(() => read(values)).toThrow(message);
  });

  test('is refused where it is also the name of a class', () => {
    expect(read(['a|x'], ['a', 'a|x'])).toEqual([0, 1]);
    expect(() => read(['a|b'], ['a', 'b', 'a|b'])).toThrow(/both a class and a list/);
  });

  test('that is missing is no empty list', () => {
    expect(read([null, '', []], ['a', 'b'], true)).toEqual([NaN, NaN, NaN, NaN, 0, 0]);
  });
});

test('a column per class is joined row by row', () => {
  const columns = [
    ['a', asVector(Uint8Array.of(1, 0))],
    ['b', coded([1, null])],
  ];
  expect([...matrixOfColumns(columns).store.values]).toEqual([1, 1, 0, NaN]);
  expect(() => matrixOfColumns([columns[0], ['c', asVector([0, 2])]])).toThrow(/found 2 \(column "c", row 1\)/);
});

test.each([
  ['a flat matrix', [1, 0, 0, 0, 1, 1]],
  [
    'a nested one',
    [
      [1, 0],
      [0, 0],
      [1, 1],
    ],
  ],
  ['lists', [['a'], [], ['b', 'a']]],
  ['text', ['a', '[]', 'a|b']],
  ['a vector', vectorFromArray([['a'], [], ['b', 'a']], new List(new Field('item', new Utf8())))],
])('plain columns take %s', (_, labels) => {
  const columns = targetColumnsFor(
    { labels, predicted: labels, weights: [1, 1, 1] },
    { task: 'multilabel', classes: ['a', 'b'] },
    true,
  );
  expect(columns.count).toBe(3);
  for (const matrix of [columns.labels, columns.predicted[0]])
    expect([...matrix.store.values]).toEqual([1, 0, 0, 0, 1, 1]);
});
