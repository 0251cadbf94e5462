import { describe, expect, test } from 'vitest';
import { evaluateFiles } from '../../../dist/index.js';
import { columnsOf, errorOf, fileOf, folderOf, read } from './reading.js';

const ROWS = [
  ['1', '0'],
  [0.5, 1.25],
];

describe('tables that are not CSV', () => {
  test.each(
    Object.entries({
      'single spaces': 'label score\n1 0.5\n0 1.25\n',
      'aligned columns': '  label\t score \r\n      1   0.5 \r\n \r\n\t0   1.25',
      'a title above spaces': 'Results\nlabel city score\n1 "New York" 0.5\n0 "" 1.25\n',
      'single spaces with an empty field': 'label city score\n1  0.5\n0 Oslo 1.25\n',
      savetxt: '# label score\n1.000000000000000000e+00 5.000000000000000000e-01\n0.0e+00 1.25e+00\n',
      'savetxt with commas': '# label,score\n1.0,0.5\n0.0,1.25\n',
      'savetxt with commas in its header only': '# label, score\n1.0 0.5\n0.0 1.25\n',
      'savetxt with two comments': '# run 7\n#label score\n1 0.5\n0 1.25\n',
      'a column named #': '# label score\n7 1 0.5\n8 0 1.25\n',
      'write.table': '"label" "score"\n"1" 1 0.5\n"2" 0 1.25\n',
      'write.table with tabs': '"label"\t"score"\n"a b"\t1\t0.5\n"c"\t0\t1.25\n',
      'write.table with commas': '"label","score"\n"1",1,0.5\n"2",0,1.25\n',
      'write.table with its escapes': '"label" "size" "score"\n"1" 1 "5\\" disk" 0.5\n"2" 0 "x" 1.25\n',
      Hive: 'label\x01note\x01score\n1\x01a,b\t\x010.5\n0\x01\\N\x011.25\n',
    }),
  )('%s', async (_, text) => {
    expect(await read(fileOf(text, 'data.txt'))).toMatchObject({ columns: ROWS, notes: [] });
  });

  test.each(['1 0.5\n0 1.25\n', '# y p\n 1   0.5\n 0  1.25\n', '1\x010.5\n0\x011.25\n'])(
    '%j is read by number',
    async (text) => {
      expect(await columnsOf(fileOf(text), '1:label 2:score', { header: false })).toEqual(ROWS);
    },
  );

  test("Hive's empty file is a shard", async () => {
    expect((await read(fileOf('', '000001_0'))).batches).toEqual([]);
  });

  test.each([
    'id,label,score\n1,1,0,5\n2,0,1,25\n',
    '"id","label","score"\n"a",1,0,5\n"b",0,1,25\n',
    '"label";"score"\n"1";0.5;\n"0";1.25;\n',
    'label score\n1 0.5 7\n1 1.25 8\n',
    'label\tscore\n1\t0.5\t7\n0\t1.25\t8\n',
    '"label"\t"score"\n"1"\t"0.5"\t"7"\n"2"\t"1.25"\t"8"\n',
  ])('the extra field of %j is not taken for a row name', async (text) => {
    expect((await errorOf(fileOf(text))).code).toBe('INVALID_FILE');
  });

  test('a faulty table is not passed over for a line below it that looks like a header', async () => {
    expect(await errorOf(fileOf('label,score\n1,0,5\nlabel score\n0 1.25\n'))).toMatchObject({ line: 2 });
  });

  test('a wrong name lists the columns between spaces', async () => {
    expect((await errorOf(fileOf('# label p\n1 0.5\n'))).reason).toContain('found "label", "p"');
  });

  test('a late empty field between spaces names the delimiter that reads it', async () => {
    const file = fileOf(`label city score\n${'1 Oslo 0.5\n'.repeat(1000)}0  1.25\n`);
    expect(await errorOf(file)).toMatchObject({ line: 1002, option: 'delimiter' });
    expect((await columnsOf(file, 'score', { delimiter: ' ' }))[0].at(-1)).toBe(1.25);
  });

  test('a TREC run and its judgments have fixed names, and no quoting', async () => {
    const run = fileOf('301\tQ0\t"a\t1\t  2.5\tmine\n301 Q0 b" 2 1.5 mine and more \n', 'run');
    expect(await columnsOf(run, 'query:group item:group score', { format: 'trec' })).toEqual([
      ['301', '301'],
      ['"a', 'b"'],
      [2.5, 1.5],
    ]);
    const ranking = { holds: 'judgments', group: 'query', item: 'item', value: 'label' };
    const qrels = fileOf('301 0 a 2\n#302 0 a 1\n# a remark\n301 0 b -1\n', 'qrels');
    expect(await columnsOf(qrels, 'label', { ranking })).toEqual([['2', '-1']]);
    expect((await errorOf(qrels, 'score', { format: 'trec' })).reason).toContain('expected 6 fields');
  });
});

