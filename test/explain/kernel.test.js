import { expect, test } from 'vitest';
import { findBins, findRows, scanCube, sumCubes } from '../../dist/kernel/segments.js';
import { seeded } from '../naive/random.js';

const SIZES = [0, 1, 3, 4, 5, 2 ** 15 - 1, 2 ** 15, 2 ** 15 + 1];
const { below, normal } = seeded(22);
const times = (length, make) => Array.from({ length }, (_, index) => make(index));

test.each([0, 1, 2, 3, 7, 8, 100])('a bin is the count of %i edges at or below the value', (count) => {
  const edges = times(count, (edge) => edge - 2);
  for (const size of SIZES) {
    const values = Float32Array.from(times(size, () => [NaN, Infinity, -Infinity][below(20)] ?? below(12) / 2 - 3));
    const expected = Array.from(values, (value) =>
      Number.isNaN(value) ? 999 : edges.filter((edge) => edge <= value).length,
    );
    expect(findBins(values, edges, 999).join()).toBe(expected.join());
  }
});

test.each([...SIZES, 7, 8, 9])('the rows of a range are found among %i', (size) => {
  const codes = Uint16Array.from(times(size, () => [0, 65_535][below(9)] ?? below(8)));
  const rowsWhere = (meets) => [...codes.keys()].filter((row) => meets(codes[row])).join();
  expect(findRows(codes, 2, 4).join()).toBe(rowsWhere((code) => code >= 2 && code <= 4));
  expect(findRows(codes, 1, 1, 1).join()).toBe(rowsWhere((code) => code % 2 === 1));
});

const axis = (column, size, ordered = 0) => ({ column, size, searched: size, ordered });

function drawRows(count, lossOf) {
  const codes = [5, 4].map((size) => Uint16Array.from(times(count, () => below(size))));
  const pairs = Float64Array.from(times(count, (row) => [1, lossOf(codes[0][row], codes[1][row])]).flat());
  return { codes, strata: Uint16Array.from(times(count, () => below(2))), pairs };
}

test.each(SIZES)('cubes of %i rows hold the sums of their cells, and high codes share the last', (count) => {
  const rows = drawRows(count, () => below(9));
  const expected = new Array(2 * 2 * (5 + 3 * 4)).fill(0);
  for (let row = 0; row < count; row++) {
    for (const cell of [rows.codes[0][row], 5 + Math.min(2, rows.codes[0][row]) + 3 * rows.codes[1][row]])
      for (const lane of [0, 1]) expected[4 * cell + 2 * rows.strata[row] + lane] += 2 * rows.pairs[2 * row + lane];
  }
  expect([...sumCubes([rows, rows], [[axis(0, 5)], [axis(0, 3), axis(1, 4)]], 2)]).toEqual(expected);
});

test('a scan finds a range of one axis beside a code of another, with its squared z-score', () => {
  const rows = drawRows(4000, (first, second) => Number(first >= 1 && first <= 3 && second === 2) + normal() / 10);
  rows.strata.fill(0);
  const cube = [axis(0, 5, 5), axis(1, 4)];
  const losses = times(4000, (row) => rows.pairs[2 * row + 1]);
  const total = (values) => values.reduce((sum, value) => sum + value, 0);
  const strata = [{ weight: 4000, sum: total(losses), sign: 1, variance: 0.2, leastWeight: 5 }];
  const found = scanCube(sumCubes([rows], [cube], 1), cube, {
    strata,
    isAbsolute: false,
    floor: -Infinity,
    twoEndsCost: 4,
  });

  const inside = losses.filter((loss) => loss > 0.5);
  const others = 4000 - inside.length;
  const excess = total(inside) / inside.length - (total(losses) - total(inside)) / others;
  expect(found).toEqual({
    ranges: [
      [1, 3],
      [2, 2],
    ],
    gain: expect.closeTo(excess ** 2 / (0.2 / inside.length + 0.2 / others) - 4, 6),
    harms: [expect.closeTo(1, 1), expect.closeTo(0, 1)],
    tried: 14 * 4,
  });
});
