// Tiny splits and pieces put an edge at every place in a record.
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { RanksumError } from '../../../dist/errors.js';
import { errorOf, fileOf, read } from './reading.js';

/** For a long run: RANKSUM_FUZZ=100 npx vitest run test/node/io/tokenizer.test.js --testTimeout=0 --hookTimeout=0 */
const EFFORT = Number(process.env.RANKSUM_FUZZ ?? 1);
const holds = (property, runs) =>
  fc.assert(property, { seed: EFFORT, numRuns: runs * EFFORT, endOnFailure: EFFORT > 1 });

const sizes = fc.record({ split: fc.integer({ min: 20, max: 300 }), piece: fc.integer({ min: 1, max: 200 }) });
const storedAs = (text, isStream, name) => fileOf(isStream ? gzipSync(text) : text, name);
const linesOf = ({ batches }) =>
  batches.flatMap(({ rows, placeOf }) => Array.from({ length: rows }, (_, row) => placeOf(row).line));

const note = fc.string({
  unit: fc.constantFrom('a', 'é', ',', ';', '"', '\n', '\r\n', ' ', '\\', '<>,1,<>\n', '0123456789abcdef'),
  maxLength: 8,
});
const rows = fc.array(
  fc.record({
    notes: fc.tuple(note, note),
    score: fc.double({ noNaN: true, noDefaultInfinity: true }).map((score) => score + 0),
    isQuoted: fc.boolean(),
    end: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
  }),
  { maxLength: 12 },
);

