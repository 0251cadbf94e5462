import { appendFileSync, readFileSync, renameSync, utimesSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { ZSTDDecoder } from 'zstddec/stream';
import { MemoryRefusal } from '../../../dist/kernel/instantiate.js';
import { fileError } from '../../../dist/node/io/file-error.js';
import { planSplits, readSplit } from '../../../dist/node/io/index.js';
import { columnsOf, errorOf, fileOf, fixture, optionsOf, read } from './reading.js';

const CSV = 'label,score\n1,0.5\n';

describe('compression', () => {
  test.each([0, 1, 512, 2 ** 20 - gzipSync(CSV).length, 2 ** 21])(
    'gzip members are read past %d bytes of padding',
    async (zeros) => {
      const members = [CSV, '0,0.25\n', '1,2\n'].flatMap((text) => [gzipSync(text), Buffer.alloc(zeros)]);
      expect(await columnsOf(fileOf(Buffer.concat(members)), 'score')).toEqual([[0.5, 0.25, 2]]);
    },
  );

  test('other bytes after the padding are damage', async () => {
    const file = fileOf(Buffer.concat([gzipSync(CSV), Buffer.alloc(9), Buffer.from('0,0.25\n')]));
    expect((await errorOf(file)).reason).toContain('damaged');
  });

  // From `zstd -19`: a header with 50,000 rows, and one more row.
  const FRAMES = Buffer.concat(
    [
      'KLUv/QRozAAAiGxhYmVsLHNjb3JlCjEsMC41AQDZ/5OXJUQAAAABAP3/yQsQRQAAAAEA6RMdAAERmdsJ',
      'KLUv/QRoOQAAMCwwLjI1CmlM8UQ=',
    ].map((frame) => Buffer.from(frame, 'base64')),
  );

  test('every ZSTD frame is read', async () => {
    const { columns, bytes, totalBytes } = await read(fileOf(FRAMES, 'data.csv.zst'), 'score');
    expect([columns[0].length, columns[0].at(-1), bytes]).toEqual([50_001, 0.25, totalBytes]);
  });

  test('ZSTD that is cut short or changed is refused', async () => {
    for (const bytes of [FRAMES.subarray(0, -2), FRAMES.subarray(0, 30), FRAMES.with(-6, 0x39)]) {
      expect((await errorOf(fileOf(bytes))).reason).toMatch(/ZSTD.*damaged/);
    }
  });
});

describe('a file that changes between its planning and its reading', () => {
  async function rowsAfter(change, name) {
    const bytes = readFileSync(fixture(name));
    const file = fileOf(bytes, name);
    utimesSync(file, 1, 1);
    const options = optionsOf();
    let rows = 0;
    for await (const split of (await planSplits([file], options)).splits) {
      change(file, bytes);
      for await (const batch of readSplit(structuredClone(split), options)) rows += batch.rows;
    }
    return rows;
  }

  function replace(file, bytes) {
    writeFileSync(`${file}.new`, bytes);
    utimesSync(`${file}.new`, 1, 1);
    renameSync(`${file}.new`, file);
  }

  const lengthen = (file, bytes) => writeFileSync(file, Buffer.concat([Buffer.from('\n'), bytes]));

  test.each(['pandas.csv', 'polars.jsonl', 'row-groups.parquet', 'polars.arrow'])('%s is refused', async (name) => {
    for (const change of [replace, writeFileSync, lengthen]) {
      const error = await rowsAfter(change, name).catch((thrown) => thrown);
      expect(error).toMatchObject({ code: 'INVALID_FILE', reason: expect.stringContaining('replaced or rewritten') });
    }
  });

  test('a small Parquet file was read whole when it was planned, and gives the rows that it had', async () => {
    expect(await rowsAfter((file) => writeFileSync(file, ''), 'polars.parquet')).toBe(4);
  });

  test('a log that has only grown gives the rows that it had', async () => {
    expect(await rowsAfter((file) => appendFileSync(file, '{"label":1,"sco'), 'polars.jsonl')).toBe(4);
  });
});

test('no file is blamed when WebAssembly gets no memory', () => {
  const { code, file, line, message } = fileError(new MemoryRefusal(new RangeError('Out of memory')), 'a.csv');
  expect([code, file, line]).toEqual(['LIMIT_EXCEEDED', undefined, undefined]);
  expect(message).toContain('ulimit -v');
});

test('nor when the decoder of ZSTD gets none', async () => {
  const init = vi.spyOn(ZSTDDecoder.prototype, 'init').mockRejectedValue(new RangeError('Out of memory'));
  const { code, file, message } = await errorOf(fileOf(Buffer.from('28b52ffd', 'hex')));
  init.mockRestore();
  expect([code, file]).toEqual(['LIMIT_EXCEEDED', undefined]);
  expect(message).toContain('ulimit -v');
});
