import { expect, test } from 'vitest';
import { studentCritical, studentTail } from '../../dist/uncertainty/student.js';
import { expectClose } from '../naive/assertions.js';

// From the NIST/SEMATECH e-Handbook of Statistical Methods, 1.3.6.7.2.
test.each([
  [0.95, 1, 12.706],
  [0.95, 2, 4.303],
  [0.9, 5, 2.015],
  [0.99, 10, 3.169],
  [0.998, 30, 3.385],
  [0.95, 100, 1.984],
])('level %d with %d degrees has the published critical value', (level, degrees, critical) => {
  expect(studentCritical(level, degrees)).toBeCloseTo(critical, 3);
});

test.each([0.5, 0.95, 1 - 1e-9])('one and two degrees have their closed forms at level %d', (level) => {
  expectClose(studentCritical(level, 1) * Math.tan((Math.PI * (1 - level)) / 2), 1);
  expectClose(studentCritical(level, 2) / (level * Math.sqrt(2 / ((1 - level) * (1 + level)))), 1);
});

test.each([
  [0.95, 63, 1.998340542520741],
  [0.999999, 3, 130.1545895571102],
  [0.999999999, 63, 7.172380224450416],
  [0.95, 100000, 1.9599877075346095],
  [0.01, 7, 0.012987718654428932],
])("level %d with %d degrees has SciPy's critical value", (level, degrees, critical) => {
  expectClose(studentCritical(level, degrees) / critical, 1, 'ratio', 1e-10);
});

test.each([
  [0.3, 63, 0.382582403506942],
  [1.7, 63, 0.0470317089616039],
  [1.75, 63, 0.042493665542970155],
  [30, 63, 2.5629558865288124e-39],
  [2, 2.5, 0.07869574787898295],
  [-1, 9, 0.8282818019310432],
  [6, 65535, 9.917447345068716e-10],
])("t = %d with %d degrees has SciPy's tail", (t, degrees, tail) => {
  expectClose(studentTail(t, degrees) / tail, 1, 'ratio', 1e-10);
});

test('the tail at the ends', () => {
  expect([-Infinity, 0, Infinity, NaN].map((t) => studentTail(t, 5))).toEqual([1, 0.5, 0, NaN]);
});
