import fc from 'fast-check';
import { expect, test } from 'vitest';
import { follow } from '../../dist/columns/paths.js';
import { listValues } from '../../dist/columns/values.js';
import { JsonFields, JsonRows } from '../../dist/kernel/json.js';
import { readValues } from '../../dist/node/io/jsonl/read.js';

function rowsIn(text, paths = []) {
  const bytes = Buffer.from(text);
  const fields = new JsonFields(paths);
  const piece = { length: bytes.length, stop: bytes.length, isLast: true, fill: (target) => target.set(bytes) };
  const rows = new JsonRows(piece, false, fields);
  const columns = (isExact) => fields.numbers.map((field) => listValues(readValues(rows.values(field), isExact)));
  return { rows, columns };
}

const KEYS = ['a', 'b', 'größe', '😀', 'a "quoted" key that is longer than two vectors', ''];
const key = fc.constantFrom(...KEYS);
const number = fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((value) => value + 0);
const text = fc.string({ unit: 'binary', minLength: 1, maxLength: 40, size: 'max' });
const KINDS = [number, fc.integer(), text, fc.boolean(), fc.array(number), fc.array(fc.array(text, { maxLength: 2 }))];
const asPythonWrites = (json) =>
  json.replace(/[^\0-~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
const spaced = (object) => JSON.stringify(object, null, '\t').replaceAll('\n', ' ');
const writer = fc.constantFrom(JSON.stringify, spaced, (object) => asPythonWrites(JSON.stringify(object)));
const table = fc.subarray(KINDS, { minLength: 1, maxLength: 2 }).chain((kinds) => {
  const value = fc.oneof(...kinds, fc.constant(null));
  const object = fc.dictionary(key, fc.oneof({ arbitrary: value, weight: 9 }, fc.dictionary(key, value)));
  return fc.array(fc.tuple(object, writer), { minLength: 1, maxLength: 5 });
});

test('fields have the values that JSON.parse gives, at any depth and in any order', () => {
  const paths = fc.array(fc.array(key, { minLength: 1, maxLength: 2 }), { minLength: 1, maxLength: 5 });
  const agree = (lines, paths, isExact) => {
    const written = lines.map(([object, write]) => write(object));
    const expected = paths.map((path) => written.map((line) => follow(JSON.parse(line), path) ?? null));
    const asNumbers = (_, value) => (typeof value === 'bigint' ? Number(value) : value);
    expect(JSON.stringify(rowsIn(written.join('\n'), paths).columns(isExact), asNumbers)).toBe(
      JSON.stringify(expected),
    );
  };
  fc.assert(fc.property(table, paths, fc.boolean(), agree), { seed: 4, numRuns: 400 });
});

test('a changed line is taken exactly where JSON.parse takes it', () => {
  const line = '{"a":{"b":[-0.5e+3,0,{},[],{"c":null}],"d":false}, "e" : ["\\u00e9\\n\\\\",true,10],"f":-12.25E-1}';
  const parses = (changed) => {
    try {
      return typeof JSON.parse(changed) === 'object';
    } catch {
      return false;
    }
  };
  const disagreements = [];
  for (let at = 0; at <= line.length; at++) {
    for (const added of ['', ...'{}[]",:\\0 1-+.eEuxn\t\x01\0']) {
      for (const changed of [0, 1].map((cut) => line.slice(0, at) + added + line.slice(at + cut))) {
        // The sound line before it has the kernel expect its keys.
        const { rows } = rowsIn(`${line}\n${changed}`, [['a', 'b'], ['f']]);
        if ((rows.rowLines.length === 2) !== parses(changed)) disagreements.push(changed);
      }
    }
  }
  expect(disagreements).toEqual([]);
});

test('the last of equal keys counts, with all that is inside it', () => {
  const { columns } = rowsIn('{"a":{"b":1},"c":1,"a":{"x":2},"\\u0063":3}', [['a', 'b'], ['c']]);
  expect(columns(false)).toEqual([[null], [3]]);
});

test('no depth of nesting is too much', () => {
  const { columns } = rowsIn(`{"deep":${'['.repeat(200_000)}${']'.repeat(200_000)},"a":1}`, [['a']]);
  expect(columns(false)).toEqual([[1]]);
});

test('integers of any length and halves of surrogate pairs are kept', () => {
  const ids = ['9223372036854775807', '-9223372036854775808', '18446744073709551616', '2147483648'];
  for (const id of ids) expect(String(rowsIn(`{"a":${id}}`, [['a']]).columns(true))).toBe(id);
  expect(rowsIn('{"a":"\\ud83d!"}', [['a']]).columns(true)).toEqual([['\ud83d!']]);
});
