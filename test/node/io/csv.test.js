import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluateFiles } from '../../../dist/index.js';
import { columnsOf, errorOf, fileOf, read } from './reading.js';

describe('files as people save them', () => {
  test.each(
    Object.entries({
      'a byte order mark before a quote': '\ufeff"label","score"\n1,0.5\n0,1.25\n',
      CRLF: 'label,score\r\n1,0.5\r\n0,1.25\r\n',
      'mixed line ends, and none at the end': 'label,score\r1,0.5\r\n\n0,1.25',
      'semicolons and decimal commas': 'label;score\n1,0;0,5\n0,0;1,250\n',
      'quoted decimal commas': 'label,score\n1,"0,5"\n0,"1,25"\n',
      tabs: 'label\tscore\n1\t0.5\n0\t1.25\n',
      bars: 'label|score\n1|0.5\n0|1.25\n',
      'blank rows': '\n \nlabel,score\n,\n1,0.5\n  \n"",""\n0,1.25\n,,,\n\n',
      'a title': 'The "best; model\'s score\nRows,2\n\nlabel,score\n1,0.5\n0,1.25\n',
      'a title that opens a quote': '"Scores\nlabel,score\n1,0.5\n0,1.25\n',
      'group names above the header': 'truth,model\nlabel,score\n1,0.5\n0,1.25\n',
      "Excel's separator line": 'sep=:\nlabel:score\n1:0.5\n0:1.25\n',
      'spaces and letter case': ' Label , SCORE\n 1 , 0.5\n0, 1.25 \n',
      'quotes after spaces': '"label", "score"\n"1", "0.5"\n"0", "1.25"\n',
      "pandas' index": ',label,score\n0,1,0.5\n1,0,1.25\n',
      'a name over two lines': 'label,"a\nb",score\n1,x,0.5\n0,y,1.25\n',
      'a separator after each row': 'label,score,\n1,0.5,\n0,1.25,\n',
      'an exact name beside one in capitals': 'LABEL,label,score\nx,1,0.5\ny,0,1.25\n',
      'True and FALSE': 'label,score\nTrue,0.5\nFALSE,1.25\n',
      "NumPy's savetxt": '# label\nlabel,score\n1.000000000000000000e+00,5.0e-01\n0.000000000000000000e+00,1.25E0\n',
      'a quote inside a field': 'label,size,score\n1,5" disk,0.5\n0,3" disk,1.25\n',
      'a backslash before a closing quote': 'label,path,score\n1,"C:\\",0.5\n0,"D:\\",1.25\n',
      "Spark's escaped quotes": 'label,note,score\n1,"5\\"",0.5\n0,"{\\"a\\",\\"b\\"}",1.25\n',
    }),
  )('%s', async (_, text) => {
    expect(await columnsOf(fileOf(text))).toEqual([
      ['1', '0'],
      [0.5, 1.25],
    ]);
  });

  test.each(['1,0.5\n0,2\n', '1;0,5\n0;2\n', '\n1\t0.5\n0\t2'])('%j is read by column number', async (text) => {
    expect(await columnsOf(fileOf(text), '2:score 1:label', { header: false })).toEqual([
      [0.5, 2],
      ['1', '0'],
    ]);
  });

  test.each([
    [' ', ' '],
    ['\\t', '\t'],
  ])('the delimiter %j is used as given', async (delimiter, character) => {
    const file = fileOf(['"label"', 'score\n"a,b"', '0.5\n'].join(character));
    expect(await columnsOf(file, undefined, { delimiter })).toEqual([['a,b'], [0.5]]);
  });

  test('a header alone gives no batches', async () => {
    for (const text of ['label,score', 'label,score\r\n\r\n']) expect((await read(fileOf(text))).batches).toEqual([]);
  });
});

