// The fold of a unit, from the description in src/columns/folds.ts alone, and the jackknife by its definition.
import { range } from './arithmetic.js';

const GOLDEN = 0x9e3779b97f4a7c15n;
const wrapped = (value) => BigInt.asUintN(64, value);

function mix(word) {
  const first = wrapped((word ^ (word >> 30n)) * 0xbf58476d1ce4e5b9n);
  const second = wrapped((first ^ (first >> 27n)) * 0x94d049bb133111ebn);
  return second ^ (second >> 31n);
}

function wordsOf(text) {
  if (/^(0|-?[1-9]\d{0,17})$/.test(text)) return { tag: text[0] === '-' ? -2n : -1n, words: [wrapped(BigInt(text))] };
  const bytes = Buffer.from(text);
  const padded = Buffer.concat([bytes, Buffer.alloc(7)]);
  const words = range(Math.ceil(bytes.length / 8)).map((word) => padded.readBigUInt64LE(8 * word));
  return { tag: BigInt(bytes.length), words };
}

export function foldOf(unit, folds, seed = 0) {
  const { tag, words } = wordsOf(String(unit));
  const start = wrapped(mix(wrapped(BigInt(seed) + GOLDEN)) + tag * GOLDEN);
  const hash = words.reduce((state, word) => mix(state ^ word), start);
  return Number(((hash >> 32n) * BigInt(folds)) >> 32n);
}

export function standardError(leaveOuts) {
  const count = leaveOuts.length;
  const mean = leaveOuts.reduce((sum, value) => sum + value) / count;
  return Math.sqrt(((count - 1) / count) * leaveOuts.reduce((sum, value) => sum + (value - mean) ** 2, 0));
}
