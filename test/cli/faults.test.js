import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Float16, Int8, Table, tableToIPC, vectorFromArray } from 'apache-arrow';
import { expect, test } from 'vitest';
import { asFlag } from '../../dist/cli/flags.js';
import { option, spell } from '../../dist/errors.js';
import { MAIN, SMALL, workspace } from './command.js';

const { folder, path, run, json, refuses } = workspace({
  'small.csv': SMALL,
  'copy.csv': SMALL,
  'soft.csv': 'label,score\n0.2,0.5\n0.9,0.5\n',
  'graded.csv': 'label,score,query\n2,0.5,a\n1,0.1,a\n0,0.3,a\n',
  'bare.csv': '0,0.1\n1,0.9\n',
});

test.each(['eval small.csv --html --json', 'eval small.csv --csv --help', 'partial small.csv --output --json'])(
  '%s writes no file that is named as a flag',
  async (line) => {
    await refuses(line, /needs a value, but "--\w+" follows/);
    expect(existsSync(path(line.split(' ').at(-1)))).toBe(false);
  },
);

test('two values of one flag are refused, unless it only says how the job runs', async () => {
  await refuses('eval small.csv --threshold 0.9 --threshold=0.3', /--threshold takes one value.*"0.9" and "0.3"/);
  await refuses('eval small.csv --weight old --weight score', /--weight takes one value/);
  expect(await run('eval small.csv --label label --label label --threads 2 --threads 1')).toMatchObject({ stderr: '' });
});

test('two files with one name for both models are not compared, and nor is one', async () => {
  const models = '--baseline score --candidate score --require rocAuc>=0';
  await refuses(`compare small.csv copy.csv ${models}`, /stacked, not paired.*--join other=FILE/);
  await refuses(`compare small.csv ${models}`, /both models are the column "score"/);
});

test('soft labels keep their value when a page is asked for', async () => {
  const { metrics } = await json('eval soft.csv --metrics crossEntropy --html soft.html');
  expect(metrics.crossEntropy).toBeCloseTo(Math.LN2, 14);
  expect(readFileSync(path('soft.html'), 'utf8')).toContain('crossEntropy');
});

test('grades keep their ndcg beside groupAuc', async () => {
  const { metrics } = await json('eval graded.csv --group query --metrics ndcg,groupAuc --relevant-from 1');
  expect(metrics).toEqual({ ndcg: expect.closeTo(2.5 / (2 + 1 / Math.log2(3)), 14), groupAuc: 0.5 });
});

test('a threshold is rounded to the width of a float16 column', async () => {
  const columns = { label: vectorFromArray([1, 1], new Int8()), score: vectorFromArray([0.9, 0.1], new Float16()) };
  writeFileSync(path('half.arrow'), tableToIPC(new Table(columns)));
  for (const flag of ['--threshold', '--score-threshold'])
    expect((await json(`eval half.arrow --metrics recall ${flag} 0.9`)).metrics.recall).toBe(0.5);
});

test('advice names flags as they must be typed', async () => {
  const wording = [option('delimiter', ' '), option('header', 'false'), option('quote', 'none')].join();
  expect(spell(wording, asFlag)).toBe("--delimiter ' ',--no-header,--quote none");
  await refuses('eval bare.csv', /set --no-header and give the columns by number/);
  expect((await json('eval bare.csv --no-header --label 1 --score 2')).metrics.rocAuc).toBe(1);
});

test.runIf(process.platform === 'linux')('under ulimit -v the error blames the limit, and its remedy works', () => {
  const limited = (NODE_OPTIONS) =>
    spawnSync('sh', ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', process.execPath, MAIN, 'eval', 'small.csv'], {
      cwd: folder,
      encoding: 'utf8',
      env: { ...process.env, NODE_OPTIONS },
    });
  const refused = limited('');
  // Later versions of Node find the limit, and do without the reserve by themselves.
  if (refused.status !== 0) expect(refused.stderr).toMatch(/^ranksum: WebAssembly.*ulimit -v.*NODE_OPTIONS=/);
  expect(limited('--disable-wasm-trap-handler')).toMatchObject({ status: 0, stderr: '' });
});