describe('quoting', () => {
  test.each(
    Object.entries({
      'reads both ways': '1\t"big tv\n0\tmonitor 27"\n',
      'is never closed': '1\t"big tv\n0\tdesk\n',
      'has text after it': '1\t"big" tv\n0\tdesk\n',
      'hides a tab': '"1\ta"\n0\tdesk\n',
    }),
  )('a quote in TSV that %s names the option that reads it', async (_, body) => {
    const file = fileOf(`n\tquery\n${body}`);
    const error = await errorOf(file, 'query:group');
    expect(error).toMatchObject({ code: 'INVALID_FILE', line: 2, option: 'quote' });
    expect(error.reason).toContain("quote 'none'");
    expect((await columnsOf(file, 'query:group', { quote: 'none' }))[0]).toHaveLength(2);
  });

  test('quoted line ends in TSV are read where they are the only reading, or the one asked for', async () => {
    expect(await columnsOf(fileOf('n\tq\n1\t"a\nb"\n'), 'q:group')).toEqual([['a\nb']]);
    expect(await columnsOf(fileOf('n\tq\n1\t"a\n0\tb"\n'), 'q:group', { quote: 'double' })).toEqual([['a\n0\tb']]);
  });

  test.each([0, 2000])("Spark's quote before a comma is read after %d plain rows", async (plain) => {
    const file = fileOf(
      `n,title\n${'0,"a,b"\n'.repeat(plain)}1,"27\\", black"\n${'0,"a,b"\n'.repeat(200)}2,"c\\\\,"\n`,
    );
    for (const guesses of [false, true]) {
      const [titles] = await columnsOf(file, 'title:group', { guesses, sizes: { split: 500 } });
      expect([titles.length, titles[plain], titles.at(-1)]).toEqual([plain + 202, '27", black', 'c\\,']);
    }
    expect((await errorOf(file, 'title:group', { quote: 'double' })).line).toBe(plain + 2);
  });

  test('a late escape that would change a value above is refused', async () => {
    const file = fileOf(`n,title\n0,"c\\\\,"\n${'0,a\n'.repeat(2000)}1,"27\\""\n2,"b"\n`);
    for (const guesses of [false, true]) {
      const error = await errorOf(file, 'title:group', { guesses, sizes: { split: 500 } });
      expect(error).toMatchObject({ line: 2003, option: 'quote' });
    }
    expect((await columnsOf(file, 'title:group', { quote: 'backslash' }))[0][0]).toBe('c\\,');
    expect((await columnsOf(file, 'n:label'))[0]).toHaveLength(2003);
  });
});

