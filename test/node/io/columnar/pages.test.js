import fc from 'fast-check';
import { parquetReadObjects } from 'hyparquet';
import { readRleBitPackedHybrid } from 'hyparquet/src/encoding.js';
import { snappyUncompress } from 'hyparquet/src/snappy.js';
import { expect, test } from 'vitest';
import { spellKeys } from '../../../../dist/kernel/keys/packed.js';
import { MemoryBlock, WINDOW_VALUES, withBlock } from '../../../../dist/kernel/parquet/memory.js';
import { Runs } from '../../../../dist/kernel/parquet/runs.js';
import { unpackLz4Block, unpackLz4Legacy, unpackSnappy } from '../../../../dist/kernel/parquet/unpack.js';
import { asVector } from '../../../columns/key-forms.js';
import { columnsOf, fileOf } from '../reading.js';
import { DICTIONARY, dataPage, dictionaryPage, hybrid, PLAIN, parquetFile, plain, varint } from './parquet-writer.js';

const SEEDED = { seed: 12, numRuns: 150 };
const runShape = fc.record({ minRun: fc.constantFrom(1, 3, 8, Infinity), groups: fc.integer({ min: 1, max: 70 }) });
const repeating = (value) =>
  fc
    .array(fc.tuple(value, fc.constantFrom(1, 1, 1, 2, 7, 8, 9, 33)), { minLength: 1, maxLength: 40, size: 'max' })
    .map((runs) => runs.flatMap(([item, count]) => new Array(count).fill(item)));

test('runs of every width agree with hyparquet, wherever reading pauses', () => {
  const cases = fc.tuple(repeating(fc.nat({ max: 2 ** 32 - 1 })), runShape, fc.integer({ min: 1, max: 70 }));
  for (let width = 1; width <= 32; width++) {
    const agree = ([wide, shape, step]) => {
      const values = wide.map((value) => (Math.imul(value, 0x9e3779b1) >>> 0) % 2 ** width);
      const bytes = new Uint8Array(hybrid(values, width, shape));
      const found = [];
      withBlock(MemoryBlock.of(bytes), ({ at, end }) => {
        const runs = new Runs(at, end, width);
        while (found.length < values.length)
          found.push(...runs.codes(Math.min(step, values.length - found.length), 2 ** 32));
        expect(() => runs.codes(8, 2 ** 32)).toThrow(/fewer values/);
      });
      expect(found.map((value) => value >>> 0)).toEqual(values);
      // hyparquet keeps the bits that it has read in 32, which holds no wider value at every offset.
      if (width > 24) return;
      const theirs = new Array(values.length);
      readRleBitPackedHybrid({ view: new DataView(bytes.buffer), offset: 0 }, width, theirs, bytes.length);
      expect(found).toEqual(theirs);
    };
    fc.assert(fc.property(cases, agree), { seed: width, numRuns: 15 });
  }
});

const edge = (...edges) =>
  fc.constantFrom(...edges).chain((at) => fc.integer({ min: Math.max(1, at - 2), max: at + 2 }));
const steps = fc.array(
  fc.record({
    literals: edge(1, 15, 32, 60, 256, 270),
    distance: edge(2, 7, 12, 16, 64, 2047),
    length: edge(6, 11, 16, 19, 32, 62),
  }),
  { minLength: 1 },
);

/** The bytes that the steps stand for, and each step with its literals and a distance that is in reach. */
function expand(given) {
  const bytes = [];
  const made = given.map(({ literals, distance, length }) => {
    const fresh = Array.from({ length: literals }, (_, at) => Math.imul(bytes.length + at + 1, 0x9e3779b1) >>> 24);
    bytes.push(...fresh);
    const back = Math.min(distance, bytes.length);
    for (let left = length; left > 0; left--) bytes.push(bytes[bytes.length - back]);
    return { fresh, back, length };
  });
  return [bytes, made];
}

const unpacked = (unpack, stored, length) =>
  withBlock(unpack(Uint8Array.from(stored), length), (block) => Buffer.from(block.lend()).toString('hex'));
const hex = (bytes) => Buffer.from(bytes).toString('hex');

