import { expect, test } from 'vitest';
import { dropout } from '../../dist/regularization/index.js';
import { firstDifference, LENGTHS, sumOf, WIDTHS, wave } from './arrays.js';

const COUNT = 2 ** 18;
const mask = (options, length = COUNT) =>
  Uint8Array.from(dropout(new Float64Array(length).fill(1), { rate: 0.5, ...options }), (value) => value !== 0);

/** How many standard deviations two fair masks are from agreeing on half of their positions. */
function dependence(first, second) {
  const agreements = second.reduce((count, kept, i) => count + (kept === first[i]), 0);
  return Math.abs(2 * agreements - second.length) / Math.sqrt(second.length);
}

test.each([0.001, 0.1, 0.5, 0.9, 0.999])('rate %d keeps the expected value', (rate) => {
  const mean = sumOf(dropout(new Float64Array(COUNT).fill(1), { rate, seed: 3 })) / COUNT;
  expect(Math.abs(mean - 1)).toBeLessThan(4 * Math.sqrt(rate / (1 - rate) / COUNT));
});

test.each(WIDTHS)('%o: a kept value is h / (1 − rate), at positions that only the seed decides', (Width) => {
  const options = { rate: 0.3, seed: 7 };
  const kept = mask(options);
  for (const length of LENGTHS) {
    const values = wave(Width, length);
    const expected = values.map((h, i) => (kept[i] ? h / (1 - 0.3) : 0));
    expect(firstDifference(dropout(values, options), expected)).toBe(-1);
  }
});

test('a draw is a fixed hash of the seed and the index, whatever window it falls in', () => {
  const splitMix = (state) => {
    let bits = BigInt.asUintN(64, state + 0x9e3779b97f4a7c15n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 30n)) * 0xbf58476d1ce4e5b9n);
    bits = BigInt.asUintN(64, (bits ^ (bits >> 27n)) * 0x94d049bb133111ebn);
    return bits ^ (bits >> 31n);
  };
  const fold = (bits, by) => bits ^ (bits >>> by);
  const murmur = (bits) => fold(Math.imul(fold(Math.imul(fold(bits, 16), 0x85ebca6b), 13), 0xc2b2ae35), 16);
  for (const seed of [0, -1, Number.MAX_SAFE_INTEGER]) {
    const key = splitMix(splitMix(BigInt(seed)));
    const draw = (i) => murmur(murmur(i + Number(key & 0xffffffffn)) ^ Number(key >> 32n)) >>> 0;
    const expected = Uint8Array.from({ length: 10_000 }, (_, i) => draw(i) >= 2 ** 31);
    expect(firstDifference(mask({ seed }, 10_000), expected)).toBe(-1);
  }
});

test('masks are independent between seeds and between positions', () => {
  const first = mask({ seed: 0 });
  for (const seed of [1, 2, -1, 2 ** 32]) expect(dependence(first, mask({ seed }))).toBeLessThan(4);
  for (const lag of [1, 2, 4, 4096, 65_536]) expect(dependence(first, first.subarray(lag))).toBeLessThan(4);
});

test('without a seed, each call draws a new mask', () => {
  expect(mask({}, 200)).not.toEqual(mask({}, 200));
});

test.each(WIDTHS)('%o: nothing changes outside training or at rate 0', (Width) => {
  const values = wave(Width, 5000);
  expect(firstDifference(dropout(values, { rate: 0.9, training: false }), values)).toBe(-1);
  expect(firstDifference(dropout(values, { rate: 0 }), values)).toBe(-1);
});

test('a dropped infinity is zero', () => {
  expect(new Set(dropout(new Float64Array(64).fill(Infinity), { rate: 0.5, seed: 1 }))).toEqual(new Set([0, Infinity]));
});