function csvOf(table, quote) {
  const escaped = (text) => (quote === 'backslash' ? text.replace(/["\\]/g, '\\$&') : text.replaceAll('"', '""'));
  const lines = table.map(({ notes, score, isQuoted, end }) => {
    const [first, second] = notes.map((text) =>
      isQuoted || /[,\n]/.test(text) ? `"<${escaped(text)}>"` : `<${text}>`,
    );
    return `${first},${isQuoted ? `"${score}"` : score},${second}${end}`;
  });
  return `a,score,b\n${lines.join('')}`;
}

const COLUMNS = 'a:group score b:group';
const columnsIn = (table) => [
  table.map(({ notes }) => `<${notes[0].replaceAll('\r', '')}>`),
  table.map(({ score }) => score),
  table.map(({ notes }) => `<${notes[1].replaceAll('\r', '')}>`),
];

function recordsOf(text) {
  const options = { skip_empty_lines: true, relax_quotes: true, from: 2, info: true };
  // csv-parse gives the line on which a record ends.
  return parse(text.replace(/\r\n?/g, '\n'), options).map(({ record, info }) => ({
    record,
    line: info.lines - record.join('').split('\n').length + 1,
  }));
}

/** The columns, or the error's message. It fails on any other kind of error. */
async function outcomeOf(file, columns, options) {
  try {
    return (await read(file, columns, options)).columns;
  } catch (error) {
    if (!(error instanceof RanksumError) || error.reason.startsWith('cannot be read')) throw error;
    return error.message;
  }
}

describe('delimited text', () => {
  test('fields and lines agree with csv-parse wherever the edges fall', async () => {
    const property = fc.asyncProperty(rows, sizes, fc.boolean(), async (table, sizes, isStream) => {
      const text = csvOf(table);
      const records = recordsOf(text);
      const expected = [0, 1, 2].map((field) =>
        records.map(({ record }) => (field === 1 ? +record[1] : record[field])),
      );
      const file = storedAs(text, isStream);
      const inTurn = await read(file, COLUMNS, { sizes });
      expect(inTurn.columns).toEqual(expected);
      expect(linesOf(inTurn)).toEqual(records.map(({ line }) => line));
      expect((await read(file, COLUMNS, { sizes, guesses: true })).columns).toEqual(expected);
    });
    await holds(property, 120);
  });

  test("Spark's quoting gives back what was written", async () => {
    const property = fc.asyncProperty(rows, sizes, async (table, sizes) => {
      const { columns } = await read(fileOf(csvOf(table, 'backslash')), COLUMNS, {
        sizes,
        guesses: true,
        quote: 'backslash',
      });
      expect(columns).toEqual(columnsIn(table));
    });
    await holds(property, 80);
  });

  test.each([
    ['double', '"<""\r\n"">" ,0.5,5" disk\r\n', ['<"\n">', 0.5, '5" disk']],
    ['backslash', '"\\\\\\",\\\\",0.5,"\\""\r', ['\\",\\', 0.5, '"']],
  ])('a record with %s quotes reads the same at every byte of a block', async (quote, record, values) => {
    const text = Array.from({ length: 64 }, (_, shift) => `x,1,${'y'.repeat(shift + 1)}\n${record}`).join('');
    for (let shift = 1; shift <= 64; shift++) {
      const { columns } = await read(fileOf(`a,score,b\n${'x'.repeat(shift)}${text}`), COLUMNS, { quote });
      expect(columns.map((column) => [...new Set(column.filter((_, row) => row % 2))])).toEqual(
        values.map((value) => [value]),
      );
    }
  });

  test('a split that begins inside quotes is read again only if the lines there look like rows', async () => {
    const options = { sizes: { split: 101 }, guesses: true };
    const withNote = (text) => read(fileOf(`note,score\n${`"${text}",0.5\n`.repeat(100)}`), 'score', options);
    const [prose, rowLike] = await Promise.all([withNote('one\ntwo\nthree'), withNote('a\n1,2\n3,4\n5')]);
    expect([prose.columns, rowLike.columns]).toEqual([[Array(100).fill(0.5)], [Array(100).fill(0.5)]]);
    expect(prose.again).toBe(0);
    expect(rowLike.again).toBeGreaterThan(0);
  });

  test('an error has its line after splits that were guessed', async () => {
    const file = fileOf(`note,score\n${'"a\r\nb",0.5\r\n\n'.repeat(50)}c,high\n`);
    expect(await errorOf(file, 'score', { sizes: { split: 50 }, guesses: true })).toMatchObject({ line: 152 });
  });

  test('more records than one scan holds are all read', async () => {
    const { columns, batches } = await read(fileOf(`label\n${'1\n\n0\n'.repeat(40_000)}`), 'label');
    expect(columns[0].join('')).toBe('10'.repeat(40_000));
    expect(batches.at(-1).placeOf(batches.at(-1).rows - 1).line).toBe(120_001);
  });
});

describe('JSON', () => {
  const objectsOf = (table) =>
    table.map(({ notes, score }) => ({ a: `<${notes[0]}>`, items: [{ score: 1 }, { a: '},{' }, {}], score }));

  test('lines and arrays give their rows and lines wherever the edges fall', async () => {
    const forms = fc.constantFrom(
      (objects) => objects.map((object) => JSON.stringify(object)).join('\r\n\n'),
      (objects) => JSON.stringify(objects),
      (objects) => `\n${JSON.stringify(objects, null, 1)}\n`,
    );
    const some = rows.filter((table) => table.length > 0);
    const property = fc.asyncProperty(some, forms, sizes, fc.boolean(), async (table, write, sizes, isStream) => {
      const objects = objectsOf(table);
      const text = write(objects);
      const file = storedAs(text, isStream, 'data.json');
      const expected = [objects.map(({ a }) => a), objects.map(({ score }) => score)];
      const inTurn = await read(file, 'a:group score', { sizes });
      expect(inTurn.columns).toEqual(expected);
      const starts = [...text.matchAll(/\{\s*"a": ?"</g)];
      expect(linesOf(inTurn)).toEqual(starts.map(({ index }) => text.slice(0, index).split('\n').length));
      expect((await read(file, 'a:group score', { sizes, guesses: true })).columns).toEqual(expected);
    });
    await holds(property, 60);
  });
});

describe('damaged text', () => {
  const byte = fc.oneof(fc.constantFrom(...Buffer.from('",\\\r\n\t []{}.e-\0')), fc.nat(255));
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.array(byte, { maxLength: 2 })), {
    minLength: 1,
    maxLength: 4,
  });

  function mutated(text, changes, from) {
    const bytes = [...Buffer.from(text)];
    for (const [at, removed, added] of changes)
      bytes.splice(from + (at % (bytes.length - from + 1)), removed, ...added);
    return Buffer.from(bytes);
  }

  test('gives the rows that csv-parse gives, or an error', async () => {
    let accepted = 0;
    const property = fc.asyncProperty(rows, edits, sizes, async (table, changes, sizes) => {
      const bytes = mutated(csvOf(table), changes, 'a,score,b\n'.length);
      const outcome = await outcomeOf(fileOf(bytes), 'a:group', {
        sizes,
        guesses: true,
        quote: 'double',
        keepMissing: true,
      });
      // csv-parse keeps the quotes of a field that has spaces around them.
      if (typeof outcome === 'string' || /" | "/.test(bytes)) return;
      const records = parse(String(bytes).replace(/\r\n?/g, '\n'), {
        relax_quotes: true,
        relax_column_count: true,
        from: 2,
      });
      const filled = records.filter((record) => record.join('').trim() !== '');
      expect(outcome[0]).toEqual(filled.map(([first]) => first.trim() || null));
      accepted++;
    });
    await holds(property, 200);
    expect(accepted).toBeGreaterThan(10);
  });

  test('gives one outcome in every form, whether or not the splits guess', async () => {
    const forms = fc.constantFrom(
      (table) => csvOf(table),
      (table) => csvOf(table, 'backslash'),
      (table) => csvOf(table).replaceAll(',', '\t'),
      (table) => csvOf(table).replaceAll(' ', '_').replaceAll(',', '  '),
      (table) => JSON.stringify(table.map(({ notes: [a, b], score }) => ({ a, score, b: [{ b }, { a }] }))),
      (table) => table.map(({ notes: [a], score, end }) => JSON.stringify({ a, score }) + end).join(''),
    );
    const property = fc.asyncProperty(
      rows,
      forms,
      edits,
      sizes,
      fc.boolean(),
      async (table, write, changes, sizes, isStream) => {
        const bytes = mutated(write(table), changes, 0);
        // Of two spellings of a JSON key, the first piece decides which is the column.
        fc.pre(!/"(?!a"|score")(\s|\\[ntrf])*(a|score)(\s|\\[ntrf])*":/i.test(bytes));
        const file = storedAs(bytes, isStream, 'data');
        const outcome = (more) => outcomeOf(file, 'a:group score', { keepMissing: true, ...more });
        const [whole, inTurn] = [await outcome({}), await outcome({ sizes })];
        expect(await outcome({ sizes, guesses: true })).toEqual(inTurn);
        // Of two faults in one batch, either may be reported.
        if (typeof whole !== 'string' || typeof inTurn !== 'string') expect(inTurn).toEqual(whole);
      },
    );
    await holds(property, 120);
  });
});