test('Snappy agrees with hyparquet, and refuses another length', () => {
  const agree = (given) => {
    const [bytes, made] = expand(given);
    const elements = made.flatMap(({ fresh, back, length }, index) => {
      const last = fresh.length - 1;
      const literal = last < 60 ? [last << 2] : last < 256 ? [60 << 2, last] : [61 << 2, last & 255, last >> 8];
      const far = [((length - 1) << 2) | (2 + (index % 2)), back & 255, back >> 8, ...(index % 2 ? [0, 0] : [])];
      return [
        ...literal,
        ...fresh,
        ...(length < 12 && back < 2048 ? [((back >> 8) << 5) | ((length - 4) << 2) | 1, back & 255] : far),
      ];
    });
    const stored = [...varint(bytes.length), ...elements];
    const theirs = new Uint8Array(bytes.length);
    snappyUncompress(Uint8Array.from(stored), theirs);
    expect([unpacked(unpackSnappy, stored, bytes.length), hex(theirs)]).toEqual([hex(bytes), hex(bytes)]);
    for (const length of [bytes.length - 1, bytes.length + 1]) {
      expect(() => unpacked(unpackSnappy, [...varint(length), ...elements], length)).toThrow(/cannot be unpacked/);
    }
  };
  fc.assert(fc.property(steps, agree), SEEDED);
});

test("LZ4 gives back its bytes, with Hadoop's lengths or without", () => {
  const more = (count) =>
    count < 15 ? [] : [...new Array(Math.floor((count - 15) / 255)).fill(255), (count - 15) % 255];
  const bigEndian = (value) => [0, 0, value >> 8, value & 255];
  const agree = (given) => {
    const [repeated, made] = expand(given);
    const sequences = made.flatMap(({ fresh, back, length }) => {
      const token = (Math.min(15, fresh.length) << 4) | Math.min(15, length - 4);
      return [token, ...more(fresh.length), ...fresh, back & 255, back >> 8, ...more(length - 4)];
    });
    const [stored, bytes] = [
      [...sequences, 0x10, 7],
      [...repeated, 7],
    ];
    const framed = [...bigEndian(bytes.length), ...bigEndian(stored.length), ...stored];
    expect(unpacked(unpackLz4Block, stored, bytes.length)).toBe(hex(bytes));
    expect(unpacked(unpackLz4Legacy, stored, bytes.length)).toBe(hex(bytes));
    expect(unpacked(unpackLz4Legacy, [...framed, ...framed], 2 * bytes.length)).toBe(hex([...bytes, ...bytes]));
    expect(() => unpacked(unpackLz4Block, stored, bytes.length - 1)).toThrow(/cannot be unpacked/);
  };
  fc.assert(fc.property(steps, agree), SEEDED);
});

test.each([Int8Array, Uint16Array, Int32Array, Uint32Array, BigInt64Array, BigUint64Array])(
  'a %o is spelled as String does',
  (Typed) => {
    const powers = Array.from({ length: 65 }, (_, power) => [10n ** BigInt(power % 20), 2n ** BigInt(power)]).flat();
    const edges = powers.flatMap((power) => [power, power - 1n, -power]);
    const integers = Typed.from(edges, (value) =>
      Typed.BYTES_PER_ELEMENT === 8 ? value : Number(BigInt.asIntN(32, value)),
    );
    const { bytes, offsets } = spellKeys(asVector(integers));
    expect(edges.map((_, row) => Buffer.from(bytes).toString('latin1', offsets[row], offsets[row + 1]))).toEqual(
      Array.from(integers, String),
    );
  },
);

const VALUES = {
  boolean: fc.boolean(),
  int32: fc.oneof(fc.nat(3), fc.integer()),
  int64: fc.oneof(fc.bigInt(0n, 3n), fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n)),
  float: fc.integer({ min: -999, max: 999 }).map((value) => value / 8),
  double: fc.double({ noNaN: true, min: -1e15, max: 1e15 }).map((value) => value + 0),
  text: fc.tuple(fc.constantFrom('a', 'ü', 'k'), edge(1, 16, 32, 256)).map(([letter, length]) => letter.repeat(length)),
};

