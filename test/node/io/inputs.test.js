import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { Table, tableFromArrays, tableToIPC } from 'apache-arrow';
import { describe, expect, test, vi } from 'vitest';
import { evaluateFiles } from '../../../dist/index.js';
import { planSplits } from '../../../dist/node/io/index.js';
import { columnsOf, errorOf, fileOf, fixture, folderOf, optionsOf, read } from './reading.js';

const CSV = 'label,score\n1,0.5\n';

describe('folders', () => {
  test("a job's marks and checksums are skipped, and its empty shards accepted", async () => {
    const folder = folderOf({
      _SUCCESS: '',
      '.part-0.csv.crc': 'crc',
      'part-0.csv': 'score,label\n0.25,0\n',
      'part-1.csv': '',
      'part-2.csv': 'label,score\n',
      'part-3.json': '',
      'part-4.csv.gz': gzipSync(CSV),
    });
    const { columns, bytes, totalBytes } = await read(folder);
    expect(columns[1]).toEqual([0.25, 0.5]);
    expect(bytes).toBe(totalBytes);
  });

  test('column=value folders are columns, unless the file has its own', async () => {
    const folder = folderOf({
      '_w=2/city=__HIVE_DEFAULT_PARTITION__/label=0/a.csv': CSV,
      '_w=3/city=S%C3%A3o%2F100%/label=0/a.csv': 'score\n0.25\n',
    });
    expect(await columnsOf(folder, 'label _w:weight CITY:slice')).toEqual([
      ['1', '0'],
      [2, 3],
      [null, 'São/100%'],
    ]);
  });

  test('columns that all come from folders still have every row', async () => {
    const files = ['pandas.parquet', 'pandas.feather', 'pandas.csv', 'pandas.jsonl'];
    const folder = folderOf(Object.fromEntries(files.map((name) => [`k=1/${name}`, readFileSync(fixture(name))])));
    expect(await columnsOf(folder, 'k:label')).toEqual([Array(16).fill('1')]);
  });

  test('an input that is missing, empty, repeated or a Delta table is refused', async () => {
    const folder = folderOf({ 'a/data.csv': CSV, 'empty/_SUCCESS': '', 'delta/_delta_log/0.json': '' });
    const file = join(folder, 'a', 'data.csv');
    symlinkSync(file, join(folder, 'link.csv'));
    for (const [paths, cause] of [
      [[join(folder, 'none.csv')], 'no such file'],
      [[join(folder, 'empty')], 'no data files'],
      [[join(folder, 'delta')], 'Delta Lake'],
      [[file, file], 'twice'],
      [[file, join(folder, 'link.csv')], 'twice'],
      [[join(folder, 'a'), file], 'twice'],
    ]) {
      const error = await errorOf(paths);
      expect(error).toMatchObject({ code: 'INVALID_FILE', file: paths.at(-1) });
      expect(error.reason).toContain(cause);
    }
  });
});

describe('streams', () => {
  const script = (body) => [
    '--input-type=module',
    '--eval',
    `import { planSplits, readSplit } from ${JSON.stringify(new URL('../../../dist/node/io/index.js', import.meta.url))};
     import { rowNumbers } from ${JSON.stringify(new URL('../../../dist/columns/vector.js', import.meta.url))};
     const options = ${JSON.stringify(optionsOf())};
     const { splits } = await planSplits(['-'], options);
     ${body}`,
  ];

  test.each(['pandas.csv', 'pandas.tsv.gz', 'polars.jsonl', 'pyarrow.arrows', 'pandas.feather', 'polars.parquet'])(
    '%s is read from standard input',
    (name) => {
      const print = `for await (const split of splits)
        for await (const { columns } of readSplit(split, options)) for (const score of rowNumbers(columns[1])) console.log(score);`;
      const { stdout } = spawnSync(process.execPath, script(print), { input: readFileSync(fixture(name)) });
      expect(String(stdout)).toBe('0.125\n0.00001\n0.75\n0.5\n');
    },
  );

  test('leaving while standard input is silent lets the process end', async () => {
    const leave = `const iterator = splits[Symbol.asyncIterator]();
      iterator.next().catch(() => {});
      setTimeout(() => iterator.return(), 100);`;
    const [status] = await once(spawn(process.execPath, script(leave)), 'exit');
    expect(status).toBe(0);
  });

  test.skipIf(process.platform === 'win32')('a named pipe has no known size', async () => {
    const pipe = join(folderOf({}), 'pipe');
    execFileSync('mkfifo', [pipe]);
    const [{ columns, totalBytes }] = await Promise.all([read(pipe), writeFile(pipe, CSV)]);
    expect([columns, totalBytes]).toEqual([[['1'], [0.5]], undefined]);
  });

  test.runIf(existsSync('/proc/self/fd'))(
    'a gzipped file is not held open, also where its reader leaves early',
    async () => {
      const openFiles = () => readdirSync('/proc/self/fd').length;
      const file = fileOf(gzipSync(CSV + '1,0.5\n'.repeat(4e6), { level: 0 }));
      const before = openFiles();
      for await (const _ of (await planSplits([file], optionsOf())).splits) {
        expect(openFiles()).toBe(before);
        break;
      }
      await vi.waitFor(() => expect(openFiles()).toBe(before));
    },
  );

  test.each(['stream', 'file'])('a long Arrow %s is cut into splits that keep their rows', async (kind) => {
    const batches = [0, 1, 2, 3, 4].flatMap((index) => {
      const score = Float64Array.from({ length: 150_001 }, (_, row) => (index === 4 && row === 70_000 ? NaN : row));
      return tableFromArrays({ score, label: new BigInt64Array(score.length).fill(BigInt(index - 1)) }).batches;
    });
    const file = fileOf(tableToIPC(new Table(batches), kind), 'long.arrow');
    const { columns, splits, bytes, totalBytes } = await read(file, undefined, { keepMissing: true });
    expect([splits, bytes, columns[0].length]).toEqual([2, totalBytes, 750_005]);
    expect(columns[0].every((label, row) => label === String(Math.floor(row / 150_001) - 1))).toBe(true);
    const error = await evaluateFiles(file, { task: 'regression', threads: 1 }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'INVALID_SCORE', row: 670_004, column: 'score' });
  });
});

test('importing the readers loads no package', () => {
  const hook = `export function resolve(name, context, next) {
    if (!/^(node:|file:|\\.)/.test(name)) throw new Error('loaded ' + name);
    return next(name, context);
  }`;
  const importing = (path) => {
    const code = `(await import('node:module')).register(${JSON.stringify(`data:text/javascript,${encodeURIComponent(hook)}`)});
      await import(${JSON.stringify(new URL(path, import.meta.url))});`;
    return spawnSync(process.execPath, ['--input-type=module', '--eval', code]).status;
  };
  expect(importing('../../../dist/node/io/index.js')).toBe(0);
  expect(importing('../../../dist/node/io/parquet/index.js')).toBe(0);
  expect(importing('../../../dist/node/io/arrow/index.js')).toBe(0);
  expect(importing('../../../dist/cli/plan-file.js')).toBe(1);
});
