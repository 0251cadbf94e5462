import fc from 'fast-check';
import { expect, test } from 'vitest';
import { highestColumns } from '../../dist/kernel/sums/classes.js';

test("each row's highest column is the first of those that tie, for odd and even numbers of rows", () => {
  const score = fc.constantFrom(-Infinity, -1, -0, 0, 0.5, 2, Infinity);
  const matrices = fc
    .integer({ min: 1, max: 7 })
    .chain((width) => fc.array(fc.array(score, { minLength: width, maxLength: width }), { minLength: 1 }));
  const agrees = (rows, Floats) =>
    expect([...highestColumns(Floats.from(rows.flat()), rows[0].length)]).toEqual(
      rows.map((row) => row.indexOf(Math.max(...row))),
    );
  fc.assert(
    fc.property(matrices, fc.constantFrom(Float32Array, Float64Array), (...given) => void agrees(...given)),
    { seed: 1 },
  );
});
