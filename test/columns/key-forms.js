import fc from 'fast-check';
import { numberVector, objectVector, pick, textVector } from '../../dist/columns/vector.js';

const encoder = new TextEncoder();

/** An array as a vector. A vector stays as it is. */
export const asVector = (cells) =>
  cells.store ? cells : Array.isArray(cells) ? objectVector(cells) : numberVector(cells);

/** Strings or bytes as a vector of text. The first entry does not start at 0. */
export function textColumn(texts) {
  const entries = texts.map((text) => (typeof text === 'string' ? encoder.encode(text) : (text ?? [])));
  const offsets = new Uint32Array(entries.length + 1).fill(3);
  for (const [index, { length }] of entries.entries()) offsets[index + 1] = offsets[index] + length;
  const bytes = new Uint8Array(offsets.at(-1) + 2).fill(55);
  for (const [index, entry] of entries.entries()) bytes.set(entry, offsets[index]);
  return textVector({ bytes, offsets });
}

/** The same values as a dictionary that has a repeat of each, and codes. */
export function withDictionary(values) {
  const distinct = [...new Set(values)].reverse();
  const codeOf = new Map(distinct.map((value, code) => [value, code]));
  const codes = Uint32Array.from(values, (value, row) => codeOf.get(value) + (row % 2) * distinct.length);
  return { values: [...distinct, ...distinct], codes };
}

export function coded(cells, store = objectVector) {
  const { values, codes } = withDictionary(cells);
  return pick(store(values), codes);
}

export const codedText = (texts) => coded(texts, textColumn);

const isWhole = (text) => /^(0|-?[1-9]\d*)$/.test(text);

/** Every form in which these canonical texts, or nulls, can be given. */
export function formsOf(texts) {
  const mixed = texts.map((text, row) => {
    if (text === null) return [null, undefined, NaN][row % 3];
    if (!isWhole(text)) return text;
    return [text, BigInt(text), Number.isSafeInteger(Number(text)) ? Number(text) : text][row % 3];
  });
  const forms = [texts, mixed, coded(mixed.map((value) => value ?? null))];
  if (texts.every((text) => text === null || (text !== '' && text.isWellFormed()))) {
    forms.push(textColumn(texts), codedText(texts));
  }
  if (!texts.every(isWhole)) return forms.map(asVector);
  const longs = texts.map(BigInt);
  const typed = [Uint8Array, Int16Array, Int32Array, Uint32Array, Float32Array, Float64Array]
    .map((Typed) => Typed.from(longs, Number))
    .concat([BigInt64Array.from(longs), BigUint64Array.from(longs)]);
  const isExact = (array) =>
    array.every((value, row) => Number.isFinite(Number(value)) && BigInt(value) === longs[row]);
  return [...forms, longs, ...typed.filter(isExact)].map(asVector);
}

const EDGES = [0n, 2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 63n, 2n ** 64n, 10n ** 8n, 10n ** 16n, 10n ** 20n];
const nearEdge = fc
  .tuple(fc.constantFrom(...EDGES), fc.bigInt(-2n, 5n), fc.constantFrom(1n, 1n, -1n))
  .map(([edge, step, sign]) => String(sign * (edge + step)));
const anyText = fc.oneof(
  nearEdge,
  fc.constantFrom(null, '', '-', '-0', '007', '1.5', '+1', '1 ', 'true', '\ud800', '\ud801', '\ufffd', '\ufeffa', '""'),
  fc.constantFrom('1234567a', '1234567/9', '12345678:', 'a\0', 'a', 'é', '😀'),
  fc.tuple(fc.constantFrom(7, 8, 14, 15, 16, 31, 251, 252, 253, 600), fc.nat(2)).map(([n, end]) => 'x'.repeat(n) + end),
);

/** Canonical texts, in lists that suit each of the forms. */
export const keyTexts = fc.oneof(
  ...[anyText, nearEdge, fc.integer({ min: -3, max: 9 }).map(String), fc.bigInt(0n, 2n ** 64n - 1n).map(String)].map(
    (text) => fc.array(text, { maxLength: 12 }),
  ),
);