describe('faults', () => {
  test.each([
    ['label,score\n1,0.5\n0\n', 3, 'expected 2 fields, but found 1'],
    ['label,score\n1,0,5\n', 2, 'expected 2 fields, but found 3'],
    ['label,score\n1,0.5\n0,"0.2', 3, 'never closed'],
    ['label,score\n"a\nb",0.5\n"a"b,0.2\n', 4, 'closing quote'],
    ['\n1,0.5\nlabel,score\n0,0.2\n', 2, 'header is below it, on line 3'],
    [Buffer.from('label,score\n1,0.5\nné,0.2\n', 'latin1'), 3, 'not UTF-8'],
    ['', undefined, 'empty'],
    ['Results\ntruth;p\n1;0,5\n', undefined, 'found "truth", "p"'],
    ['1,0.5\n0,0.2\n', undefined, 'no header'],
    ['label,score,score\n1,0.5,0.6\n', undefined, 'more than one column'],
    [gzipSync('label,score\n1,0.5\n').subarray(0, -4), undefined, 'truncated'],
  ])('case %#: line %j', async (content, line, cause) => {
    const file = fileOf(content);
    const error = await errorOf(file, undefined, { keepMissing: true });
    expect([error.code, error.file, error.line]).toEqual(['INVALID_FILE', file, line]);
    expect(error.reason).toContain(cause);
  });

  test('a bad delimiter or format is a bad option', async () => {
    for (const options of [{ delimiter: '"' }, { delimiter: '::' }, { delimiter: '' }, { format: 'xlsx' }]) {
      await expect(evaluateFiles(fileOf('label,score\n'), options)).rejects.toMatchObject({ code: 'INVALID_OPTION' });
    }
  });

  test('a line may be as long as the limit, and not longer', async () => {
    const withLine = (bytes) => fileOf(`note,label,score\nx,0,0.1\n${'x'.repeat(bytes - 6)},1,0.5\r\nx,0,0.2\n`);
    expect((await columnsOf(withLine(2 ** 24)))[1]).toEqual([0.1, 0.5, 0.2]);
    expect(await errorOf(withLine(2 ** 24 + 2))).toMatchObject({ code: 'LIMIT_EXCEEDED', line: 3 });
    expect(await errorOf(fileOf('x'.repeat(2 ** 24 + 9)))).toMatchObject({ code: 'LIMIT_EXCEEDED', line: 1 });
  });
});

describe('against csv-parse', () => {
  const unit = fc.constantFrom('a', 'é', ',', ';', '"', '\n', '\r\n', ' ', '\\', '0123456789');
  const row = fc.record({
    note: fc.string({ unit, maxLength: 12 }),
    score: fc.double({ noNaN: true }),
    isQuoted: fc.boolean(),
    end: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
  });

  function textOf(rows, delimiter) {
    return rows
      .map(({ note, score, isQuoted, end }) => {
        const field = isQuoted || /[,;"\n]/.test(note) ? `"<${note.replaceAll('"', '""')}>"` : `<${note}>`;
        return `${field}${delimiter}${score}${end}`;
      })
      .join('');
  }

  async function check(body, delimiter, wrap = (text) => text) {
    const text = `note${delimiter}score\n${body}`;
    const records = parse(text.replace(/\r\n?/g, '\n'), { delimiter, skip_empty_lines: true, from: 2, info: true });
    const result = await read(fileOf(wrap(text)), 'note:group score');
    expect(result.columns[0].join('\0') === records.map(({ record }) => record[0]).join('\0')).toBe(true);
    expect(records.findIndex(({ record }, index) => Number(record[1]) !== result.columns[1][index])).toBe(-1);

    let before = 0;
    for (const { rows, placeOf } of result.batches) {
      for (const index of [0, rows >> 1, rows - 1]) {
        // csv-parse gives the line on which a record ends.
        const { record, info } = records[before + index];
        expect(placeOf(index).line).toBe(info.lines - record[0].split('\n').length + 1);
      }
      before += rows;
    }
    return result;
  }

  test('fields and lines agree on small files', async () => {
    const property = fc.asyncProperty(fc.array(row), fc.constantFrom(',', ';'), async (rows, delimiter) => {
      await check(textOf(rows, delimiter), delimiter);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test.each([
    ['a file', undefined],
    ['a stream', (text) => gzipSync(text, { level: 1 })],
  ])('they agree across the splits of %s', async (_, wrap) => {
    const body = textOf(fc.sample(row, { seed: 2, numRuns: 997 }), ',');
    const { splits, bytes, totalBytes } = await check(body.repeat(Math.ceil(4.5e6 / body.length)), ',', wrap);
    expect(splits).toBeGreaterThan(1);
    expect(bytes).toBe(totalBytes);
  });

  test('they agree whichever byte of a record ends a piece', async () => {
    const record = '"<""\r\n"">",0.5\r\n';
    for (let shift = 0; shift <= record.length; shift++) {
      await check(`<${'x'.repeat(2 ** 16 - 40 + shift)}>,1\n${record.repeat(4)}`, ',');
    }
  });
});
