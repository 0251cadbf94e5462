import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import zlib from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withBlock } from '../../dist/kernel/parquet/memory.js';
import { unpackZstd } from '../../dist/kernel/parquet/unpack.js';

const FRAMES = Object.entries(JSON.parse(readFileSync(new URL('../fixtures/zstd/frames.json', import.meta.url)))).map(
  ([name, { frame, ...plain }]) => ({ name, frame: Buffer.from(frame, 'base64'), ...plain }),
);
const unpacked = (stored, length) => withBlock(unpackZstd(stored, length), (block) => Buffer.from(block.lend()));
const DAMAGED = /cannot be unpacked/;

test.each(FRAMES)('$name is unpacked, and only to its own length', ({ frame, length, sha1 }) => {
  expect(createHash('sha1').update(unpacked(frame, length)).digest('hex')).toBe(sha1);
  for (const wrong of [length - 1, length + 1]) expect(() => unpacked(frame, wrong)).toThrow(DAMAGED);
  expect(() => unpacked(frame.subarray(0, -1), length)).toThrow(DAMAGED);
});

test('frames follow one another, past those that are to be skipped', () => {
  const skipped = Buffer.from('5a2a4d18020000000102', 'hex');
  const plain = Buffer.concat(FRAMES.map(({ frame, length }) => unpacked(frame, length)));
  expect(unpacked(Buffer.concat(FRAMES.flatMap(({ frame }) => [skipped, frame])), plain.length).equals(plain)).toBe(
    true,
  );
});

test('a checksum is held against the bytes', () => {
  // From `zstd -19`.
  const frame = Buffer.from(
    'KLUv/QRozAAAiGxhYmVsLHNjb3JlCjEsMC41AQDZ/5OXJUQAAAABAP3/yQsQRQAAAAEA6RMdAAERmdsJ',
    'base64',
  );
  const text = `label,score\n${'1,0.5\n'.repeat(50_000)}`;
  expect(String(unpacked(frame, text.length))).toBe(text);
  expect(() => unpacked(frame.with(frame.indexOf('score'), 0), text.length)).toThrow(DAMAGED);
});

test('a changed frame is refused or fills its length, and harms no later one', () => {
  const change = fc.tuple(fc.constantFrom(...FRAMES), fc.oneof(fc.nat(120), fc.nat()), fc.nat(255));
  const before = FRAMES.map(({ frame, length }) => unpacked(frame, length));
  const survives = ([{ frame, length }, at, byte]) => {
    try {
      unpackZstd(frame.with(at % frame.length, byte), length).free();
    } catch (error) {
      expect(error.code).toBe('INVALID_FILE');
    }
  };
  fc.assert(fc.property(change, survives), { seed: 8, numRuns: 2000 });
  expect(FRAMES.every(({ frame, length }, index) => unpacked(frame, length).equals(before[index]))).toBe(true);
});

// Node has Zstandard from 22.15 on.
test.runIf(zlib.zstdCompressSync)("Node's own frames are unpacked, at any level and with checksums", () => {
  const word = fc.oneof(
    fc.uint8Array({ maxLength: 400, size: 'max' }),
    fc.uint8Array({ max: 5, maxLength: 900, size: 'max' }),
  );
  const text = fc.array(fc.tuple(word, fc.constantFrom(1, 1, 2, 40)), { minLength: 1 });
  const agree = (words, level) => {
    const plain = Buffer.concat(words.flatMap(([bytes, times]) => new Array(times).fill(bytes)));
    const params = { [zlib.constants.ZSTD_c_compressionLevel]: level, [zlib.constants.ZSTD_c_checksumFlag]: 1 };
    expect(unpacked(zlib.zstdCompressSync(plain, { params }), plain.length).equals(plain)).toBe(true);
  };
  fc.assert(fc.property(text, fc.integer({ min: -3, max: 12 }), agree), { seed: 9, numRuns: 200 });
});