/** A chunk whose first pages use a dictionary, and whose others are plain. */
function chunkOf(type, values, { isOptional, pageRows, codedPages, version, shape }) {
  const entries = [...new Set(values.filter((value) => value !== null))];
  const isCoded = (page) => page < codedPages && type !== 'boolean';
  const pages = isCoded(0) ? [dictionaryPage(type, entries)] : [];
  const width = 32 - Math.clz32(Math.max(1, entries.length - 1));
  for (let page = 0; page * pageRows < values.length; page++) {
    const own = values.slice(page * pageRows, (page + 1) * pageRows);
    const present = own.filter((value) => value !== null);
    const codes = () =>
      hybrid(
        present.map((value) => entries.indexOf(value)),
        width,
        shape,
      );
    pages.push(
      dataPage({
        version,
        entries: own.length,
        nulls: own.length - present.length,
        definitions: isOptional
          ? hybrid(
              own.map((value) => Number(value !== null)),
              1,
              shape,
            )
          : undefined,
        encoding: isCoded(page) ? DICTIONARY : PLAIN,
        values: isCoded(page) ? Buffer.concat([Uint8Array.of(width), codes()]) : plain(type, present),
      }),
    );
  }
  return { pages };
}

async function expectAgreement(type, groups, layout) {
  const bytes = parquetFile(
    [{ name: 'x', type, repetition: Number(layout.isOptional) }],
    groups.map((values) => ({ rows: values.length, chunks: [chunkOf(type, values, layout)] })),
  );
  const theirs = (await parquetReadObjects({ file: new Uint8Array(bytes).buffer })).map(({ x }) => x);
  const isNumber = type !== 'text' && type !== 'boolean';
  const roles = [
    'slice',
    'group',
    ...(isNumber ? ['score'] : []),
    ...(type === 'int32' || type === 'text' ? ['label'] : []),
  ];
  const file = fileOf(bytes, 'pages.parquet');
  const read = (columns) => columnsOf(file, columns.map((role) => `x:${role}`).join(' '), { keepMissing: true });
  const expected = roles.map((role) =>
    theirs.map((value) => (role === 'score' ? Number(value ?? NaN) : value === null ? null : String(value))),
  );
  expect(theirs.join()).toBe(groups.flat().join());
  // A field that serves one column is read in another way than one that serves several.
  const alone = [];
  for (const role of roles) alone.push(...(await read([role])));
  for (const found of [alone, await read(roles)])
    expect(found.map((column) => column.join())).toEqual(expected.map((column) => column.join()));
}

test.each(Object.keys(VALUES))('pages of %s agree with hyparquet', async (type) => {
  const layout = fc.record({
    pageRows: edge(2, 8, 32, 500),
    codedPages: fc.constantFrom(0, 1, 3, Infinity),
    version: fc.constantFrom(1, 2),
    shape: runShape,
  });
  const cases = fc
    .boolean()
    .chain((isOptional) =>
      fc.tuple(
        fc.array(repeating(isOptional ? fc.option(VALUES[type]) : VALUES[type]), { minLength: 1, maxLength: 3 }),
        layout,
        fc.constant(isOptional),
      ),
    );
  await fc.assert(
    fc.asyncProperty(cases, ([groups, shape, isOptional]) => expectAgreement(type, groups, { ...shape, isOptional })),
    { seed: 12, numRuns: 15 },
  );
});

test.each([
  ['int32', (row) => row % 5, Infinity],
  ['text', (row) => `t${row % 1000}`, 0],
])('a page of %s may be longer than a window', async (type, valueAt, codedPages) => {
  const values = Array.from({ length: WINDOW_VALUES + 9 }, (_, row) => (row % 1001 === 470 ? null : valueAt(row)));
  await expectAgreement(type, [values], { isOptional: true, pageRows: values.length, codedPages, version: 1 });
});

test('a page in the ALP encoding is read', async () => {
  const ALP = 10;
  // One vector of three values: no exponent, no factor and no exception, then 5 plus offsets of two bits.
  const values = Uint8Array.of(0, 0, 10, 3, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 2, 0b110100);
  const chunks = [{ pages: [dataPage({ entries: 3, encoding: ALP, values })], encoding: ALP }];
  const bytes = parquetFile([{ name: 'score', type: 'float' }], [{ rows: 3, chunks }]);
  expect(await columnsOf(fileOf(bytes, 'alp.parquet'), 'score')).toEqual([[5, 6, 8]]);
});
