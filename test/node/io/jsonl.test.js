import { expect, test } from 'vitest';
import { columnsOf, errorOf, fileOf, folderOf, read } from './reading.js';

const jsonl = (text) => fileOf(text, 'data.jsonl');
const ROW = '{"label":1,"score":0.5}\n';

test('a byte order mark, any line end, blank lines, letter case and numbers in strings are accepted', async () => {
  const file = jsonl('\ufeff{"Label":true,"score":"0.5"}\r\n\r\n \n{"score":2,"Label":"0"}\r{"Label":1.0,"score":3}');
  expect(await columnsOf(file)).toEqual([
    ['1', '0', '1'],
    [0.5, 2, 3],
  ]);
});

test('long integers stay exact, and strings that hold them are untouched', async () => {
  const file = jsonl('{"id":9007199254740993,"q":"a \\" 9007199254740993 NaN"}\n{"id":-9007199254740995,"q":"\\\\"}\n');
  expect(await columnsOf(file, 'id:group q:slice')).toEqual([
    ['9007199254740993', '-9007199254740995'],
    ['a " 9007199254740993 NaN', '\\'],
  ]);
});

test('long integers stay exact in later lines, however they are spaced', async () => {
  const first = '{"id":9007199254740993,"q":"a"}\n';
  const file = jsonl(
    `${first}{"q":"[9007199254740993]","id":9007199254740995}\n{"id":\t9007199254740997 ,"q":":NaN,"}`,
  );
  expect(await columnsOf(file, 'id:group q:slice')).toEqual([
    ['9007199254740993', '9007199254740995', '9007199254740997'],
    ['a', '[9007199254740993]', ':NaN,'],
  ]);
});

test("Python's NaN and Infinity are read", async () => {
  const file = jsonl('{"score":-Infinity}\n{"score":Infinity}\n{"score":NaN}\n');
  expect(await columnsOf(file, 'score', { keepMissing: true })).toEqual([[-Infinity, Infinity, NaN]]);
  expect(await errorOf(file, 'score')).toMatchObject({ code: 'INVALID_SCORE', line: 3 });
  expect(await errorOf(file, 'score:group')).toMatchObject({ code: 'INVALID_LABEL', line: 3 });
});

test.each([
  ['{"label":1,"score":null}', 'INVALID_SCORE'],
  ['{"label":1}', 'INVALID_SCORE'],
  ['{"label":1,"score":""}', 'INVALID_SCORE'],
  ['{"label":1,"score":true}', 'INVALID_SCORE'],
  ['{"label":{},"score":1}', 'INVALID_LABEL'],
  ['{"label":1,"sco', 'INVALID_FILE'],
  ['[1,0.5]', 'INVALID_FILE'],
  ['null', 'INVALID_FILE'],
])('%s is %s, with its line', async (last, code) => {
  expect(await errorOf(jsonl(`${ROW.repeat(5000)}\n${last}`))).toMatchObject({ code, line: 5002 });
});

test('an empty file is refused, unless it is a shard', async () => {
  expect((await errorOf(jsonl(''))).reason).toMatch(/^the file is empty/);
  expect((await read(fileOf('', 'part-00000.json'))).batches).toEqual([]);
});

test('a JSON document that is no table is refused with advice', async () => {
  expect((await errorOf(fileOf('{\n"label":1}', 'data.json'))).message).toContain('one object a line');
  expect((await errorOf(fileOf('[[1,0.5]]', 'data.json'))).message).toContain('one object for each row');
});

test('a slice may first appear late, or be absent from a whole file', async () => {
  const late = `${ROW.repeat(180_000)}{"label":0,"score":1,"City":"Oslo"}\n`;
  const { columns, splits } = await read(folderOf({ 'a.json': ROW, 'b.json': late, 'c.json': ROW }), 'city:slice');
  expect(splits).toBe(4);
  expect(columns[0].slice(-3)).toEqual([null, 'Oslo', null]);
});

test('a field that no file has is unknown, also where missing values are kept', async () => {
  for (const columns of ['label scores:score', 'label constructor:slice']) {
    const error = await errorOf(jsonl(ROW), columns, { keepMissing: true });
    expect(error.message).toContain('no such column; found "label", "score"');
  }
});

test('a sparse vector that points outside itself is refused', async () => {
  const file = jsonl('{"p":{"type":0,"size":2,"indices":[2],"values":[1]}}');
  expect((await errorOf(file, 'p:score:2')).code).toBe('INVALID_SCORE');
});