describe('encodings', () => {
  const CSV = 'label,score,city\n1,0.5,Köln\n0,1.25,Ås\n';
  const JSON_LINES = '{"label":1,"score":0.5,"city":"Köln"}\n{"label":0,"score":1.25,"city":"Ås"}\n';

  test.each([CSV, JSON_LINES])('bytes that are not UTF-8 matter only in a column that is read', async (text) => {
    const file = fileOf(Buffer.from(text, 'latin1'), 'data');
    expect(await columnsOf(file)).toEqual(ROWS);
    const error = await errorOf(file, 'city:slice');
    expect(error).toMatchObject({ code: 'INVALID_FILE', column: 'city', option: 'encoding' });
    expect(await columnsOf(file, 'city:slice', { encoding: 'latin1' })).toEqual([['Köln', 'Ås']]);
  });

  test('Windows-1252 has its euro sign', async () => {
    const file = fileOf(Buffer.from('unit\n\x80\n', 'latin1'));
    expect(await columnsOf(file, 'unit:slice', { encoding: 'windows-1252' })).toEqual([['€']]);
  });

  test.each([CSV, JSON_LINES])('UTF-16 is known by its mark', async (text) => {
    const little = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const [encoding, bytes] of Object.entries({ 'utf-16le': little, 'utf-16be': Buffer.from(little).swap16() })) {
      const file = fileOf(bytes, 'data');
      for (const asked of [undefined, encoding, 'windows-1252'])
        expect(await columnsOf(file, 'city:slice', { encoding: asked })).toEqual([['Köln', 'Ås']]);
    }
  });

  test('a character may straddle the chunks that are decoded', async () => {
    const file = fileOf(Buffer.from(`face\n${'😀\n'.repeat(30_000)}`, 'utf16le'));
    const [faces] = await columnsOf(file, 'face:slice', { encoding: 'utf-16' });
    expect([faces.length, ...new Set(faces)]).toEqual([30_000, '😀']);
  });

  test('an unknown encoding or quoting is a bad option', async () => {
    for (const option of ['encoding', 'quote']) {
      await expect(evaluateFiles(fileOf(CSV), { [option]: 'other' })).rejects.toMatchObject({
        code: 'INVALID_OPTION',
        option,
      });
    }
  });
});

describe('paths into a column', () => {
  const objects = [
    { preds: { click: 0.5 }, p: [0.5, 0.5], 'a.b': 1, a: { b: 7 } },
    { preds: { click: 1.25 }, p: [0, 1.25], 'a.b': 0, a: { b: 7 } },
  ];

  test('are followed in JSON Lines and arrays, unless a column has that name', async () => {
    for (const text of [JSON.stringify(objects), objects.map((object) => JSON.stringify(object)).join('\n')]) {
      const file = fileOf(text, 'data.json');
      expect(await columnsOf(file, 'a.b:label preds.click:score p[1]:score')).toEqual([...ROWS, ROWS[1]]);
      expect((await errorOf(file, 'preds.clack:slice')).reason).toContain('no such column');
    }
  });

  test('keep a long integer exact', async () => {
    expect(await columnsOf(fileOf('{"user":{"id":9007199254740993}}', 'a.json'), 'user.id:group')).toEqual([
      ['9007199254740993'],
    ]);
  });

  test('take an item of a list in a cell, which the error for the whole list names', async () => {
    const file = fileOf('Title\nlabel,p\n1,"[0.5, 0.5]"\n0,[0 1.25]\n');
    expect((await errorOf(file, 'label p:score')).reason).toContain('"p[1]"');
    expect(await columnsOf(file, 'label p[1]:score')).toEqual(ROWS);
    expect((await errorOf(file, 'label p.x:slice')).reason).toContain('no such column');
  });
});

test.each([
  ['[{"label":1,"score":0.5},\n{"label":0', 2, 'never closed'],
  ['[{"label":1,"score":0.5},\n', 2, 'never closed'],
  ['[{"label":1,"score":0.5}]\n[{"label":0,"score":1}]', 2, 'text follows'],
  ['[{"label":1,"score":0.5}\n{"label":0,"score":1}]', 1, 'not a whole JSON object'],
])('the array %j is refused', async (text, line, cause) => {
  const error = await errorOf(fileOf(text, 'data.json'));
  expect([error.code, error.line]).toEqual(['INVALID_FILE', line]);
  expect(error.reason).toContain(cause);
});

test('an empty array is a table without rows', async () => {
  expect(await columnsOf(folderOf({ 'a.json': '[ ]\n', 'b.json': '[{"score":2}]' }), 'score')).toEqual([[2]]);
});

test.each([
  ['ORC\x11\0\0\n\x06', 'ORC'],
  ['PK\x03\x04', 'xlsx'],
  ['Obj\x01\x04\x14avro.codec', 'Avro'],
  ['\x80\x04\x95', 'pickle'],
  ['SQLite format 3\0', 'SQLite'],
  ['\x07\0\0\x99\n\x03', 'binary'],
])('%j is named as %s', async (start, name) => {
  expect((await errorOf(fileOf(Buffer.from(start, 'latin1')))).reason).toContain(name);
});

test('a header may begin as a signature does', async () => {
  expect(await columnsOf(fileOf('ORCID,label,score\na,1,0.5\nb,0,1.25\n'))).toEqual(ROWS);
});
